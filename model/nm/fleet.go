// Package nm is the NodeManagers: their status updaters and container managers, and the state
// machines of applications, containers and localized resources.
package nm

import (
	"slices"

	"yarnsim/internal/reuse"
	"yarnsim/model"
	"yarnsim/sim"
)

// A Fleet is the NodeManagers of one cluster. It routes each container to its node.
type Fleet struct {
	// Tracker is the ResourceManager. It must be set before a node starts.
	Tracker model.ResourceTracker
	// OnPower, if set, is called when a node starts, and when it stops by a fault or because the ResourceManager has dismissed it.
	OnPower func(id model.NodeID, on bool)

	clock          *sim.Clock
	everyHeartbeat bool
	interval       sim.Time
	killDelay      sim.Time
	// The times to download an application's own files, and those that all applications share.
	appDownload, sharedDownload sim.Time
	// The periods of the checks of memory, health and disks; 0 for one that is off.
	monitorInterval, healthInterval, diskInterval sim.Time
	// How often, and how long, a node tries to reach the ResourceManager.
	retryInterval, patience sim.Time
	// Whether containers outlive a restart of the NodeManager, and an order to resync.
	keepOnRestart, keepOnResync bool

	nodes   []*node
	outages []model.Outage
	spare   reuse.Pool[container]
}

var _ model.ContainerManager = (*Fleet)(nil)

// NewFleet returns a fleet with no nodes.
func NewFleet(clock *sim.Clock, settings *model.Settings, everyHeartbeat bool) *Fleet {
	f := &Fleet{
		clock: clock, everyHeartbeat: everyHeartbeat, interval: model.NodeHeartbeatInterval(settings),
		killDelay:      settings.Millis("yarn.nodemanager.sleep-delay-before-sigkill.ms", 250, 0),
		appDownload:    settings.Millis("yarnsim.localization.application-ms", 0, 0),
		sharedDownload: settings.Millis("yarnsim.localization.public-ms", 0, 0),
		healthInterval: settings.Millis("yarn.nodemanager.health-checker.interval-ms", 10*sim.Minute, 0),
		retryInterval:  settings.Millis("yarn.resourcemanager.connect.retry-interval.ms", 30*sim.Second, 0),
		patience:       settings.Millis("yarn.resourcemanager.connect.max-wait.ms", 15*sim.Minute, sim.Never),
		keepOnRestart:  settings.Bool("yarn.nodemanager.recovery.enabled", false) && settings.Bool("yarn.nodemanager.recovery.supervised", false),
		keepOnResync:   settings.Bool("yarn.resourcemanager.work-preserving-recovery.enabled", true),
	}
	f.retryInterval = max(1, optionalMillis(settings, "yarn.nodemanager.resourcemanager.connect.retry-interval.ms", f.retryInterval))
	f.patience = optionalMillis(settings, "yarn.nodemanager.resourcemanager.connect.max-wait.ms", f.patience)
	if settings.Bool("yarn.nodemanager.disk-health-checker.enable", true) {
		f.diskInterval = settings.Millis("yarn.nodemanager.disk-health-checker.interval-ms", 2*sim.Minute, 0)
	}
	if settings.Bool("yarn.nodemanager.container-monitor.enabled", true) && settings.Bool("yarn.nodemanager.pmem-check-enabled", true) {
		f.monitorInterval = optionalMillis(settings, "yarn.nodemanager.container-monitor.interval-ms",
			sim.Time(settings.Int("yarn.nodemanager.resource-monitor.interval-ms", 3000)))
	}
	return f
}

// optionalMillis reads a setting that yarn-default.xml lists without a value, as dumps of a configuration then do.
func optionalMillis(settings *model.Settings, key string, fallback sim.Time) sim.Time {
	if settings.String(key, "") == "" {
		return fallback
	}
	return sim.Time(settings.Int(key, 0))
}

// Interval returns the time between two heartbeats of a node.
func (f *Fleet) Interval() sim.Time { return f.interval }

// Add makes a node, which is down until Start.
func (f *Fleet) Add(spec model.NodeSpec) model.NodeID {
	n := &node{fleet: f, id: model.NodeID(len(f.nodes)), spec: spec}
	n.beat.Init(f.clock, model.NodeHeartbeat, uint64(n.id), f.interval, f.everyHeartbeat, n)
	f.nodes = append(f.nodes, n)
	return n.id
}

// Len returns how many nodes have been added.
func (f *Fleet) Len() int { return len(f.nodes) }

// Spec describes a node as it was added.
func (f *Fleet) Spec(id model.NodeID) model.NodeSpec { return f.nodes[id].spec }

// Start has a NodeManager register now, and send its first heartbeat after a delay. One that runs is left alone.
func (f *Fleet) Start(id model.NodeID, delay sim.Time) { f.nodes[id].boot(delay) }

// Retire keeps a node that is down from ever starting again.
func (f *Fleet) Retire(id model.NodeID) { f.nodes[id].retired = true }

// Forgot reports whether a node that is in touch knows nothing of a container, and so will never report its exit.
func (f *Fleet) Forgot(token *model.Container) bool {
	n := f.nodes[token.Node]
	return n.beat.Running() && !n.updater.calling && len(n.ended) == 0 &&
		!slices.ContainsFunc(n.containers, func(c *container) bool { return c.token == token })
}

// LastFault implements model.ContainerManager.
func (f *Fleet) LastFault(id model.NodeID) model.Fault { return f.nodes[id].fault }

// Outages implements model.ContainerManager.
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
