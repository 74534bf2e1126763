package nm

import (
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

type phase uint8

const (
	down phase = iota
	up
	restarting // the NodeManager is away, and its containers run on
)

// A node is one machine and its NodeManager.
type node struct {
	fleet      *Fleet
	beat       sim.Pulse
	updater    *updater // nil unless it is up
	id         model.NodeID
	phase      phase
	fault      model.Fault // the latest
	retired    bool
	starts     uint32
	containers []*container // in no order
	// What the next heartbeat will report.
	started []*model.Container
	ended   []model.ContainerStatus

	apps          appList
	shared        *resource // the files that all applications share
	slowdown      float64   // 0 at the usual speed
	since         sim.Time  // when the NodeManager started, which is the phase of its checks
	script, disks check

	whenBack []func()   // what waits for the end of a restart
	cut      *partition // nil while it can reach the ResourceManager
	spec     model.NodeSpec
}

// at runs something on the node, before its heartbeat of that millisecond.
func (n *node) at(when sim.Time, action func()) *sim.Timer {
	return n.fleet.clock.At(when, model.ContainerExit, uint64(n.id)<<32, action)
}

// nextCheck returns the first run of a periodic check that is no earlier than a time.
func (n *node) nextCheck(from, period sim.Time) sim.Time {
	return from + (period-(from-n.since)%period)%period
}

func (n *node) stretch(work sim.Time) sim.Time {
	if n.slowdown == 0 {
		return work
	}
	return sim.Time(min(float64(work)*n.slowdown+0.5, float64(sim.EndOfTime/4)))
}

func (n *node) boot(firstDelay sim.Time) {
	if n.phase == up || n.retired {
		return
	}
	if n.phase, n.since = up, n.fleet.clock.Now(); n.fleet.OnPower != nil {
		n.fleet.OnPower(n.id, true)
	}
	n.script.seen, n.disks.seen = n.script.failing, n.disks.failing
	waiting := n.whenBack
	n.whenBack = nil
	for _, action := range waiting {
		action()
	}
	n.updater = &updater{node: n, size: n.spec.Capacity}
	n.updater.register(firstDelay)
}

// halt stops the machine, and loses all that it ran and kept.
func (n *node) halt(fault model.Fault) {
	f := n.fleet
	n.phase, n.fault, n.updater, n.whenBack = down, fault, nil, nil
	n.beat.Stop()
	n.loseFiles()
	for _, status := range n.ended {
		status.Container.Blame(fault)
	}
	n.dropContainers()
	n.ended, n.shared = nil, nil
	if f.OnPower != nil {
		f.OnPower(n.id, false)
	}
}

func (n *node) loseFiles() {
	n.fleet.outages = append(n.fleet.outages, model.Outage{Node: n.id, Time: n.fleet.clock.Now()})
}

// dropContainers ends every container now, without a report.
func (n *node) dropContainers() {
	containers := n.containers
	n.containers, n.apps, n.started = nil, appList{}, nil
	for _, c := range containers {
		if !c.halted {
			c.token.Blame(n.fault)
		}
	}
	for _, c := range containers {
		c.halt()
	}
}

func (n *node) start(token *model.Container, process model.Process) {
	c := n.fleet.spare.Get()
	c.node, c.token, c.process, c.order = n, token, process, n.starts
	token.Shell = c
	if n.phase == down {
		token.Blame(n.fault)
		c.halt()
		return
	}
	c.exit.Init(model.ContainerExit, uint64(token.Node)<<32|uint64(n.starts), c)
	n.starts++
	n.containers = append(n.containers, c)
	n.started = append(n.started, token)
	n.beat.Wake()
	n.application(token.ID.App).add(c)
	if n.phase == up {
		c.advance(onInitContainer)
		return
	}
	n.whenBack = append(n.whenBack, func() {
		if !c.halted {
			c.advance(onInitContainer)
		}
	})
}

// done reports a container's exit at once, which moves the phase of the heartbeats.
func (n *node) done(c *container) {
	last := len(n.containers) - 1
	n.containers[slices.Index(n.containers, c)] = n.containers[last]
	n.containers[last], n.containers = nil, n.containers[:last]
	n.ended = append(n.ended, model.ContainerStatus{Container: c.token, Exit: c.status})
	if n.beat.Running() && n.fleet.clock.Now() >= n.updater.retryAt {
		n.beat.Start(n.fleet.clock.Now())
	}
}
