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
	// key takes the place of Hadoop's comparator: the lesser key is offered a node sooner.
	key(s schedulable) policyKey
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

// A policyKey is the figures that a policy compares, the most significant first. Only drf over custom types needs more than three.
type policyKey struct {
	first, second, third float64
	fourth, fifth, sixth float32
}

// A tieBreak decides between equal keys: applications go by their start and their submission, and queues by name.
type tieBreak struct {
	startTime sim.Time
	sequence  int
	name      string
}

// A sortKey gives a queue or an application its place among its siblings. No two siblings have the same.
type sortKey struct {
	policyKey
	tieBreak
}

func (k *sortKey) before(o *sortKey) bool {
	switch {
	case k.first != o.first:
		return k.first < o.first
	case k.second != o.second:
		return k.second < o.second
	case k.third != o.third:
		return k.third < o.third
	case k.fourth != o.fourth:
		return k.fourth < o.fourth
	case k.fifth != o.fifth:
		return k.fifth < o.fifth
	case k.sixth != o.sixth:
		return k.sixth < o.sixth
	case k.startTime != o.startTime:
		return k.startTime < o.startTime
	case k.sequence != o.sequence:
		return k.sequence < o.sequence
	default:
		return k.name < o.name
	}
}

// A sibling is a queue or an application.
type sibling interface {
	policyKey() policyKey
	tieBreak() tieBreak
}

// sortByPolicy sorts siblings in place, and returns them.
func sortByPolicy[T sibling](siblings []T) []T {
	slices.SortFunc(siblings, func(a, b T) int {
		keyOfA := sortKey{a.policyKey(), a.tieBreak()}
		keyOfB := sortKey{b.policyKey(), b.tieBreak()}
		if keyOfA.before(&keyOfB) {
			return -1
		}
		return 1
	})
	return siblings
}

// A defaultResourceCalculator compares resources by memory alone.
type defaultResourceCalculator struct{}

func (defaultResourceCalculator) isUsageBelowShare(usage, share model.Resource) bool {
	return usage.Memory < share.Memory
}

func (defaultResourceCalculator) greaterThan(a, b model.Resource) bool { return a.Memory > b.Memory }
