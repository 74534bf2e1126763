package rm

import (
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// This file is Hadoop's SchedulerEvents, each with what AbstractYarnScheduler does about it.

// nodeUpdate is the scheduler's side of a heartbeat: starts, then exits, then new grants.
func (n *node) nodeUpdate() {
	if n.report != nil {
		n.updateContainers()
	}
	if n.scheduled == nil {
		return // it was unhealthy when its decommissioning began
	}
	n.rm.scheduler.SetUnheard(n.scheduled, false)
	if n.state == nodeDecommissioning && (!n.scheduled.Free.IsZero() || !n.rm.has(model.DecommissioningResizesOnChange)) {
		n.postWith(onResourceUpdate, &nodeDetails{size: n.scheduled.Total.Minus(n.scheduled.Free)})
	}
	if n.mustFitBy != sim.Never {
		n.preemptOvercommitted()
	}
	if !n.rm.restarts.down { // a crash only takes in the reports that were queued
		n.rm.scheduler.Policy().Heartbeat(n.scheduled)
	}
}

func (n *node) updateContainers() {
	rm := n.rm
	for _, token := range n.report.started {
		if c := rm.containers.get(token); c == nil || c.Ended {
			rm.nodes.orderKill(token)
		} else if !c.Running {
			c.launch()
		}
	}
	for _, status := range n.report.ended {
		if c := rm.containers.get(status.Container); c != nil {
			c.exited = true
			rm.scheduler.Exited(&c.Container, exitOf(status.Exit), status.Exit)
		}
	}
	n.dropReport()
}

type nodeAddedEvent struct {
	node *node
	spec model.NodeSpec
}

func (e nodeAddedEvent) Fire() {
	n, rm := e.node, e.node.rm
	n.mustFitBy = sim.Never
	n.scheduled = rm.scheduler.AddNode(n.id, e.spec, n.beat)
	rm.nodes.known[n.id] = n.scheduled
	n.joinLoadMonitor()
	rm.observer.NodeChanged(rm.clock.Now(), &model.NodeReport{ID: n.id, NodeSpec: e.spec, Active: true})
}

type nodeRemovedEvent struct {
	node  *node
	fault model.Fault // that costs its containers
}

func (e nodeRemovedEvent) Fire() {
	n, rm := e.node, e.node.rm
	scheduled := n.scheduled
	if scheduled == nil {
		return
	}
	n.leaveLoadMonitor()
	n.scheduled, rm.nodes.known[n.id] = nil, nil
	for _, c := range scheduled.Containers {
		c.Blame(e.fault)
	}
	scheduled.Deactivated = rm.nodes.get(n.id) == nil
	rm.scheduler.RemoveNode(scheduled)
	rm.observer.NodeChanged(rm.clock.Now(), &model.NodeReport{ID: n.id, NodeSpec: n.spec})
}

// A nodeReconnectedEvent ends the containers that ran on a node, and of which its registration knows nothing.
type nodeReconnectedEvent struct {
	node         *node
	registration *model.NodeRegistration
	fault        model.Fault
}

func (e nodeReconnectedEvent) Fire() {
	n, r := e.node, e.registration
	if n.scheduled == nil {
		return
	}
	for _, c := range slices.Clone(n.scheduled.Containers) {
		token := &c.Container
		if c.Running && !slices.Contains(r.Running, token) && !includes(r.Ended, token) && !n.hasReportedExit(token) {
			c.Blame(e.fault)
			n.rm.scheduler.Exited(c, model.Lost, model.ExitAborted)
		}
	}
}

type nodeResizedEvent struct {
	node *node
	spec model.NodeSpec
	// timeout is how long containers that no longer fit are spared, or Never.
	timeout sim.Time
}

func (e nodeResizedEvent) Fire() {
	n, rm := e.node, e.node.rm
	if n.scheduled == nil {
		return
	}
	changed := n.scheduled.Total != e.spec.Capacity
	rm.scheduler.ResizeNode(n.scheduled, e.spec.Capacity)
	if !changed {
		return
	}
	rm.observer.NodeChanged(rm.clock.Now(), &model.NodeReport{ID: n.id, NodeSpec: e.spec, Active: true, Decommissioning: n.state == nodeDecommissioning})
	if e.timeout >= 0 && !rm.scheduler.Rules.KeepsOvercommitted && rm.has(model.OvercommitTimesOut) {
		n.limitOvercommit(e.timeout)
	}
}

type appAddedEvent struct{ app *app }

func (e appAddedEvent) Fire() {
	a := e.app
	a.reviewWait()
	err := a.rm.reservations.checkSubmitter(&a.scheduled)
	if err == nil {
		a.amAsk, err = a.rm.scheduler.AddApp(&a.scheduled)
	}
	if err != nil {
		a.diagnostics = err.Error()
		a.post(onAppRejected)
		return
	}
	a.accepted = true
	a.rm.reservations.appArrived(&a.scheduled)
	if a.scheduled.Lifetime > 0 {
		a.lifetimeSettings = a.rm.scheduler.LifetimeSettings(&a.scheduled)
	}
	a.watchLifetime()
	a.post(onAppAccepted)
}

type appRemovedEvent struct{ app *app }

func (e appRemovedEvent) Fire() {
	a, rm := e.app, e.app.rm
	if a.accepted {
		a.scheduled.Finished, a.scheduled.FinalStatus = a.finished, a.finalStatus()
		rm.scheduler.RemoveApp(&a.scheduled)
	}
	rm.apps.remove(a)
	rm.renewer.remove(a)
	a.achieve()
	report := a.report(false)
	a.tell(&report)
	if a.submission.Ended != nil {
		a.submission.Ended(&report)
	}
}

type attemptAddedEvent struct{ attempt *attempt }

func (e attemptAddedEvent) Fire() {
	a := e.attempt
	var kept []*container
	if a.predecessor != nil {
		kept = a.predecessor.leaveContainers()
		a.predecessor = nil
	}
	a.rm.scheduler.AddAttempt(a.scheduled, a.app.hostsToAvoid())
	for _, c := range kept {
		c.reinstate(c.Node)
	}
	a.post(onAttemptAdded, nil)
}

type attemptRemovedEvent struct{ attempt *attempt }

func (e attemptRemovedEvent) Fire() {
	e.attempt.writeOffAbsent()
	if !e.attempt.bequeaths {
		e.attempt.leaveScheduler()
	}
}

// A containerPreemptedEvent takes a container off a node that has shrunk.
type containerPreemptedEvent struct {
	rm        *rmContext
	container *schedulers.Container
	fault     model.Fault
}

func (e containerPreemptedEvent) Fire() {
	e.container.Blame(e.fault)
	e.rm.scheduler.Kill(e.container)
}
