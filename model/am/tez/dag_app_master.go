package tez

import (
	"fmt"

	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/model/am/internal/work"
	"yarnsim/sim"
)

// A dagAppMaster is one attempt: Tez's DAGAppMaster. It runs the DAGs of its session, one at a time.
type dagAppMaster struct {
	*am.Master
	*settings
	session   *session
	clock     *sim.Clock
	luck      work.Luck
	scheduler *taskScheduler
	dag       *dag // nil while it is idle
	heldBack  int  // its attempts that the limit on concurrency holds back

	registeredAt sim.Time
	idleSince    sim.Time
	diagnostics  string    // of an end in good order
	timeout      sim.Timer // of the session
	completed    bool      // it takes no more DAGs, and will soon stop
	stopping     sim.Timer
}

var _ am.Abandoner = (*dagAppMaster)(nil)

func newDAGAppMaster(master *am.Master, s *session, luck work.Luck) *dagAppMaster {
	m := &dagAppMaster{Master: master, settings: s.settings, session: s, clock: master.Env.Clock, luck: luck}
	m.scheduler = newTaskScheduler(m)
	work.InitTimer(&m.timeout, master.Job.ID, sim.Func(m.timeOut))
	work.InitTimer(&m.stopping, master.Job.ID, sim.Func(m.stop))
	return m
}

func (m *dagAppMaster) Registered(response *model.RegisterResponse) {
	m.scheduler.memoryOnly = response.MemoryOnly
	m.registeredAt = m.Now()
	m.awaitDAG()
	m.session.registered(m)
}

// awaitDAG sets the session's timeout. Tez looks ten times in each such span, so a session lasts up to a tenth longer.
func (m *dagAppMaster) awaitDAG() {
	m.SetPace(model.Pace{Unhurried: true})
	if !m.isSession || m.sessionTimeout == sim.Never {
		return
	}
	m.idleSince = m.Now()
	period := m.sessionTimeout / 10
	looks := (m.Now() - m.registeredAt + period - 1) / period
	m.clock.Set(&m.timeout, m.registeredAt+looks*period+m.sessionTimeout)
}

// startDAG runs a DAG. If an earlier attempt had begun it, recovery keeps the tasks that were done.
func (m *dagAppMaster) startDAG(plan *dagPlan, earlier *dag) *dag {
	m.clock.Cancel(&m.timeout)
	m.heldBack = 0
	m.SetPace(model.Pace{})
	m.dag = newDAG(plan, m)
	if earlier != nil && m.recovery {
		m.dag.recover(earlier)
	} else if earlier != nil {
		m.Job.Account.LoseAll()
	}
	m.scheduler.dagSubmitted(m.dag)
	m.dag.start()
	return m.dag
}

// dagFinished ends the DAG, which has succeeded if failure is empty.
func (m *dagAppMaster) dagFinished(failure string) {
	m.endDAG()
	m.session.dagFinished(failure)
}

func (m *dagAppMaster) endDAG() {
	m.dag.stop()
	m.scheduler.dagComplete(m.dag)
	m.dag = nil
	m.awaitDAG()
}

func (m *dagAppMaster) timeOut() {
	m.diagnostics = fmt.Sprintf("its session timed out after %s with nothing to run (%s)", human.Duration(m.Now()-m.idleSince), sessionTimeoutKey)
	m.shutdown()
}

// shutdown stops the ApplicationMaster after a moment, in which its client can read the result.
func (m *dagAppMaster) shutdown() {
	if m.completed {
		return
	}
	m.completed = true
	m.clock.Cancel(&m.timeout)
	m.clock.Set(&m.stopping, m.Now()+m.sleepBeforeExit)
}

func (m *dagAppMaster) stop() {
	m.scheduler.initiateStop()
	if failure := m.session.failure; failure != "" {
		m.Finish(model.FinalFailed, failure)
	} else {
		m.Finish(model.FinalSucceeded, m.diagnostics)
	}
}

func (m *dagAppMaster) Abandon() {
	m.completed = true
	m.clock.Cancel(&m.timeout)
	m.clock.Cancel(&m.stopping)
	m.scheduler.abandon()
	if m.dag != nil {
		m.dag.stop()
		m.dag = nil
	}
}

func (m *dagAppMaster) Ask(request *model.AllocateRequest) {
	request.Asks = m.scheduler.requests.appendAsks(request.Asks)
	work.SortLikeAMRMClient(request)
}

// Answered lets the task scheduler handle the whole reply, before the DAG hears of the attempts that it has ended.
func (m *dagAppMaster) Answered(response *model.AllocateResponse) {
	if response.Refusal != nil {
		m.GiveUp(model.FinalFailed, response.Refusal.Error())
		m.Abandon()
		return
	}
	ended := m.onContainersCompleted(response.Completed)
	m.scheduler.assignNewContainers(response.Allocated)
	d := m.dag
	if d == nil {
		return
	}
	for _, t := range m.scheduler.maybePreempt(d, response.Headroom) {
		ended = append(ended, endedAttempt{task: t})
	}
	if len(response.Unusable) > 0 {
		d.loseOutputs(response.Unusable)
	}
	for _, e := range ended {
		d.attemptEnded(e.task, e.failed)
	}
}

type endedAttempt struct {
	task   *task
	failed bool
}

// onContainersCompleted returns the attempts that have lost their containers. Only preemption and a bad disk
// are the system's doing (AMContainerEventCompleted), so an attempt on a lost node has failed.
func (m *dagAppMaster) onContainersCompleted(statuses []model.ContainerStatus) (ended []endedAttempt) {
	for _, status := range statuses {
		c := m.scheduler.granted.Get(status.Container)
		if c == nil {
			continue
		}
		if t := m.scheduler.containerCompleted(c); t != nil {
			ended = append(ended, endedAttempt{t, status.Exit != model.ExitPreempted && status.Exit != model.ExitDisksFailed})
		}
	}
	return ended
}

// draw returns how long the next attempt at a task lasts, and whether it fails.
func (m *dagAppMaster) draw(t *task) (lasts sim.Time, fails bool) {
	attempt := model.AttemptID{App: t.vertex.dag.app, Attempt: m.Container.ID.Attempt}
	t.tries++
	return m.luck.Draw(sim.Time(t.row.DurationMs), attempt, t.vertex.stage, int(t.index), int(t.tries-1))
}
