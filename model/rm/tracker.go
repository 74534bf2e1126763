package rm

import (
	"fmt"

	"yarnsim/model"
)

// RegisterNode takes a node into the cluster, unless it is too small for any container.
func (m *Manager) RegisterNode(registration *model.NodeRegistration, reply model.NodeHandler) {
	id, size, least := registration.Node, registration.Spec.Capacity, m.books.Rules.Minimum
	if size.Memory < least.Memory || size.VCores < least.VCores {
		m.books.Warn(model.Finding{Message: fmt.Sprintf(
			"nodes of %v are turned away, as they are smaller than the minimum allocation of %v", size, least)})
		reply.Registered(&model.NodeOrders{Action: model.NodeShutdown})
		return
	}
	m.nodes = grown(m.nodes, int(id))
	n, event := m.nodes[id], onReconnected
	if n == nil {
		n, event = &node{manager: m, id: id}, onNodeStarted
		m.nodes[id] = n
	}
	n.spec, n.beat = registration.Spec, registration.Beat
	if m.monitors.sweep != nil {
		m.monitors.sweep.Add(n.beat)
	}
	m.monitors.node.register(&n.liveness, n, m.clock.Now())
	n.liveness.follow(n.beat)
	n.post(event)
	reply.Registered(&model.NodeOrders{})
	m.dispatcher.Drain()
}

// NodeHeartbeat answers first, and handles the report after that.
func (m *Manager) NodeHeartbeat(status *model.NodeStatus, reply model.NodeHandler) {
	n := m.nodes[status.Node]
	if n == nil {
		reply.Answered(&model.NodeOrders{Action: model.NodeResync})
		return
	}
	n.liveness.heard(n.beat)
	n.started, n.ended = append(n.started, status.Started...), append(n.ended, status.Ended...)
	m.orders.Kill, m.orders.EndedApps = n.toKill, n.endedApps
	n.toKill, n.endedApps = nil, n.endedApps[:0]
	n.post(onStatusUpdate)
	reply.Answered(&m.orders)
	m.dispatcher.Drain()
}
