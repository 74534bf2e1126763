package fair

import "slices"

// A ranking keeps queues or applications in the order in which they are offered a node.
type ranking[T any] []*seat[T]

// A seat is its owner's place in a ranking. Its standing is the one by which it was last put there.
type seat[T any] struct {
	rank
	owner   *T
	isTaken bool // it is in a ranking
}

// put adds a seat, or moves it to suit a new standing.
func (r *ranking[T]) put(s *seat[T], now *standing) {
	if !s.isTaken {
		s.standing, s.isTaken = *now, true
		*r = slices.Insert(*r, r.search(&s.rank), s)
		return
	}
	seats, from := *r, r.indexOf(s)
	s.standing = *now
	to := from
	if from > 0 && s.before(&seats[from-1].rank) {
		to = seats[:from-1].search(&s.rank)
		copy(seats[to+1:], seats[to:from])
	} else if from+1 < len(seats) && seats[from+1].before(&s.rank) {
		to = from + 1 + seats[from+2:].search(&s.rank)
		copy(seats[from:], seats[from+1:to+1])
	}
	seats[to] = s
}

func (r *ranking[T]) remove(s *seat[T]) {
	if s.isTaken {
		i := r.indexOf(s)
		*r, s.isTaken = slices.Delete(*r, i, i+1), false
	}
}

func (r ranking[T]) indexOf(s *seat[T]) int {
	const shortList = 48 // up to here, comparing pointers beats comparing ranks
	if len(r) <= shortList {
		return slices.Index(r, s)
	}
	return r.search(&s.rank)
}

// search returns how many seats come before a rank.
func (r ranking[T]) search(of *rank) int {
	low, high := 0, len(r)
	for low < high {
		if middle := (low + high) / 2; r[middle].before(of) {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}
