package rm

import (
	"slices"

	"yarnsim/model"
	"yarnsim/model/ipc"
	"yarnsim/sim"
)

// The launcher is Hadoop's ApplicationMasterLauncher: a pool of threads that start and stop ApplicationMasters.
// A thread whose node cannot be reached is busy for as long as it retries, so dead nodes can hold up every launch.
type launcher struct {
	rm      *rmContext
	threads int
	call    sim.Time // how long a thread takes before it reaches a node that answers
	retries ipc.RetryPolicy
	running []*launcherTask
	waiting []*launcherTask
}

// A launcherTask is Hadoop's AMLauncher.
type launcherTask struct {
	launcher *launcher
	attempt  *attempt
	starts   bool // else it stops
	tries    ipc.Tries
	gaveUp   bool
	timer    sim.Timer
}

func (l *launcher) init(rm *rmContext, settings *model.Settings) {
	l.rm = rm
	l.threads = settings.Threads("yarn.resourcemanager.amlauncher.thread-count", 50)
	l.call = readDelay(settings, "yarnsim.rm.launcher.call-ms", 0, 0)
	l.retries = ipc.NMProxy(settings)
}

type launchMasterEvent struct{ attempt *attempt }

func (e launchMasterEvent) Fire() {
	a := e.attempt
	if !a.rm.launcher.submit(a, true) {
		a.awaitsLauncher = true
		a.app.reviewWait()
	}
}

// A stopMasterEvent stops the process at once, whenever a thread gets to it. One that has been given up learns that
// from its next heartbeat, and exits.
type stopMasterEvent struct{ attempt *attempt }

func (e stopMasterEvent) Fire() {
	a := e.attempt
	a.rm.nodeManagers.StopContainer(a.master.token(), model.ExitKilledByAM)
	a.rm.launcher.submit(a, false)
}

// submit reports whether the task is done already.
func (l *launcher) submit(a *attempt, starts bool) (done bool) {
	if len(l.running) < l.threads && l.call == 0 && l.reach(a) == model.NodeAnswers {
		if starts {
			a.startMaster()
		}
		return true
	}
	t := &launcherTask{launcher: l, attempt: a, starts: starts}
	t.timer.Init(model.ManagerStep, launcherRank, t)
	l.waiting = append(l.waiting, t)
	l.assignThreads()
	return false
}

func (l *launcher) reach(a *attempt) model.Reach {
	return l.rm.nodeManagers.Reach(a.master.token().Node)
}

func (l *launcher) assignThreads() {
	for len(l.running) < l.threads && len(l.waiting) > 0 {
		t := takeFirst(&l.waiting)
		l.running = append(l.running, t)
		if l.call > 0 {
			t.sleep(l.call)
		} else {
			t.connect()
		}
	}
}

// crash drops every task. An attempt that was not launched is recovered as if it had been, and expires.
func (l *launcher) crash() {
	for _, t := range l.running {
		l.rm.clock.Cancel(&t.timer)
	}
	l.running, l.waiting = nil, nil
}

// Fire ends a sleep.
func (t *launcherTask) Fire() {
	if t.gaveUp {
		t.freeThread()
		if t.isAwaited() {
			t.attempt.post(onLaunchFailed, nil)
		}
	} else {
		t.connect()
	}
	t.launcher.assignThreads()
}

func (t *launcherTask) connect() {
	l, failure := t.launcher, ipc.Refused
	switch l.reach(t.attempt) {
	case model.NodeAnswers:
		t.freeThread()
		if t.isAwaited() {
			t.attempt.startMaster()
		}
		return
	case model.NodeSilent:
		failure = ipc.Silent
	default:
	}
	wait, again := l.retries.After(failure, &t.tries, nil)
	t.gaveUp = !again
	t.sleep(wait)
}

// sleep promises progress only if some launch depends on the thread, and its retries will end.
func (t *launcherTask) sleep(span sim.Time) {
	l := t.launcher
	t.timer.Background = l.retries.Endless() || !t.isAwaited() && len(l.waiting) == 0
	l.rm.clock.Set(&t.timer, l.rm.awakeAt()+span)
}

// isAwaited reports whether it is a launch whose attempt has not ended meanwhile.
func (t *launcherTask) isAwaited() bool { return t.starts && t.attempt.state == attemptAllocated }

func (t *launcherTask) freeThread() {
	l := t.launcher
	i := slices.Index(l.running, t)
	l.running = slices.Delete(l.running, i, i+1)
}
