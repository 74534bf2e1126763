package mapreduce

import (
	"fmt"

	"yarnsim/model"
	"yarnsim/sim"
)

type taskState uint8

const (
	taskNew taskState = iota
	taskScheduled
	taskRunning
	taskSucceeded
	taskFailed
	taskKillWait
	taskKilled
)

type taskEvent uint8

const (
	tSchedule taskEvent = iota
	tRecover
	tKill
	tAddSpecAttempt
	tAttemptLaunched
	tAttemptCommitPending
	tAttemptSucceeded
	tAttemptFailed
	tAttemptKilled
)

var taskTable *sim.Table[taskState, taskEvent, task]

func init() {
	taskTable = sim.NewTable("Task",
		"NEW SCHEDULED RUNNING SUCCEEDED FAILED KILL_WAIT KILLED",
		"T_SCHEDULE T_RECOVER T_KILL T_ADD_SPEC_ATTEMPT T_ATTEMPT_LAUNCHED T_ATTEMPT_COMMIT_PENDING T_ATTEMPT_SUCCEEDED T_ATTEMPT_FAILED T_ATTEMPT_KILLED",
		[]sim.Rule[taskState, taskEvent, task]{
			{From: sim.Of(taskNew), On: sim.Of(tSchedule), To: taskScheduled, Do: (*task).scheduleAttempt},
			{From: sim.Of(taskNew), On: sim.Of(tRecover), To: taskSucceeded, Do: (*task).recovered},
			{From: sim.Of(taskScheduled, taskRunning), On: sim.Of(tAttemptLaunched), To: taskRunning},
			{From: sim.Of(taskScheduled, taskRunning), On: sim.Of(tKill), To: taskKillWait, Do: (*task).killAttempts},
			{From: sim.Of(taskRunning), On: sim.Of(tAddSpecAttempt, tAttemptKilled), Stay: true, Do: (*task).scheduleAttempt},
			{From: sim.Of(taskRunning), On: sim.Of(tAttemptCommitPending), Stay: true},
			{From: sim.Of(taskRunning), On: sim.Of(tAttemptSucceeded), To: taskSucceeded, Do: (*task).end},
			{From: sim.Of(taskScheduled), On: sim.Of(tAttemptFailed),
				Choose: (*task).afterFailure, Among: sim.Of(taskScheduled, taskFailed), Do: (*task).retryOrEnd},
			{From: sim.Of(taskRunning), On: sim.Of(tAttemptFailed),
				Choose: (*task).afterFailure, Among: sim.Of(taskRunning, taskFailed), Do: (*task).retryOrEnd},
			{From: sim.Of(taskSucceeded), On: sim.Of(tAttemptFailed),
				Choose: (*task).afterFailure, Among: sim.Of(taskScheduled, taskFailed), Do: (*task).takeBackSuccess},
			{From: sim.Of(taskSucceeded), On: sim.Of(tAttemptKilled),
				Choose: (*task).afterLateKill, Among: sim.Of(taskSucceeded, taskScheduled), Do: (*task).takeBackSuccess},
			{From: sim.Of(taskKillWait), On: sim.Of(tAttemptKilled),
				Choose: (*task).afterAwaitedKill, Among: sim.Of(taskKillWait, taskKilled), Do: (*task).endIfKilled},
			{From: sim.Of(taskFailed), On: sim.Of(tAttemptKilled), Stay: true},
		})
}

// A task is one map or reduce. A job allocates all of its tasks at once, each with room for its first attempt.
type task struct {
	row      *row
	latest   *attempt // the others follow through attempt.earlier
	index    int32    // within its phase
	failures int32
	state    taskState
	hurried  bool // its next attempt is asked for as if one had failed
	measured bool // the mean runtime holds one of its attempts
	first    attempt
}

// AppID says whose transitions these are.
func (t *task) AppID() model.AppID { return t.row.phase.job.AppID() }

func (t *task) String() string {
	p := t.row.phase
	return fmt.Sprintf("%s %s %d", p.job.app.ID, p.name, t.index)
}

func (t *task) fire(event taskEvent) { taskTable.Fire(t.row.phase.job.clock, t, &t.state, event) }

func (t *task) addAttempt() *attempt {
	a := &t.first
	if t.latest != nil {
		a = &attempt{earlier: t.latest, number: t.latest.number + 1}
	}
	a.task, t.latest = t, a
	return a
}

func (t *task) scheduleAttempt() {
	event := taSchedule
	if t.failures > 0 || t.hurried {
		event = taReschedule
	}
	t.hurried = false
	t.addAttempt().fire(event)
}

// recovered takes over the success that an earlier AM recorded in t.first.
func (t *task) recovered() {
	t.addAttempt().fire(taRecover)
	t.row.phase.job.locateOutput(t.latest)
	t.row.phase.completed++
}

// successful returns the attempt whose result stands, or nil.
func (t *task) successful() *attempt {
	a := t.latest
	for a != nil && a.state != attemptSucceeded && a.state != attemptSuccessFinishing {
		a = a.earlier
	}
	return a
}

// count returns how many of the task's attempts are in a state.
func (t *task) count(state attemptState) int {
	n := 0
	for a := t.latest; a != nil; a = a.earlier {
		if a.state == state {
			n++
		}
	}
	return n
}

// live returns how many of its attempts are.
func (t *task) live() int { return t.count(attemptRunning) + t.count(attemptCommitPending) }

func (t *task) killAttempts() {
	for a := t.latest; a != nil; a = a.earlier {
		a.kill()
	}
}

func (t *task) end() {
	t.killAttempts()
	t.row.phase.job.taskEnded(t)
}

func (t *task) afterFailure() taskState {
	switch {
	case int(t.failures) >= t.row.phase.maxAttempts:
		return taskFailed
	case t.state == taskRunning:
		return taskRunning
	default:
		return taskScheduled
	}
}

// retryOrEnd adds no attempt beside one that is running. One that only waits may wait long, at its lower priority.
func (t *task) retryOrEnd() {
	if t.state == taskFailed {
		t.end()
	} else if t.live() == 0 {
		t.scheduleAttempt()
	}
}

// afterLateKill tells the loser of a speculation from a map whose output is gone.
func (t *task) afterLateKill() taskState {
	if t.successful() != nil {
		return taskSucceeded
	}
	return taskScheduled
}

func (t *task) takeBackSuccess() {
	if t.state != taskSucceeded {
		t.row.phase.job.fire(jobMapTaskRescheduled)
		t.row.phase.job.master.Job.Account.Lose(sim.Time(t.row.DurationMs))
		t.retryOrEnd()
	}
}

func (t *task) afterAwaitedKill() taskState {
	if t.count(attemptUnassigned)+t.live() > 0 {
		return taskKillWait
	}
	return taskKilled
}

func (t *task) endIfKilled() {
	if t.state == taskKilled {
		t.row.phase.job.taskEnded(t)
	}
}
