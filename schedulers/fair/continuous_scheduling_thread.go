package fair

import (
	"cmp"
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// A continuousSchedulingThread offers the nodes between their heartbeats too.
type continuousSchedulingThread struct {
	scheduler *scheduler
	pulse     sim.Pulse
}

func (t *continuousSchedulingThread) start(s *scheduler) {
	t.scheduler = s
	t.pulse.Init(s.cluster.Clock, model.SchedulerMonitor, s.cluster.Rank(0), s.site.ContinuousSleep, s.cluster.EveryHeartbeat, t)
	t.pulse.Start(s.now())
}

// Fire is Hadoop's continuousSchedulingAttempt.
func (t *continuousSchedulingThread) Fire() {
	s := t.scheduler
	if s.cluster.Frozen() {
		return
	}
	for node := range s.skip.nodesToScheduleContinuously() {
		s.Heartbeat(node)
	}
}

// sortedNodes goes from the node with the most free memory to the one with the least. Hadoop sorts them
// into a set, so of several with the same amount only the first is there.
func (t *continuousSchedulingThread) sortedNodes() []*schedulers.Node {
	var sorted []*schedulers.Node
	for _, node := range t.scheduler.cluster.Nodes {
		i, seen := slices.BinarySearchFunc(sorted, node, func(a, b *schedulers.Node) int { return cmp.Compare(b.Free.Memory, a.Free.Memory) })
		if !seen {
			sorted = slices.Insert(sorted, i, node)
		}
	}
	return slices.DeleteFunc(sorted, func(node *schedulers.Node) bool { return !t.scheduler.cluster.Rules.Minimum.FitsIn(node.Free) })
}
