package fair

import (
	"sort"

	"yarnsim/model"
)

// An amThreshold is the AM share turned round: how much the cluster must have available before a leaf can run one more
// AM of some size. It is found by a search over canRunAppAM, and so follows any change to that rule, provided that
//   - more available never turns a yes into a no, and each resource type counts by itself; and
//   - the rule reads nothing else but the leaf's AM usage, fair share and settings, and the cluster's size.
//
// TestTheAMThresholdAgreesWithTheRule fails if the first does not hold, and TestSkippingChangesNothing if the second
// does not. Then call forgetAMThresholds and passWakeUp from skip_changes.go when the new input changes.
type amThreshold struct {
	amResource  model.Resource
	unreachable bool // not even an empty cluster is enough
	available   model.Resource
}

func (t *amThreshold) isReachedBy(available model.Resource) bool {
	return !t.unreachable && t.available.FitsIn(available)
}

// amThresholdFor returns a pointer that holds until the next call.
func (l *fsLeafQueue) amThresholdFor(amResource model.Resource) *amThreshold {
	known := &l.skipApps.amThresholds
	for i := range *known {
		if (*known)[i].amResource == amResource {
			return &(*known)[i]
		}
	}
	*known = append(*known, l.findAMThreshold(amResource))
	return &(*known)[len(*known)-1]
}

func (l *fsLeafQueue) forgetAMThresholds() { l.skipApps.amThresholds = l.skipApps.amThresholds[:0] }

func (l *fsLeafQueue) findAMThreshold(amResource model.Resource) amThreshold {
	total := l.scheduler.cluster.Total
	threshold := amThreshold{amResource: amResource}
	if !l.canRunAppAM(amResource, total) {
		threshold.unreachable = true
		return threshold
	}
	for t := range typesOf(l.scheduler.cluster) {
		isEnough := func(amount int) bool { return l.canRunAppAM(amResource, total.With(t, int64(amount))) }
		if !isEnough(0) {
			least := sort.Search(int(total.Amount(t)), isEnough)
			threshold.available = threshold.available.With(t, int64(least))
		}
	}
	return threshold
}
