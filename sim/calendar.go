package sim

import (
	"iter"
	"math"
	"math/bits"
)

const (
	pageBits = 6 // a page of the lowest level spans 64 ms
	// A level has 64 pages, each as long as the whole level below.
	levelBits = 6
	levels    = 10

	noPage Time = math.MaxInt64
)

// A calendar files entries by time without ordering them, the further ahead the more coarsely. As
// time comes to a coarse page, its entries are filed again in the levels below.
type calendar struct {
	open     Time           // the start of the page that was turned to last
	end      Time           // of the last page that was handed out; nothing earlier can be filed
	occupied [levels]uint64 // a bit for each page
	blank    [][]entry      // sheets for reuse
	pages    [levels][1 << levelBits]page
}

// A page is written on sheets of one size, so that a crowded one leaves nothing large behind.
type page struct {
	full [][]entry
	last []entry
}

const sheetEntries = 32

func shiftOf(level int) int { return pageBits + level*levelBits }

// add files an entry in the lowest level whose pages reach its time.
func (c *calendar) add(e entry) {
	level := max(bits.Len64(uint64(e.at.Time^c.open))-1-pageBits, 0) / levelBits
	index := e.at.Time >> shiftOf(level) & (1<<levelBits - 1)
	p := &c.pages[level][index]
	if len(p.last) == cap(p.last) {
		c.occupied[level] |= 1 << index
		c.addSheet(p)
	}
	p.last = append(p.last, e)
}

func (c *calendar) addSheet(p *page) {
	if p.last != nil {
		p.full = append(p.full, p.last)
	}
	if n := len(c.blank) - 1; n >= 0 {
		p.last, c.blank = c.blank[n], c.blank[:n]
	} else {
		p.last = make([]entry, 0, sheetEntries)
	}
}

// first finds the earliest page that has entries. Its start is noPage if there is none.
func (c *calendar) first() (level, index int, start Time) {
	for level, occupied := range &c.occupied {
		if occupied != 0 {
			index, above := bits.TrailingZeros64(occupied), shiftOf(level+1)
			return level, index, c.open>>above<<above | Time(index)<<shiftOf(level)
		}
	}
	return 0, 0, noPage
}

// turn opens the earliest page. Unless that is a coarse one, it appends the entries to a list, unsorted.
func (c *calendar) turn(list []entry) []entry {
	level, index, start := c.first()
	c.open, c.end = start, start
	c.occupied[level] &^= 1 << index
	if level == 0 {
		c.end += 1 << pageBits
	}
	p := &c.pages[level][index]
	sheets := append(p.full, p.last)
	for _, sheet := range sheets {
		if level == 0 {
			list = append(list, sheet...)
		} else {
			for _, e := range sheet {
				c.add(e)
			}
		}
		clear(sheet)
		c.blank = append(c.blank, sheet[:0])
	}
	*p = page{full: sheets[:0]}
	return list
}

func (c *calendar) all() iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for level := range c.pages {
			for _, p := range &c.pages[level] {
				for _, sheet := range append(p.full, p.last) {
					for _, e := range sheet {
						if !yield(e) {
							return
						}
					}
				}
			}
		}
	}
}

// dropStale files afresh what is not stale, and returns how many entries were.
func (c *calendar) dropStale() (dropped int) {
	fresh := calendar{open: c.open, end: c.end}
	for e := range c.all() {
		if e.isStale() {
			dropped++
		} else {
			fresh.add(e)
		}
	}
	*c = fresh
	return dropped
}
