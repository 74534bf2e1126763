package capacity

import (
	"cmp"
	"math"
	"slices"

	"yarnsim/internal/hadoopconf/calc"
	"yarnsim/schedulers"
)

// leaf is the state that only a queue with applications has.
type leaf struct {
	// An attempt is parked by a limit on parallel applications, then waits for room under the AM
	// limit, and then is active. The active ones that have requests are also asking.
	parked, waiting, active, asking []*app
	// moved holds the active attempts whose place in a fair order is to be refreshed at the next walk.
	moved []*app
	// activations counts the looks at the waiting attempts.
	activations uint64
	// allowed is what the ancestors allowed at the last walk that passed the queue's maximum.
	// The AM limit and headroom follow it, however old it is.
	allowed resource
	ceiling resource // the queue's maximum in the default partition, rounded down
	users
}

// leafPart is the state of a leaf within one partition.
type leafPart struct {
	amUsed, amLimit, userAMLimit resource
	smallestAM                   resource // no attempt has waited with less
	amKey                        string
	userPart
}

// An app is an application, with the state of its latest attempt.
type app struct {
	*schedulers.Attempt
	queue  *queue
	user   *user
	owner  *owner
	am     schedulers.Demand
	cohort *cohort
	stage  stage
	// hold is the setting that keeps it parked or waiting, and holder the queue that has it.
	hold   string
	holder *queue

	// size and demand are its use and its use with what it asks for, as last refreshed for a fair order.
	size, demand float64
	moved        bool
	asking       bool // it is in its queue's list of that name
	counted      bool // among the applications for which its user asks
	// partitions holds those that the attempt has ever asked for.
	partitions []*schedulers.Partition
}

type stage uint8

const (
	outside stage = iota
	parked
	waiting
	active
)

func appOf(attempt *schedulers.Attempt) *app { return attempt.App.Data.(*app) }

func byArrival(a, b *app) int {
	return cmp.Or(cmp.Compare(b.App.Priority, a.App.Priority), cmp.Compare(a.App.Sequence, b.App.Sequence))
}

func byFairness(a, b *app) int {
	switch {
	case a.size != b.size:
		return cmp.Compare(a.size, b.size)
	case a.Started != b.Started:
		return cmp.Compare(a.Started, b.Started)
	case (a.demand == 0) != (b.demand == 0):
		return cmp.Compare(b.demand, a.demand)
	}
	return cmp.Compare(a.App.Sequence, b.App.Sequence)
}

func (q *queue) order() func(a, b *app) int {
	if q.Fair {
		return byFairness
	}
	return byArrival
}

func inserted(list []*app, a *app, order func(a, b *app) int) []*app {
	i, _ := slices.BinarySearchFunc(list, a, order)
	return slices.Insert(list, i, a)
}

func removed(list []*app, a *app, order func(a, b *app) int) []*app {
	i, _ := slices.BinarySearchFunc(list, a, order)
	return slices.Delete(list, i, i+1)
}

func (q *queue) enlist(a *app) {
	q.active = inserted(q.active, a, q.order())
	q.listAsking(a, len(a.Requests) > 0)
}

func (q *queue) delist(a *app) {
	q.listAsking(a, false)
	q.active = removed(q.active, a, q.order())
}

func (q *queue) listAsking(a *app, asking bool) {
	switch {
	case asking == a.asking:
	case asking:
		q.asking = inserted(q.asking, a, q.order())
		q.edits++
	default:
		q.asking = removed(q.asking, a, q.order())
	}
	a.asking = asking
}

func (q *queue) markMoved(a *app) {
	if q.Fair && !a.moved && a.stage == active {
		a.moved, q.moved = true, append(q.moved, a)
	}
}

// reorder refreshes the fair order.
func (q *queue) reorder() {
	for _, a := range q.moved {
		q.delist(a)
		a.moved, a.size, a.demand = false, float64(a.Used.Memory), float64(a.Used.Memory+a.Pending.Memory)
		if q.SizeBasedWeight && a.size != 0 {
			a.size /= math.Log1p(a.demand) / math.Ln2
		}
		q.enlist(a)
	}
	clear(q.moved)
	q.moved = q.moved[:0]
}

// reconfigure brings a leaf in line with new settings. Like Hadoop, it forgets what was to be reordered.
func (q *queue) reconfigure() {
	for _, a := range q.moved {
		a.moved = false
	}
	q.moved = nil
	slices.SortFunc(q.active, q.order())
	slices.SortFunc(q.asking, q.order())
	q.factorKey, q.percentKey = q.Key("user-limit-factor"), q.Key("minimum-user-limit-percent")
	for _, u := range q.present {
		u.weight = q.weightOf(u.name)
	}
	q.sumWeights()
}

func (s *scheduler) resizeLeaf(q *queue, limit resource) {
	s.countMissedHeadrooms(q)
	q.ceiling = s.RoundDown(q.parts[0].maximum, s.step)
	q.allowed = s.Min(s.cluster.Total, q.ceiling, limit)
	for _, p := range q.parts {
		p.rule = calc.UserRule{Partition: p.partition.Total, Guarantee: p.guarantee, Maximum: p.maximum,
			Step: s.step, Percent: q.MinimumUserLimitPercent, Factor: q.UserLimitFactor}
		p.userCeiling = s.UserCeiling(&p.rule)
		s.resetRatios(p)
	}
	s.activate(q)
	s.outdateLimits(q)
	if len(q.active) > 0 {
		s.userLimit(q.parts[0], ownNodes)
	}
}
