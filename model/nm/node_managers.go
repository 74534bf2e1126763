// Package nm is the NodeManagers: their status updaters and container managers, and the state
// machines of applications, containers and localized resources.
package nm

import (
	"slices"

	"yarnsim/model"
	"yarnsim/model/ipc"
	"yarnsim/sim"
)

// NodeManagers are all those of a run, and the settings that they share. They may belong to several ResourceManagers.
type NodeManagers struct {
	// OnPower, if set, is called when a node starts, and when it stops by a fault or because the ResourceManager has dismissed it.
	OnPower func(id model.NodeID, on bool)

	clock          *sim.Clock
	everyHeartbeat bool
	interval       sim.Time
	killDelay      sim.Time
	localizer      localizerRules
	cache          cacheRules
	disks          diskRules
	logs           logRules
	monitor        monitor
	cgroups        cgroups
	queuePolicy    *queuePolicy // nil unless nodes queue
	// The periods of the checks of health and disks; 0 for one that is off.
	healthInterval, diskInterval sim.Time
	// How often, and how long, a node tries to reach the ResourceManager.
	retries ipc.RetryPolicy
	// Whether containers outlive a restart of the NodeManager, and an order to resync.
	keepOnRestart, keepOnResync bool

	contexts model.LaunchContexts
	noNeeds  appNeeds
	seed     uint64

	nodes []*node
	// containers holds each from its start until its exit is acknowledged, or its node has died.
	containers sim.Records[container]
	tasks      sim.Records[task]
	fetches    sim.Records[fetch]
	outages    []model.Outage
	warnings   []model.Finding
	used       model.NodeUse
	countFrom  sim.Time

	// These are reused for every heartbeat, and every division of a node's cores.
	status model.NodeStatus
	shares []share
	groups []*container
}

var _ model.ContainerManager = (*NodeManagers)(nil)

// New returns NodeManagers to which the nodes have yet to be added.
func New(clock *sim.Clock, settings *model.Settings, everyHeartbeat bool) *NodeManagers {
	all := &NodeManagers{
		clock: clock, everyHeartbeat: everyHeartbeat, interval: model.NodeHeartbeatInterval(settings),
		killDelay:      settings.Millis("yarn.nodemanager.sleep-delay-before-sigkill.ms", 250, 0),
		healthInterval: settings.Millis("yarn.nodemanager.health-checker.interval-ms", 10*sim.Minute, 0),
		retries:        ipc.ServerRMProxy(settings),
		keepOnRestart:  settings.Bool("yarn.nodemanager.recovery.enabled", false) && settings.Bool("yarn.nodemanager.recovery.supervised", false),
		keepOnResync:   settings.Bool("yarn.resourcemanager.work-preserving-recovery.enabled", true),
	}
	if settings.Bool("yarn.nodemanager.disk-health-checker.enable", true) {
		all.diskInterval = settings.Millis("yarn.nodemanager.disk-health-checker.interval-ms", 2*sim.Minute, 0)
	}
	all.localizer, all.cache = readLocalizerRules(settings), readCacheRules(settings)
	all.disks, all.logs = readDiskRules(settings), readLogRules(settings)
	all.monitor = readMonitor(settings)
	all.cgroups = readCgroups(settings)
	all.queuePolicy = readQueuePolicy(settings)
	return all
}

// optionalMillis reads a setting that yarn-default.xml lists without a value, as dumps of a configuration then do.
func optionalMillis(settings *model.Settings, key string, fallback sim.Time) sim.Time {
	if settings.String(key, "") == "" {
		return fallback
	}
	return sim.Time(settings.Int(key, 0))
}

// Expect says what the applications will bring, and from which seed the luck of their downloads is drawn.
func (all *NodeManagers) Expect(contexts model.LaunchContexts, seed uint64) {
	all.contexts, all.seed = contexts, seed
}

// awaitAppEnds reports whether it matters when a node hears that an application is over.
func (all *NodeManagers) awaitAppEnds() bool {
	return all.disks.sizeMB > 0 || all.logs.createDir > 0 || all.localizer.failure > 0
}

// Interval returns the time between two heartbeats of a node.
func (all *NodeManagers) Interval() sim.Time { return all.interval }

// Add makes a node of a ResourceManager. It is down until Start.
func (all *NodeManagers) Add(spec model.NodeSpec, tracker model.ResourceTracker) model.NodeID {
	n := &node{all: all, id: model.NodeID(len(all.nodes)), spec: spec, tracker: tracker}
	n.cores = spec.RealCores() * all.cgroups.portion
	n.scheduler = newContainerScheduler(n)
	n.beat.Init(all.clock, model.NodeHeartbeat, uint64(n.id), all.interval, all.everyHeartbeat, n)
	all.nodes = append(all.nodes, n)
	return n.id
}

// Len returns how many nodes have been added.
func (all *NodeManagers) Len() int { return len(all.nodes) }

// Spec describes a node as it was added.
func (all *NodeManagers) Spec(id model.NodeID) model.NodeSpec { return all.nodes[id].spec }

// Start has a NodeManager register now, and send its first heartbeat after a delay. One that runs is left alone.
func (all *NodeManagers) Start(id model.NodeID, delay sim.Time) { all.nodes[id].boot(delay) }

// Retire keeps a node that is down from ever starting again.
func (all *NodeManagers) Retire(id model.NodeID) { all.nodes[id].retired = true }

// Forgot reports whether a node that is in touch knows nothing of a container, and so will never report its exit.
func (all *NodeManagers) Forgot(token *model.Container) bool {
	n := all.nodes[token.Node]
	return n.beat.Running() && !n.updater.calling && n.ended.first == nil && !slices.Contains(appendTokens(nil, n.running.first), token)
}

// LastFault implements model.ContainerManager.
func (all *NodeManagers) LastFault(id model.NodeID) model.Fault { return all.nodes[id].fault }

// Outages implements model.ContainerManager.
func (all *NodeManagers) Outages() []model.Outage { return all.outages }

// StartContainer starts a process in a granted container.
func (all *NodeManagers) StartContainer(token *model.Container, process model.Process) {
	all.nodes[token.Node].start(token, process)
}

// StopContainer halts a container, unless it was never started, is halted or has exited.
func (all *NodeManagers) StopContainer(token *model.Container, status model.ExitStatus) {
	if c := all.live(token.Shell.Process); c != nil {
		c.stop(status)
	}
}

// live returns nil for a container that is halted or has exited, and for the zero id.
func (all *NodeManagers) live(id sim.RecordID) *container {
	if c := all.containers.Get(id); c != nil && !c.halted {
		return c
	}
	return nil
}
