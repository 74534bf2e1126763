package spark

import (
	"yarnsim/model/am/internal/work"
	"yarnsim/sim"
)

// offers are the executors whose free slots are given out together: one, or all.
type offers struct {
	only *executor
	free *work.SortedIndex[executor] // without only
	// first is the number at which a round begins. It goes up from there, and then through the lower numbers.
	first int64
}

// allOffers begins at an executor that is as good as random, as Spark's shuffled offers are. So a few
// tasks at a time keep many executors from being idle.
func (b *backend) allOffers() offers {
	o := offers{free: &b.free}
	if b.free.Len() > 0 {
		d := b.driver
		draw := sim.SplitMix(uint64(d.scheduler.launches) + uint64(d.app.ID)<<32 + d.framework.env.Seed<<48)
		o.first = b.free.At(int(draw % uint64(b.free.Len()))).number
	}
	return o
}

// all yields the executors that still have a free slot.
func (o *offers) all(yield func(*executor) bool) {
	if o.only != nil {
		if len(o.only.free) > 0 {
			yield(o.only)
		}
		return
	}
	for e := o.free.After(o.first - 1); e != nil; e = o.free.After(e.number) {
		if !yield(e) {
			return
		}
	}
	for e := o.free.First(); e != nil && e.number < o.first; e = o.free.After(e.number) {
		if !yield(e) {
			return
		}
	}
}

// position orders executors as a round does.
func (o *offers) position(e *executor) int64 {
	if e.number < o.first {
		return work.PairKey(1, int(e.number))
	}
	return e.number
}

func (o *offers) isEmpty() bool {
	if o.only != nil {
		return len(o.only.free) == 0
	}
	return o.free.Len() == 0
}

func (o *offers) freeSlots(p *profile) int {
	switch {
	case o.only == nil:
		return p.freeSlots
	case o.only.profile == p:
		return len(o.only.free)
	default:
		return 0
	}
}
