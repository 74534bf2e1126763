package am

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// A Master is one ApplicationMaster process: it launches, registers, heartbeats, unregisters and exits.
// Its framework's Attempt decides what to ask for and what to run.
type Master struct {
	Env       *Env
	Job       *Job
	Container *model.Container // its own

	attempt        Attempt
	process        *process          // nil unless it has started up with a launch context
	scheduling     *schedulingClient // nil unless it makes scheduling requests
	beat           sim.Pulse
	step           sim.Timer // registration, and later unregistration
	surplus        []*model.Container
	alive          bool
	unregisterAt   sim.Time
	verdict        model.FinalStatus
	diagnostics    string
	awaitsChildren bool // it is a launcher whose own work is done
	// calling says that a heartbeat is unanswered, which holds back the next; late, that it was not answered at once.
	calling, late bool
}

func newMaster(env *Env, job *Job, c *model.Container, newAttempt func(*Master) Attempt) model.Process {
	m := &Master{Env: env, Job: job, Container: c, alive: true, unregisterAt: sim.EndOfTime}
	m.beat.Init(env.Clock, model.MasterStep, m.rank()+1, job.Timing.Heartbeat, env.EveryHeartbeat, (*masterBeat)(m))
	if job.launcher != nil {
		job.launcher.master = m
	}
	m.scheduling = newSchedulingClient(m)
	m.attempt = newAttempt(m)
	return (*masterProcess)(m)
}

// Now returns the current time.
func (m *Master) Now() sim.Time { return m.Env.Clock.Now() }

// Alive reports whether the process still runs. Its tasks may outlive it by a moment.
func (m *Master) Alive() bool { return m.alive }

// Wake makes the next heartbeat run. Called during one, it means the one after.
func (m *Master) Wake() { m.beat.Wake() }

// Beat returns the pulse of the heartbeats, for a framework that counts them or changes their pace.
func (m *Master) Beat() *sim.Pulse { return &m.beat }

// InitTimer prepares a timer of the framework's own, which runs just before a heartbeat of its millisecond.
func (m *Master) InitTimer(t *sim.Timer, handler sim.Handler) {
	t.Init(model.MasterStep, m.rank(), handler)
}

// Post fires an event once after a delay, like a timer from InitTimer, if the process is still alive then.
func (m *Master) Post(delay sim.Time, event sim.Handler) *sim.Timer {
	return m.Env.Clock.Post(m.Now()+delay, model.MasterStep, m.rank(), postedEvent{m, event})
}

type postedEvent struct {
	master *Master
	event  sim.Handler
}

func (e postedEvent) Fire() {
	if e.master.alive {
		e.event.Fire()
	}
}

// rank is that of the application's timers. Its heartbeat has the next: a tie would go to whichever
// was set first, and so depend on whether the heartbeat had slept.
func (m *Master) rank() uint64 { return 2 * uint64(m.Job.ID) }

// SetPace tells the application's account how the framework gets on, for as long as the process runs.
func (m *Master) SetPace(pace model.Pace) {
	if m.alive {
		m.Job.Account.SetPace(pace)
	}
}

// Start starts a granted container on its node.
func (m *Master) Start(c *model.Container, process model.Process) {
	if m.Job.launcher != nil {
		m.Job.launcher.working++
		process = &launcherTask{Process: process, master: m}
	}
	m.Env.Nodes.StartContainer(c, process)
}

// Stop has a started container killed by its node.
func (m *Master) Stop(c *model.Container) { m.Env.Nodes.StopContainer(c, model.ExitKilledByAM) }

// Release gives a container back to the ResourceManager in the next heartbeat.
func (m *Master) Release(c *model.Container) {
	m.surplus = append(m.surplus, c)
	m.Wake()
}

// Finishing reports whether Finish has been called.
func (m *Master) Finishing() bool { return m.awaitsChildren || m.unregisterAt != sim.EndOfTime }

// Finish unregisters after the finish delay. Heartbeats go on until then. Only the first call counts.
// A launcher that has succeeded first waits for its children, and takes on their failure.
func (m *Master) Finish(status model.FinalStatus, diagnostics string) {
	if m.unregisterAt != sim.EndOfTime || !m.alive {
		return
	}
	if l := m.Job.launcher; l != nil && status == model.FinalSucceeded {
		m.awaitsChildren = m.awaitsChildren || l.holds()
		if m.awaitsChildren {
			return
		}
		if l.failure != "" {
			status, diagnostics = model.FinalFailed, l.failure
		}
	}
	m.unregisterAt = m.Now() + m.Job.Timing.Finish
	m.verdict, m.diagnostics = status, diagnostics
	m.InitTimer(&m.step, unregistration{m})
	m.Env.Clock.Set(&m.step, m.unregisterAt)
}

