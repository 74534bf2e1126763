package fair

import "yarnsim/model"

// A fifoPolicy serves a leaf's applications in the order in which they started.
type fifoPolicy struct{ defaultResourceCalculator }

// setFigures leaves the order to the start times.
func (fifoPolicy) setFigures(*policyFigures, schedulable) {}

func (fifoPolicy) dividedTypes() int { return 1 }

// computeAppShares gives the whole share to the oldest application. The others keep what they had, under an earlier policy too.
func (fifoPolicy) computeAppShares(leaf *fsLeafQueue) {
	if leaf.sharesByWeight {
		previousUpdate := leaf.scheduler.updateThread.updates - 1
		for _, a := range leaf.runnableApps {
			if a.runnableSince < previousUpdate {
				a.fifoShare = leaf.shareOfWeight(a.weight)
			}
		}
		leaf.sharesByWeight = false
	}
	if len(leaf.runnableApps) > 0 {
		leaf.runnableApps[0].fifoShare = leaf.fairShare
	}
}

func (fifoPolicy) headroom(shareLeft, maxAvailable model.Resource) model.Resource {
	return fairSharePolicy{}.headroom(shareLeft, maxAvailable)
}
