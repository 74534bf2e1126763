package tez

import (
	"yarnsim/model"
	"yarnsim/model/am/internal/work"
	"yarnsim/sim"
)

// A container runs one task after another. This file has it as the task scheduler sees it, which is Tez's HeldContainer.
type container struct {
	*model.Container
	process
	scheduler *taskScheduler
	arrival   int64      // its key among those that are held
	signature *signature // of its latest task
	released  bool

	task       *task // nil while it is idle
	assignedAt sim.Time
	assignment int64 // its key among those that its task's vertex has

	level          matchLevel
	reuse          sim.Timer
	idleExpiration sim.Time // Never until it has been idle with nothing asked for
	idleTurn       int64    // its key among the idle
	filedAsIdle    bool
	affinities     []*taskRequest // that prefer it
	inSession      bool
}

// A matchLevel says how far from their hosts the tasks may be that an idle container takes.
type matchLevel uint8

const (
	matchingLocal matchLevel = iota
	matchingRack
	matchingAny
)

func (l matchLevel) placeOf(c *container) model.ResourceName {
	return [...]model.ResourceName{c.Host, c.Rack, model.Anywhere}[l]
}

func (s *taskScheduler) hold(granted *model.Container) *container {
	c := &container{Container: granted, scheduler: s}
	work.InitTimer(&c.reuse, granted.ID.App, reuseEvent{c})
	work.InitTimer(&c.timer, granted.ID.App, processEvent{c})
	work.InitTimer(&c.running.Done, granted.ID.App, processEvent{c})
	s.granted.Set(granted, c)
	c.arrival = s.held.Append(c)
	return c
}

func (c *container) assign(t *task) {
	v := t.vertex
	c.fileAsIdle(false)
	c.scheduler.clock.Cancel(&c.reuse)
	c.task = t
	t.lastRanIn = c.Container
	c.copied = work.Copied{}
	c.signature = v.signature
	c.assignedAt = c.scheduler.clock.Now()
	c.idleExpiration = sim.Never
	c.assignment = v.assigned.Append(c)
	v.dag.blocked.file(v)
	c.run()
}

func (c *container) removeAssignment() {
	v := c.task.vertex
	c.interrupt()
	v.assigned.Remove(c.assignment)
	v.dag.blocked.file(v)
	c.task = nil
	c.level = matchingLocal
}

func (c *container) fileAsIdle(isIdle bool) {
	if isIdle || c.filedAsIdle {
		c.signature.fileIdle(c, isIdle)
	}
	c.filedAsIdle = isIdle
}

// bestRequest returns the first request that prefers the container, or else the first that its level allows, or nil.
// None is blocked: a task must not take a container that is reused while an ancestor waits for one.
func (c *container) bestRequest() *taskRequest {
	for _, r := range c.affinities {
		if !r.task.vertex.isBlocked() {
			return r
		}
	}
	return c.signature.firstRequest(c.level.placeOf(c))
}

func (c *container) scheduleForReuse(delay sim.Time) {
	clock := c.scheduler.clock
	clock.Cancel(&c.reuse)
	clock.Set(&c.reuse, clock.Now()+delay)
}

func (c *container) cancelTimers() {
	c.scheduler.clock.Cancel(&c.reuse)
	c.scheduler.clock.Cancel(&c.timer)
	if c.signature != nil { // it has had a task, and so was launched
		c.Shell.EndTask(&c.running)
	}
}

// A reuseEvent offers an idle container again, one level further.
type reuseEvent struct{ *container }

func (e reuseEvent) Fire() {
	e.level = min(e.level+1, e.scheduler.maxMatchLevel())
	e.scheduler.tryAssignReuseContainer(e.container)
}
