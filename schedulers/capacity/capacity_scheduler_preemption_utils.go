package capacity

import (
	"cmp"
	"slices"

	"yarnsim/schedulers"
)

// A toObtain says how much is still to be selected in one queue, by partition.
type toObtain map[*schedulers.Partition]resource

// queueOf returns a container's leaf. The container may have outlived its application.
func (r *preemptionRound) queueOf(c *schedulers.Container) *queue {
	return r.cs.queues.of(c.Attempt.App.Queue)
}

func (r *preemptionRound) tempQueueOf(c *schedulers.Container) *tempQueue {
	return r.queues[r.queueOf(c).in(c.Node.Partition)]
}

// toObtainFrom returns nil if nothing is to be taken from a leaf.
func (r *preemptionRound) toObtainFrom(l *leafQueue) (left toObtain) {
	for _, p := range l.partitions {
		if amount := r.queues[p].actuallyToBePreempted; r.cs.positive(amount) {
			if left == nil {
				left = toObtain{}
			}
			left[p.partition] = amount
		}
	}
	return left
}

func (r *preemptionRound) addCandidate(c *schedulers.Container) {
	r.selected[c] = true
	r.candidates = append(r.candidates, candidate{Container: c})
}

// deductSelectedCandidates counts the candidates so far against what is to be taken.
func (r *preemptionRound) deductSelectedCandidates() {
	deduct := func(amount *resource, c candidate) {
		if r.cs.Less(c.Node.Partition.Total, c.Size, *amount) {
			*amount = amount.Minus(c.Size)
		}
	}
	for _, c := range r.candidates {
		q := r.tempQueueOf(c.Container)
		deduct(&q.actuallyToBePreempted, c)
		for _, a := range q.apps {
			deduct(&a.actuallyToBePreempted, c)
		}
	}
}

// tryPreemptContainer selects a container if that brings what is left to obtain nearer, and the round can afford it.
func (r *preemptionRound) tryPreemptContainer(c *schedulers.Container, left toObtain, conservativeDRF bool) bool {
	cs, partition := r.cs, c.Node.Partition
	wanted, ok := left[partition]
	if !ok || r.selected[c] {
		return false
	}
	for i := range cs.Types {
		if wanted.Amount(i) == 0 { // a type that is already even must not keep the search going
			wanted = wanted.With(i, -1)
		}
	}
	left[partition] = wanted
	after := wanted.Minus(c.Size)
	helps := cs.AllPositive(wanted)
	if !conservativeDRF {
		helps = cs.less(after.Max(resource{}), wanted.Max(resource{}))
	}
	if !helps || !cs.Fits(c.Size, r.totalPreemptionAllowed) {
		return false
	}
	left[partition] = after
	if !cs.positive(after) {
		delete(left, partition)
	}
	r.totalPreemptionAllowed = r.totalPreemptionAllowed.Minus(c.Size)
	r.addCandidate(c)
	return true
}

// reservedContainers lists the reservations of all nodes.
func (r *preemptionRound) reservedContainers() (all []*schedulers.Container) {
	for _, node := range r.cs.cluster.Nodes {
		if node.Reservation != nil {
			all = append(all, node.Reservation)
		}
	}
	return all
}

// leastUrgentFirst lists an application's containers in the order in which they are preempted.
func (a *app) leastUrgentFirst() []*schedulers.Container {
	return slices.SortedFunc(a.Containers(), func(a, b *schedulers.Container) int {
		return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(b.ID.Number, a.ID.Number))
	})
}

// newestFirst orders containers by descending id.
func newestFirst(a, b *schedulers.Container) int {
	return cmp.Or(
		cmp.Compare(b.Attempt.App.Sequence, a.Attempt.App.Sequence),
		cmp.Compare(b.ID.Attempt, a.ID.Attempt),
		cmp.Compare(b.ID.Number, a.ID.Number))
}
