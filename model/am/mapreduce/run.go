package mapreduce

import (
	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/sim"
)

// A run is the work of an attempt, in a container of its own or inside the AM. Only the attempt points to it.
type run struct {
	attempt   *attempt
	container *model.Container // nil inside the AM
	timeout   *sim.Timer
	copier    *copier     // nil unless it is a reduce that has begun to fetch
	inside    *model.Task // nil unless it works inside the AM

	ready   sim.Time // when its JVM is up, or Never before its container is launched
	begin   sim.Time // when its work begins, or Never
	span    sim.Time // how long the whole work is expected to take
	silent  sim.Time // when it stops making progress, or EndOfTime
	working bool     // it has its input
	fails   bool
	shares  bool // other tasks on its node may slow it
	commits bool // it was the first of its task to ask for that

	askedToCommit sim.Time
}

func (s *scratch) newRun(a *attempt, c *model.Container) *run {
	var r *run
	if last := len(s.spareRuns) - 1; last >= 0 {
		r, s.spareRuns = s.spareRuns[last], s.spareRuns[:last]
	} else {
		r = new(run)
	}
	*r = run{attempt: a, container: c, ready: sim.Never, begin: sim.Never, silent: sim.EndOfTime}
	return r
}

// endRun follows the end of an attempt's container.
func (s *scratch) endRun(a *attempt) {
	a.run.cancelTimeout()
	if c := a.run.copier; c != nil {
		a.run.host().Shell.EndTask(&c.round)
	}
	*a.run = run{}
	s.spareRuns = append(s.spareRuns, a.run)
	a.run = nil
}

func (r *run) start() {
	j := r.attempt.job()
	if r.container == nil {
		r.ready = j.clock.Now()
		j.master.TaskBegan()
		return
	}
	t := r.attempt.task
	r.container.Peak, r.container.Task = am.PeakOf(t.row.Tasks), model.TaskID{Stage: t.row.Stage, Number: t.index}
	j.master.Start(r.container, r.attempt)
}

func (r *run) stop() {
	r.cancelTimeout()
	if r.container != nil {
		r.attempt.job().master.Stop(r.container)
	}
}

// Launched is called by the node.
func (a *attempt) Launched(*model.Container) {
	if a.run == nil {
		return // the RM has given its container up
	}
	j := a.job()
	a.run.ready = j.clock.Now() + j.master.Job.Timing.ContainerLaunch
	switch {
	case !a.isHeard():
	case a.run.working:
		a.run.work()
	case a.inShuffle:
		j.resume(a)
	}
}

// Exited is called by the node. The job hears of it at once, and the allocator only through the RM.
func (a *attempt) Exited(*model.Container) {
	if a.isHeard() {
		a.run.report()
		a.job().review()
	}
}

// Halted is called by the node. To the AM the task has only fallen silent.
func (a *attempt) Halted(*model.Container) {
	if j := a.job(); a.isHeard() && !a.run.isSilent() {
		a.run.fallSilent(j.clock.Now())
	}
}

func (a *attempt) isHeard() bool { return a.isLive() && a.job().master.Alive() }

func (r *run) isSilent() bool { return r.silent <= r.attempt.job().clock.Now() }

func (r *run) report() {
	if r.fails {
		r.attempt.fire(taFailMsg)
	} else {
		r.attempt.fire(taDone)
	}
}

// work begins the task's own work as soon as its JVM is up.
func (r *run) work() {
	r.working = true
	r.attempt.inShuffle = false
	if r.ready == sim.Never || r.isSilent() {
		return
	}
	j, host := r.attempt.job(), r.host()
	fate := j.fateOf(r.attempt)
	r.fails = fate.fails
	r.begin = max(j.clock.Now(), r.ready)
	work := r.attempt.workIn(host, fate)
	work.Delay = r.begin - j.clock.Now()
	r.span, r.shares = host.Shell.Estimate(work), work.KnowsCores
	r.attempt.phase().shares = r.attempt.phase().shares || r.shares
	switch {
	case fate.hangs:
		r.fallSilent(r.begin + sim.Time(float64(r.span)*fate.shareDone))
	case r.container == nil:
		r.workInside(work)
	case fate.fails:
		host.Shell.Run(work, model.ExitFailure)
	default:
		work.Length -= min(work.Length, r.attempt.commitTime())
		host.Shell.Run(work, model.ExitSuccess)
	}
	r.announce()
}

