package fair

import (
	"cmp"
	"iter"
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// preemptionSkipping spares preemption the leaves that have no attempts, and searches that have already failed.
type preemptionSkipping struct {
	checkedLeaves       []*fsLeafQueue // in order of creation
	lastStarvationCheck sim.Time

	// fruitlessSizes are those for which no node had containers, since this update began or last marked any.
	fruitlessSizes []model.Resource
	// barrenAt is, by node, the last update in which nothing on it could be preempted. That holds to the update's end.
	barrenAt []int64
}

// resumeStarvationChecks catches up with the checks that a leaf without attempts has been spared. Each would have found it at its minimum share.
func (k *skipping) resumeStarvationChecks(leaf *fsLeafQueue) {
	if leaf.skipApps.isChecked || k.isOff || !k.scheduler.site.Preemption {
		return
	}
	leaf.skipApps.isChecked = true
	leaf.lastTimeAtMinShare = max(leaf.lastTimeAtMinShare, k.lastStarvationCheck)
	i, _ := slices.BinarySearchFunc(k.checkedLeaves, leaf, func(a, b *fsLeafQueue) int { return cmp.Compare(a.sequence, b.sequence) })
	k.checkedLeaves = slices.Insert(k.checkedLeaves, i, leaf)
}

// leavesToCheckForStarvation begins a round of preemption. It yields the leaves that have attempts, in order of creation.
func (k *skipping) leavesToCheckForStarvation() iter.Seq[*fsLeafQueue] {
	return func(yield func(*fsLeafQueue) bool) {
		if k.isOff {
			yieldAll(k.scheduler.queues.leaves, yield)
			return
		}
		k.wakeUpdates() // time alone can starve an application
		k.forgetFruitlessSearches()
		k.lastStarvationCheck = k.scheduler.now()
		k.checkedLeaves = slices.DeleteFunc(k.checkedLeaves, func(leaf *fsLeafQueue) bool {
			leaf.skipApps.isChecked = len(leaf.runnableApps) > 0 || len(leaf.nonRunnableApps) > 0
			return !leaf.skipApps.isChecked
		})
		yieldAll(k.checkedLeaves, yield)
	}
}

func (k *skipping) forgetFruitlessSearches() { k.fruitlessSizes = k.fruitlessSizes[:0] }

// searchClusterOnce runs a search of all nodes for containers to preempt, unless the same search has just found none.
func (k *skipping) searchClusterOnce(size model.Resource, centre string, search func() []*schedulers.Container) []*schedulers.Container {
	if k.isOff || centre != "" {
		return search()
	}
	if slices.Contains(k.fruitlessSizes, size) {
		return nil
	}
	containers := search()
	if len(containers) == 0 {
		k.fruitlessSizes = append(k.fruitlessSizes, size)
	}
	return containers
}

// searchNodeOnce is identifyContainersToPreemptOnNode, which it spares a node that has neither room nor anything to preempt.
func (k *skipping) searchNodeOnce(node fsSchedulerNode, size model.Resource) (preemptableContainers, bool) {
	for len(k.barrenAt) <= int(node.ID) {
		k.barrenAt = append(k.barrenAt, 0)
	}
	update := k.scheduler.updateThread.updates
	if !k.isOff && k.barrenAt[node.ID] == update && !size.FitsIn(node.unreservedRoom()) {
		return preemptableContainers{}, false
	}
	choice, found := k.scheduler.preemptionThread.identifyContainersToPreemptOnNode(node, size)
	if !found && len(choice.containers) == 0 {
		k.barrenAt[node.ID] = update
	}
	return choice, found
}
