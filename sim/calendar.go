package sim

import (
	"iter"
	"math"
	"math/bits"
	"slices"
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
	open     Time // the start of the page that was turned to last
	end      Time // of the last page that was handed out; nothing earlier can be filed
	pages    [levels][1 << levelBits][]entry
	occupied [levels]uint64    // a bit for each page
	blank    [levels][][]entry // the storage of pages that have been turned
}

func shiftOf(level int) int { return pageBits + level*levelBits }

// add files an entry in the lowest level whose pages reach its time.
func (c *calendar) add(e entry) {
	level := max(bits.Len64(uint64(e.at.Time^c.open))-1-pageBits, 0) / levelBits
	index := e.at.Time >> shiftOf(level) & (1<<levelBits - 1)
	page := &c.pages[level][index]
	if c.occupied[level]&(1<<index) == 0 {
		c.occupied[level] |= 1 << index
		if blank := c.blank[level]; len(blank) > 0 {
			*page, c.blank[level] = blank[len(blank)-1], blank[:len(blank)-1]
		}
	}
	*page = append(*page, e)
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

// turn opens the earliest page and returns its entries, unsorted, or none if it is a coarse one.
// It takes back the storage of the page before.
func (c *calendar) turn(done []entry) []entry {
	c.recycle(0, done)
	level, index, start := c.first()
	page := c.pages[level][index]
	c.open, c.end, c.pages[level][index] = start, start, nil
	c.occupied[level] &^= 1 << index
	if level == 0 {
		c.end += 1 << pageBits
		return page
	}
	for _, e := range page {
		c.add(e)
	}
	c.recycle(level, page)
	return nil
}

func (c *calendar) recycle(level int, page []entry) {
	if clear(page); cap(page) > 0 {
		c.blank[level] = append(c.blank[level], page[:0])
	}
}

func (c *calendar) all() iter.Seq[*[]entry] {
	return func(yield func(*[]entry) bool) {
		for level := range c.pages {
			for index := range c.pages[level] {
				if !yield(&c.pages[level][index]) {
					return
				}
			}
		}
	}
}

func (c *calendar) dropStale() (dropped int) {
	for page := range c.all() {
		kept := slices.DeleteFunc(*page, func(e entry) bool { return e.isStale() })
		*page, dropped = kept, dropped+len(*page)-len(kept)
	}
	return dropped
}
