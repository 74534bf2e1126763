package nm

import (
	"cmp"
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
	overdue    bool // a heartbeat fell due meanwhile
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
		Running: appendTokens(nil, n.running()), Ended: slices.Clone(n.ended), Apps: slices.Clone(n.apps.ids)}
	registration.Spec.Capacity = u.size
	u.calling = true
	n.tracker.RegisterNode(registration, u)
}

// running lists the containers, oldest first.
func (n *node) running() []*container {
	return slices.SortedFunc(slices.Values(n.containers), func(a, b *container) int { return cmp.Compare(a.order, b.order) })
}

// appendTokens leaves out the containers that are done.
func appendTokens(tokens []*model.Container, containers []*container) []*model.Container {
	for _, c := range containers {
		if c.state != containerDone {
			tokens = append(tokens, c.token)
		}
	}
	return tokens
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
	u.calling = false
	u.retryAt = 0
	n.started = n.running()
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
	u.overdue = u.calling
	if u.overdue {
		return
	}
	s := &n.all.status
	s.Node, s.Running, s.Unhealthy, s.OutOfStep = n.id, len(n.containers), n.unhealthy(), u.outOfStep
	clear(s.Started)
	s.Started = appendTokens(s.Started[:0], n.started)
	s.Ended = n.ended
	n.started = slices.Delete(n.started, 0, len(n.started))
	u.reported = int32(len(n.ended))
	u.calling = true
	n.tracker.NodeHeartbeat(s, u)
}

// Answered carries out the ResourceManager's orders.
func (u *statusUpdater) Answered(orders *model.NodeOrders) {
	n := u.node
	if n.updater != u {
		return
	}
	if orders.Action == model.NodeNormal { // else the report was not taken
		n.ended = slices.Delete(n.ended, 0, int(u.reported))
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
	if orders.Resized != nil {
		u.size = *orders.Resized
	}
	for _, token := range orders.Kill {
		n.all.StopContainer(token, model.ExitKilledByRM)
	}
	for _, id := range orders.EndedApps {
		if app := n.apps.get(id); app != nil && app.state == applicationRunning {
			app.fire(onFinishApplication)
		}
	}
	if u.overdue {
		n.beat.Wake()
	}
}

// resync registers again. Without work-preserving recovery it first kills what it runs.
func (u *statusUpdater) resync() {
	n := u.node
	n.beat.Stop()
	u.outOfStep = false
	if !n.all.keepOnResync {
		for _, c := range n.running() {
			c.token.Blame(model.FaultRMRestart) // any that a fault of the node cost are written off by now
			n.ended = append(n.ended, model.ContainerStatus{Container: c.token, Exit: model.ExitKilledByRM})
		}
		n.dropContainers()
	}
	u.register(0)
}
