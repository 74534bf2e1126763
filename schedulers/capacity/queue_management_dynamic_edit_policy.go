package capacity

import (
	"cmp"
	"slices"

	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/capacityconf/placement"
)

// A queueManagementPolicy moves the guarantees under each managed parent to the children that have applications.
type queueManagementPolicy struct{ cs *scheduler }

func (policy queueManagementPolicy) editSchedule() editOutcome {
	root := policy.cs.queues.root
	root.walk(func(q *queue) {
		if q.Kind == placement.Managed {
			policy.manageAutoCreatedLeafQueues(q)
		}
	})
	if root.numApps == 0 {
		return nothingToWatch
	}
	return keepWatching
}

// manageAutoCreatedLeafQueues serves the child with the oldest application first.
func (policy queueManagementPolicy) manageAutoCreatedLeafQueues(parent *queue) {
	cs := policy.cs
	children := slices.DeleteFunc(slices.Clone(parent.children), func(q *queue) bool { return q.numApps == 0 })
	slices.SortStableFunc(children, func(a, b *queue) int { return cmp.Compare(a.leaf.firstSubmission(), b.leaf.firstSubmission()) })
	busy := make([]*capacityconf.Queue, len(children))
	for i, q := range children {
		busy[i] = q.Queue
	}
	if cs.config.MoveGuarantees(parent.Queue, busy, cs.queues.sizes()) {
		cs.queues.updateClusterResource(parent)
	}
}

func (l *leafQueue) firstSubmission() int {
	first := capacityconf.Unlimited
	for _, a := range slices.Concat(l.ordering.all, l.pending.apps) {
		first = min(first, a.sequence)
	}
	return first
}
