package rm

import (
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// The containerTable owns the record of every container, from its grant or reservation until it has ended and
// holds no room. A node or an ApplicationMaster may speak of one for longer, and its token then finds nothing.
//
// It is the scheduler's Host, and tells the observer of each grant and end.
type containerTable struct {
	rm        *rmContext
	records   sim.Records[*container]  // pointers, since a policy or a framework may keep its part of a record for any time
	decisions int64                    // containers granted or reserved
	report    model.ContainerReport    // reused
	stays     map[*container]queueStay // of those that have had to wait on their nodes
}

var _ schedulers.Host = (*containerTable)(nil)

// get returns nil for a container that is gone.
func (t *containerTable) get(token *model.Container) *container {
	if c := t.records.Get(token.Record); c != nil {
		return *c
	}
	return nil
}

// of returns the record of a container that the scheduler has.
func (t *containerTable) of(c *schedulers.Container) *container { return *t.records.Get(c.Record) }

func (t *containerTable) NewContainer() *schedulers.Container {
	c := &container{}
	id, slot := t.records.Add()
	c.Record = id
	*slot = c
	return &c.Container
}

func (t *containerTable) Reserved(reservation *schedulers.Container) {
	t.decided(reservation).fire(onContainerReserved)
}

func (t *containerTable) Granted(granted *schedulers.Container) {
	c := t.decided(granted)
	if app := c.attempt.app; app.amAllocated == sim.Never {
		app.amAllocated = t.rm.clock.Now()
	}
	t.rm.scheduler.Accounts.Of(c.ID.App).Granted(c.token(), c.Node.Partition.NameInResults(), c.IsAM())
	if c.Opportunistic {
		c.fire(onContainerAcquired)
	} else {
		c.fire(onContainerStart)
	}
	t.rm.clock.Progress()
	t.rm.observer.ContainerAllocated(t.describe(c, model.NotExited))
}

func (t *containerTable) decided(scheduled *schedulers.Container) *container {
	c := t.of(scheduled)
	c.attempt = t.rm.apps.get(c.ID.App).attempt
	t.decisions++
	return c
}

func (t *containerTable) Ended(ended *schedulers.Container, exit model.Exit, status model.ExitStatus) {
	c := t.of(ended)
	c.status = status
	if c.Reserved || exit != model.Released || !c.isRoom() { // as in Hadoop, room that is given up stays ALLOCATED
		c.fire(c.endingEvent(exit))
	}
	if c.Reserved {
		return
	}
	switch {
	case exit == model.Succeeded && !c.attempt.app.keepsStartingAfresh():
		t.rm.clock.Achieve()
	case exit == model.Preempted:
		t.rm.clock.SetBack()
	case status == model.ExitKilledByNode:
		t.rm.clock.SetBackBy("nodes kill opportunistic containers or turn them away; ask for guaranteed ones, or leave them more room")
	}
	t.reportEnd(c, exit)
}

func (t *containerTable) Gone(c *schedulers.Container) { t.records.Remove(c.Record) }

// reportEnd takes NotExited for a container that the end of the run cuts short.
func (t *containerTable) reportEnd(c *container, exit model.Exit) {
	report := t.describe(c, exit)
	if len(t.stays) > 0 {
		report.Queued = t.takeStay(c)
	}
	if exit != model.NotExited {
		t.rm.clock.Progress()
		c.NoteEnded(report.Fault != model.NoFault || exit == model.Preempted || exit == model.Failed)
	}
	t.rm.observer.ContainerEnded(report)
}

func (t *containerTable) describe(c *container, exit model.Exit) *model.ContainerReport {
	t.report = model.ContainerReport{
		App: c.ID.App, Attempt: c.ID.Attempt, Number: c.ID.Number, Queue: c.Attempt.App.Queue.ID, Node: c.token().Node,
		IsAM: c.IsAM(), Locality: c.Locality, Exit: exit, Slowed: c.token().Slowed, Opportunistic: c.Opportunistic,
		PeakMB: c.token().Peak.MB, Task: c.token().LaunchedTask(), Size: c.Size, Allocated: c.Since, Released: sim.Never,
	}
	if exit != model.NotExited {
		t.report.Released = t.rm.clock.Now()
	}
	if exit != model.NotExited && exit != model.Succeeded {
		t.report.Fault = c.fault()
	}
	return &t.report
}
