package mapreduce

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// This file is a task's own commit. An attempt that has written its output asks the AM whether it may keep it, and holds
// its container meanwhile. One that is answered at once and commits in no time never shows the state COMMIT_PENDING.

const (
	commitWindowKey = "yarn.app.mapreduce.am.job.committer.commit-window"
	// commitPoll is the time between two of a task's questions.
	commitPoll = sim.Second
)

var _ model.Lingerer = (*attempt)(nil)

// A commitGate lets tasks commit only while the AM is in touch with the RM, which may otherwise have started another.
type commitGate struct {
	calling     bool     // a heartbeat is unanswered
	lastContact sim.Time // before that one
	waiting     []*attempt
}

// heartbeatSent takes the heartbeats that have slept to have been answered.
func (j *job) heartbeatSent() {
	g := &j.commits
	g.calling = true
	g.lastContact = max(g.lastContact, j.clock.Now()-j.master.Beat().Period())
}

// heartbeatAnswered lets each attempt that waits commit after its next question.
func (j *job) heartbeatAnswered() {
	g, now := &j.commits, j.clock.Now()
	g.calling, g.lastContact = false, now
	for _, a := range g.waiting {
		if a.state == attemptCommitPending {
			a.run.commitAfter(commitPoll - (now-a.run.askedToCommit)%commitPoll)
		}
	}
	g.waiting = nil
}

func (j *job) mayCommit() bool {
	return !j.commits.calling || j.clock.Now()-j.commits.lastContact <= j.settings.commitWindow
}

// writesOutput is false for a map whose output only reduces read.
func (a *attempt) writesOutput() bool { return !a.phase().isMaps() || len(a.job().reduces.tasks) == 0 }

// commitTime returns the end of the attempt's duration that is its commit.
func (a *attempt) commitTime() sim.Time {
	if j := a.job(); j.settings.taskCommit > 0 && a.writesOutput() && !j.uber {
		return min(j.settings.taskCommit, sim.Time(a.task.row.DurationMs))
	}
	return 0
}

// Lingers is called by the node when the attempt has done its work, and again when it has committed.
func (a *attempt) Lingers(*model.Container) bool {
	j := a.job()
	if a.state != attemptRunning || !a.writesOutput() || !j.master.Alive() {
		return false
	}
	if a.commitTime() == 0 && j.mayCommit() && a.task.count(attemptCommitPending) == 0 {
		return false
	}
	a.fire(taCommitPending)
	j.review()
	return true
}

// askToCommit gives the task to the first of its attempts that asks. The node is still calling, so what follows are events.
func (a *attempt) askToCommit() {
	j, r := a.job(), a.run
	r.askedToCommit = j.clock.Now()
	a.task.fire(tAttemptCommitPending)
	switch {
	case a.task.committer() != nil:
		j.after(0, sim.Func(a.kill))
	case j.mayCommit():
		r.commits = true
		j.after(0, commitGranted{a})
	default:
		r.commits = true
		j.commits.waiting = append(j.commits.waiting, a)
	}
}

type commitGranted struct{ attempt *attempt }

func (e commitGranted) Fire() {
	if e.attempt.state == attemptCommitPending {
		e.attempt.run.commitAfter(0)
	}
}

// commitAfter takes the same time on every node, since it is the file system's.
func (r *run) commitAfter(wait sim.Time) {
	r.container.Shell.Run(model.Work{Delay: wait + r.attempt.commitTime()}, model.ExitSuccess)
}

// committer returns the attempt that has the right to commit, or nil. The right ends with it.
func (t *task) committer() *attempt {
	a := t.latest
	for a != nil && (a.state != attemptCommitPending || !a.run.commits) {
		a = a.earlier
	}
	return a
}
