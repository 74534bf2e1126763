package nm

import (
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// A node is one NodeManager.
type node struct {
	fleet      *Fleet
	beat       sim.Pulse
	status     model.NodeStatus // what the next heartbeat will report
	up         bool
	starts     uint32
	containers []*container // in no order
	apps       map[model.AppID]*application
	shared     *resource // the files that all applications share
	firstDelay sim.Time  // from registration to the first heartbeat
	spec       model.NodeSpec
}

func (n *node) register(firstDelay sim.Time) {
	n.firstDelay = firstDelay
	n.fleet.Tracker.RegisterNode(&model.NodeRegistration{Node: n.status.Node, Spec: n.spec, Beat: &n.beat}, n)
}

// Registered starts the heartbeats, if the node is wanted.
func (n *node) Registered(orders *model.NodeOrders) {
	if n.up = orders.Action == model.NodeNormal; n.up {
		n.beat.Start(n.fleet.clock.Now() + n.firstDelay)
	}
}

// Fire is a heartbeat.
func (n *node) Fire() {
	s := &n.status
	if len(s.Ended) > 0 {
		s.Started = slices.DeleteFunc(s.Started, func(c *model.Container) bool { return c.Shell.(*container).state == containerDone })
	}
	n.fleet.Tracker.NodeHeartbeat(s, n)
}

// Answered carries out the ResourceManager's orders. What the heartbeat reported is then known to have arrived.
func (n *node) Answered(orders *model.NodeOrders) {
	n.forgetReport()
	if orders.Action != model.NodeNormal {
		n.crash()
		if orders.Action == model.NodeResync {
			n.register(n.fleet.interval)
		}
		return
	}
	for _, token := range orders.Kill {
		n.fleet.StopContainer(token, model.ExitKilledByRM)
	}
	for _, id := range orders.EndedApps {
		if app := n.apps[id]; app != nil {
			app.fire(onFinishApplication)
		}
	}
}

func (n *node) forgetReport() {
	s := &n.status
	clear(s.Started)
	clear(s.Ended)
	s.Started, s.Ended = s.Started[:0], s.Ended[:0]
}

func (n *node) crash() {
	n.up = false
	n.beat.Stop()
	n.forgetReport()
	containers := n.containers
	n.containers, n.apps, n.shared = nil, nil, nil
	for _, c := range containers {
		c.halt()
	}
}

func (n *node) start(token *model.Container, process model.Process) {
	c := &container{node: n, token: token, process: process}
	token.Shell = c
	if !n.up {
		c.halt()
		return
	}
	c.exit.Init(model.ContainerExit, uint64(token.Node)<<32|uint64(n.starts), c)
	n.starts++
	c.slot, n.containers = int32(len(n.containers)), append(n.containers, c)
	n.status.Started = append(n.status.Started, token)
	n.beat.Wake()
	n.application(token.ID.App).add(c)
}

// done reports a container's exit at once, which moves the phase of the heartbeats.
func (n *node) done(c *container) {
	last := len(n.containers) - 1
	moved := n.containers[last]
	n.containers[c.slot], moved.slot = moved, c.slot
	n.containers[last], n.containers = nil, n.containers[:last]
	n.status.Ended = append(n.status.Ended, model.ContainerStatus{Container: c.token, Exit: c.status})
	n.beat.Start(n.fleet.clock.Now())
}
