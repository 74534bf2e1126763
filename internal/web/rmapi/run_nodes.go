package rmapi

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/sim"
)

// The ports that a NodeManager usually has.
const (
	nodePort    = ":8041"
	nodeWebPort = ":8042"
)

// A node is the whole life of a machine.
type node struct {
	name   string
	states []results.NodeState // in order of time
}

func (n *node) host() string {
	host, _, _ := strings.Cut(n.name, ":")
	return host
}

// id keeps the port of a node that was listed with one.
func (n *node) id() string {
	if strings.Contains(n.name, ":") {
		return n.name
	}
	return n.name + nodePort
}

func (n *node) httpAddress() string { return n.host() + nodeWebPort }

// unregistered is the state of a node that the ResourceManager does not list.
var unregistered = results.NodeState{State: "NEW"}

func (n *node) stateAt(now sim.Time) *results.NodeState {
	if state := latest(n.states, now, func(s *results.NodeState) sim.Time { return s.Time }); state != nil {
		return state
	}
	return &unregistered
}

func (l *loader) nodeNumber(name string) int32 {
	number, known := l.nodeNumbers[name]
	if !known {
		number = int32(len(l.nodes))
		l.nodeNumbers[name] = number
		l.nodes = append(l.nodes, &node{name: name})
	}
	return number
}

func (l *loader) readNodeStates() error {
	err := l.result.ReadNodeStates(l.dir, func(row *results.NodeState) error {
		number := l.nodeNumber(row.Node)
		l.nodes[number].states = append(l.nodes[number].states, *row)
		return l.ctx.Err()
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	l.hasNodeStates = true
	return err
}

// inferNodeStates makes what it can of a result of version 1.0.0, which has the names of most nodes and their mean size.
// Those of an autoscaled cluster are known to have been there only from their first container to their last.
func (l *loader) inferNodeStates() {
	if l.hasNodeStates {
		return
	}
	stays := l.staysOfNodes()
	if !l.summary.IsAutoscaled() {
		for _, group := range l.result.Timeline.Nodes {
			l.nodeNumber(group.First)
			l.nodeNumber(group.Last)
		}
		stays = slices.Repeat([]results.Period{results.Always}, len(l.nodes))
	}
	cluster := l.summary.Cluster
	mean := model.Resource{Memory: cluster.MemoryMB / max(1, cluster.Nodes), VCores: cluster.VCores / max(1, cluster.Nodes)}
	for i, n := range l.nodes {
		n.states = []results.NodeState{
			{Time: stays[i].From, State: results.NodeRunning, Active: true, Capacity: mean},
			{Time: stays[i].To, State: unregistered.State},
		}
	}
}

func (l *loader) staysOfNodes() []results.Period {
	stays := slices.Repeat([]results.Period{{From: sim.EndOfTime}}, len(l.nodes))
	for _, a := range l.apps {
		for _, c := range a.containers {
			stay := &stays[c.node]
			stay.From, stay.To = min(stay.From, c.allocated), max(stay.To, c.released)
			if c.released == sim.Never {
				stay.To = sim.EndOfTime
			}
		}
	}
	return stays
}
