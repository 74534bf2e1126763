package capacity

import (
	"fmt"
	"slices"

	"yarnsim/internal/hadoopconf/capacityconf/placement"
	"yarnsim/schedulers"
)

// moveApplication takes an application to a leaf that exists. That must accept one more application, but need not have
// room for what this one holds. Its AM is held to the leaf's limit afresh: until it fits, the application gets nothing more.
func (cs *scheduler) moveApplication(moved *schedulers.App, name string) error {
	name = cs.leafOfPlan(name)
	if _, kind := cs.config.Lookup(name); kind != placement.Leaf {
		return fmt.Errorf("%s names no leaf queue, or more than one", name)
	}
	a, to := cs.apps.Get(moved.ID), &cs.queues.byPath[cs.config.Find(name).Path].leaf
	if err := a.checkQueuePartition(to); err != nil {
		return err
	}
	to.catchUp()
	u := to.users.user(to.record.User(moved.User))
	if err := to.validateSubmitApplication(u); err != nil {
		return err
	}
	from, state := a.leaf, a.state
	to.lastSubmitted = cs.cluster.Clock.Now()
	to.addApps(1)
	if state != noAttempt {
		a.detach()
	}
	from.users.deactivateApplication(a)
	from.addApps(-1)
	a.leaf, a.user = to, u
	cs.cluster.Move(moved, to.record)
	if state != noAttempt {
		a.attach(state != nonRunnable)
	}
	if state == pending || state == active {
		from.moveRunnable(to)
	}
	cs.skipping.limitsChanged()
	return nil
}

// checkQueuePartition refuses a leaf that may not use some label that the attempt has ever asked for.
func (a *app) checkQueuePartition(to *leafQueue) error {
	for _, partition := range a.partitions {
		if partition.Index > 0 && !to.MayUse(partition.Name) {
			return fmt.Errorf("it has asked for the node label %q, which is not in %s", partition.Name, to.Key("accessible-node-labels"))
		}
	}
	return nil
}

// detach takes an attempt out of its leaf, with what it holds and asks for.
func (a *app) detach() {
	a.countInLeaf(-1)
	for _, r := range a.Requests {
		a.leaf.in(r.Partition).forgetBlocker(r)
	}
	a.leaf.removeApplicationAttempt(a)
}

// attach is the reverse. An attempt that max-parallel-apps has held back stays so until another ends.
func (a *app) attach(runnable bool) {
	l := a.leaf
	a.countInLeaf(1)
	if runnable {
		l.addApplicationAttempt(a)
	} else {
		l.addNonRunnableAttempt(a)
	}
	if a.Live+a.ReservedNodes > 0 {
		l.ordering.entityRequiresReordering(a)
	}
	if len(a.Requests) > 0 || a.OpenSchedulingRequests > 0 {
		l.users.activateApplication(a)
	}
}

func (a *app) countInLeaf(sign int) {
	l := a.leaf
	for _, c := range slices.AppendSeq(slices.Collect(a.Containers()), a.Reservations()) {
		l.allocateResource(a, c.Node.Partition, c.Room().Times(sign))
		if l.relabelled != nil && sign < 0 {
			l.relabelled.containerCompleted(c)
		}
		if c.Reserved {
			a.addReserved(c.Node.Partition, c.Size.Times(sign))
		}
	}
	for _, r := range a.Requests {
		l.in(r.Partition).addRequests(sign)
	}
}

// moveRunnable counts a runnable attempt under another leaf. Hadoop leaves the parents' counts as they
// were, so for max-parallel-apps the old ones have an attempt too many from then on, and the new ones one too few.
func (l *leafQueue) moveRunnable(to *leafQueue) {
	l.numRunnableApps--
	to.numRunnableApps++
	l.parent.miscountedApps++
	to.parent.miscountedApps--
}
