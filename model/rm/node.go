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

var nodeMachine *sim.Table[nodeState, nodeEvent, node]

func init() {
	active, inService := sim.Of(nodeRunning, nodeUnhealthy, nodeDecommissioning), sim.Of(nodeRunning, nodeUnhealthy)
	decommissioning, decommissioningOrGone := sim.Of(nodeDecommissioning), sim.Of(nodeDecommissioning, nodeDecommissioned)
	nodeMachine = sim.NewTable("RMNode",
		"NEW RUNNING UNHEALTHY DECOMMISSIONING DECOMMISSIONED LOST REBOOTED SHUTDOWN",
		"STARTED STATUS_UPDATE RECONNECTED RESOURCE_UPDATE CLEANUP_APP CLEANUP_CONTAINER "+
			"GRACEFUL_DECOMMISSION RECOMMISSION DECOMMISSION EXPIRE REBOOTING SHUTDOWN",
		[]sim.Rule[nodeState, nodeEvent, node]{
			{From: sim.Of(nodeNew), On: sim.Of(onNodeStarted), Choose: (*node).join, Among: inService},
			{From: sim.Of(nodeRunning), On: sim.Of(onStatusUpdate), Choose: (*node).heardWhileRunning, Among: inService},
			{From: sim.Of(nodeUnhealthy), On: sim.Of(onStatusUpdate), Choose: (*node).heardWhileUnhealthy, Among: inService},
			{From: decommissioning, On: sim.Of(onStatusUpdate), Choose: (*node).heardWhileDecommissioning, Among: decommissioningOrGone},
			{From: inService, On: sim.Of(onReconnected), Stay: true, Do: (*node).reconnect},
			{From: decommissioning, On: sim.Of(onReconnected), Choose: (*node).reconnectWhileDecommissioning, Among: decommissioningOrGone},
			{From: active, On: sim.Of(onResourceUpdate), Stay: true, Do: (*node).updateResource},
			{From: active, On: sim.Of(onCleanupApp), Stay: true, Do: (*node).cleanUpApp},
			{From: active, On: sim.Of(onCleanupContainer), Stay: true, Do: (*node).cleanUpContainer},
			{From: active, On: sim.Of(onGracefulDecommission), To: nodeDecommissioning, Do: (*node).beginDecommissioning},
			{From: decommissioning, On: sim.Of(onRecommission), To: nodeRunning, Do: (*node).recommission},
			{From: active, On: sim.Of(onDecommission), To: nodeDecommissioned, Do: (*node).dismiss},
			{From: active, On: sim.Of(onNodeExpire), To: nodeLost, Do: (*node).giveUp},
			{From: active, On: sim.Of(onRebooting), To: nodeRebooted, Do: (*node).giveUp},
			{From: active, On: sim.Of(onShutdown), To: nodeShutDown, Do: (*node).giveUp},
		})
}

// A node is Hadoop's RMNodeImpl. One that comes back after it was given up is a new one.
type node struct {
	// What its next heartbeat will be told.
	toKill    []*model.Container
	endedApps []model.AppID

	// runningApps counts the applications that have not ended, and of which it has reported a container.
	runningApps int
	// mustFitBy is when what exceeds its size is preempted, or Never.
	mustFitBy sim.Time

	rm              *rmContext
	id              model.NodeID
	state           nodeState
	unhealthy       bool             // by its last word
	queued          bool             // its update waits for the dispatcher's thread
	resized         bool             // it has yet to hear of its new size
	awaitsAppEnds   bool             // see model.NodeRegistration
	scheduled       *schedulers.Node // nil while the scheduler does not have it
	beat            *sim.Pulse
	report          *nodeReport      // what the scheduler has yet to see, or nil
	decommissioning *decommissioning // nil unless it is, or was at its last heartbeat
	load            *model.NodeLoad  // by its last word; nil unless nodes queue
	liveness        watch
	spec            model.NodeSpec
}

