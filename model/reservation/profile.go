package reservation

import (
	"cmp"
	"math"
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

type resource = model.Resource

// The ends of time.
const (
	always  sim.Time = math.MinInt64
	forever sim.Time = math.MaxInt64
)

// A profile is an amount that changes in steps, in order of time. Before its first point and from a closing one
// on it says nothing, which is not the same as zero: there the other side of a merge counts alone.
// Profiles share their points, and are never changed in place.
type profile []point

type point struct {
	time   sim.Time
	amount resource
	closes bool
}

// A block is one amount for one stretch of time.
type block struct {
	from, to sim.Time
	amount   resource
}

// An operator joins the amounts of two profiles.
type operator struct {
	join func(a, b resource) resource
	// negates says that the second profile is subtracted from nothing where the first is silent.
	negates bool
	// mustFit says that a merge fails where the second amount is above the first in any type.
	mustFit bool
}

var (
	plus    = operator{join: resource.Plus}
	minus   = operator{join: resource.Minus, negates: true}
	takeOut = operator{join: resource.Minus, mustFit: true}
)

func constant(from sim.Time, amount resource) profile { return profile{{time: from, amount: amount}} }

// upTo returns how many points lie at or before a time.
func (p profile) upTo(t sim.Time) int {
	i, found := slices.BinarySearchFunc(p, t, func(point point, t sim.Time) int { return cmp.Compare(point.time, t) })
	if found {
		i++
	}
	return i
}

func (p profile) at(t sim.Time) resource {
	if n := p.upTo(t); n > 0 {
		return p[n-1].amount
	}
	return resource{}
}

// within returns the points that matter from one time to another, both included.
func (p profile) within(from, to sim.Time) profile {
	last := p.upTo(to)
	return p[min(max(p.upTo(from)-1, 0), last):last]
}

// end returns the time of the last amount, or always if there is none.
func (p profile) end() sim.Time {
	for _, point := range slices.Backward(p) {
		if !point.closes {
			return point.time
		}
	}
	return always
}

func (p profile) isZero() bool {
	return !slices.ContainsFunc(p, func(point point) bool { return !point.amount.IsZero() })
}

// blocks returns the stretches in which the amount is not zero.
func (p profile) blocks() (blocks []block) {
	for i := 1; i < len(p); i++ {
		if !p[i-1].amount.IsZero() {
			blocks = append(blocks, block{p[i-1].time, p[i].time, p[i-1].amount})
		}
	}
	return blocks
}

// with returns the profile with a block added or subtracted.
func (p profile) with(op operator, b block) profile {
	result, _ := merge(op, p, profile{{time: b.from, amount: b.amount}, {time: b.to}}, always, forever)
	return result
}

func (p profile) shifted(by sim.Time) profile {
	p = slices.Clone(p)
	for i := range p {
		p[i].time += by
	}
	return p
}

// put appends a point to a profile that is being built, in place of one at the same time.
func (p profile) put(next point) profile {
	if last := len(p) - 1; last >= 0 && p[last].time == next.time {
		p = p[:last]
	}
	return append(p, next)
}

// merge joins two profiles from one time to another, where it closes. If one says nothing, the result is the other as it is.
func merge(op operator, a, b profile, from, to sim.Time) (result profile, fits bool) {
	a, b = a.within(from, to), b.within(from, to)
	if len(b) == 0 {
		return a, true
	}
	if len(a) == 0 && !op.negates {
		return b, true
	}
	left, right := point{closes: true}, point{closes: true}
	for len(a)+len(b) > 0 {
		t := forever
		if len(a) > 0 {
			t = a[0].time
		}
		if len(b) > 0 && b[0].time <= t {
			t, right, b = b[0].time, b[0], b[1:]
		}
		if len(a) > 0 && a[0].time == t {
			left, a = a[0], a[1:]
		}
		if op.mustFit && !left.closes && !right.closes && !right.amount.FitsIn(left.amount) {
			return nil, false
		}
		next := op.apply(left, right)
		next.time = max(t, from)
		if last := len(result) - 1; last < 0 || next.closes || !result[last].closes && result[last].amount != next.amount {
			result = result.put(next)
		}
	}
	return result.put(point{time: to, closes: true}), true
}

func (op operator) apply(left, right point) point {
	switch {
	case right.closes:
		return left
	case left.closes && !op.negates:
		return right
	}
	return point{amount: op.join(left.amount, right.amount)}
}

// A cycle is a profile from 0 to its period, which repeats from the epoch on.
type cycle struct {
	once   profile
	period sim.Time
}

func (c cycle) at(t sim.Time) resource { return c.once.at(t % c.period) }

// within spells the cycle out from one time to another.
func (c cycle) within(from, to sim.Time) (result profile) {
	if len(c.once) == 0 {
		return nil
	}
	points, closing := c.once, profile(nil)
	if last := len(points) - 1; points[last].closes {
		points, closing = points[:last], points[last:]
	}
	phase := max(from, 0) % c.period
	turn := points.within(phase, forever)
	for start := from - phase; start <= to; start += c.period {
		for _, next := range turn.within(always, to-start) {
			result = result.put(point{time: start + next.time, amount: next.amount})
		}
		turn = points
	}
	return append(result, closing...)
}
