package fair

import (
	"cmp"
	"slices"
)

// updateSkipping holds what has changed since the last update, which looks at nothing else. If nothing has, it does not run.
type updateSkipping struct {
	changedAttempts []*fsAppAttempt
	changedQueues   []*fsQueue
	// grownParents have new children, and a new one comes after its own parent.
	// Otherwise steady shares change only with the cluster or the configuration, and then all do.
	grownParents           []*fsParentQueue
	allSteadySharesChanged bool
}

func (k *skipping) wakeUpdates() { k.scheduler.updateThread.pulse.Wake() }

// updateAttempt has the next update take an attempt's demand afresh.
func (k *skipping) updateAttempt(a *fsAppAttempt) {
	if !a.skip.awaitsUpdate {
		a.skip.awaitsUpdate = true
		k.changedAttempts = append(k.changedAttempts, a)
		k.wakeUpdates()
	}
}

// updateQueue has the next update apply a queue's maximum to its demand, and divide its share afresh.
func (k *skipping) updateQueue(q *fsQueue) {
	if !q.skip.awaitsUpdate {
		q.skip.awaitsUpdate = true
		k.changedQueues = append(k.changedQueues, q)
		k.wakeUpdates()
	}
}

// updateNewChild has the next update give a new queue its steady share.
func (k *skipping) updateNewChild(parent *fsParentQueue) {
	k.grownParents = append(k.grownParents, parent)
	k.wakeUpdates()
}

// forAttemptsToUpdate begins an update. It visits the attempts whose demand may have changed, those that have been removed too.
func (k *skipping) forAttemptsToUpdate(visit func(*fsAppAttempt)) {
	k.catchUpWithNodes()
	for _, a := range k.changedAttempts {
		a.skip.awaitsUpdate = false
		k.visitAttempt(a, visit)
	}
	clear(k.changedAttempts)
	k.changedAttempts = k.changedAttempts[:0]
	if k.isOff {
		for _, leaf := range k.scheduler.queues.leaves {
			for _, a := range slices.Concat(leaf.runnableApps, leaf.nonRunnableApps) {
				k.visitAttempt(a, visit)
			}
		}
	}
}

// visitAttempt sees for itself what a visit has changed, so that the rule need not say.
func (k *skipping) visitAttempt(a *fsAppAttempt, visit func(*fsAppAttempt)) {
	oldDemand, oldWeight := a.demand, a.weight
	visit(a)
	if a.demand != oldDemand {
		k.demandChanged(a, oldWeight)
	}
}

// forQueuesToUpdate visits the queues that have changed, parents first. That includes the children to
// which a visit has just given a new share.
func (k *skipping) forQueuesToUpdate(visit func(*fsQueue)) {
	if k.isOff {
		k.scheduler.queues.root.walk(func(q *fsQueue) {
			visit(q)
			k.queueUpdated(q)
		})
		return
	}
	slices.SortFunc(k.changedQueues, func(a, b *fsQueue) int { return cmp.Compare(a.ID, b.ID) })
	for _, q := range k.changedQueues {
		q.visitIfChanged(visit)
	}
	k.changedQueues = k.changedQueues[:0]
}

func (q *fsQueue) visitIfChanged(visit func(*fsQueue)) {
	if !q.skip.awaitsUpdate && q.fairShare == q.skip.dividedShare {
		return
	}
	q.skip.awaitsUpdate = false
	visit(q)
	q.scheduler.skip.queueUpdated(q)
	if q.isLeaf() {
		return
	}
	for _, child := range q.asParent.childrenToShareAmong() {
		child.visitIfChanged(visit)
	}
	q.asParent.dropIdleChildren()
}

// recomputeSteadyShares has the effect of giving the root the whole cluster as its steady share.
func (k *skipping) recomputeSteadyShares() {
	if k.allSteadySharesChanged || k.isOff {
		k.allSteadySharesChanged = false
		k.scheduler.queues.root.setSteadyFairShare(k.scheduler.cluster.Total)
	} else {
		for _, parent := range k.grownParents {
			parent.addToSteadyDivision()
		}
	}
	k.grownParents = k.grownParents[:0]
}

// addToSteadyDivision takes in the children that the latest division lacks. Among thousands of them, one more
// seldom changes what the others get, and then those are left alone.
func (p *fsParentQueue) addToSteadyDivision() {
	d := &p.steadyDivision
	newChildren := p.children[d.queues:]
	for _, child := range newChildren {
		d.add(child)
	}
	oldRatios := d.ratios
	d.compute(p.steadyFairShare)
	for t := range d.types {
		changes := func(s sharer) bool { return s.shareAt(oldRatios[t]) != s.shareAt(d.ratios[t]) }
		if slices.ContainsFunc(d.sharers[t], changes) {
			p.recomputeSteadyShares()
			return
		}
	}
	for _, child := range newChildren {
		child.setSteadyFairShare(d.shareOf(child, child.steadyFairShare))
	}
}

// childrenToShareAmong leaves out the children that are inactive and have no share to lose.
func (p *fsParentQueue) childrenToShareAmong() []*fsQueue {
	if p.scheduler.skip.isOff {
		return p.children
	}
	return p.skipChildren.sharingChildren
}

func (q *fsQueue) joinSharingChildren() {
	if !q.skip.isSharing {
		q.skip.isSharing = true
		q.parent.skipChildren.sharingChildren = append(q.parent.skipChildren.sharingChildren, q)
	}
}

func (p *fsParentQueue) dropIdleChildren() {
	p.skipChildren.sharingChildren = slices.DeleteFunc(p.skipChildren.sharingChildren, func(child *fsQueue) bool {
		child.skip.isSharing = child.isActive() || !child.fairShare.IsZero()
		return !child.skip.isSharing
	})
}

// appSharers returns the runnable applications as computeShares takes them.
func (l *fsLeafQueue) appSharers() []sharer {
	if !l.scheduler.skip.isOff {
		return l.skipApps.weights
	}
	var sharers []sharer
	for _, a := range l.runnableApps {
		sharers = appendSharer(sharers, newSharer(a.weight, 0, unlimitedShare))
	}
	return sharers
}
