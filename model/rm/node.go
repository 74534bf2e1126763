package rm

import (
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

type nodeState uint8

const (
	nodeNew nodeState = iota
	nodeRunning
	nodeLost
)

type nodeEvent uint8

const (
	onNodeStarted nodeEvent = iota
	onStatusUpdate
	onReconnected
	onCleanupApp
	onCleanupContainer
	onNodeExpire
)

var nodeTable *sim.Table[nodeState, nodeEvent, node]

func init() {
	running := sim.Of(nodeRunning)
	nodeTable = sim.NewTable("RMNode",
		"NEW RUNNING LOST",
		"STARTED STATUS_UPDATE RECONNECTED CLEANUP_APP CLEANUP_CONTAINER EXPIRE",
		[]sim.Rule[nodeState, nodeEvent, node]{
			{From: sim.Of(nodeNew), On: sim.Of(onNodeStarted), To: nodeRunning, Do: (*node).addToScheduler},
			{From: running, On: sim.Of(onStatusUpdate), Stay: true, Do: (*node).offerToScheduler},
			{From: running, On: sim.Of(onReconnected), Stay: true, Do: (*node).reconnect},
			{From: running, On: sim.Of(onCleanupApp), Stay: true, Do: (*node).cleanUpApp},
			{From: running, On: sim.Of(onCleanupContainer), Stay: true, Do: (*node).cleanUpContainer},
			{From: running, On: sim.Of(onNodeExpire), To: nodeLost, Do: (*node).deactivate},
		})
}

// A node is Hadoop's RMNode. One that comes back after it was given up is a new one.
type node struct {
	manager  *Manager
	id       model.NodeID
	state    nodeState
	message  nodeMessage      // the one being handled
	books    *schedulers.Node // nil while the scheduler does not have it
	beat     *sim.Pulse
	liveness watch

	// What it has reported, and the scheduler has yet to see.
	started []*model.Container
	ended   []model.ContainerStatus
	// What its next heartbeat will be told.
	toKill    []*model.Container
	endedApps []model.AppID

	spec model.NodeSpec
}

type nodeMessage struct {
	node      model.NodeID
	app       model.AppID
	event     nodeEvent
	container *container
}

// deliverToNode drops what is meant for a node that has been given up, as Hadoop does.
func (m *Manager) deliverToNode(message nodeMessage) {
	if n := m.nodes[message.node]; n != nil {
		n.message = message
		nodeTable.Fire(m.clock, n, &n.state, message.event)
		n.message.container = nil
	}
}

func (n *node) String() string { return n.spec.Name }

func (n *node) post(event nodeEvent) {
	n.manager.nodeEvents.Post(nodeMessage{node: n.id, event: event})
}

func (n *node) expire() { n.post(onNodeExpire) }

func (n *node) addToScheduler() {
	m := n.manager
	m.chores.Post(func() {
		n.books = m.books.AddNode(n.id, n.spec, n.beat)
		m.observer.NodeChanged(m.clock.Now(), &model.NodeReport{ID: n.id, NodeSpec: n.spec, Active: true})
	})
}

func (n *node) removeFromScheduler() {
	m := n.manager
	m.chores.Post(func() {
		books := n.books
		n.books = nil
		m.books.RemoveNode(books)
		m.observer.NodeChanged(m.clock.Now(), &model.NodeReport{ID: n.id, NodeSpec: n.spec})
	})
}

// reconnect handles a node that registers again with nothing running: what it had is lost.
func (n *node) reconnect() {
	n.removeFromScheduler()
	n.addToScheduler()
}

func (n *node) deactivate() {
	m := n.manager
	m.nodes[n.id] = nil
	n.liveness.unregister()
	n.removeFromScheduler()
	m.chores.Post(func() {
		for a := range m.liveApps.all() {
			if a.finished == sim.Never {
				appMessage{app: a, event: onNodeUpdate, node: n.id}.deliver()
			}
		}
	})
}

// cleanUpApp wakes nobody: the news only lets the node forget the application, so it can wait for a heartbeat that runs.
func (n *node) cleanUpApp() { n.endedApps = append(n.endedApps, n.message.app) }

func (n *node) cleanUpContainer() {
	n.toKill = append(n.toKill, n.message.container.token())
	n.beat.Wake()
}

func (n *node) offerToScheduler() { n.manager.nodeUpdates.Post(n) }

// updateScheduler is the scheduler's side of a heartbeat: starts, then exits, then new grants.
func (n *node) updateScheduler() {
	m := n.manager
	for _, token := range n.started {
		if c := containerOf(token); c.books.Ended {
			m.nodeEvents.Post(nodeMessage{node: n.id, event: onCleanupContainer, container: c})
		} else {
			c.expiry.unregister()
			c.books.Running = true
			c.fire(onContainerLaunched)
		}
	}
	for _, status := range n.ended {
		c := containerOf(status.Container)
		c.exited = true
		m.books.Exited(&c.books, exitOf(status.Exit), status.Exit)
	}
	clear(n.started)
	clear(n.ended)
	n.started, n.ended = n.started[:0], n.ended[:0]
	m.policy.Heartbeat(n.books)
}
