package fair

import (
	"fmt"

	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/model"
	"yarnsim/schedulers"
)

// moveApplication takes an application to a leaf that exists. One that is runnable must stay so, and fit under the maxima.
func (s *scheduler) moveApplication(app *schedulers.App, name string) error {
	q := s.queues.byPath[s.leafOfPlan(queuepath.Full(name))]
	if q == nil || !q.isLeaf() {
		return fmt.Errorf("%s names no leaf queue", name)
	}
	a, to := s.attempts.Get(app.ID), q.asLeaf
	switch {
	case a == nil || a.Stopped:
		return fmt.Errorf("it has no attempt to move to %s", to.Path)
	case to == a.queue:
		return nil
	case a.isRunnable:
		if err := a.verifyMove(to); err != nil {
			return err
		}
	}
	a.executeMove(to)
	return nil
}

// verifyMove checks the maxima of the queues that the attempt would enter. For maxRunningApps Hadoop counts
// it twice: so a user who is at the limit can move nothing, and nothing moves within a parent that is.
func (a *fsAppAttempt) verifyMove(to *fsLeafQueue) error {
	for q := &to.fsQueue; !q.contains(a.queue); q = q.up() {
		if !a.Used.FitsIn(q.roomInMaxShare()) {
			return fmt.Errorf("it holds %v, for which %s has no room: see %s", a.Used, q.Path, q.settingNames.maxResources)
		}
	}
	if refusal := canAppBeRunnable(a.user, to); refusal.Cause != model.NoCause {
		return fmt.Errorf("it could not run in %s: see %s", to.Path, refusal.Setting)
	}
	return nil
}

func (q *fsQueue) contains(leaf *fsLeafQueue) bool {
	for below := &leaf.fsQueue; below != nil; below = below.up() {
		if below == q {
			return true
		}
	}
	return false
}

// executeMove leaves the attempt its fair share, and the queues their demands, until the next update.
func (a *fsAppAttempt) executeMove(to *fsLeafQueue) {
	s, from, wasRunnable := a.scheduler, a.queue, a.isRunnable
	enforcer, starvation := &s.maxRunningEnforcer, a.minshareStarvation
	a.fifoShare = a.fairShare()
	a.setMinshareStarvation(model.Resource{})
	s.cluster.Move(a.App, to.Queue)
	if wasRunnable {
		enforcer.untrackRunnableApp(a)
	} else {
		from.nonRunnableApps = without(from.nonRunnableApps, a)
	}
	s.usageChanged(a)
	a.moveAMResource(to)
	if a.demandIn == nil {
		a.demandIn = from
	}
	from.assignedApps--
	to.assignedApps++
	a.queue = to

	s.skip.attemptAdded(a)
	a.nonRunnableBecause = canAppBeRunnable(a.user, to)
	switch {
	case a.nonRunnableBecause.Cause != model.NoCause:
		to.nonRunnableApps = append(to.nonRunnableApps, a)
	case wasRunnable:
		enforcer.trackRunnableApp(a)
		enforcer.updateRunnabilityOnAppRemoval(a.user, from)
	default:
		a.user.nonRunnableApps = without(a.user.nonRunnableApps, a)
		enforcer.trackRunnableApp(a)
	}
	a.setMinshareStarvation(starvation)
	s.usageChanged(a)
	s.queues.removePendingIncompatibleQueues()
}

// moveAMResource takes the AM out of the old leaf's AM share. Hadoop never adds it to the new leaf's, and yet
// subtracts it there when the attempt ends. So that leaf may run one AM more from then on.
func (a *fsAppAttempt) moveAMResource(to *fsLeafQueue) {
	a.queue.addAMResourceUsage(a.amResource.Times(-1))
	to.uncountedAMs = to.uncountedAMs.Plus(a.amResource)
}

// moveDemand is the first update after a move.
func (a *fsAppAttempt) moveDemand() {
	a.demandIn.updateDemand(a.demand.Times(-1))
	a.queue.updateDemand(a.demand)
	a.scheduler.skip.updateQueue(&a.demandIn.fsQueue)
	a.scheduler.skip.updateQueue(&a.queue.fsQueue)
	a.demandIn = nil
}
