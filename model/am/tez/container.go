package tez

import (
	"yarnsim/model"
	"yarnsim/model/am/internal/work"
	"yarnsim/sim"
)

type containerState uint8

// The states of a container, and what its timer means in each.
const (
	starting containerState = iota // its process is up
	fetching                       // no timer: its task waits for input
	working                        // its task ends
	idle                           // it is offered again, or released
	silent                         // its process is dead, and the AM gives up on its task
	gone
)

// A container is a process that runs one task after another.
type container struct {
	*model.Container
	scheduler *scheduler
	shape     int
	state     containerState
	timer     sim.Timer

	arrival, idleTurn int64 // its keys in the containerIndex

	task       *task
	assignedAt sim.Time
	fails      bool

	expiresAt sim.Time // Never until it has been idle with nothing asked for
	passedBy  bool     // it has already found nothing that it could take, though tasks were waiting
	kept      bool     // by the session
}

func (s *scheduler) newContainer(granted *model.Container, v *vertex) *container {
	c := &container{Container: granted, scheduler: s, shape: v.shape}
	work.InitTimer(&c.timer, s.master.Job.ID, c)
	s.granted.Set(granted, c)
	granted.PeakMemoryMB = v.peakMB
	s.containers.enter(c)
	return c
}

// become changes the container's state, and drops the timer of the old one.
func (c *container) become(state containerState) {
	s := c.scheduler
	s.clock.Cancel(&c.timer)
	s.containers.leave(c)
	c.state = state
	s.containers.enter(c)
}

func (c *container) assign(t *task) {
	c.task = t
	c.assignedAt = c.scheduler.clock.Now()
	c.expiresAt = sim.Never
	c.passedBy = false
	if c.state == idle {
		c.run()
	}
}

// run starts the task's own work, or has it wait for its input.
func (c *container) run() {
	s, t := c.scheduler, c.task
	if !t.vertex.hasInput() {
		c.become(fetching)
		return
	}
	lasts, fails := s.luck.Draw(t.work, c.ID.AttemptID, t.vertex.index, int(t.index), int(t.tries))
	t.tries++
	c.become(working)
	c.fails = fails
	c.Shell.RunTask(model.Work{Length: lasts}, &c.timer)
}

func (c *container) Launched(*model.Container) {
	if s := c.scheduler; c.state == starting {
		s.clock.Set(&c.timer, s.clock.Now()+s.master.Job.Timing.ContainerLaunch)
	}
}

func (c *container) Exited(granted *model.Container) { c.Halted(granted) }

func (c *container) Halted(*model.Container) {
	s := c.scheduler
	if c.state == silent || c.state == gone {
		return
	}
	c.become(silent)
	if s.taskTimeout > 0 {
		s.clock.Set(&c.timer, s.clock.Now()+s.taskTimeout)
	}
}

// Fire is the container's timer.
func (c *container) Fire() {
	s := c.scheduler
	switch {
	case c.state == starting:
		c.run()
	case c.state == idle:
		c.offer()
	case c.state == silent || c.fails:
		s.retry(c.release(), true)
	default:
		t := c.task
		c.become(idle)
		c.task = nil
		if s.reuse {
			c.offer()
		} else {
			c.release()
		}
		s.succeeded(t, c.Node)
	}
}

// offer finds an idle container its next task, or decides how long it is kept (tryAssignReuseContainer).
func (c *container) offer() {
	s := c.scheduler
	now := s.clock.Now()
	if s.requests.asking.Len() == 0 {
		c.rest()
		return
	}
	switch v := s.requests.firstUnblocked(c.shape); {
	case v != nil:
		s.serve(v, c)
	case c.passedBy:
		c.release()
	default:
		c.passedBy = true
		s.clock.Set(&c.timer, now+s.reuseDelay)
	}
}

// rest keeps a container that nobody asks for until its idle timeout, or for as long as the session lasts.
func (c *container) rest() {
	s := c.scheduler
	now := s.clock.Now()
	if s.session && !c.kept && s.kept < s.sessionHeld {
		c.kept = true
		s.kept++
	}
	if c.kept || s.idleLeast <= 0 {
		s.containers.noteUntimed(c)
		return
	}
	if c.expiresAt == sim.Never {
		c.expiresAt = now + s.idleLeast + sim.Time(s.random.Int64N(int64(max(1, s.idleMost-s.idleLeast))))
	}
	if now >= c.expiresAt {
		c.release()
	} else {
		s.clock.Set(&c.timer, c.expiresAt)
	}
}

// release gives the container back to YARN, and returns the task that it had, if any.
func (c *container) release() *task {
	c.scheduler.master.Release(c.Container)
	return c.forget()
}

func (c *container) forget() *task {
	s := c.scheduler
	c.become(gone)
	if c.kept {
		s.kept--
	}
	return c.task
}
