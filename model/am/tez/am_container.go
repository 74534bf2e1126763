package tez

import (
	"yarnsim/model"
	"yarnsim/model/am/internal/work"
	"yarnsim/sim"
)

// A process is the TezChild in a container. This file has its life, which Tez follows in AMContainerImpl.
type process struct {
	state    processState
	timer    sim.Timer
	running  model.Task // while it starts, copies or works
	copied   work.Copied
	computes bool // its first task does, and so does its start
	fails    bool // its task will
}

type processState uint8

// The states of a process, and what its timer, or that of what it runs, means in each.
const (
	launching processState = iota // it is up
	ready                         // no timer: it has no task
	fetching                      // no timer: its task waits for input
	copying                       // it has fetched a part of that input
	working                       // its task ends
	silent                        // it is dead, and the ApplicationMaster gives it up
)

var _ model.Process = (*container)(nil)

// launch starts the process of a container that has its first task.
func (c *container) launch() {
	c.Peak = c.task.vertex.peak
	c.computes = c.task.vertex.computes
	c.scheduler.master.Start(c.Container, c)
}

func (c *container) Launched(*model.Container) {
	if s := c.scheduler; !c.released {
		s.master.Env.StartJVM(c.Container, s.master.Job.Timing.ContainerLaunch, c.computes, &c.running)
	}
}

func (c *container) Exited(granted *model.Container) { c.Halted(granted) }

// Halted leaves the container with the task scheduler, which does not know yet and may even give it a task.
func (c *container) Halted(*model.Container) {
	s := c.scheduler
	if c.released || c.state == silent {
		return
	}
	c.interrupt()
	c.state = silent
	c.Shell.EndTask(&c.running)
	if s.taskTimeout > 0 {
		s.clock.Set(&c.timer, s.clock.Now()+s.taskTimeout)
	}
}

// run starts the task's own work if the process is up, or has it wait for its input.
func (c *container) run() {
	if c.state != ready && c.state != fetching {
		return
	}
	t, v := c.task, c.task.vertex
	if c.copyMore() {
		return
	}
	if !t.hasInput() {
		c.state = fetching
		v.fetching.Put(int64(t.index), c)
		return
	}
	c.interrupt()
	lasts, fails := c.scheduler.master.draw(t)
	c.fails = fails
	c.state = working
	t.working = true
	v.working++
	own := c.scheduler.master.Env.Work(v.dag.app, t.row)
	own.Length, own.Fetch = lasts, c.lastFetch(own.Fetch)
	c.Shell.RunTask(own, &c.running)
}

// interrupt ends what the process does for its task.
func (c *container) interrupt() {
	switch t := c.task; c.state {
	case fetching:
		t.vertex.fetching.Remove(int64(t.index))
	case copying:
		c.Shell.EndTask(&c.running)
	case working:
		c.Shell.EndTask(&c.running)
		t.working = false
		t.vertex.working--
	default:
		return
	}
	c.state = ready
}

// stop ends the process of a released container. One that is idle is told to exit, and a busy one is killed.
func (c *container) stop(busy bool) {
	if s := c.scheduler; busy {
		s.master.Stop(c.Container)
	} else {
		c.Shell.ExitAt(s.clock.Now()+s.containerExit, model.ExitSuccess)
	}
}

// A processEvent is the timer of a process.
type processEvent struct{ *container }

func (e processEvent) Fire() {
	c := e.container
	switch {
	case c.state == launching, c.state == copying:
		c.Shell.EndTask(&c.running)
		c.state = ready
		c.run()
	case c.state == working && !c.fails:
		c.task.succeeded(c)
	default:
		if t := c.scheduler.releaseContainer(c); t != nil {
			t.vertex.dag.attemptEnded(t, true)
		}
	}
}
