package rm

import (
	"maps"
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

const (
	// watcherRank puts the decommissioning watcher after the liveness monitors. A node's id is added to it.
	watcherRank = 1 << 32
	// watcherSilence is how long a node must have been silent before the watcher acts in place of its heartbeat.
	watcherSilence = 5 * sim.Second
)

// hosts is what the operator has said about nodes. It lives in files, so it outlasts a restart.
type hosts struct {
	model.HostLists
	ids          map[string]model.NodeID // of those that have ever registered
	pollInterval sim.Time
}

func (h *hosts) init(settings *model.Settings) {
	const key = "yarn.resourcemanager.decommissioning-nodes-watcher.poll-interval-secs"
	h.Exclude, h.ids = map[string]bool{}, map[string]model.NodeID{}
	if h.pollInterval = sim.Time(int32(settings.Int(key, 20))) * sim.Second; h.pollInterval <= 0 {
		settings.Refuse(key, "must be at least 1")
	}
}

// admits reports whether a node may register and heartbeat. One that is decommissioning may, until it has left.
func (m *Manager) admits(host string, n *node) bool {
	return m.hosts.Allow(host) || n != nil && n.drain != nil && n.drain.ordered
}

// RefreshNodes implements model.AdminService.
func (m *Manager) RefreshNodes(lists model.HostLists, graceful bool, timeout sim.Time) {
	if lists.Include != nil {
		m.hosts.Include = lists.Include
	}
	if lists.Exclude != nil {
		m.hosts.Exclude, m.hosts.Timeouts = maps.Clone(lists.Exclude), lists.Timeouts
	}
	lists = m.hosts.HostLists
	for _, n := range m.nodes {
		if n != nil && n.state == nodeDecommissioning && lists.Allow(n.spec.Name) {
			n.post(onRecommission)
		}
	}
	for _, n := range m.nodes {
		switch {
		case n == nil || lists.Allow(n.spec.Name):
		case graceful:
			own, given := lists.Timeouts[n.spec.Name]
			if !given {
				own = timeout
			}
			n.orderDraining(own)
		case lists.Exclude[n.spec.Name]:
			n.post(onDecommission)
		default:
			n.post(onShutdown)
		}
	}
	m.dispatcher.Drain()
}

// Include adds a host to the include list, if there is one, as whoever provisions a machine does.
func (m *Manager) Include(host string) {
	if len(m.hosts.Include) > 0 {
		m.hosts.Include = maps.Clone(m.hosts.Include) // runs share the scenario's list
		m.hosts.Include[host] = true
	}
}

// Decommission implements model.AdminService.
func (m *Manager) Decommission(host string, timeout sim.Time) {
	m.hosts.Exclude[host] = true
	if n := m.nodeOn(host); n != nil {
		n.orderDraining(timeout)
		m.dispatcher.Drain()
	}
}

// Recommission implements model.AdminService.
func (m *Manager) Recommission(host string) {
	delete(m.hosts.Exclude, host)
	if n := m.nodeOn(host); n != nil && m.hosts.Allow(host) {
		n.post(onRecommission)
		m.dispatcher.Drain()
	}
}

// ResizeNode implements model.AdminService.
func (m *Manager) ResizeNode(id model.NodeID, size model.Resource, timeout sim.Time) {
	if n := m.node(id); n != nil {
		n.postWith(onResourceUpdate, &nodeDetails{size: size, timeout: timeout})
		m.dispatcher.Drain()
	}
}

func (m *Manager) nodeOn(host string) *node {
	if id, known := m.hosts.ids[host]; known {
		return m.node(id)
	}
	return nil
}

func (m *Manager) node(id model.NodeID) *node {
	if int(id) < len(m.nodes) {
		return m.nodes[id]
	}
	return nil
}

// A drain is a graceful decommissioning. The node runs every heartbeat meanwhile.
type drain struct {
	ordered  bool            // false once it is called off
	fullSize *model.Resource // what the node offered before
	timeout  sim.Time
	since    sim.Time // its first heartbeat, which starts the watcher's clock; Never before that
	poll     sim.Timer
}

func (n *node) orderDraining(timeout sim.Time) {
	if n.drain == nil {
		n.drain = &drain{since: sim.Never}
		n.drain.poll.Init(model.LivenessCheck, watcherRank+uint64(n.id), sim.Func(n.pollDraining))
	}
	n.drain.ordered = true
	n.postWith(onGracefulDecommission, &nodeDetails{timeout: timeout})
}

func (n *node) beginDraining() {
	d := n.drain
	if d.ordered, d.timeout = true, n.message.details.timeout; d.fullSize == nil {
		d.fullSize = new(n.spec.Capacity)
	}
	n.markDraining(true)
}

func (n *node) recommission() {
	d := n.drain
	n.spec.Capacity, n.resized, d.fullSize, d.ordered = *d.fullSize, true, nil, false
	n.manager.clock.Cancel(&d.poll)
	n.markDraining(false)
	n.resizeInScheduler(0)
}

func (n *node) markDraining(draining bool) {
	if n.beat.Wake(); n.books != nil {
		n.books.Draining = draining
	}
}

func (n *node) endDraining() {
	if n.drain != nil {
		n.manager.clock.Cancel(&n.drain.poll)
		n.drain = nil
	}
}

// watchDraining is the watcher's part in a heartbeat. It reports whether the node must go.
func (n *node) watchDraining(containers int) bool {
	d, clock := n.drain, n.manager.clock
	if n.state != nodeDecommissioning {
		if !d.ordered {
			n.drain = nil
		}
		return false
	}
	if d.since == sim.Never {
		d.since = clock.Now()
	}
	n.beat.Wake()
	if d.timeout < 0 {
		clock.Cancel(&d.poll)
	} else {
		period := n.manager.hosts.pollInterval
		clock.Set(&d.poll, (max(d.since+d.timeout, clock.Now()+watcherSilence-1)/period+1)*period)
	}
	return containers == 0 && len(n.apps) == 0 || d.timeout >= 0 && clock.Now()-d.since >= d.timeout
}

// pollDraining is the watcher's first look after the timeout that finds the node silent.
func (n *node) pollDraining() { n.post(onDecommission) }

func (n *node) heardWhileDraining() nodeState {
	if len(n.apps) == 0 && n.books != nil && !slices.ContainsFunc(n.books.Containers, (*schedulers.Container).IsAM) {
		n.dismiss()
		return nodeDecommissioned
	}
	if !n.unhealthy {
		n.takeReport()
	}
	return nodeDecommissioning
}

func (n *node) reconnectWhileDraining() nodeState {
	if !n.bringsWork() {
		n.deactivate(n.manager.launcher.LastFault(n.id))
		return nodeDecommissioned
	}
	n.reconnect()
	return nodeDecommissioning
}
