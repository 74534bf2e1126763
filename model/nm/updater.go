package nm

import (
	"cmp"
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// An updater is the status updater of one NodeManager process. A reply that comes after that has ended is dropped.
type updater struct {
	node       *node
	status     model.NodeStatus // the latest heartbeat
	size       model.Resource   // what it offers, which the ResourceManager may have changed
	firstDelay sim.Time         // from registration to the first heartbeat
	retryAt    sim.Time         // after a partition, it sends nothing before this
	registered bool
	calling    bool // it waits for a reply
	overdue    bool // a heartbeat fell due meanwhile
	outOfStep  bool
}

func (u *updater) register(firstDelay sim.Time) {
	n := u.node
	if u.registered, u.firstDelay = false, firstDelay; n.cut != nil {
		n.awaitHealing(n.fleet.clock.Now())
		return
	}
	registration := &model.NodeRegistration{Node: n.id, Spec: n.spec, Beat: &n.beat, Unhealthy: n.unhealthy(),
		Running: n.running(), Ended: slices.Clone(n.ended), Apps: slices.Clone(n.apps.ids)}
	registration.Spec.Capacity, u.calling = u.size, true
	n.fleet.Tracker.RegisterNode(registration, u)
}

// running lists the containers, oldest first.
func (n *node) running() (tokens []*model.Container) {
	for _, c := range slices.SortedFunc(slices.Values(n.containers), func(a, b *container) int { return cmp.Compare(a.order, b.order) }) {
		tokens = append(tokens, c.token)
	}
	return tokens
}

// Registered starts the heartbeats, if the node is wanted.
func (u *updater) Registered(orders *model.NodeOrders) {
	n := u.node
	if n.updater != u {
		return
	}
	if orders.Action != model.NodeNormal {
		n.stop(orders.Action)
		return
	}
	u.registered, u.calling, u.retryAt, n.started = true, false, 0, n.running()
	if first := n.fleet.clock.Now() + u.firstDelay; n.cut == nil {
		n.beat.Start(first)
	} else {
		n.awaitHealing(first)
	}
}

// Waiting implements model.NodeHandler.
func (u *updater) Waiting() bool { return u.node.updater == u }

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
	if u.overdue = u.calling; u.overdue {
		return
	}
	if len(n.ended) > 0 {
		n.started = slices.DeleteFunc(n.started, isDone)
	}
	s := &u.status
	s.Started, s.Ended, n.started, n.ended = n.started, n.ended, s.Started, s.Ended
	s.Node, s.Running, s.Unhealthy, s.OutOfStep = n.id, len(n.containers), n.unhealthy(), u.outOfStep
	u.calling = true
	n.fleet.Tracker.NodeHeartbeat(s, u)
}

// Answered carries out the ResourceManager's orders.
func (u *updater) Answered(orders *model.NodeOrders) {
	n := u.node
	if n.updater != u {
		return
	}
	if orders.Action != model.NodeNormal {
		n.ended = slices.Concat(u.status.Ended, n.ended) // the report was not taken
	}
	s := &u.status
	clear(s.Started)
	clear(s.Ended)
	s.Started, s.Ended, u.calling = s.Started[:0], s.Ended[:0], false
	// Fire lent the node's lists to the report. Unless news came meanwhile it takes them back, as only its own are prefetched.
	if len(n.started)+len(n.ended) == 0 {
		s.Started, s.Ended, n.started, n.ended = n.started, n.ended, s.Started, s.Ended
	}
	switch orders.Action {
	case model.NodeShutdown, model.NodeGiveUp:
		n.stop(orders.Action)
	case model.NodeResync:
		u.resync()
	default:
		u.obey(orders)
	}
}

func (u *updater) obey(orders *model.NodeOrders) {
	n := u.node
	if orders.Resized != nil {
		u.size = *orders.Resized
	}
	for _, token := range orders.Kill {
		n.fleet.StopContainer(token, model.ExitKilledByRM)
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
func (u *updater) resync() {
	n := u.node
	n.beat.Stop()
	if u.outOfStep = false; !n.fleet.keepOnResync {
		for _, token := range n.running() {
			token.Blame(model.FaultRMRestart) // any that a fault of the node cost are written off by now
			n.ended = append(n.ended, model.ContainerStatus{Container: token, Exit: model.ExitKilledByRM})
		}
		n.dropContainers()
	}
	u.register(0)
}
