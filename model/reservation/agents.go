package reservation

import (
	"cmp"
	"math"
	"slices"

	"yarnsim/internal/hadoopconf/calc"
	"yarnsim/model"
	"yarnsim/sim"
)

// An agent places the gangs of a booking in what is free, or returns nil.
type agent func(d *model.ReservationDefinition, free profile) profile

func (p *Plan) agents() []agent {
	if p.OnlyGreedy {
		return []agent{p.placeGreedily}
	}
	return []agent{p.placeAligned, p.placeGreedily}
}

// RoundUp rounds a time up to a whole step.
func (s *Site) RoundUp(t sim.Time) sim.Time { return (t + s.Step - 1) / s.Step * s.Step }

func (p *Plan) gangsIn(room, gang resource) int {
	return int(min(calc.Truncate(math.Floor(float64(p.Calculator.Divide(p.Capacity, room, gang)))), math.MaxInt32))
}

// A slot is one of the stretches, each as long as the booking's duration, into which the aligned agent cuts a window.
type slot struct {
	from, to sim.Time
	cost     float64 // how loaded the plan is during it
	gangs    int     // how many more fit
}

// An alignment is the work of StageAllocatorLowCostAligned on one booking.
type alignment struct {
	*Plan
	gang               resource
	load, free, placed profile
	slots              []slot // those with room, the best first
}

// placeAligned spreads the gangs over the window, a few at a time into the slot that is least loaded.
func (p *Plan) placeAligned(d *model.ReservationDefinition, free profile) profile {
	length := p.RoundUp(d.Duration)
	slots, gangs := int((d.Deadline-d.Arrival)/length), d.Containers/d.Gang
	a := alignment{Plan: p, gang: d.Size.Times(d.Gang), free: free, load: p.all.within(p.RoundUp(d.Arrival), d.Deadline-d.Deadline%p.Step)}
	for i := range sim.Time(slots) {
		from := d.Arrival + i*length
		if !p.Early {
			from = d.Deadline - (i+1)*length
		}
		a.consider(from, from+length)
	}
	portion := max(gangs/max(slots, 1)/int(p.Smoothness), 1)
	for gangs > 0 {
		if len(a.slots) == 0 {
			return nil
		}
		best := a.slots[0]
		taken := min(portion, gangs, best.gangs)
		gangs -= taken
		a.slots = a.slots[1:]
		a.placed = a.placed.with(plus, block{best.from, best.to, a.gang.Times(taken)})
		if !a.consider(best.from, best.to) {
			return nil
		}
	}
	return a.placed
}

// consider lists a slot if it has room. It fails if what is placed does not fit in a type that the calculator overlooks.
func (a *alignment) consider(from, to sim.Time) (fits bool) {
	left, fits := merge(takeOut, a.free, a.placed, from, to)
	s := slot{from: from, to: to, cost: a.cost(from, to), gangs: math.MaxInt32}
	for _, point := range left.within(from, to-1) {
		s.gangs = min(s.gangs, a.gangsIn(point.amount, a.gang))
	}
	if s.gangs > 0 {
		i, _ := slices.BinarySearchFunc(a.slots, s, a.compare)
		a.slots = slices.Insert(a.slots, i, s)
	}
	return fits
}

func (a *alignment) compare(x, y slot) int {
	if a.Early {
		return cmp.Or(cmp.Compare(x.cost, y.cost), cmp.Compare(x.to, y.to))
	}
	return cmp.Or(cmp.Compare(x.cost, y.cost), cmp.Compare(y.to, x.to))
}

// cost adds up, over the steps of a slot, the part of the plan that is booked.
func (a *alignment) cost(from, to sim.Time) (sum float64) {
	load, _ := merge(plus, a.load, a.placed, from, to)
	for i, point := range load {
		until := to
		if i+1 < len(load) {
			until = load[i+1].time
		}
		part := float64(a.Calculator.Ratio(point.amount, a.Capacity))
		sum += part * float64(until-max(point.time, from)) / float64(a.Step)
	}
	return sum
}

// placeGreedily is StageAllocatorGreedyRLE. It puts as many gangs as fit at one end of the window, and moves that
// end inwards: past them, or past the tightest spot if that comes sooner.
func (p *Plan) placeGreedily(d *model.ReservationDefinition, free profile) (placed profile) {
	length, gang := p.RoundUp(d.Duration), d.Size.Times(d.Gang)
	from, to, gangs := d.Arrival, d.Deadline, d.Containers/d.Gang
	for gangs > 0 && from+length <= to {
		var b block
		var taken int
		if p.Early {
			b = block{from: from, to: from + length}
			taken, from = p.fitAtStart(free.within(from, to), b, gang, gangs)
		} else {
			b = block{from: to - length, to: to}
			taken, to = p.fitAtEnd(free.within(from, to), b, gang, gangs)
		}
		if taken > 0 {
			gangs -= taken
			b.amount = gang.Times(taken)
			placed = placed.with(plus, b)
		}
	}
	if gangs > 0 {
		return nil
	}
	return placed
}

// fitAtStart returns how many gangs, up to some most, fit throughout a block, and where the next block starts.
func (p *Plan) fitAtStart(free profile, b block, gang resource, most int) (gangs int, next sim.Time) {
	gangs, next = most, b.to
	for i, point := range free.within(b.from, b.to-1) {
		if fit := min(p.gangsIn(point.amount, gang), most); fit <= gangs && gangs > 0 {
			gangs, next = fit, b.to
			if i+1 < len(free) {
				next = min(free[i+1].time, b.to)
			}
		}
	}
	return gangs, next
}

// fitAtEnd is its mirror, and returns where the next block ends. Like Hadoop it also looks at what ends just as the block starts.
func (p *Plan) fitAtEnd(free profile, b block, gang resource, most int) (gangs int, next sim.Time) {
	gangs, next = most, b.from
	until := b.to
	for _, point := range slices.Backward(free.within(always, b.to-1)) {
		if fit := min(p.gangsIn(point.amount, gang), most); fit <= gangs && gangs > 0 && until >= b.from {
			gangs, next = fit, max(point.time, b.from)
		}
		until = point.time
	}
	return gangs, next
}
