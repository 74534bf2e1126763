package spark

import "yarnsim/model/am/internal/work"

// A backlogIndex knows which runnable stages of a profile have something to launch, and how much that is
// in all. Whatever changes a stage's pending tasks, its speculatable ones or its being runnable calls update.
type backlogIndex struct {
	stages work.SortedIndex[stage] // by number, which is their priority
	total  backlog
}

// A backlog counts what waits for a slot.
type backlog struct{ pending, copies int }

func (x *backlogIndex) update(s *stage) {
	var current backlog
	if s.runnable {
		current = backlog{pending: s.pending(), copies: s.speculatable.Len()}
	}
	x.total.pending += current.pending - s.counted.pending
	x.total.copies += current.copies - s.counted.copies
	switch {
	case current == backlog{}:
		x.stages.Remove(int64(s.index))
	case s.counted == backlog{}:
		x.stages.Put(int64(s.index), s)
	}
	s.counted = current
}

// nextToOffer returns the first stage after the given number that has a backlog, and whose profile has a
// free slot. It returns nil if there is none.
func nextToOffer(profiles []*profile, after int) *stage {
	var first *stage
	for _, p := range profiles {
		if p.offers.Len() == 0 {
			continue
		}
		s := p.backlog.stages.After(int64(after))
		if s != nil && (first == nil || s.index < first.index) {
			first = s
		}
	}
	return first
}
