// Package nm is the NodeManagers: their status updaters and container managers, and the state
// machines of applications, containers and localized resources.
package nm

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// A Fleet is the NodeManagers of one cluster. It routes each container to its node.
type Fleet struct {
	// Tracker is the ResourceManager. It must be set before a node starts.
	Tracker model.ResourceTracker

	clock          *sim.Clock
	everyHeartbeat bool
	interval       sim.Time
	killDelay      sim.Time
	// The times to download an application's own files, and those that all applications share.
	appDownload, sharedDownload sim.Time
	nodes                       []*node
	outages                     []model.Outage
}

var _ model.ContainerManager = (*Fleet)(nil)

// NewFleet returns a fleet with no nodes.
func NewFleet(clock *sim.Clock, settings *model.Settings, everyHeartbeat bool) *Fleet {
	return &Fleet{
		clock: clock, everyHeartbeat: everyHeartbeat, interval: model.NodeHeartbeatInterval(settings),
		killDelay:      settings.Millis("yarn.nodemanager.sleep-delay-before-sigkill.ms", 250, 0),
		appDownload:    settings.Millis("yarnsim.localization.application-ms", 0, 0),
		sharedDownload: settings.Millis("yarnsim.localization.public-ms", 0, 0),
	}
}

// Interval returns the time between two heartbeats of a node.
func (f *Fleet) Interval() sim.Time { return f.interval }

// Add makes a node, which is down until Start.
func (f *Fleet) Add(spec model.NodeSpec) model.NodeID {
	n := &node{fleet: f, spec: spec, status: model.NodeStatus{Node: model.NodeID(len(f.nodes))}}
	n.beat.Init(f.clock, model.NodeHeartbeat, uint64(n.status.Node), f.interval, f.everyHeartbeat, n)
	f.nodes = append(f.nodes, n)
	return n.status.Node
}

// Start has a node register now, and send its first heartbeat after a delay.
func (f *Fleet) Start(id model.NodeID, delay sim.Time) { f.nodes[id].register(delay) }

// Crash makes a node die without a word, and its containers with it.
func (f *Fleet) Crash(id model.NodeID) {
	f.outages = append(f.outages, model.Outage{Node: id, Time: f.clock.Now()})
	f.nodes[id].crash()
}

// Outages lists the crashes so far.
func (f *Fleet) Outages() []model.Outage { return f.outages }

// StartContainer starts a process in a granted container.
func (f *Fleet) StartContainer(token *model.Container, process model.Process) {
	f.nodes[token.Node].start(token, process)
}

// StopContainer halts a container, unless it was never started, is halted or has exited.
func (f *Fleet) StopContainer(token *model.Container, status model.ExitStatus) {
	if c, started := token.Shell.(*container); started && !c.halted {
		c.status = status
		c.fire(onKillContainer)
	}
}
