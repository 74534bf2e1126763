package am

import (
	"yarnsim/internal/hadoopconf/sparkconf"
	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

// A Launcher is the part of an application that submits others and waits for them, as Oozie's does.
// Until Release, a container that has done its work stays, and the ApplicationMaster does not finish.
// It works with every framework, and outlives an attempt.
type Launcher struct {
	// Started is called once, when the first task begins, or at registration if there is no task.
	Started func()

	master            *Master // of the latest attempt
	held              []*model.Container
	working           int      // the containers that have not done their work
	lastHeld          sim.Time // when a container or the ApplicationMaster last began to wait
	started, released bool
	failure           string
}

// Release lets the application end, now that its children have. With a failure it ends as failed.
// It returns how long the children have held the application up.
func (l *Launcher) Release(failure string) (waited sim.Time) {
	l.released, l.failure = true, failure
	m := l.master
	if m == nil {
		return 0
	}
	m.Job.Account.AwaitChildren(false)
	if m.alive && (m.awaitsChildren || len(l.held) > 0 && l.working == 0) {
		waited = m.Now() - l.lastHeld
	}
	for _, c := range l.held {
		c.Shell.ExitAt(m.Now(), model.ExitSuccess)
	}
	l.held = nil
	if m.awaitsChildren {
		m.awaitsChildren = false
		m.Finish(model.FinalSucceeded, "")
	}
	return waited
}

func (l *Launcher) start() {
	if !l.started {
		l.started = true
		l.Started()
	}
}

// holds is asked when a part of the application has done its work.
func (l *Launcher) holds() bool {
	if l.released {
		return false
	}
	l.start() // in case no task has said that it began
	l.lastHeld = l.master.Now()
	l.master.Job.Account.AwaitChildren(true)
	return true
}

// TaskBegan tells a launcher that a task has begun inside the ApplicationMaster. Of those in containers it knows.
func (m *Master) TaskBegan() {
	if l := m.Job.launcher; l != nil {
		l.start()
	}
}

func hasTasks(app *traces.App) bool {
	for i := range app.Tasks {
		if row := &app.Tasks[i]; row.Count > 0 && (app.Type != traces.Spark || row.Stage != sparkconf.DriverStage) {
			return true
		}
	}
	return false
}

// A launcherTask is a framework's process in a container of a launcher.
type launcherTask struct {
	model.Process
	master *Master
	done   bool
}

var _ model.Lingerer = (*launcherTask)(nil)

func (t *launcherTask) Launched(c *model.Container) {
	if m := t.master; !m.Job.launcher.started {
		m.Post(m.Job.Timing.ContainerLaunch, taskBeganEvent{t})
	}
	t.Process.Launched(c)
}

// A taskBeganEvent is the end of the launch of a task's container.
type taskBeganEvent struct{ task *launcherTask }

func (e taskBeganEvent) Fire() {
	if !e.task.done {
		e.task.master.TaskBegan()
	}
}

func (t *launcherTask) Halted(c *model.Container) {
	t.stopWorking()
	t.Process.Halted(c)
}

func (t *launcherTask) Exited(c *model.Container) {
	t.stopWorking()
	t.Process.Exited(c)
}

func (t *launcherTask) stopWorking() {
	if !t.done {
		t.done = true
		t.master.Job.launcher.working--
	}
}

func (t *launcherTask) Lingers(c *model.Container) bool {
	if own, ok := t.Process.(model.Lingerer); ok && own.Lingers(c) {
		return true
	}
	l := t.master.Job.launcher
	if !t.master.alive || !l.holds() {
		return false
	}
	t.stopWorking()
	l.held = append(l.held, c)
	return true
}

func (t *launcherTask) Updated(update model.UpdatedContainer) {
	if process, listens := t.Process.(model.Updatable); listens {
		process.Updated(update)
	}
}