// A nodeReport is the starts and exits of one or more heartbeats: Hadoop's UpdatedContainerInfo.
type nodeReport struct {
	started []*model.Container
	ended   []model.ContainerStatus
}

// A nodeMessage is an event for a node. The last three fields are the arguments of some.
type nodeMessage struct {
	node      model.NodeID
	event     nodeEvent
	app       *app
	container *model.Container
	details   *nodeDetails
}

// nodeDetails are the arguments of the rare events.
type nodeDetails struct {
	registration *model.NodeRegistration
	size         model.Resource
	timeout      sim.Time
}

func (n *node) String() string { return n.spec.Name }

func (n *node) post(event nodeEvent) { n.postWith(event, nil) }

func (n *node) postWith(event nodeEvent, details *nodeDetails) {
	n.rm.events.toNode.Post(nodeMessage{node: n.id, event: event, details: details})
}

// message returns the one that is being handled.
func (n *node) message() *nodeMessage { return &n.rm.nodes.message }

// expire is called by the liveness monitor, when the node has been silent for too long.
func (n *node) expire() { n.post(onNodeExpire) }

// heard notes a call of the node, which may have fallen silent since it made it.
func (n *node) heard() {
	if n.beat.Running() {
		n.liveness.heard(n.beat)
	} else if n.liveness.monitor != nil {
		n.liveness.silentSince(n.rm.clock.Now())
	}
}

func (n *node) join() nodeState {
	n.noteApps(n.message().details.registration.Apps)
	if n.unhealthy {
		n.rm.events.post(nodeUnusableEvent{n})
		return nodeUnhealthy
	}
	n.rm.events.post(nodeAddedEvent{n, n.spec})
	return nodeRunning
}

// heardWhileRunning leaves the report of an unhealthy node for the time when it is healthy again.
func (n *node) heardWhileRunning() nodeState {
	if n.unhealthy {
		n.rm.events.post(nodeRemovedEvent{n, n.lastFault()})
		n.rm.events.post(nodeUnusableEvent{n})
		return nodeUnhealthy
	}
	n.takeReport()
	return nodeRunning
}

func (n *node) heardWhileUnhealthy() nodeState {
	if n.unhealthy {
		return nodeUnhealthy
	}
	n.rm.events.post(nodeAddedEvent{n, n.spec})
	n.beat.Wake() // only the next heartbeat's report is taken
	n.rm.nodes.takeBackUnusable(n)
	return nodeRunning
}

func (n *node) lastFault() model.Fault { return n.rm.nodeManagers.LastFault(n.id) }

// keepReport adds a heartbeat's starts and exits to those that the scheduler has yet to see.
func (n *node) keepReport(status *model.NodeStatus) {
	if len(status.Started)+len(status.Ended) == 0 {
		return
	}
	if n.report == nil {
		n.report, n.rm.nodes.spareReport = n.rm.nodes.spareReport, nil
	}
	if n.report == nil {
		n.report = &nodeReport{}
	}
	n.report.started = append(n.report.started, status.Started...)
	n.report.ended = append(n.report.ended, status.Ended...)
}

func (n *node) dropReport() {
	if r := n.report; r != nil {
		r.started = slices.Delete(r.started, 0, len(r.started))
		r.ended = slices.Delete(r.ended, 0, len(r.ended))
		n.report, n.rm.nodes.spareReport = nil, r
	}
}

// hasReportedExit reports whether the scheduler has yet to see a container's exit.
func (n *node) hasReportedExit(token *model.Container) bool {
	return n.report != nil && includes(n.report.ended, token)
}

func includes(exits []model.ContainerStatus, token *model.Container) bool {
	return slices.ContainsFunc(exits, func(status model.ContainerStatus) bool { return status.Container == token })
}

func (n *node) takeReport() {
	if n.report != nil {
		for _, token := range n.report.started {
			n.noteApp(token.ID.App)
		}
		for _, status := range n.report.ended {
			if c := n.rm.containers.get(status.Container); c == nil || !c.Running {
				n.noteApp(status.Container.ID.App)
			}
		}
	}
	if n.rm.opportunistic != nil && n.scheduled != nil {
		n.rm.opportunistic.UpdateNode(n.scheduled, n.load, n.spec.Capacity, n.state == nodeDecommissioning)
	}
	n.offerToScheduler()
}

