package capacity

import (
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// An asyncScheduleThread stands for Hadoop's asynchronous scheduling, which depends on the speed of its
// threads and so cannot be followed exactly. After each change there is a round at the next tick of a timer.
// A round offers each node that may have room once, and ends early when nobody would take any node.
type asyncScheduleThread struct {
	enabled bool
	cs      *scheduler
	pulse   sim.Pulse
	queue   []*asyncNode // the nodes that may have room, the longest without an assignment first
	nodes   schedulers.ByID[model.NodeID, asyncNode]
}

type asyncNode struct {
	*schedulers.Node
	queued bool
}

func (t *asyncScheduleThread) start(cs *scheduler, interval sim.Time) {
	t.cs = cs
	t.enabled = interval > 0
	if t.enabled {
		t.pulse.Init(cs.cluster.Clock, model.SchedulerUpdate, cs.cluster.Rank(0), interval, false, t)
		t.pulse.Start(cs.cluster.Clock.Now() + interval)
	}
}

func (t *asyncScheduleThread) nodeAdded(node *schedulers.Node) {
	if t.enabled {
		t.nodes.Set(node.ID, &asyncNode{Node: node})
		t.enqueue(node)
	}
}

// enqueue takes a node that may have gained room.
func (t *asyncScheduleThread) enqueue(node *schedulers.Node) {
	if !t.enabled {
		return
	}
	if own := t.nodes.Get(node.ID); !own.queued {
		own.queued = true
		t.queue = append(t.queue, own)
	}
}

// Fire runs a round.
func (t *asyncScheduleThread) Fire() {
	cs := t.cs
	if cs.cluster.Frozen() {
		t.pulse.Wake()
		return
	}
	if cs.multiNode != nil {
		t.scheduleOnMultiNodes()
		return
	}
	before, queued := cs.cluster.Changes, len(t.queue)
	visited := 0
	for visited < queued && !cs.skipping.allRefused() {
		t.schedule(visited)
		visited++
	}
	t.closeGaps(visited)
	if len(t.queue) > 0 {
		cs.skipping.roundEnded(cs.cluster.Changes != before)
	}
}

// scheduleOnMultiNodes makes one proposal for each partition. Hadoop's round ends with the one that it began with, so that gets two.
func (t *asyncScheduleThread) scheduleOnMultiNodes() {
	placement, partitions := t.cs.multiNode, t.cs.cluster.Partitions
	for i := range len(partitions) + 1 {
		placement.allocateContainersToNodes(partitions[i%len(partitions)], nil, 1)
	}
	if placement.passes.anyCouldChange() {
		t.pulse.Wake()
	}
}

// schedule offers one of the queue's nodes. A node that is full leaves the queue, and one that is taken
// goes to its end. Either leaves a gap.
func (t *asyncScheduleThread) schedule(i int) {
	cs, node := t.cs, t.queue[i]
	before := cs.cluster.Changes
	if !node.Removed && node.Beat.Running() {
		cs.allocateContainersToNodes(cs.offer.single(node.Node), 1)
	}
	switch {
	case node.Removed || !cs.isAvailable(node.Node):
		node.queued = false
		t.queue[i] = nil
	case cs.cluster.Changes != before:
		t.queue[i] = nil
		t.queue = append(t.queue, node)
	}
}

// closeGaps moves only the nodes that were visited, since the rest of the queue may be long.
func (t *asyncScheduleThread) closeGaps(visited int) {
	kept := slices.DeleteFunc(t.queue[:visited], func(node *asyncNode) bool { return node == nil })
	gaps := visited - len(kept)
	copy(t.queue[gaps:], kept)
	t.queue = t.queue[gaps:]
}
