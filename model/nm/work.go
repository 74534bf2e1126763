package nm

import (
	"cmp"

	"yarnsim/model"
	"yarnsim/sim"
)

// This file is a node's side of its containers' Shells. Work that neither fetches nor knows its cores takes a fixed
// time, and needs only a timer. Any other work becomes a task, which shares the node with others.

// longestWork keeps a time far from overflow, and is still far beyond the longest run.
const longestWork = sim.EndOfTime / 4

// Run implements model.Runner.
func (n *node) Run(process sim.RecordID, work model.Work, status model.ExitStatus) {
	if c := n.all.live(process); c != nil {
		c.endTask(&c.exit)
		c.status = status
		c.runTask(&work, &c.exit)
	}
}

// RunTask implements model.Runner.
func (n *node) RunTask(process sim.RecordID, work model.Work, handle *model.Task) {
	if c := n.all.live(process); c != nil {
		c.runTask(&work, handle)
	} else {
		n.setFixedEnd(&work, &handle.Done)
	}
}

// EndTask implements model.Runner.
func (n *node) EndTask(process sim.RecordID, handle *model.Task) {
	if c := n.all.live(process); c != nil {
		c.endTask(handle)
	} else {
		n.all.clock.Cancel(&handle.Done)
		handle.BusyVCores, handle.Running, handle.Stage = 0, false, nil
	}
}

// ExitAt implements model.Runner.
func (n *node) ExitAt(process sim.RecordID, at sim.Time, status model.ExitStatus) {
	if c := n.all.live(process); c != nil {
		c.endTask(&c.exit)
		c.status = status
		n.all.clock.Set(&c.exit.Done, at)
	}
}

// Progress implements model.Runner.
func (n *node) Progress(process sim.RecordID, handle *model.Task) (worked, lost sim.Time) {
	c := n.all.live(process)
	if c == nil {
		return 0, 0
	}
	if t := c.taskOf(cmp.Or(handle, &c.exit)); t != nil {
		return t.progress()
	}
	return 0, 0
}

// IsDown implements model.Runner.
func (n *node) IsDown() bool { return n.phase == down }

// Estimate implements model.Runner.
func (n *node) Estimate(work model.Work) sim.Time { return n.lengthOf(&work) }

// lengthOf returns how long all of some work takes by itself. Work keeps the speed that the node has when it is handed over.
func (n *node) lengthOf(work *model.Work) sim.Time {
	factor := n.stretchBySpeed(work)
	if n.slowdown != 0 {
		factor *= n.slowdown
	}
	if factor == 1 || work.Length == model.Endless {
		return work.Length
	}
	return sim.Time(min(float64(float64(work.Length)*factor)+0.5, float64(longestWork)))
}

// stretchBySpeed returns how the node's speed changes the length of some work. Only the part that is computing follows it.
func (n *node) stretchBySpeed(work *model.Work) float64 {
	if !work.KnowsCores || n.spec.Speed == 0 {
		return 1
	}
	computing := min(1, work.Cores)
	return 1 + float64(computing*(1/n.spec.Speed-1))
}

// lengthToRun is lengthOf for work that may stop short.
func (n *node) lengthToRun(work *model.Work) sim.Time {
	if work.Part == 0 || work.Part == 1 {
		return n.lengthOf(work)
	}
	return sim.Time(float64(n.lengthOf(work)) * work.Part)
}

func (n *node) setFixedEnd(work *model.Work, done *sim.Timer) {
	if clock := n.all.clock; work.Length != model.Endless {
		clock.Set(done, clock.Now()+work.Delay+n.lengthToRun(work))
	}
}

func (c *container) runTask(work *model.Work, handle *model.Task) {
	if !handle.Running {
		handle.Running = true
		c.token.NoteTaskBegan(work.Length == model.Endless)
	}
	if work.Stage != nil && work.Stage != handle.Stage {
		handle.Stage = work.Stage
		c.token.NoteStageBegan(work.Stage, c.node.all.clock.Now())
	}
	if c.node.slowdown > 1 && work.Length > 0 && work.Length != model.Endless {
		c.token.Slowed = true
	}
	handle.BusyVCores = work.VCores
	c.countBusy(work.VCores)
	if work.KnowsCores || work.Fetch.MB > 0 {
		c.newTask(work, handle).begin(work.Delay)
	} else {
		c.node.setFixedEnd(work, &handle.Done)
	}
}

func (c *container) endTask(handle *model.Task) {
	c.node.all.clock.Cancel(&handle.Done)
	c.countBusy(-handle.BusyVCores)
	handle.Stage.NoteTaskEnded(c.node.all.clock.Now())
	handle.BusyVCores, handle.Stage = 0, nil
	if handle.Running {
		handle.Running = false
		c.token.NoteTaskEnded()
	}
	if t := c.taskOf(handle); t != nil {
		t.end()
	}
}

// endTasks follows the end of the process.
func (c *container) endTasks() {
	c.countBusy(-c.busyVCores)
	for c.tasks != nil {
		c.tasks.end()
	}
}