// noteApp notes that an application has run here. If it is over, the node may forget it.
func (n *node) noteApp(id model.AppID) {
	switch a := n.rm.apps.get(id); {
	case a != nil && a.reportedOn.has(n.id):
	case a == nil || a.isOver():
		n.endedApps = append(n.endedApps, id)
		n.beat.Wake() // it may come again, and would then find its files still there
	default:
		a.reportedOn.add(n.id)
		a.ranOn.add(n.id)
		n.runningApps++
	}
}

func (n *node) noteApps(ids []model.AppID) {
	for _, id := range ids {
		n.noteApp(id)
	}
}

// cleanUpApp only lets the node forget the application. That can wait for a heartbeat that runs, unless the application may come again.
func (n *node) cleanUpApp() {
	a := n.message().app
	if a.reportedOn.has(n.id) {
		a.reportedOn.remove(n.id)
		n.runningApps--
	}
	n.endedApps = append(n.endedApps, a.AppID())
	if a.submission.MayComeAgain || n.awaitsAppEnds {
		n.beat.Wake()
	}
}

func (n *node) cleanUpContainer() {
	n.toKill = append(n.toKill, n.message().container)
	n.beat.Wake()
}

// bringsWork reports whether a node that registers again has kept anything. Applications that are over
// do not count, since a node that sleeps hears of their end late.
func (n *node) bringsWork() bool {
	r := n.message().details.registration
	return len(r.Running) > 0 || slices.ContainsFunc(r.Apps, func(id model.AppID) bool { return n.rm.apps.get(id) != nil })
}

// reconnect handles a node that registers again before it was given up. What it does not bring is lost.
func (n *node) reconnect() {
	r, events := n.message().details.registration, &n.rm.events
	resized := n.spec.Capacity != r.Spec.Capacity
	n.spec = r.Spec
	if !n.bringsWork() {
		n.dropReport()
		events.post(nodeRemovedEvent{n, n.lastFault()})
		if n.state == nodeRunning {
			events.post(nodeAddedEvent{n, n.spec})
		}
		return
	}
	if n.report != nil {
		n.report.started = nil // its next heartbeat reports them again
	}
	n.noteApps(r.Apps)
	events.post(nodeReconnectedEvent{n, r, n.lastFault()})
	if resized && n.state == nodeRunning {
		events.post(nodeResizedEvent{n, n.spec, sim.Never})
	}
}

func (n *node) updateResource() {
	details := n.message().details
	n.spec.Capacity = details.size
	n.resized = true
	n.beat.Wake()
	if n.state != nodeUnhealthy {
		n.rm.events.post(nodeResizedEvent{n, n.spec, details.timeout})
	}
}

func (n *node) dismiss() { n.deactivate(model.FaultDecommission) }

// giveUp blames the operator for a node that is shut down because the include list has dropped it.
func (n *node) giveUp() {
	if n.state == nodeShutDown && n.beat.Running() {
		n.dismiss()
	} else {
		n.deactivate(n.lastFault())
	}
}

func (n *node) deactivate(fault model.Fault) {
	n.forget()
	if n.runningApps > 0 {
		for a := range n.rm.apps.live {
			a.reportedOn.remove(n.id)
		}
	}
	n.rm.events.post(nodeRemovedEvent{n, fault})
	if n.state != nodeRebooted {
		n.rm.events.post(nodeUnusableEvent{n})
	}
}

// forget takes the node off the list, and wakes it to hear that.
func (n *node) forget() {
	n.rm.nodes.byID[n.id] = nil
	n.leaveLoadMonitor()
	n.liveness.unregister()
	n.endDecommissioning()
	n.rm.scaler.forget(n.id)
	n.beat.Wake()
}
