package fair

import (
	"slices"

	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// A schedulingPolicy orders the children or applications of one queue, and says how that queue measures resources.
type schedulingPolicy interface {
	// setFigures takes the place of Hadoop's comparator. It fills in the figures of a sortKey, which start as 0.
	setFigures(figures *policyFigures, s schedulable)
	// dividedTypes is how many resource types, from memory on, have fair shares.
	dividedTypes() int
	computeAppShares(leaf *fsLeafQueue)
	// headroom is given what is left of the queue's fair share, and the most that its maximum and the cluster allow.
	// No policy reports custom types.
	headroom(shareLeft, maxAvailable model.Resource) model.Resource

	isUsageBelowShare(usage, share model.Resource) bool
	greaterThan(a, b model.Resource) bool
}

func newSchedulingPolicy(name fairconf.Policy, cluster *schedulers.Cluster) schedulingPolicy {
	switch name {
	case fairconf.DRF:
		return dominantResourceFairnessPolicy{cluster}
	case fairconf.FIFO:
		return fifoPolicy{}
	default:
		return fairSharePolicy{}
	}
}

// A schedulable is what a policy knows of a queue or an application.
type schedulable struct {
	usage, minShare *model.Resource
	demandMemory    int64
	weight          float32
}

// policyFigures are what a policy compares, the most significant first. Less is offered a node sooner.
type policyFigures [1 + maxTypes]float64

// A sortKey gives a queue or an application its place among its siblings. No two siblings have the same.
type sortKey struct {
	figures policyFigures
	// With equal figures, applications go by their start and their submission, and queues by name.
	startTime sim.Time
	sequence  int
	name      string
}

func (k *sortKey) before(o *sortKey) bool {
	for i := range k.figures {
		if k.figures[i] != o.figures[i] {
			return k.figures[i] < o.figures[i]
		}
	}
	switch {
	case k.startTime != o.startTime:
		return k.startTime < o.startTime
	case k.sequence != o.sequence:
		return k.sequence < o.sequence
	default:
		return k.name < o.name
	}
}

// A sibling is a queue or an application.
type sibling interface{ setSortKey(key *sortKey) }

// sortedByPolicy returns those of some siblings that pass a test, in order.
func sortedByPolicy[T sibling](siblings []T, include func(T) bool) []T {
	included := slices.DeleteFunc(slices.Clone(siblings), func(s T) bool { return !include(s) })
	if len(included) < 2 {
		return included
	}
	keys := make([]sortKey, len(included))
	order := make([]int, len(included))
	for i, s := range included {
		s.setSortKey(&keys[i])
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int {
		if keys[a].before(&keys[b]) {
			return -1
		}
		return 1
	})
	sorted := make([]T, len(included))
	for place, i := range order {
		sorted[place] = included[i]
	}
	return sorted
}

// A defaultResourceCalculator compares resources by memory alone.
type defaultResourceCalculator struct{}

func (defaultResourceCalculator) isUsageBelowShare(usage, share model.Resource) bool {
	return usage.Memory < share.Memory
}

func (defaultResourceCalculator) greaterThan(a, b model.Resource) bool { return a.Memory > b.Memory }
