package tez

import (
	"cmp"
	"slices"

	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/sim"
)

// A session is an ApplicationMaster as its client sees it, which is through Tez's TezClient. It outlives an attempt.
// If a DAG finds that it has ended, it is opened again as a new application of YARN, as Hive does.
type session struct {
	*settings
	env        *am.Env
	owner      sessionOwner
	submission *model.Submission

	isOpen    bool // YARN has an application for it
	reopening *sim.Timer
	report    model.AppReport // of all those that YARN has reported
	master    *dagAppMaster   // the latest that registered

	dag     *submittedDAG // nil while it is idle
	closed  bool
	failure string // with which it will end
}

// A sessionOwner hears what becomes of each of a session's applications.
type sessionOwner interface {
	registered()
	finished(status model.FinalStatus)
	ended()
}

type submittedDAG struct {
	plan     *dagPlan
	latest   *dag // nil until an ApplicationMaster has begun it
	finished func(failure string)
}

func (s *session) start(submission *model.Submission) {
	s.submission = submission
	s.report = model.AppReport{ID: submission.App, Submitted: sim.Never, AMAllocated: sim.Never}
	s.open()
}

func (s *session) open() {
	next := *s.submission
	next.EarlierAttempts = int32(s.report.Attempts)
	next.Finished = s.owner.finished
	next.Report = func(latest *model.AppReport) { s.report = joined(s.report, latest) }
	next.Ended = func(*model.AppReport) { s.ended() }
	s.isOpen = true
	s.reopening = nil
	s.env.Clients.Submit(&next)
}

// reopen waits for its turn among the submissions, since the ResourceManager may be in the middle of an event.
func (s *session) reopen() {
	if s.isOpen || s.reopening != nil {
		return
	}
	clock := s.env.Clock
	s.reopening = clock.At(clock.Now(), model.AppSubmission, uint64(s.submission.App), s.open)
}

func (s *session) ended() {
	s.isOpen = false
	s.replaceMaster(nil)
	s.owner.ended()
	if s.dag != nil {
		s.reopen()
	}
}

// replaceMaster silences the ApplicationMaster so far, which may not have heard that YARN has given it up.
func (s *session) replaceMaster(m *dagAppMaster) {
	if s.master != nil {
		s.master.Abandon()
	}
	s.master = m
}

func (s *session) registered(m *dagAppMaster) {
	s.replaceMaster(m)
	if s.closed {
		m.shutdown()
	} else if s.dag != nil {
		s.startDAG()
	}
	s.owner.registered()
}

// submitDAG runs a DAG as soon as there is an ApplicationMaster for it. The session must be idle.
func (s *session) submitDAG(plan *dagPlan, finished func(failure string)) {
	s.dag = &submittedDAG{plan: plan, finished: finished}
	if s.master != nil && !s.master.completed {
		s.startDAG()
	}
	s.reopen()
}

func (s *session) startDAG() { s.dag.latest = s.master.startDAG(s.dag.plan, s.dag.latest) }

func (s *session) dagFinished(failure string) {
	finished := s.dag.finished
	s.dag = nil
	finished(failure)
}

// killDAG ends the DAG, if there is one, without a word to its client.
func (s *session) killDAG() {
	s.dag = nil
	if s.master != nil && s.master.dag != nil {
		s.master.endDAG()
	}
	if s.reopening != nil {
		s.env.Clock.Cancel(s.reopening)
		s.reopening = nil
	}
}

func (s *session) close() {
	s.closed = true
	if s.master != nil {
		s.master.shutdown()
	}
}

// reportSoFar includes the application that is open.
func (s *session) reportSoFar() model.AppReport {
	if latest, live := s.env.Clients.Report(s.submission.App); live {
		return joined(s.report, &latest)
	}
	return s.report
}

// joined returns one report for a session's earlier applications and its latest.
func joined(earlier model.AppReport, latest *model.AppReport) model.AppReport {
	all := *latest
	all.Queue = cmp.Or(latest.Queue, earlier.Queue)
	all.Attempts = max(latest.Attempts, earlier.Attempts)
	all.Waits = model.AddWaits(slices.Clone(earlier.Waits), latest.Waits)
	if earlier.Submitted != sim.Never {
		all.Submitted = earlier.Submitted
	}
	if earlier.AMAllocated != sim.Never {
		all.AMAllocated = earlier.AMAllocated
	}
	return all
}
