package model

import "yarnsim/sim"

// This file is how the ResourceManager and a node tell an account what one container does.

// An activity is a container's share of its application's account.
type activity struct {
	holder *holder // nil before the grant, and once the ResourceManager has ended it
	stage  *Stage  // of its latest task
	// began is when its latest task did. When its process has ended, worked is how long that task had run.
	began, worked sim.Time
	tasks         int32
	isAM          bool
	launching     bool
	launched      bool
	silent        bool
}

// Granted counts a new container, on a node of a partition.
func (a *Account) Granted(c *Container, partition string, isAM bool) {
	if a == nil {
		return
	}
	c.activity = activity{holder: a.holderIn(partition), isAM: isAM}
	c.hold(+1)
	c.NoteLaunching(true)
}

// hold adds a container that runs no task to what its application holds, or takes it out.
func (c *Container) hold(sign int) {
	h := c.activity.holder
	h.advance()
	change := c.Room().Times(sign)
	h.level.Held = h.level.Held.Plus(change)
	if c.activity.isAM {
		h.level.AMMB += change.Memory
	} else {
		h.level.IdleMB += change.Memory
	}
}

// NoteLaunching says whether the container is on its way: to its ApplicationMaster, or from there to its launch.
func (c *Container) NoteLaunching(launching bool) {
	if h := c.activity.holder; h != nil {
		h.account.count(&h.account.launching, Flip(&c.activity.launching, launching))
	}
}

// NoteLaunched is called when its process begins to start.
func (c *Container) NoteLaunched() {
	c.activity.launched = true
	h := c.activity.holder
	if h == nil {
		return
	}
	c.NoteLaunching(false)
	a := h.account
	takes := a.taskLaunch
	if c.activity.isAM {
		takes = a.amLaunch
	}
	a.advance()
	a.launchedAt = max(a.launchedAt, a.now()+takes)
}

// NoteTaskBegan is called when its process begins some work. What has no end cannot be lost.
func (c *Container) NoteTaskBegan(endless bool) {
	h := c.activity.holder
	if h == nil {
		return
	}
	a := h.account
	if a.lost > 0 {
		a.advance()
		a.redoneAt = max(a.redoneAt, a.now()+a.lost)
		a.lost = 0
	}
	c.activity.began = a.now()
	if endless {
		c.activity.began = sim.EndOfTime
	}
	c.setTasks(c.activity.tasks + 1)
}

// NoteTaskEnded is called when such work is done or given up.
func (c *Container) NoteTaskEnded() {
	if c.activity.holder != nil {
		c.setTasks(c.activity.tasks - 1)
	}
}

func (c *Container) setTasks(tasks int32) {
	h, wasBusy := c.activity.holder, c.activity.tasks > 0
	c.activity.tasks = tasks
	change := Flip(&wasBusy, tasks > 0)
	if change == 0 {
		return
	}
	h.account.count(&h.account.working, change)
	if !c.activity.isAM {
		h.advance()
		h.level.IdleMB -= int64(change) * c.Room().Memory
	}
}

// NoteStopped is called when its process does no more.
func (c *Container) NoteStopped() {
	h := c.activity.holder
	if h == nil {
		return
	}
	a := h.account
	wasNeeded := c.activity.tasks > 0 || c.activity.launching || c.activity.isAM
	c.NoteLaunching(false)
	if c.activity.tasks > 0 {
		c.activity.worked = max(0, a.now()-c.activity.began)
		c.activity.stage.NoteTaskEnded(a.now())
	}
	if c.Fault != NoFault && wasNeeded {
		c.setSilent(true)
	}
	c.setTasks(0)
}

func (c *Container) setSilent(silent bool) {
	a, change := c.activity.holder.account, Flip(&c.activity.silent, silent)
	if c.activity.isAM && change != 0 {
		a.settle()
		a.silentMasters += change
	}
	a.count(&a.silent, change)
}

// NoteEnded is called when the ResourceManager has ended it. Lost says that its task has to run again.
func (c *Container) NoteEnded(lost bool) {
	h := c.activity.holder
	if h == nil {
		return
	}
	a := h.account
	c.NoteStopped()
	c.setSilent(false)
	if lost {
		a.Lose(c.activity.worked)
	}
	c.hold(-1)
	c.activity.holder = nil
}

// Flip sets a flag, and returns by how much that changes a count of the flags that are set.
func Flip(flag *bool, to bool) int {
	was := *flag
	*flag = to
	switch {
	case to == was:
		return 0
	case to:
		return +1
	default:
		return -1
	}
}
