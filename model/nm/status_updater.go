package nm

import (
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// A statusUpdater is Hadoop's NodeStatusUpdaterImpl, of one NodeManager process. A reply that comes after that has ended is dropped.
type statusUpdater struct {
	node       *node
	retryAt    sim.Time // after a partition, it sends nothing before this
	reported   int32    // how many of the node's exits are in the heartbeat that has no reply yet
	registered bool
	calling    bool // it waits for a reply
	outOfStep  bool
	size       model.Resource // what it offers, which the ResourceManager may have changed
	firstDelay sim.Time       // from registration to the first heartbeat
}

func (u *statusUpdater) register(firstDelay sim.Time) {
	n := u.node
	u.registered = false
	u.firstDelay = firstDelay
	if n.cut != nil {
		n.awaitHealing(n.all.clock.Now())
		return
	}
	registration := &model.NodeRegistration{Node: n.id, Spec: n.spec, Beat: &n.beat, Unhealthy: n.unhealthy(),
		Running: appendTokens(nil, n.running.first), Ended: appendExits(nil, n.ended.first), Apps: slices.Clone(n.apps.ids)}
	registration.Spec.Capacity = u.size
	registration.AwaitsAppEnds = n.all.awaitAppEnds()
	u.calling = true
	n.tracker.RegisterNode(registration, u)
}

// appendTokens appends a container, if there is one, and those after it in its list.
func appendTokens(tokens []*model.Container, c *container) []*model.Container {
	for ; c != nil; c = c.next {
		tokens = append(tokens, c.token)
	}
	return tokens
}

// appendExits is the same for containers that have ended.
func appendExits(exits []model.ContainerStatus, c *container) []model.ContainerStatus {
	for ; c != nil; c = c.next {
		exits = append(exits, model.ContainerStatus{Container: c.token, Exit: c.status})
	}
	return exits
}

// Registered starts the heartbeats, if the node is wanted.
func (u *statusUpdater) Registered(orders *model.NodeOrders) {
	n := u.node
	if n.updater != u {
		return
	}
	if orders.Action != model.NodeNormal {
		n.stop(orders.Action)
		return
	}
	u.registered = true
	n.keys = orders.Keys
	u.calling = false
	u.retryAt = 0
	n.unreported = n.running.first
	if n.scheduler != nil {
		n.scheduler.startPending() // room may have come free during a restart
	}
	if first := n.all.clock.Now() + u.firstDelay; n.cut == nil {
		n.beat.Start(first)
	} else {
		n.awaitHealing(first)
	}
}

// Waiting implements model.NodeHandler.
func (u *statusUpdater) Waiting() bool { return u.node.updater == u }

// stop ends a NodeManager that is not wanted, or that cannot reach the ResourceManager.
func (n *node) stop(action model.NodeAction) {
	if action == model.NodeGiveUp {
		n.halt(model.FaultRMRestart)
	} else {
		n.halt(model.FaultDecommission)
	}
}

// Fire is a heartbeat.
func (n *node) Fire() {
	u := n.updater
	if u.calling {
		return
	}
	s := &n.all.status
	s.Node, s.Running, s.Unhealthy, s.OutOfStep = n.id, n.count, n.unhealthy(), u.outOfStep
	s.Started = appendTokens(s.Started[:0], n.unreported)
	s.Ended = appendExits(s.Ended[:0], n.ended.first)
	if n.scheduler != nil {
		s.Load = n.scheduler.load()
	}
	if n.all.everyHeartbeat { // as it is wherever heartbeats are scaled
		s.BusyShare = n.busyShare()
	}
	n.unreported = nil
	u.reported = int32(len(s.Ended))
	u.calling = true
	n.tracker.NodeHeartbeat(s, u)
	clear(s.Started)
	clear(s.Ended)
}

// Answered carries out the ResourceManager's orders.
func (u *statusUpdater) Answered(orders *model.NodeOrders) {
	n := u.node
	if n.updater != u {
		return
	}
	if orders.Action == model.NodeNormal { // else the report was not taken
		for range u.reported {
			c := n.ended.first
			n.ended.remove(c)
			n.all.containers.Remove(c.id)
		}
	}
	u.reported = 0
	u.calling = false
	switch orders.Action {
	case model.NodeShutdown, model.NodeGiveUp:
		n.stop(orders.Action)
	case model.NodeResync:
		u.resync()
	default:
		u.obey(orders)
	}
}

func (u *statusUpdater) obey(orders *model.NodeOrders) {
	n := u.node
	if orders.NextHeartbeat > 0 {
		n.heartbeatIn(orders.NextHeartbeat)
	}
	for _, token := range orders.Kill {
		n.all.StopContainer(token, model.ExitKilledByRM)
	}
	for _, update := range orders.Update {
		n.all.UpdateContainer(update)
	}
	if orders.QueueLimit != nil {
		n.scheduler.shed(*orders.QueueLimit)
	}
	if orders.Resized != nil {
		u.size = *orders.Resized
	}
	for _, id := range orders.EndedApps {
		if app := n.apps.get(id); app != nil && app.state == applicationRunning {
			app.fire(onFinishApplication)
		}
	}
}

// resync registers again. Without work-preserving recovery it first kills what it runs.
func (u *statusUpdater) resync() {
	n := u.node
	n.beat.Stop()
	u.outOfStep = false
	if !n.all.keepOnResync {
		for c := n.running.first; c != nil; c = c.next {
			c.token.Blame(model.FaultRMRestart) // any that a fault of the node cost are written off by now
		}
		for _, c := range n.dropContainers() {
			c.status = model.ExitKilledByRM
			n.ended.add(c)
		}
	}
	u.register(0)
}
