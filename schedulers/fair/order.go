package fair

import (
	"cmp"
	"math"
	"slices"

	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/model"
	"yarnsim/sim"
)

// A standing is what a policy compares of a queue or an application, most significant first. Less is served sooner.
type standing struct {
	class  int
	ratios [maxTypes]float64
}

// The classes of standing.
const (
	belowMinimum = iota
	aboveMinimum
	withoutDemand
)

// A rank is a standing with what breaks ties: the start and the order of submission, or a queue's name.
type rank struct {
	standing
	started  sim.Time
	sequence int
	name     string
}

func (r *rank) before(o *rank) bool {
	if r.class != o.class {
		return r.class < o.class
	}
	for i := range r.ratios {
		if r.ratios[i] != o.ratios[i] {
			return r.ratios[i] < o.ratios[i]
		}
	}
	switch {
	case r.started != o.started:
		return r.started < o.started
	case r.sequence != o.sequence:
		return r.sequence < o.sequence
	default:
		return r.name < o.name
	}
}

// A contender is what the policies know of a queue or an application.
type contender struct {
	used, min    *model.Resource
	demandMemory int64
	weight       float32
}

// noMinimum is that of every application.
var noMinimum model.Resource

func (s *scheduler) standingOfQueue(q *queue) *standing {
	return s.standingOf(q.parent.Policy, contender{&q.Used, &q.Min, q.demand.Memory, q.Weight})
}

func (s *scheduler) standingOfApp(a *app) *standing {
	return s.standingOf(a.queue.Policy, contender{&a.Used, &noMinimum, a.demand.Memory, a.weight})
}

// standingOf returns a standing that holds until the next call. Copying it would cost more than working it out.
func (s *scheduler) standingOf(policy fairconf.Policy, c contender) *standing {
	st := &s.standing
	switch *st = (standing{}); {
	case policy == fairconf.Fair:
		st.setFair(c)
	case policy == fairconf.FIFO:
	case s.types() == 2:
		*st = twoTypeStanding(c, s.total)
	default:
		*st = manyTypeStanding(c, s.total, s.types())
	}
	return st
}

// setFair goes by memory alone: first those furthest below their minimum, then by use per weight.
// Those without weight come after all that have some.
func (st *standing) setFair(c contender) {
	used := float64(c.used.Memory)
	st.class = aboveMinimum
	if minimum := min(c.min.Memory, c.demandMemory); c.used.Memory < minimum {
		st.class, st.ratios[0] = belowMinimum, used/float64(minimum)
	} else if c.demandMemory == 0 {
		st.class = withoutDemand
	}
	if c.weight > 0 {
		st.ratios[2] = used / float64(c.weight)
	} else {
		st.ratios[1], st.ratios[2] = 1-float64(c.weight), used
	}
}

// twoTypeStanding is drf over memory and vcores: the dominant type first, against the minimum
// if it is below that, else against the cluster and the weight.
func twoTypeStanding(c contender, total model.Resource) standing {
	fractions := [2]float64{ratio(c.used.Memory, total.Memory), ratio(c.used.VCores, total.VCores)}
	dominant, other := 0, 1
	if fractions[1] > fractions[0] {
		dominant, other = 1, 0
	}
	if c.used.Amount(dominant) < c.min.Amount(dominant) {
		return standing{belowMinimum, [maxTypes]float64{
			ratio(c.used.Amount(dominant), c.min.Amount(dominant)), ratio(c.used.Amount(other), c.min.Amount(other))}}
	}
	weight := float64(c.weight)
	return standing{aboveMinimum, [maxTypes]float64{perWeight(fractions[dominant], weight), perWeight(fractions[other], weight)}}
}

// manyTypeStanding is the same over more types, where Hadoop computes in single precision.
func manyTypeStanding(c contender, total model.Resource, types int) standing {
	var fractions [maxTypes]float32
	var order [maxTypes]int
	for i := range types {
		fractions[i], order[i] = ratio32(c.used.Amount(i), total.Amount(i)), i
	}
	slices.SortStableFunc(order[:types], func(a, b int) int { return cmp.Compare(fractions[b], fractions[a]) })
	st := standing{class: aboveMinimum}
	if dominant := order[0]; c.used.Amount(dominant) < c.min.Amount(dominant) {
		st.class = belowMinimum
	}
	for position, i := range order[:types] {
		if st.class == belowMinimum {
			st.ratios[position] = float64(ratio32(c.used.Amount(i), c.min.Amount(i)))
		} else {
			st.ratios[position] = float64(perWeight(fractions[i], c.weight))
		}
	}
	return st
}

// In Hadoop 0/0 ties with everything, which is no order at all. Here nothing of nothing is 0, and
// whatever has no weight comes last.

func ratio(part, whole int64) float64 {
	if part == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

func ratio32(part, whole int64) float32 {
	if part == 0 {
		return 0
	}
	return float32(part) / float32(whole)
}

func perWeight[F float32 | float64](fraction, weight F) F {
	if weight == 0 {
		return F(math.Inf(1))
	}
	return fraction / weight
}
