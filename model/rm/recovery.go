package rm

import (
	"maps"
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// This file is what a restart does to applications, containers and nodes.
//
// A container that was running at the crash is absent: off the scheduler's books, with its row still open.
// Its node's registration brings it back or tells how it ended.

// A recovery is what an attempt that has met a restart has yet to catch up on.
type recovery struct {
	beat *sim.Pulse // of its ApplicationMaster, if that had registered
	// asks are those of each heartbeat that the scheduler has not seen. The first are what was outstanding at
	// the crash, and stand for the ApplicationMaster's sending them again.
	asks    [][]model.Ask
	refusal error // of those asks
}

// A missingNode has not registered since a crash.
type missingNode struct {
	report     model.NodeReport // the last that the observer got
	containers []*container
}

func (m *Manager) missingNode(id model.NodeID) *missingNode {
	if m.missing[id] == nil {
		m.missing[id] = &missingNode{}
	}
	return m.missing[id]
}

func (m *Manager) forgetAttempts() {
	for a := range m.liveApps.all() {
		if a.attempt != nil {
			a.attempt.expireUnfetched()
		}
	}
	m.dispatcher.Drain()
	for a := range m.liveApps.all() {
		if a.lifetime.unregister(); a.attempt != nil {
			a.attempt.forget()
			a.reviewWait()
		}
	}
}

// expireUnfetched ends the grants of which only the ResourceManager knows. They are asked for again.
func (a *attempt) expireUnfetched() {
	for c := range a.books.Containers() {
		if !c.Fetched {
			a.manager.books.Revoke(c, model.Expired)
		}
	}
}

func (a *attempt) forget() {
	m, app := a.manager, a.app
	a.liveness.unregister()
	if a.master != nil {
		if m.stranded[a.books.ID] = true; a.recovery == nil {
			a.recovery = &recovery{}
		}
		if asks := a.books.Asks(); len(asks) > 0 {
			a.recovery.asks = append(a.recovery.asks, asks)
		}
		if a.books.Beat != nil {
			a.recovery.beat = a.books.Beat
			a.wake() // to find the ResourceManager gone
		}
	}
	app.absent = slices.DeleteFunc(app.absent, func(c *container) bool { return !c.absent })
	for books := range a.books.Containers() {
		c, node := containerOf(&books.Container), m.missingNode(books.Node.ID)
		c.stopExpiry()
		m.books.Forget(books)
		c.absent, app.absent, node.containers = true, append(app.absent, c), append(node.containers, c)
	}
	a.leaveScheduler()
}

// forgetNodes does not tell the observer, since the machines stay.
func (m *Manager) forgetNodes() {
	for _, n := range m.nodes {
		if n != nil {
			m.missingNode(n.id).report = model.NodeReport{ID: n.id, NodeSpec: n.spec, Active: n.books != nil}
			n.liveness.unregister()
			n.endDraining()
			n.beat.Wake() // to find the ResourceManager gone
		}
	}
	clear(m.nodes)
	clear(m.inService)
	m.books.RemoveAllNodes()
}

// recoverApps gives the scheduler first the attempts that had started, so that its limits hold back the others.
func (m *Manager) recoverApps() {
	for a := range m.liveApps.all() {
		if a.state == appNew {
			continue // its user is still trying to submit it
		}
		if a.state = appNew; m.restarts.recovers || a.finished != sim.Never {
			a.post(onAppRecover)
			continue
		}
		a.dropAbsent()
		a.diagnostics = "the ResourceManager restarted and forgot it: see " + recoveryKey
		a.post(onAppRejected)
	}
	m.dispatcher.Drain()
}

// dropAbsent closes the rows of an application that the new ResourceManager does not run.
func (a *app) dropAbsent() {
	for _, c := range a.absent {
		switch {
		case !c.absent:
		case a.finished == sim.Never:
			c.books.Blame(model.FaultRMRestart)
			c.closeRow(model.Lost)
		case c.books.IsAM():
			c.closeRow(model.Succeeded) // it has unregistered, and exits by itself
		default:
			c.closeRow(model.Killed)
		}
	}
}

// recover goes by what was saved. An attempt is saved when it gets its container: one that had none starts again.
func (a *app) recover() appState {
	t := a.attempt
	if t.master == nil {
		a.attempts--
		a.watchLifetime()
		a.post(onAppAccepted)
		return appSubmitted
	}
	t.state = attemptNew
	attemptMessage{attempt: t, event: onAttemptRecover}.deliver()
	if t.state == attemptFinished {
		a.dropAbsent()
		a.end()
		return appFinished
	}
	a.watchLifetime()
	return appAccepted
}

// recover leaves the attempt with the scheduler only if work is preserved. Otherwise it waits to hear that its
// ApplicationMaster has been killed.
func (a *attempt) recover() attemptState {
	m := a.manager
	if a.app.finished != sim.Never {
		return attemptFinished
	}
	if m.restarts.preservesWork {
		a.books = a.books.Resumed()
		m.books.AddAttempt(a.books, nil)
	}
	a.watchMaster()
	return attemptLaunched
}

// recoverNode settles the absent containers of a node that has just registered, or been turned away.
func (m *Manager) recoverNode(r *model.NodeRegistration) {
	if missing := m.missing[r.Node]; missing != nil {
		delete(m.missing, r.Node)
		n := m.node(r.Node)
		for _, status := range r.Ended {
			containerOf(status.Container).writeOff(exitOf(status.Exit), status.Exit)
		}
		if n == nil || n.books == nil {
			m.reportGone(missing)
		} else {
			for _, token := range r.Running {
				if c := containerOf(token); c.absent && !c.attempt.app.attempt.books.Stopped {
					c.recover(n)
				}
			}
		}
		m.loseContainers(missing)
	}
	if m.dispatcher.Drain(); m.paused {
		m.resumeIfReady()
	}
	if len(m.missing) == 0 && m.writeOff.IsSet() {
		m.clock.Cancel(&m.writeOff)
		m.books.ForgetNodeSizes()
	}
}

// writeOffMissingNodes gives up the nodes that have stayed away for the expiry interval. Hadoop has no record of
// them, and leaves each framework to notice that its tasks are silent.
func (m *Manager) writeOffMissingNodes() {
	for _, id := range slices.Sorted(maps.Keys(m.missing)) {
		m.reportGone(m.missing[id])
		m.loseContainers(m.missing[id])
	}
	clear(m.missing)
	m.books.ForgetNodeSizes()
	m.dispatcher.Drain()
	m.resumeIfReady()
}

func (m *Manager) reportGone(node *missingNode) {
	if node.report.Active {
		node.report.Active = false
		m.observer.NodeChanged(m.clock.Now(), &node.report)
	}
}

func (m *Manager) loseContainers(node *missingNode) {
	for _, c := range node.containers {
		if !c.absent {
			continue
		}
		c.books.Blame(m.launcher.LastFault(node.report.ID))
		if c.books.Blame(model.FaultRMRestart); c == c.attempt.master {
			c.closeRow(model.Lost) // nobody tells the attempt, which expires
		} else {
			c.writeOff(model.Lost, model.ExitAborted)
		}
	}
}

func (c *container) recover(n *node) {
	c.absent = false
	c = c.reinstate(n.books)
	c.state = containerNew
	c.fire(onContainerRecover)
}

// writeOff ends a container if it is absent, and tells its attempt.
func (c *container) writeOff(exit model.Exit, status model.ExitStatus) {
	if c.absent {
		c.status, c.state = status, containerNew
		c.fire(onContainerRecover)
		c.closeRow(exit)
	}
}

func (c *container) closeRow(exit model.Exit) {
	m := c.attempt.manager
	c.absent = false
	m.clock.Progress()
	m.observer.ContainerEnded(m.describe(&c.books, exit))
}

func (c *container) recovered() containerState {
	if c.books.Ended {
		c.finish()
		return containerCompleted
	}
	return containerRunning
}

// writeOffAbsent ends the absent containers that go with an attempt. Their nodes will be told to kill them.
func (a *attempt) writeOffAbsent() {
	for _, c := range a.app.absent {
		if !a.bequeaths || c.books.IsAM() {
			c.writeOff(model.Killed, model.ExitAborted)
		}
	}
}

// rejoin is the first call that an ApplicationMaster gets through after a restart. If the new ResourceManager
// runs its attempt, it registers again. If not, it is dismissed.
func (m *Manager) rejoin(id model.AttemptID, reply model.MasterHandler) {
	if len(m.stranded) == 0 || !m.stranded[id] {
		return
	}
	delete(m.stranded, id)
	if a := m.attemptIn(id, attemptLaunched); a == nil || a.books.Stopped {
		reply.Dismissed()
	} else if a.recovery.beat != nil {
		if a.register(a.recovery.beat); !a.recovery.beat.Running() { // it is unregistering, and may die before that gets through
			a.liveness.silentSince(m.clock.Now())
		}
	}
}

// holdAsks keeps what a heartbeat asks for during the pause.
func (a *attempt) holdAsks(asks []model.Ask) {
	if len(asks) > 0 {
		a.recovery.asks = append(a.recovery.asks, slices.Clone(asks))
		a.app.reviewWait()
	}
}

// passOnAsks hands the scheduler the asks that were held. The next heartbeat hears of a refusal.
func (a *attempt) passOnAsks() {
	m, r := a.manager, a.recovery
	if r == nil || m.paused {
		return
	}
	for _, asks := range r.asks {
		if r.refusal = m.books.Vet(&a.app.books, asks); r.refusal != nil {
			a.wake()
			break
		}
		m.books.Update(a.books, asks)
	}
	r.asks = nil
	a.app.reviewWait()
}