// workIn returns the attempt's own work. A reduce has fetched by then.
func (a *attempt) workIn(host *model.Container, fate fate) model.Work {
	j, row := a.job(), a.task.row.Tasks
	work := j.master.Env.Work(a.AppID(), row)
	if row.CPUMs != nil && work.Cores < 1 {
		work.Cores = min(1, work.Cores+float64(j.settings.jvmStart)/float64(max(1, row.DurationMs)))
	}
	distance := a.distanceFactor(host)
	work.Length = sim.Time(float64(float64(work.Length)*fate.slowdown*distance) + 0.5)
	work.Part = fate.shareDone
	work.Cores /= distance // the time that it adds is spent waiting
	if !a.phase().isMaps() {
		work.Fetch = model.Fetch{}
	}
	return work
}

// host returns the container that the process runs in, which may be the ApplicationMaster's.
func (r *run) host() *model.Container {
	if r.container == nil {
		return r.attempt.job().master.Container
	}
	return r.container
}

// fallSilent has the AM time the attempt out, at the first of its checks that finds it overdue.
func (r *run) fallSilent(at sim.Time) {
	r.cancelTimeout()
	r.silent = at
	r.announce()
	a, j := r.attempt, r.attempt.job()
	if j.settings.timeout <= 0 {
		return
	}
	period := j.settings.timeoutCheck
	check := j.registered + ((at+j.settings.timeout-j.registered)/period+1)*period
	r.timeout = j.after(check-j.clock.Now(), timedOutEvent{a})
}

// A timedOutEvent is the check that finds an attempt silent for too long.
type timedOutEvent struct{ attempt *attempt }

func (e timedOutEvent) Fire() {
	e.attempt.timedOut = true
	e.attempt.fire(taTimedOut)
}

func (r *run) cancelTimeout() {
	if r.timeout != nil {
		r.attempt.job().clock.Cancel(r.timeout)
	}
}

// announce tells the speculator how late the attempt may end.
func (r *run) announce() {
	runtimes := &r.attempt.phase().runtimes
	runtimes.latestEnd = max(runtimes.latestEnd, r.latestEnd())
	r.attempt.job().speculator.review()
}

func (r *run) latestEnd() sim.Time {
	if r.silent != sim.EndOfTime {
		return sim.EndOfTime
	}
	return r.endAtItsPace()
}

func (r *run) endAtItsPace() sim.Time {
	if !r.shares {
		return r.begin + r.span
	}
	return r.begin + sim.Time(min(float64(r.span)*r.stretch(), float64(sim.EndOfTime/2)))
}

// stretch returns how much longer than by itself the work has taken so far.
func (r *run) stretch() float64 {
	if !r.shares {
		return 1
	}
	return r.host().Shell.Stretch(r.inside)
}

// progress is the share of its work that the attempt has done. A reduce that waits for maps has none.
func (r *run) progress(now sim.Time) float64 {
	if r.begin == sim.Never {
		return 0
	}
	return min(1, float64(max(0, min(now, r.silent)-r.begin))/float64(max(1, r.span))/r.stretch())
}

// expectedEnd extrapolates from the attempt's reports. It is Never before the first.
func (r *run) expectedEnd(now sim.Time) sim.Time {
	const leastProgress = 0.0001
	switch launch := r.attempt.since; {
	case now >= r.silent+firstReport:
		return launch + sim.Time(float64(now-launch)/max(leastProgress, r.progress(now)))
	case r.begin != sim.Never && now >= r.begin+firstReport:
		return r.endAtItsPace()
	default:
		return sim.Never
	}
}
