package model

import "yarnsim/sim"

// A Process is what a container runs. Its calls are the umbilical from a task to its ApplicationMaster.
// One Process may serve many containers.
type Process interface {
	// Launched is called when the container begins to run, which is at its start unless it must localize.
	Launched(c *Container)
	// Exited is called at the end of the work given to Shell.Run, or at the time given to Shell.ExitAt.
	Exited(c *Container)
	// Halted is called instead if the container is stopped or its node dies, even before Launched. Nobody
	// has heard of that yet: it only tells the process to do no more.
	Halted(c *Container)
}

// A Lingerer is a Process that may stay when its work is done.
type Lingerer interface {
	// Lingers is called when the process is about to exit with success. After true it runs on, until the next Shell.ExitAt.
	Lingers(c *Container) bool
}

// A Shell is how a process acts on its own container. A process says how much work it has, and the
// NodeManager decides when that is done.
type Shell struct {
	// These are for the NodeManager to set and read.
	Runner  Runner
	Process sim.RecordID
}

// Run has the process do some work, and exit when that is done. It replaces any exit that was
// planned before, and does nothing once the container is halted or has exited.
func (s Shell) Run(work Work, status ExitStatus) { s.Runner.Run(s.Process, work, status) }

// RunTask is Run for a process that stays, such as an executor: the task's timer fires when the work is done.
func (s Shell) RunTask(work Work, task *Task) { s.Runner.RunTask(s.Process, work, task) }

// EndTask follows the firing of a task's timer, or gives its work up. It may be called again, and only cancels the timer then.
func (s Shell) EndTask(task *Task) { s.Runner.EndTask(s.Process, task) }

// ExitAt is Run for a process that ends at a time, whatever the node's speed.
func (s Shell) ExitAt(at sim.Time, status ExitStatus) { s.Runner.ExitAt(s.Process, at, status) }

// Estimate returns how long the whole length of some work would take by itself on the node, for reports of progress.
func (s Shell) Estimate(work Work) sim.Time { return s.Runner.Estimate(work) }

// Progress returns how much of that a task has done, and how long it has waited for cores meanwhile. Both are 0 unless
// it is computing and knows its cores. A nil task is the work that was given to Run.
func (s Shell) Progress(task *Task) (worked, lost sim.Time) {
	return s.Runner.Progress(s.Process, task)
}

// Stretch returns how many times as long as by itself that work has taken so far.
func (s Shell) Stretch(task *Task) float64 {
	worked, lost := s.Progress(task)
	return 1 + float64(lost)/float64(max(1, worked))
}

// NodeIsDown reports whether the machine has stopped. Nobody sees a process there end.
func (s Shell) NodeIsDown() bool { return s.Runner.IsDown() }

// A Runner is a node, as the Shells of its containers see it.
type Runner interface {
	Run(process sim.RecordID, work Work, status ExitStatus)
	RunTask(process sim.RecordID, work Work, task *Task)
	EndTask(process sim.RecordID, task *Task)
	ExitAt(process sim.RecordID, at sim.Time, status ExitStatus)
	Estimate(work Work) sim.Time
	Progress(process sim.RecordID, task *Task) (worked, lost sim.Time)
	IsDown() bool
}
