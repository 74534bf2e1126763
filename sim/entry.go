package sim

import "math/bits"

// An entry is one setting of a timer. It repeats the timer's place in the order, so that filing and
// sorting it touch no timer. When the timer is cancelled or moved the entry stays, and is stale.
type entry struct {
	at       Moment
	sequence uint64
	timer    *Timer
}

func (e entry) isStale() bool { return e.timer.sequence != e.sequence }

// before subtracts time, rank and sequence as one long number, which takes no branch that the processor could guess wrong.
func (e entry) before(o entry) bool {
	_, borrow := bits.Sub64(e.sequence, o.sequence, 0)
	_, borrow = bits.Sub64(e.at.rank, o.at.rank, borrow)
	_, borrow = bits.Sub64(uint64(e.at.Time), uint64(o.at.Time), borrow)
	return borrow != 0
}

// sortEntries is Shell's sort. Most pages are short, and the library's call for each comparison would double the cost.
func sortEntries(list []entry) {
	for gap := len(list); gap > 1; {
		gap = gap/6*2 | 1
		for i := gap; i < len(list); i++ {
			e, at := list[i], i
			for ; at >= gap && e.before(list[at-gap]); at -= gap {
				list[at] = list[at-gap]
			}
			list[at] = e
		}
	}
}

// An entryHeap is a binary heap. It is on the path of most events, where container/heap's interface calls cost too much.
type entryHeap []entry

func (heap *entryHeap) push(e entry) {
	h := append(*heap, e)
	i := len(h) - 1
	for ; i > 0 && e.before(h[(i-1)/2]); i = (i - 1) / 2 {
		h[i] = h[(i-1)/2]
	}
	h[i], *heap = e, h
}

func (heap *entryHeap) dropFirst() {
	h, last := *heap, len(*heap)-1
	i := 0
	for child := 1; child < last; child = 2*i + 1 {
		if child+1 < last && h[child+1].before(h[child]) {
			child++
		}
		if !h[child].before(h[last]) {
			break
		}
		h[i], i = h[child], child
	}
	h[i], h[last] = h[last], entry{}
	*heap = h[:last]
}
