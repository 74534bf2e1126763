package rm

import (
	"fmt"

	"yarnsim/model"
)

// registerNode takes a node into the cluster, unless its host is barred or it is too small for any container.
func (m *Manager) registerNode(registration *model.NodeRegistration, reply model.NodeHandler) {
	id, spec, least := registration.Node, registration.Spec, m.books.Rules.Minimum
	m.nodes, m.inService = grown(m.nodes, int(id)), grown(m.inService, int(id))
	n, event := m.nodes[id], onReconnected
	if !m.admits(spec.Name, n) {
		reply.Registered(&model.NodeOrders{Action: model.NodeShutdown})
		return
	}
	if size := spec.Capacity; size.Memory < least.Memory || size.VCores < least.VCores {
		m.books.Warn(model.Finding{Message: fmt.Sprintf(
			"nodes of %v are turned away, as they are smaller than the minimum allocation of %v", size, least)})
		reply.Registered(&model.NodeOrders{Action: model.NodeShutdown})
		return
	}
	if n == nil {
		n, event = &node{manager: m, id: id, spec: spec, beat: registration.Beat, unhealthy: registration.Unhealthy}, onNodeStarted
		m.nodes[id], m.hosts.ids[spec.Name] = n, id
	}
	m.callers, m.reservations = grown(m.callers, int(id)), grown(m.reservations, int(id))
	m.callers[id] = reply
	if m.monitors.sweep != nil {
		m.monitors.sweep.Add(n.beat)
	}
	m.monitors.node.register(&n.liveness, n, m.clock.Now())
	n.liveness.follow(n.beat)
	n.postWith(event, &nodeDetails{registration: new(*registration)})
	reply.Registered(&model.NodeOrders{})
	n.heard()
	m.dispatcher.Drain()
}

// heard notes a call of the node, which may have fallen silent since it made it.
func (n *node) heard() {
	if n.beat.Running() {
		n.liveness.heard(n.beat)
	} else if n.liveness.monitor != nil {
		n.liveness.silentSince(n.manager.clock.Now())
	}
}

// nodeHeartbeat answers first, and handles the report after that.
func (m *Manager) nodeHeartbeat(status *model.NodeStatus, reply model.NodeHandler) {
	n := m.node(status.Node)
	if n == nil {
		reply.Answered(&model.NodeOrders{Action: model.NodeResync}) // one that is barred learns that when it registers
		return
	}
	n.heard()
	switch drained := n.drain != nil && n.watchDraining(status.Running); {
	case status.OutOfStep:
		n.post(onRebooting)
		m.dispatcher.Drain()
		reply.Answered(&model.NodeOrders{Action: model.NodeResync})
	case drained:
		n.post(onDecommission)
		reply.Answered(&model.NodeOrders{Action: model.NodeShutdown})
	default:
		for _, token := range status.Started {
			n.started = m.startLists.Append(n.started, token)
		}
		for _, exit := range status.Ended {
			n.ended = m.reportLists.Append(n.ended, exit)
		}
		n.unhealthy = status.Unhealthy
		if m.orders.Kill, m.orders.EndedApps, m.orders.Resized = n.toKill, n.endedApps, nil; n.resized {
			m.orders.Resized = new(n.spec.Capacity)
		}
		n.toKill, n.endedApps, n.resized = nil, n.endedApps[:0], false
		n.post(onStatusUpdate)
		reply.Answered(&m.orders)
	}
	m.dispatcher.Drain()
}

// UnregisterNode lets a node go without waiting for it to expire.
func (m *Manager) UnregisterNode(id model.NodeID) {
	if n := m.node(id); n != nil {
		n.post(onShutdown)
		m.dispatcher.Drain()
	}
}
