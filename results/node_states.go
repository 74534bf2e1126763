package results

import (
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// A NodeState is a row of the node_states table: what the ResourceManager knows of a node from a moment on.
type NodeState struct {
	Time                          sim.Time
	Node, Rack, Label, SubCluster string
	State                         string // as Hadoop's NodeState
	Active                        bool   // whether the scheduler counts it
	Capacity                      model.Resource
}

// The states of a node that takes or runs containers, and of one that has fallen silent.
const (
	NodeRunning         = "RUNNING"
	NodeDecommissioning = "DECOMMISSIONING"
	NodeLost            = "LOST"
)

// nodeStates keeps a row for each millisecond in which a node has changed.
type nodeStates struct {
	rows   []NodeState
	latest map[model.NodeID]int
}

// change returns the node's row for this millisecond, which begins as a copy of its last.
func (s *nodeStates) change(now sim.Time, id model.NodeID, spec *model.NodeSpec) *NodeState {
	if s.latest == nil {
		s.latest = map[model.NodeID]int{}
	}
	row := NodeState{Node: spec.Name, Rack: spec.Rack, Label: spec.Label, SubCluster: spec.SubCluster, State: "NEW", Capacity: spec.Capacity}
	if at, known := s.latest[id]; known && s.rows[at].Time == now {
		return &s.rows[at]
	} else if known {
		row = s.rows[at]
	}
	row.Time = now
	s.latest[id] = len(s.rows)
	s.rows = append(s.rows, row)
	return &s.rows[len(s.rows)-1]
}

var _ model.NodeStateObserver = (*Recorder)(nil)

// NodeStateChanged implements model.NodeStateObserver.
func (r *Recorder) NodeStateChanged(now sim.Time, id model.NodeID, spec *model.NodeSpec, state string) {
	if r.keepsFolder {
		r.nodeStates.change(now, id, spec).State = state
	}
}

// NodeRelabelled implements model.NodeStateObserver.
func (r *Recorder) NodeRelabelled(now sim.Time, id model.NodeID, spec *model.NodeSpec, label string) {
	if r.keepsFolder {
		r.nodeStates.change(now, id, spec).Label = label
	}
}

// noteScheduled follows what the scheduler makes of a node.
func (s *nodeStates) noteScheduled(now sim.Time, node *model.NodeReport) {
	row := s.change(now, node.ID, &node.NodeSpec)
	row.Active, row.Capacity = node.Active, node.Capacity
	switch {
	case node.Active && row.State != NodeDecommissioning:
		row.State = NodeRunning
	case !node.Active && (row.State == NodeRunning || row.State == NodeDecommissioning):
		row.State = NodeLost // a restarted ResourceManager writes a node off without any transition
	}
}

func nodeStateFields(types []string) []field[NodeState] {
	return slices.Concat([]field[NodeState]{
		wholeField("time_ms", func(n *NodeState) *sim.Time { return &n.Time }),
		textField("node", func(n *NodeState) *string { return &n.Node }),
		textField("state", func(n *NodeState) *string { return &n.State }),
		flagField("active", func(n *NodeState) *bool { return &n.Active }),
		textField("rack", func(n *NodeState) *string { return &n.Rack }),
		textField("label", func(n *NodeState) *string { return &n.Label }),
		textField("subcluster", func(n *NodeState) *string { return &n.SubCluster }),
	}, resourceFields("", types, func(n *NodeState) *model.Resource { return &n.Capacity }))
}

func (s *nodeStates) write(path string, r *Result) error {
	return writeRows(path, nodeStateFields(r.Summary.Resources), s.rows)
}

// ReadNodeStates is ReadDemands for the node_states table, which is in order of time.
func (r *Result) ReadNodeStates(dir string, take func(*NodeState) error) error {
	return streamTable(tablePaths(dir)("node_states"), nodeStateFields(r.Summary.Resources), 4, take)
}
