package rm

import (
	"fmt"
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// A ResourceTrackerService takes the calls of the NodeManagers.
type ResourceTrackerService struct {
	rm     *rmContext
	orders model.NodeOrders // reused
}

var _ model.ResourceTracker = (*ResourceTrackerService)(nil)

// RegisterNode implements model.ResourceTracker.
func (s *ResourceTrackerService) RegisterNode(registration *model.NodeRegistration, reply model.NodeHandler) {
	s.rm.rpc.call(model.TrackerServer, int32(registration.Node), registerNodeCall{s, registration, reply})
}

type registerNodeCall struct {
	service      *ResourceTrackerService
	registration *model.NodeRegistration
	model.NodeHandler
}

func (c registerNodeCall) serve() {
	c.service.register(c.registration, c.NodeHandler)
	c.service.rm.restarts.recoverNode(c.registration)
}

func (c registerNodeCall) giveUp() { c.Registered(&model.NodeOrders{Action: model.NodeGiveUp}) }

// register takes a node into the cluster, unless its host is barred or it is too small for any container.
func (s *ResourceTrackerService) register(registration *model.NodeRegistration, reply model.NodeHandler) {
	rm, spec := s.rm, registration.Spec
	n := rm.nodes.get(registration.Node)
	if !rm.nodes.admits(spec.Name, n) {
		reply.Registered(&model.NodeOrders{Action: model.NodeShutdown})
		return
	}
	if size, least := spec.Capacity, rm.scheduler.Rules.Minimum; size.Memory < least.Memory || size.VCores < least.VCores {
		rm.scheduler.Warn(model.Finding{Message: fmt.Sprintf(
			"nodes of %v are turned away, as they are smaller than the minimum allocation of %v", size, least)})
		reply.Registered(&model.NodeOrders{Action: model.NodeShutdown})
		return
	}
	event := onReconnected
	if n == nil {
		event = onNodeStarted
		n = &node{rm: rm, id: registration.Node, spec: spec, beat: registration.Beat}
		n.unhealthy = registration.Unhealthy && rm.has(model.NodesRegisterWithHealth)
		rm.nodes.add(n)
	}
	n.awaitsAppEnds = registration.AwaitsAppEnds
	rm.monitors.node.register(&n.liveness, n, rm.clock.Now())
	n.followHeartbeats()
	n.postWith(event, &nodeDetails{registration: new(*registration)})
	reply.Registered(&model.NodeOrders{Keys: rm.keys})
	n.heard()
	rm.events.Drain()
}

// NodeHeartbeat implements model.ResourceTracker.
func (s *ResourceTrackerService) NodeHeartbeat(status *model.NodeStatus, reply model.NodeHandler) {
	if s.rm.rpc.isDirect() {
		s.heartbeat(status, reply)
		return
	}
	call := &heartbeatCall{s, *status, reply}
	call.status.Started, call.status.Ended = slices.Clone(status.Started), slices.Clone(status.Ended)
	s.rm.rpc.call(model.TrackerServer, int32(status.Node), call)
}

type heartbeatCall struct {
	service *ResourceTrackerService
	status  model.NodeStatus
	model.NodeHandler
}

func (c *heartbeatCall) serve()  { c.service.heartbeat(&c.status, c.NodeHandler) }
func (c *heartbeatCall) giveUp() { c.Answered(&model.NodeOrders{Action: model.NodeGiveUp}) }

// heartbeat answers first, and handles the report after that.
func (s *ResourceTrackerService) heartbeat(status *model.NodeStatus, reply model.NodeHandler) {
	n := s.rm.nodes.get(status.Node)
	if n == nil {
		reply.Answered(&model.NodeOrders{Action: model.NodeResync}) // one that is barred learns that when it registers
		return
	}
	n.heard()
	mustGo := false
	if n.decommissioning != nil {
		mustGo = n.decommissioning.update(status)
	}
	switch {
	case status.OutOfStep:
		n.post(onRebooting)
		s.rm.events.Drain()
		reply.Answered(&model.NodeOrders{Action: model.NodeResync})
	case mustGo:
		n.post(onDecommission)
		reply.Answered(&model.NodeOrders{Action: model.NodeShutdown})
	default:
		n.keepReport(status)
		n.unhealthy, n.load = status.Unhealthy, status.Load
		n.post(onStatusUpdate)
		orders := s.takeOrders(n)
		if scaler := s.rm.scaler; scaler != nil {
			orders.NextHeartbeat = scaler.heard(n, status.BusyShare)
		}
		reply.Answered(orders)
	}
	s.rm.events.Drain()
}

func (s *ResourceTrackerService) takeOrders(n *node) *model.NodeOrders {
	s.orders = model.NodeOrders{Kill: n.toKill, EndedApps: n.endedApps}
	if n.resized && s.rm.has(model.OvercommitTimesOut) {
		s.orders.Resized = new(n.spec.Capacity)
	}
	if nodes := &s.rm.nodes; len(nodes.updates) > 0 {
		s.orders.Update = nodes.takeUpdates(n.id)
	}
	if s.rm.opportunistic != nil {
		s.orders.QueueLimit = s.rm.opportunistic.QueueLimit()
	}
	n.toKill = nil
	n.endedApps = n.endedApps[:0]
	n.resized = false
	return &s.orders
}

// UnregisterNode lets a node go without waiting for it to expire.
func (s *ResourceTrackerService) UnregisterNode(id model.NodeID) {
	s.rm.restarts.whenAwake(func() {
		if n := s.rm.nodes.get(id); n != nil {
			n.post(onShutdown)
			s.rm.events.Drain()
		}
	})
}

// followHeartbeats tells both the liveness monitor and the scheduler when they stop.
func (n *node) followHeartbeats() {
	n.liveness.follow(n.beat)
	monitor := n.beat.OnStop
	n.beat.OnStop = sim.Func(func() {
		monitor.Fire()
		if n.scheduled != nil && !n.scheduled.Removed {
			n.rm.scheduler.NodeFellSilent(n.scheduled)
		}
	})
}
