package fair

import (
	"cmp"
	"slices"

	"yarnsim/schedulers"
)

// passOverNodes is one pass of continuous scheduling: from the node with the most free memory to the
// one with the least. Hadoop sorts them into a set, so of several with the same amount it visits only one.
func (s *scheduler) passOverNodes() {
	if !s.exhaustive && s.Idle() && s.root.Reserved.IsZero() { // a pass may drop a reservation before its node's heartbeat does
		return
	}
	var nodes []*schedulers.Node
	for _, node := range s.cluster.Nodes {
		i, seen := slices.BinarySearchFunc(nodes, node, func(a, b *schedulers.Node) int { return cmp.Compare(b.Free.Memory, a.Free.Memory) })
		if !seen {
			nodes = slices.Insert(nodes, i, node)
		}
	}
	for _, node := range nodes {
		if s.cluster.Rules.Minimum.FitsIn(node.Free) && (s.exhaustive || s.Needs(node)) {
			s.Heartbeat(node)
			s.pass.Wake()
		}
	}
}
