package fair

import (
	"cmp"
	"iter"
	"slices"

	"yarnsim/model"
)

// updateSkipping holds what has changed since the last update, which looks at nothing else. If nothing has, it does not run.
type updateSkipping struct {
	changedAttempts   []*fsAppAttempt
	changedQueues     []*fsQueue // their shares are to be divided afresh
	everythingChanged bool       // the nodes or the configuration have
	steadySharesMoved bool
}

func (k *skipping) wakeUpdates() { k.scheduler.updateThread.pulse.Wake() }

// updateDemandOf has the next update take an attempt's demand afresh.
func (k *skipping) updateDemandOf(a *fsAppAttempt) {
	if !a.skip.awaitsUpdate {
		a.skip.awaitsUpdate = true
		k.changedAttempts = append(k.changedAttempts, a)
		k.wakeUpdates()
	}
}

// updateSharesOf has the next update divide a queue's share afresh.
func (k *skipping) updateSharesOf(q *fsQueue) {
	if !q.skip.awaitsRecompute {
		q.skip.awaitsRecompute = true
		k.changedQueues = append(k.changedQueues, q)
		k.wakeUpdates()
	}
}

func (k *skipping) updateSteadyShares() {
	k.steadySharesMoved = true
	k.wakeUpdates()
}

func (k *skipping) updateEverything() {
	k.everythingChanged = true
	k.updateSteadyShares()
}

// beginUpdate completes the lists of what has changed.
func (k *skipping) beginUpdate() {
	k.catchUpWithNodes()
	if k.isOff {
		k.updateEverything()
		for _, leaf := range k.scheduler.queues.leaves {
			for _, a := range slices.Concat(leaf.runnableApps, leaf.nonRunnableApps) {
				k.updateDemandOf(a)
			}
		}
	}
	if k.everythingChanged {
		k.everythingChanged = false
		k.scheduler.queues.root.walk(func(q *fsQueue) {
			q.updateDemand(model.Resource{}) // its maximum may be new
			q.reorder()
			k.updateSharesOf(q)
		})
	}
}

// attemptsToUpdate yields the attempts whose demand may have changed, those that have been removed too.
func (k *skipping) attemptsToUpdate() iter.Seq[*fsAppAttempt] {
	return func(yield func(*fsAppAttempt) bool) {
		for _, a := range k.changedAttempts {
			a.skip.awaitsUpdate = false
			yield(a)
		}
		clear(k.changedAttempts)
		k.changedAttempts = k.changedAttempts[:0]
	}
}

// queuesToRecompute yields the queues whose shares may divide differently, parents first. That includes the
// children to which the loop has just given a new share.
func (k *skipping) queuesToRecompute() iter.Seq[*fsQueue] {
	return func(yield func(*fsQueue) bool) {
		slices.SortFunc(k.changedQueues, func(a, b *fsQueue) int { return cmp.Compare(a.ID, b.ID) })
		for _, q := range k.changedQueues {
			q.yieldIfChanged(yield)
		}
		k.changedQueues = k.changedQueues[:0]
	}
}

func (q *fsQueue) yieldIfChanged(yield func(*fsQueue) bool) {
	if !q.skip.awaitsRecompute {
		return
	}
	q.skip.awaitsRecompute = false
	yield(q)
	if q.isLeaf() {
		return
	}
	for _, child := range q.asParent.childrenToShareAmong() {
		child.yieldIfChanged(yield)
	}
	q.asParent.dropIdleChildren()
}

// takeSteadySharesChange reports, once, that the steady fair shares may have changed.
func (k *skipping) takeSteadySharesChange() bool {
	moved := k.steadySharesMoved
	k.steadySharesMoved = false
	return moved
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
