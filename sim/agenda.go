package sim

import (
	"iter"
	"slices"
)

// staleAllowance is how many stale entries are never worth a search.
const staleAllowance = 1 << 12

// An agenda holds the timers that are set, and finds the first. The zero value is ready.
type agenda struct {
	page  []entry   // the calendar's open page, sorted
	next  int       // the first of them that has not been taken
	added entryHeap // those that were set for that page after it was opened
	// entries counts all that it holds, and stale those of them that are.
	entries, stale int
	cancelled      int // since the last search for stale entries
	later          calendar
}

func (a *agenda) add(e entry) {
	a.entries++
	if e.at.Time < a.later.end {
		a.added.push(e)
	} else {
		a.later.add(e)
	}
}

// first returns the timer that is next, and its moment. Once the open page is used up it returns nil,
// and a moment before which nothing is set.
func (a *agenda) first() (*Timer, Moment) {
	for {
		var e *entry
		if a.next < len(a.page) {
			e = &a.page[a.next]
		}
		if len(a.added) > 0 && (e == nil || a.added[0].before(*e)) {
			e = &a.added[0]
		}
		switch {
		case e == nil:
			_, _, start := a.later.first()
			return nil, Moment{Time: start}
		case !e.isStale():
			return e.timer, e.at
		}
		a.stale--
		a.drop(e.sequence)
	}
}

// drop takes out the entry that is first, which has this sequence.
func (a *agenda) drop(sequence uint64) {
	a.entries--
	if len(a.added) > 0 && a.added[0].sequence == sequence {
		a.added.dropFirst()
	} else {
		a.next++
	}
}

// turn opens the next page, when the last is used up.
func (a *agenda) turn() {
	clear(a.page)
	filed := a.later.turn(a.page[:0])
	a.page = slices.DeleteFunc(filed, entry.isStale)
	a.next = 0
	a.forgetStale(len(filed) - len(a.page))
	sortEntries(a.page)
}

func (a *agenda) forgetStale(dropped int) {
	a.entries -= dropped
	a.stale -= dropped
}

// noteStale keeps timers that were set far ahead and cancelled from filling the memory, with all that they lead to.
// A search cannot reach those of the open page, so the next one waits for fresh cancellations too.
func (a *agenda) noteStale() {
	a.stale++
	a.cancelled++
	if min(a.stale, a.cancelled) > max(staleAllowance, a.entries/4*3) {
		a.forgetStale(a.later.dropStale())
		a.cancelled = 0
	}
}

// timers yields those that are set, in no order.
func (a *agenda) timers(yield func(*Timer) bool) {
	for _, entries := range []iter.Seq[entry]{slices.Values(a.page[a.next:]), slices.Values(a.added), a.later.all()} {
		for e := range entries {
			if !e.isStale() && !yield(e.timer) {
				return
			}
		}
	}
}
