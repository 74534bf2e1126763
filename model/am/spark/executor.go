package spark

import (
	"cmp"

	"yarnsim/model"
	"yarnsim/sim"
)

// An executor is the process in a container, and the driver's record of it.
type executor struct {
	driver    *driver
	profile   *profile
	container *model.Container
	number    int64
	timer     sim.Timer  // what it does next, or what the driver does about its end
	starting  model.Task // its JVM

	dead   bool     // its process does no more, whoever knows
	silent bool     // it died with its machine
	warmAt sim.Time // when it has loaded what tasks need; 0 before its first

	registered      bool
	disabled        bool // the driver knows that it is lost, but perhaps not why
	killed          bool // by the driver
	decommissioning bool
	removed         bool
	exitStatus      model.ExitStatus // once YARN has reported it

	slots   []slot
	free    []*slot
	offered int // of those, as the backend last counted them
	outputs []output
	blocks  []block

	tracker    // the executor monitor's
	allocation // the allocator's
}

func (d *driver) newExecutor(p *profile, c *model.Container) *executor {
	e := &executor{driver: d, profile: p, container: c}
	d.initTimer(&e.timer, message, e.timerFired)
	d.initTimer(&e.starting.Done, message, e.started)
	e.number = d.backend.executors.Append(e)
	c.Peak = p.peak
	return e
}

func (e *executor) makeSlots() {
	d := e.driver
	e.slots = make([]slot, e.profile.slots)
	e.free = make([]*slot, len(e.slots))
	for i := range e.slots {
		s := &e.slots[i]
		s.running.Done.Init(model.MasterStep-1, d.rank(message), (*taskEnd)(s))
		e.free[i] = s
	}
}

func (e *executor) Launched(c *model.Container) {
	if d := e.driver; !e.dead {
		d.framework.env.StartJVM(c, d.app.Timing.ContainerLaunch, e.profile.computes, &e.starting)
	}
}

func (e *executor) started() {
	e.container.Shell.EndTask(&e.starting)
	e.timerFired()
}

func (e *executor) Exited(c *model.Container) { e.Halted(c) }

// Halted freezes the executor's tasks. The driver sees its connection close, unless the whole machine has stopped.
func (e *executor) Halted(c *model.Container) {
	if e.dead {
		return
	}
	d := e.driver
	e.freeze()
	if !d.shuffle.service {
		d.outputs.markUnreachable(e)
	}
	e.silent = c.Shell.NodeIsDown()
	switch {
	case !e.registered:
	case e.silent:
		d.clock.Set(&e.timer, d.clock.Now()+d.networkTimeout)
	default:
		d.clock.Set(&e.timer, d.clock.Now())
	}
}

func (e *executor) freeze() {
	e.dead = true
	e.driver.clock.Cancel(&e.timer)
	e.container.Shell.EndTask(&e.starting)
	for i := range e.slots {
		e.container.Shell.EndTask(&e.slots[i].running)
	}
}

func (e *executor) timerFired() {
	switch backend := &e.driver.backend; {
	case e.silent:
		backend.expire(e)
	case e.dead:
		backend.disconnected(e)
	case e.decommissioning:
		e.leaveIfDone()
	default:
		backend.registerExecutor(e)
	}
}

// exit ends the process by its own will.
func (e *executor) exit(status model.ExitStatus) {
	e.freeze()
	e.container.Shell.ExitAt(e.driver.clock.Now(), status)
}

// shutDown ends an executor with its application. One that has not registered cannot be told to.
func (e *executor) shutDown() {
	d := e.driver
	if !e.registered {
		d.allocator.killExecutor(e)
	} else if !e.dead {
		e.exit(model.ExitSuccess)
	}
	e.freeze()
	e.removed = true
	d.clock.Cancel(&e.idleTimer)
}

func (e *executor) isIdle() bool { return len(e.free) == len(e.slots) }

// takesLocalTasks reports whether it is worth waiting for the executor (isExecutorAlive).
func (e *executor) takesLocalTasks() bool { return e.registered && !e.disabled && !e.decommissioning }

// lossNote ends a message on a failure that the executor's end has brought.
func (e *executor) lossNote() string {
	if !e.container.KilledForMemory() {
		return ""
	}
	setting := "spark.executor.memoryOverhead"
	if e.profile.number > 0 {
		setting = "" // the properties size only the default profile
	}
	return "; the last executor was killed for its memory" + e.container.MemoryAdvice(setting)
}

// limitNote ends a message on a limit of failures. After a kill for memory a higher one would not help, so it is not named.
func (e *executor) limitNote(limit string) string {
	return cmp.Or(e.lossNote(), " ("+limit+")")
}
