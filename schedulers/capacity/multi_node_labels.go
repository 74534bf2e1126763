package capacity

import (
	"slices"

	"yarnsim/schedulers"
)

// This file is what multi-node placement makes of nodes that have changed their label. Hadoop lists the nodes of each
// partition, and fails to take a node off the list of the one in which it registered. Nor does it put a node on that of the
// default partition, except when it registers or changes its size.

// A listing says on which of those lists a node is.
type listing struct {
	inDefault bool
	// label is its own, and formerLabel the one that it registered with and has left. Either may be nil.
	label, formerLabel *schedulers.Partition
}

func (l listing) includes(partition *schedulers.Partition) bool {
	if partition.Index == 0 {
		return l.inDefault
	}
	return l.label == partition || l.formerLabel == partition
}

func (m *multiNodePlacement) listingOf(node *schedulers.Node) listing {
	if listed, moved := m.moved[node]; moved {
		return listed
	}
	if node.Partition.Index == 0 {
		return listing{inDefault: true}
	}
	return listing{label: node.Partition}
}

// nodeRelabelling is called before the node moves.
func (m *multiNodePlacement) nodeRelabelling(node *schedulers.Node, to *schedulers.Partition) {
	if m.moved == nil {
		m.moved = map[*schedulers.Node]listing{}
	}
	listed := m.listingOf(node)
	if _, moved := m.moved[node]; !moved {
		listed.formerLabel = listed.label
	}
	listed.label = nil
	if to.Index > 0 {
		listed.label = to
	}
	if to == listed.formerLabel {
		listed.formerLabel = nil // the next change takes it off that list
	}
	m.moved[node] = listed
	m.reconsiderAll()
}

func (m *multiNodePlacement) nodeResized(node *schedulers.Node) {
	if listed, moved := m.moved[node]; moved && node.Partition.Index == 0 {
		listed.inDefault = true
		m.moved[node] = listed
		m.reconsiderAll()
	}
}

func (m *multiNodePlacement) nodeRemoved(node *schedulers.Node) {
	if _, moved := m.moved[node]; moved {
		delete(m.moved, node)
		m.reconsiderAll()
	}
}

// overlooksNodes reports whether some node of the default partition is not on its list.
func (m *multiNodePlacement) overlooksNodes() bool {
	for _, listed := range m.moved {
		if !listed.inDefault && listed.label == nil {
			return true
		}
	}
	return false
}

// mixesPartitions reports whether an offer may have nodes of other partitions than its own.
func (cs *scheduler) mixesPartitions() bool {
	return cs.multiNode != nil && cs.multiNode.moved != nil
}

// takesOtherPartitions reports whether the application's requests for other partitions get to see such an offer.
func (a *app) takesOtherPartitions(o *offer) bool {
	return a.leaf.cs.mixesPartitions() && o.mode == respectPartitionExclusivity && !a.pendingIn(o.partition).IsZero()
}

// anyIsReserved is for such an offer too, which serves the reservations of all its nodes.
func (cs *scheduler) anyIsReserved() bool {
	return slices.ContainsFunc(cs.queues.root.partitions, func(top *queuePartition) bool { return !top.reserved.IsZero() })
}
