package rm

import (
	"maps"
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
)

// This file is what a restart does to nodes and their containers.
//
// A container that was running at the crash is absent: the scheduler does not have it, and its end has not been
// reported. Its node's registration brings it back or tells how it ended.

// A missingNode has not registered since a crash.
type missingNode struct {
	report     model.NodeReport // the last that the observer got
	containers []*container
}

func (r *restarts) missingNode(id model.NodeID) *missingNode {
	if r.missing[id] == nil {
		r.missing[id] = &missingNode{}
	}
	return r.missing[id]
}

// forgetNodes does not tell the observer, since the machines stay.
func (r *restarts) forgetNodes() {
	for _, n := range r.rm.nodes.byID {
		if n != nil {
			r.missingNode(n.id).report = model.NodeReport{ID: n.id, NodeSpec: n.spec, Active: n.scheduled != nil}
			n.forget()
		}
	}
	clear(r.rm.nodes.known)
	r.rm.scheduler.RemoveAllNodes()
}

// recoverNode settles the absent containers of a node that has just registered, or been turned away.
func (r *restarts) recoverNode(registration *model.NodeRegistration) {
	if missing := r.missing[registration.Node]; missing != nil {
		delete(r.missing, registration.Node)
		n := r.rm.nodes.get(registration.Node)
		for _, status := range registration.Ended {
			if c := r.rm.containers.get(status.Container); c != nil {
				c.writeOff(exitOf(status.Exit), status.Exit)
			}
		}
		if n == nil || n.scheduled == nil {
			r.reportGone(missing)
		} else {
			for _, token := range registration.Running {
				if c := r.rm.containers.get(token); c != nil && c.absent && !c.attempt.app.attempt.scheduled.Stopped {
					c.recover(n)
				}
			}
		}
		r.loseContainers(missing)
	}
	r.rm.events.Drain()
	if r.paused {
		r.resumeIfReady()
	}
	if len(r.missing) == 0 && r.writeOffDue.IsSet() {
		r.rm.clock.Cancel(&r.writeOffDue)
		r.rm.scheduler.ForgetNodeSizes()
	}
}

// writeOffMissingNodes gives up the nodes that have stayed away for the expiry interval. Hadoop has no record of
// them, and leaves each framework to notice that its tasks are silent.
func (r *restarts) writeOffMissingNodes() {
	for _, id := range slices.Sorted(maps.Keys(r.missing)) {
		r.reportGone(r.missing[id])
		r.loseContainers(r.missing[id])
	}
	clear(r.missing)
	r.rm.scheduler.ForgetNodeSizes()
	r.rm.events.Drain()
	r.resumeIfReady()
}

func (r *restarts) reportGone(node *missingNode) {
	if node.report.Active {
		node.report.Active = false
		r.rm.observer.NodeChanged(r.rm.clock.Now(), &node.report)
	}
}

func (r *restarts) loseContainers(node *missingNode) {
	for _, c := range node.containers {
		if !c.absent {
			continue
		}
		c.Blame(r.rm.nodeManagers.LastFault(node.report.ID))
		c.Blame(model.FaultRMRestart)
		if c == c.attempt.master {
			c.endAbsence(model.Lost) // nobody tells the attempt, which expires
		} else {
			c.writeOff(model.Lost, model.ExitAborted)
		}
	}
}

// reinstate gives a container that the scheduler has forgotten to its application's latest attempt.
func (c *container) reinstate(node *schedulers.Node) {
	c.recovered = true
	c.exited = false
	c.attempt.rm.scheduler.Recover(c.attempt.app.attempt.scheduled, node, &c.Container, c.Want())
}

func (c *container) setPresent() {
	c.absent = false
	c.attempt.rm.scheduler.EndAbsence(&c.Container)
}

func (c *container) recover(n *node) {
	c.setPresent()
	c.reinstate(n.scheduled)
	c.state = containerNew
	c.fire(onContainerRecover)
}

// writeOff ends a container if it is absent, and tells its attempt.
func (c *container) writeOff(exit model.Exit, status model.ExitStatus) {
	if c.absent {
		c.status = status
		c.state = containerNew
		c.fire(onContainerRecover)
		c.endAbsence(exit)
	}
}

// endAbsence reports the end of an absent container, which is then gone.
func (c *container) endAbsence(exit model.Exit) {
	table := &c.attempt.rm.containers
	c.setPresent()
	table.reportEnd(c, exit)
	table.Gone(&c.Container)
}

func (c *container) afterRecovery() containerState {
	if c.Ended {
		c.finish()
		return containerCompleted
	}
	return containerRunning
}

// writeOffAbsent ends the absent containers that go with an attempt. Their nodes will be told to kill them.
func (a *attempt) writeOffAbsent() {
	for _, c := range a.app.absent {
		if !a.bequeaths || c.IsAM() {
			c.writeOff(model.Killed, model.ExitAborted)
		}
	}
}
