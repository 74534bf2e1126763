package sim

import (
	"slices"

	"yarnsim/internal/prefetch"
)

const (
	// prefetchBatch is for how many events the records are fetched together: enough to fill the
	// wait for memory, and too few to crowd the cache.
	prefetchBatch = 32
	// staleAllowance is how many stale entries are never worth a search.
	staleAllowance = 1 << 12
)

// An agenda holds the timers that are set, and finds the first. The zero value is ready.
type agenda struct {
	page     []entry   // the calendar's open page, sorted
	next     int       // the first of them that has not been taken
	fetched  int       // the first whose records have not been asked for
	added    entryHeap // those that were set for that page after it was opened
	prefetch prefetch.Queue
	// entries counts all that it holds, and stale those of them that are.
	entries, stale int
	cancelled      int // since the last search for stale entries
	later          calendar
}

func (a *agenda) add(e entry) {
	if a.entries++; e.at.Time < a.later.end {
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
			if a.next == a.fetched {
				a.fetchBatch()
			}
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
	if a.entries--; len(a.added) > 0 && a.added[0].sequence == sequence {
		a.added.dropFirst()
	} else {
		a.next++
	}
}

// turn opens the next page, when the last is used up.
func (a *agenda) turn() {
	clear(a.page)
	a.page, a.next, a.fetched = a.later.turn(a.page[:0]), 0, 0
	sortEntries(a.page)
}

func (a *agenda) fetchBatch() {
	batch := a.page[a.next:min(a.next+prefetchBatch, len(a.page))]
	for i := range batch {
		prefetch.Whole(batch[i].timer)
	}
	for i := range batch {
		if e := &batch[i]; !e.isStale() {
			a.prefetch.Offer(e.timer.handler)
		}
	}
	a.prefetch.Drain()
	a.fetched += len(batch)
}

// noteStale keeps timers that were set far ahead and cancelled from filling the memory, with all that they lead to.
// A search cannot reach those of the open page, so the next one waits for fresh cancellations too.
func (a *agenda) noteStale() {
	a.stale++
	a.cancelled++
	if min(a.stale, a.cancelled) > max(staleAllowance, a.entries/4*3) {
		dropped := a.later.dropStale()
		a.entries, a.stale, a.cancelled = a.entries-dropped, a.stale-dropped, 0
	}
}

// has reports whether some timer that is set passes a test.
func (a *agenda) has(test func(*Timer) bool) bool {
	passes := func(e entry) bool { return !e.isStale() && test(e.timer) }
	for e := range a.later.all() {
		if passes(e) {
			return true
		}
	}
	return slices.ContainsFunc(a.page[a.next:], passes) || slices.ContainsFunc(a.added, passes)
}
