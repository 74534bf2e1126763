// Package malleable is the ApplicationMaster of an application of which the demand over time is known, and not the
// tasks. It goes through phases. Each wants some containers, and with half of them it takes twice as long.
package malleable

import (
	"container/list"

	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/model/am/internal/work"
	"yarnsim/sim"
	"yarnsim/traces"
)

func init() {
	am.Register(traces.Malleable, func(env *am.Env) (am.Framework, error) {
		return framework{env, readHabits(env.Settings, habits{loss: traces.DefaultLossMs})}, nil
	})
}

type framework struct {
	env   *am.Env
	usual habits
}

var _ am.Checker = framework{}

func (framework) RunsUnmanaged() {}

// Prepare lets a new attempt go on from where the last one had got to.
func (f framework) Prepare(job *am.Job) func(*am.Master) am.Attempt {
	progress := f.newProgress(job.App)
	own, _ := f.habitsOf(job.App) // Check has seen them
	return func(m *am.Master) am.Attempt {
		a := &attempt{Requests: work.NewRequests(m), master: m, progress: progress, habits: own}
		work.InitTimer(&a.timer, job.ID, sim.Func(a.review))
		return a
	}
}

type attempt struct {
	*work.Requests
	*progress
	habits
	master     *am.Master
	registered bool
	timer      sim.Timer // the next end of a phase, or of a container's turn

	workers     list.List // the oldest first
	byContainer am.ByContainer[worker]
	// asked is how many more it wants, of the kind that the phase asking does.
	asked  int
	asking phase
	// inPlace counts the containers that it had when the run began, until its first heartbeat brings them.
	inPlace int
}

// A worker is the process in one container.
type worker struct {
	attempt   *attempt
	container *model.Container
	row       *traces.Tasks
	place     *list.Element // nil once it is given up
	since     sim.Time
	launched  bool
}

var _ am.Abandoner = (*attempt)(nil)

func (a *attempt) Registered(*model.RegisterResponse) {
	if held := a.master.Job.App.InPlace; held != nil && a.master.Container.ID.Attempt == 1 {
		a.inPlace = len(held.Nodes)
	}
	a.registered = true
	a.at, a.allBusyAt = a.master.Now(), a.master.Now()
	a.review()
}

func (a *attempt) Abandon() {
	if !a.registered {
		return
	}
	a.catchUp()
	a.master.Env.Clock.Cancel(&a.timer)
	for a.workers.Len() > 0 {
		a.lose(a.oldest())
	}
}

func (a *attempt) Answered(response *model.AllocateResponse) {
	if response.Refusal != nil {
		a.master.GiveUp(model.FinalFailed, "a request was refused: "+response.Refusal.Error())
		return
	}
	if a.inPlace+len(response.Allocated)+len(response.Completed) == 0 {
		return // so that it does not matter whether idle heartbeats run
	}
	a.catchUp()
	for i, c := range response.Allocated {
		a.take(c, a.ageOf(i))
	}
	a.inPlace = 0
	for _, status := range response.Completed {
		if w := a.byContainer.Take(status.Container); w != nil && w.place != nil {
			a.lose(w)
		}
	}
	a.review()
}

// ageOf returns how long it has had a container. Those that were in place are spread evenly over a turn, the oldest first.
func (a *attempt) ageOf(granted int) sim.Time {
	if granted >= a.inPlace {
		return 0
	}
	if a.turnover == 0 {
		return sim.Time(a.master.Job.App.InPlace.AgeMs)
	}
	return a.turnover * sim.Time(a.inPlace-granted) / sim.Time(a.inPlace+1)
}

func (a *attempt) take(c *model.Container, age sim.Time) {
	if a.Remove(int(c.Priority)) {
		a.asked--
	}
	if int(c.Priority) != a.phase().priority || a.workers.Len() >= a.phase().keeps() {
		a.master.Release(c)
		return
	}
	w := &worker{attempt: a, container: c, row: a.phase().row, since: a.master.Now() - age}
	w.place = a.workers.PushBack(w)
	a.byContainer.Set(c, w)
	a.master.Start(c, w)
}

func (a *attempt) oldest() *worker { return a.workers.Front().Value.(*worker) }

func (a *attempt) forget(w *worker) {
	a.workers.Remove(w.place)
	w.place = nil
}

// lose has a container's latest work done again.
func (a *attempt) lose(w *worker) {
	a.forget(w)
	now := a.master.Now()
	busyUntil := now
	if a.workers.Len() >= a.phase().busy { // it can be spared, so it was idle
		busyUntil = a.allBusyAt
	}
	if lost := busyUntil - (now - min(traces.MostLost(now-w.since), a.loss)); lost > 0 && !a.done() {
		a.redo(lost)
		a.master.Job.Account.Lose(lost)
	}
}

func (a *attempt) giveUp(w *worker) {
	a.forget(w)
	if w.launched {
		w.container.Shell.ExitAt(a.master.Now(), model.ExitSuccess)
	} else {
		a.master.Release(w.container)
	}
}

func (a *attempt) catchUp() {
	if a.advance(a.master.Now(), a.workers.Len()+a.inPlace) {
		a.master.Env.Clock.Achieve()
	}
}

// review brings what it holds and asks for into line with its phase, and waits for the next change.
func (a *attempt) review() {
	a.catchUp()
	now, phase := a.master.Now(), a.phase()
	for a.workers.Len() > phase.keeps() || a.turnEnds() <= now || a.workers.Len() > 0 && int(a.oldest().container.Priority) != phase.priority {
		a.giveUp(a.oldest())
	}
	if phase.priority != a.asking.priority {
		a.ask(0)
		a.asking = phase
	}
	a.ask(max(0, phase.busy-a.workers.Len()-a.inPlace))
	switch next := min(a.phaseEnds(a.workers.Len()+a.inPlace), a.turnEnds()); {
	case a.done():
		a.master.Finish(model.FinalSucceeded, "")
	case next == sim.EndOfTime:
		a.master.Env.Clock.Cancel(&a.timer)
	default:
		a.master.Env.Clock.Set(&a.timer, next)
	}
}

func (a *attempt) turnEnds() sim.Time {
	if a.turnover == 0 || a.workers.Len() == 0 {
		return sim.EndOfTime
	}
	return a.oldest().since + a.turnover
}

func (a *attempt) ask(count int) {
	if count != a.asked {
		a.Add(a.asking.priority, a.asking.row, count-a.asked)
		a.asked = count
	}
}

// Launched loads the node. Its neighbours may be slowed by that, and it is not.
func (w *worker) Launched(c *model.Container) {
	if w.place == nil {
		return
	}
	w.launched = true
	job := w.attempt.master.Job
	load := w.attempt.master.Env.Work(job.ID, w.row)
	load.Length, load.Fetch, load.Stage = model.Endless, model.Fetch{}, nil
	c.Shell.Run(load, model.ExitSuccess)
}

// The AM hears of a worker's death from the ResourceManager.
func (*worker) Exited(*model.Container) {}
func (*worker) Halted(*model.Container) {}
