package capacity

import (
	"slices"

	"yarnsim/schedulers"
)

// This file is what the scheduler does when a node gets another label: Hadoop's CapacityScheduler.updateLabelsOnNode.

// relabelled is what a leaf keeps of that.
type relabelled struct {
	// misplaced is, by partition, what Hadoop has moved for containers that had already left the leaf. It is never put right.
	misplaced byPartition[resource]
	// borrowedIn says, for each container whose node has moved, under which partition Hadoop lists it as borrowed, if under any.
	// The end of a container takes it off the list of its node's present partition, so on another it stays for ever.
	borrowedIn map[*schedulers.Container]*schedulers.Partition
}

// updateLabelsOnNode moves what the node's containers hold to its next partition, and drops its reservation.
func (cs *scheduler) updateLabelsOnNode(node *schedulers.Node, to *schedulers.Partition) {
	if cs.queues.addPartitions() {
		cs.queues.updateClusterResource(cs.queues.root)
	}
	for _, c := range node.Containers {
		if a := cs.appOf(c.Attempt); a != nil && !c.Opportunistic {
			a.nodePartitionUpdated(c, to)
		}
	}
	if c := node.Reservation; c != nil {
		cs.appOf(c.Attempt).unreserve(c)
	}
	if cs.multiNode != nil {
		cs.multiNode.nodeRelabelling(node, to)
	}
	cs.async.enqueue(node)
}

func (cs *scheduler) labelsChanged() {
	cs.queues.addPartitions()
	cs.skipping.resize.request()
	cs.skipping.limitsChanged()
}

func (a *app) nodePartitionUpdated(c *schedulers.Container, to *schedulers.Partition) {
	l := a.leaf
	if l.relabelled == nil {
		l.relabelled = &relabelled{borrowedIn: map[*schedulers.Container]*schedulers.Partition{}}
	}
	move := func(partition *schedulers.Partition, size resource) {
		l.in(partition).addUsed(size)
		l.users.updateUserResourceUsage(a.user, l.in(partition), size)
		if c.Ended {
			misplaced := l.relabelled.misplaced.in(partition)
			*misplaced = misplaced.Plus(size)
		}
	}
	move(c.Node.Partition, c.Size.Times(-1))
	move(to, c.Size)
	if c.Ended {
		return
	}
	l.relabelled.borrowedIn[c] = l.borrowedIn(c)
	if c == a.AM && a.active {
		pending := a.isPending()
		if pending { // the index goes by the AM's partition
			l.pending.remove(a)
		}
		l.addAMUsed(a, a.am.Size.Times(-1))
		a.am.Partition = to
		l.addAMUsed(a, a.am.Size)
		if pending {
			l.pending.add(a)
		}
	}
}

// borrowedIn returns the partition in which a container was granted without having asked for it, or nil.
// To Hadoop, one of the placement processor has asked for none.
func (l *leafQueue) borrowedIn(c *schedulers.Container) *schedulers.Partition {
	if l.relabelled != nil {
		if partition, moved := l.relabelled.borrowedIn[c]; moved {
			return partition
		}
	}
	if c.Node.Partition.Index > 0 && (c.Request.Partition.Index == 0 || c.Request.IsProcessed()) {
		return c.Node.Partition
	}
	return nil
}

// noteFulfilled follows the grant of a reservation. Hadoop's list of borrowed containers keeps the reservation's record.
func (l *leafQueue) noteFulfilled(c *schedulers.Container) {
	if c.Request.Updates != nil || l.borrowedIn(c) == nil {
		return
	}
	if l.borrowedByReservation == nil {
		l.borrowedByReservation = map[*schedulers.Container]bool{}
	}
	l.borrowedByReservation[c] = true
}

// containerCompleted forgets a container, unless Hadoop fails to.
func (r *relabelled) containerCompleted(c *schedulers.Container) {
	if partition := r.borrowedIn[c]; partition == nil || partition == c.Node.Partition {
		delete(r.borrowedIn, c)
	}
}

// borrowedContainers lists, newest first, those that a leaf has borrowed in the partitions where something is to be taken.
func (l *leafQueue) borrowedContainers(left toObtain) (containers []*schedulers.Container) {
	for _, a := range l.ordering.all {
		containers = slices.AppendSeq(containers, a.Containers())
		containers = slices.AppendSeq(containers, a.Reservations())
	}
	if l.relabelled != nil {
		for c := range l.relabelled.borrowedIn {
			if c.Ended && !c.Node.Removed {
				containers = append(containers, c)
			}
		}
	}
	containers = slices.DeleteFunc(containers, func(c *schedulers.Container) bool {
		_, wanted := left[l.borrowedIn(c)]
		return !wanted
	})
	slices.SortFunc(containers, newestFirst)
	return containers
}
