package rm

import (
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

type nodeState uint8

const (
	nodeNew nodeState = iota
	nodeRunning
	nodeUnhealthy
	nodeDecommissioning
	nodeDecommissioned
	nodeLost
	nodeRebooted
	nodeShutDown
)

type nodeEvent uint8

const (
	onNodeStarted nodeEvent = iota
	onStatusUpdate
	onReconnected
	onResourceUpdate
	onCleanupApp
	onCleanupContainer
	onGracefulDecommission
	onRecommission
	onDecommission
	onNodeExpire
	onRebooting
	onShutdown
)

var nodeTable *sim.Table[nodeState, nodeEvent, node]

func init() {
	active, inService := sim.Of(nodeRunning, nodeUnhealthy, nodeDecommissioning), sim.Of(nodeRunning, nodeUnhealthy)
	draining, drained := sim.Of(nodeDecommissioning), sim.Of(nodeDecommissioning, nodeDecommissioned)
	nodeTable = sim.NewTable("RMNode",
		"NEW RUNNING UNHEALTHY DECOMMISSIONING DECOMMISSIONED LOST REBOOTED SHUTDOWN",
		"STARTED STATUS_UPDATE RECONNECTED RESOURCE_UPDATE CLEANUP_APP CLEANUP_CONTAINER "+
			"GRACEFUL_DECOMMISSION RECOMMISSION DECOMMISSION EXPIRE REBOOTING SHUTDOWN",
		[]sim.Rule[nodeState, nodeEvent, node]{
			{From: sim.Of(nodeNew), On: sim.Of(onNodeStarted), Choose: (*node).join, Among: inService},
			{From: sim.Of(nodeRunning), On: sim.Of(onStatusUpdate), Choose: (*node).heardWhileRunning, Among: inService},
			{From: sim.Of(nodeUnhealthy), On: sim.Of(onStatusUpdate), Choose: (*node).heardWhileUnhealthy, Among: inService},
			{From: draining, On: sim.Of(onStatusUpdate), Choose: (*node).heardWhileDraining, Among: drained},
			{From: inService, On: sim.Of(onReconnected), Stay: true, Do: (*node).reconnect},
			{From: draining, On: sim.Of(onReconnected), Choose: (*node).reconnectWhileDraining, Among: drained},
			{From: active, On: sim.Of(onResourceUpdate), Stay: true, Do: (*node).updateResource},
			{From: active, On: sim.Of(onCleanupApp), Stay: true, Do: (*node).cleanUpApp},
			{From: active, On: sim.Of(onCleanupContainer), Stay: true, Do: (*node).cleanUpContainer},
			{From: active, On: sim.Of(onGracefulDecommission), To: nodeDecommissioning, Do: (*node).beginDraining},
			{From: draining, On: sim.Of(onRecommission), To: nodeRunning, Do: (*node).recommission},
			{From: active, On: sim.Of(onDecommission), To: nodeDecommissioned, Do: (*node).dismiss},
			{From: active, On: sim.Of(onNodeExpire), To: nodeLost, Do: (*node).giveUp},
			{From: active, On: sim.Of(onRebooting), To: nodeRebooted, Do: (*node).giveUp},
			{From: active, On: sim.Of(onShutdown), To: nodeShutDown, Do: (*node).giveUp},
		})
}

// A node is Hadoop's RMNode. One that comes back after it was given up is a new one.
type node struct {
	manager   *Manager
	id        model.NodeID
	state     nodeState
	unhealthy bool             // by its last word
	offered   bool             // its update waits in the dispatcher's queue
	resized   bool             // it has yet to hear of its new size
	message   nodeMessage      // the one being handled
	apps      []model.AppID    // that have not ended, of which it has reported a container
	endedApps []model.AppID    // of which its next heartbeat will be told
	books     *schedulers.Node // nil while the scheduler does not have it
	beat      *sim.Pulse
	liveness  watch

	// What it has reported, and the scheduler has yet to see.
	started []*model.Container
	ended   []model.ContainerStatus
	// toKill is what its next heartbeat will be told to kill.
	toKill []*model.Container

	drain *drain // nil unless it is decommissioning, or was at its last heartbeat
	// mustFitBy is when what exceeds its size is preempted, or Never.
	mustFitBy sim.Time
	spec      model.NodeSpec
}

type nodeMessage struct {
	node    model.NodeID
	app     model.AppID
	event   nodeEvent
	details *nodeDetails
}

// nodeDetails are the arguments of the rare events.
type nodeDetails struct {
	registration *model.NodeRegistration
	container    *container
	size         model.Resource
	timeout      sim.Time
}

// deliverToNode drops what is meant for a node that has been given up, as Hadoop does.
func (m *Manager) deliverToNode(message nodeMessage) {
	if n := m.nodes[message.node]; n != nil && (message.event != onRecommission || n.state == nodeDecommissioning) {
		n.message = message
		nodeTable.Fire(m.clock, n, &n.state, message.event)
		n.message.details = nil
	}
}

func (n *node) String() string { return n.spec.Name }

func (n *node) post(event nodeEvent) { n.postWith(event, nil) }

func (n *node) postWith(event nodeEvent, details *nodeDetails) {
	n.manager.nodeEvents.Post(nodeMessage{node: n.id, event: event, details: details})
}

func (n *node) expire() { n.post(onNodeExpire) }

func (n *node) join() nodeState {
	if n.noteApps(n.message.details.registration.Apps); n.unhealthy {
		n.reportUnusable()
		return nodeUnhealthy
	}
	n.addToScheduler()
	return nodeRunning
}

// heardWhileRunning leaves the report of an unhealthy node for the time when it is healthy again.
func (n *node) heardWhileRunning() nodeState {
	if n.unhealthy {
		n.removeFromScheduler(n.manager.launcher.LastFault(n.id))
		n.reportUnusable()
		return nodeUnhealthy
	}
	n.takeReport()
	return nodeRunning
}

func (n *node) heardWhileUnhealthy() nodeState {
	if n.unhealthy {
		return nodeUnhealthy
	}
	n.addToScheduler()
	n.beat.Wake() // only the next heartbeat's report is taken
	for a := range n.manager.liveApps.all() {
		a.unusable = slices.DeleteFunc(a.unusable, func(id model.NodeID) bool { return id == n.id })
	}
	return nodeRunning
}

func (n *node) takeReport() {
	for _, token := range n.started {
		n.noteApp(token.ID.App)
	}
	for _, status := range n.ended {
		if !containerOf(status.Container).books.Running {
			n.noteApp(status.Container.ID.App)
		}
	}
	n.offerToScheduler()
}

// noteApp notes that an application has run here. If it is over, the node may forget it.
func (n *node) noteApp(id model.AppID) {
	for _, known := range slices.Backward(n.apps) {
		if known == id {
			return
		}
	}
	if a := n.manager.app(id); a == nil || a.state == appFinished || a.state == appFailed || a.state == appKilled {
		n.endedApps = append(n.endedApps, id)
	} else {
		n.apps, a.node = append(n.apps, id), n.id
		a.ranOnNode()
	}
}

func (n *node) noteApps(ids []model.AppID) {
	for _, id := range ids {
		n.noteApp(id)
	}
}

// cleanUpApp wakes nobody: the news only lets the node forget the application, so it can wait for a heartbeat that runs.
func (n *node) cleanUpApp() {
	if i := slices.Index(n.apps, n.message.app); i >= 0 {
		n.apps = slices.Delete(n.apps, i, i+1)
	}
	n.endedApps = append(n.endedApps, n.message.app)
}

func (n *node) cleanUpContainer() {
	n.toKill = append(n.toKill, n.message.details.container.token())
	n.beat.Wake()
}

// bringsWork reports whether a node that registers again has kept anything. Applications that are over
// do not count, since a node that sleeps hears of their end late.
func (n *node) bringsWork() bool {
	r := n.message.details.registration
	return len(r.Running) > 0 || slices.ContainsFunc(r.Apps, func(id model.AppID) bool { return n.manager.app(id) != nil })
}

// reconnect handles a node that registers again before it was given up. What it does not bring is lost.
func (n *node) reconnect() {
	m, r := n.manager, n.message.details.registration
	resized, fault := n.spec.Capacity != r.Spec.Capacity, m.launcher.LastFault(n.id)
	n.spec, n.started = r.Spec, nil
	if !n.bringsWork() {
		n.ended = nil
		if n.removeFromScheduler(fault); n.state == nodeRunning {
			n.addToScheduler()
		}
		return
	}
	n.noteApps(r.Apps)
	m.chores.Post(func() { n.writeOffMissing(r, fault) })
	if resized && n.state == nodeRunning {
		n.resizeInScheduler(sim.Never)
	}
}

func (n *node) dismiss() { n.deactivate(model.FaultDecommission) }

// giveUp blames the operator for a node that is shut down because the include list has dropped it.
func (n *node) giveUp() {
	if n.state == nodeShutDown && n.beat.Running() {
		n.dismiss()
	} else {
		n.deactivate(n.manager.launcher.LastFault(n.id))
	}
}

func (n *node) deactivate(fault model.Fault) {
	n.manager.nodes[n.id] = nil
	n.liveness.unregister()
	n.endDraining()
	n.beat.Wake() // to hear that it is gone
	if n.removeFromScheduler(fault); n.state != nodeRebooted {
		n.reportUnusable()
	}
}

func (n *node) reportUnusable() {
	m := n.manager
	m.chores.Post(func() {
		for a := range m.liveApps.all() {
			if a.state == appAccepted || a.state == appRunning {
				appMessage{app: a, event: onNodeUpdate, node: n.id}.deliver()
			}
		}
	})
}