// GiveUp is Finish without any further heartbeat.
func (m *Master) GiveUp(status model.FinalStatus, diagnostics string) {
	m.Finish(status, diagnostics)
	m.beat.Stop()
}

// Crash ends the process now with a failure, without unregistering.
func (m *Master) Crash() {
	if m.alive {
		m.end()
		m.exitAt(m.Now(), model.ExitFailure)
	}
}

func (m *Master) heartbeat() {
	if m.calling || m.Now() >= m.unregisterAt {
		return
	}
	r := &m.Env.request
	r.Attempt = m.Container.ID.AttemptID
	r.Asks, r.Blacklist, r.Unblacklist = r.Asks[:0], r.Blacklist[:0], r.Unblacklist[:0]
	r.Updates = r.Updates[:0]
	r.Release = append(r.Release[:0], m.surplus...)
	m.surplus = m.surplus[:0]
	m.attempt.Ask(r)
	if m.scheduling != nil {
		r.Asks = m.scheduling.translate(r.Asks)
	}
	m.calling = true
	m.Env.RM.Allocate(r, (*masterReplies)(m))
	m.late = m.calling
}

func (m *Master) end() {
	if !m.alive {
		return
	}
	m.alive = false
	if m.Env.running[m.Job.ID] == m {
		delete(m.Env.running, m.Job.ID)
		m.Job.Account.SetPace(model.Pace{})
	}
	m.beat.Stop()
	m.Env.Clock.Cancel(&m.step)
	if m.process != nil {
		m.process.exit()
	}
	if abandoner, ok := m.attempt.(Abandoner); ok {
		abandoner.Abandon()
	}
}

type registration struct{ master *Master }

func (e registration) Fire() {
	m := e.master
	if !m.startUp() {
		return
	}
	m.Env.RM.RegisterMaster(m.Container.ID.AttemptID, &m.beat, (*masterReplies)(m))
}

type unregistration struct{ master *Master }

func (e unregistration) Fire() {
	m := e.master
	m.beat.Stop()
	m.Env.RM.FinishMaster(m.Container.ID.AttemptID, m.verdict, m.diagnostics, (*masterReplies)(m))
}

// masterBeat is the Master as its pulse sees it.
type masterBeat Master

func (b *masterBeat) Fire() { (*Master)(b).heartbeat() }

// masterProcess is the Master as its NodeManager sees it.
type masterProcess Master

func (p *masterProcess) Launched(*model.Container) {
	m := (*Master)(p)
	m.Env.running[m.Job.ID] = m
	m.InitTimer(&m.step, registration{m})
	m.Env.Clock.Set(&m.step, m.Now()+m.Job.Timing.Launch)
}

func (p *masterProcess) Exited(*model.Container) { (*Master)(p).end() }
func (p *masterProcess) Halted(*model.Container) { (*Master)(p).end() }

// masterReplies is the Master as the ResourceManager sees it.
type masterReplies Master

func (r *masterReplies) Registered(response *model.RegisterResponse) {
	if m := (*Master)(r); m.alive {
		m.beat.Start(m.Now() + m.beat.Period())
		if m.Job.App.UnmanagedAM {
			m.SetPace(model.Pace{}) // its launch is over
		}
		if m.Job.launcher != nil && !hasTasks(m.Job.App) {
			m.TaskBegan()
		}
		m.attempt.Registered(response)
	}
}

func (r *masterReplies) Allocated(response *model.AllocateResponse) {
	r.calling = false
	if r.late {
		r.late = false
		r.beat.Wake() // a heartbeat that was held back may have had something to say
	}
	if r.alive && r.scheduling != nil {
		r.scheduling.answered(response)
	}
	if r.alive {
		r.attempt.Answered(response)
	}
	if r.alive && r.process != nil {
		r.process.giveUpWithoutToken(response.Completed)
	}
}

func (r *masterReplies) Dismissed() {
	r.Container.Blame(model.FaultRMRestart)
	(*Master)(r).Crash()
}

func (r *masterReplies) Waiting() bool { return r.alive }

func (r *masterReplies) Unregistered() {
	m := (*Master)(r)
	m.exitAt(m.Now()+m.Job.Timing.Exit, model.ExitSuccess)
}
