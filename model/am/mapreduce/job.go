package mapreduce

import (
	"fmt"

	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/sim"
	"yarnsim/traces"
)

type jobState uint8

const (
	jobNew jobState = iota
	jobInited
	jobSetup
	jobRunning
	jobCommitting
	jobSucceeded
	jobFailWait
	jobFailAbort
	jobFailed
	jobKillAbort
	jobKilled
)

type jobEvent uint8

const (
	jobInit jobEvent = iota
	jobStart
	jobSetupCompleted
	jobTaskCompleted
	jobCompleted
	jobUpdatedNodes
	jobFetchFailure
	jobMapTaskRescheduled
	jobCommitCompleted
	jobKill
	jobAbortCompleted
)

var jobTable *sim.Table[jobState, jobEvent, job]

func init() {
	jobTable = sim.NewTable("Job",
		"NEW INITED SETUP RUNNING COMMITTING SUCCEEDED FAIL_WAIT FAIL_ABORT FAILED KILL_ABORT KILLED",
		"JOB_INIT JOB_START JOB_SETUP_COMPLETED JOB_TASK_COMPLETED JOB_COMPLETED JOB_UPDATED_NODES "+
			"JOB_TASK_ATTEMPT_FETCH_FAILURE JOB_MAP_TASK_RESCHEDULED JOB_COMMIT_COMPLETED JOB_KILL JOB_ABORT_COMPLETED",
		[]sim.Rule[jobState, jobEvent, job]{
			{From: sim.Of(jobNew), On: sim.Of(jobInit), To: jobInited, Do: (*job).makeTasks},
			{From: sim.Of(jobInited), On: sim.Of(jobStart), To: jobSetup, Do: (*job).setUp},
			{From: sim.Of(jobSetup), On: sim.Of(jobSetupCompleted), To: jobRunning, Do: (*job).scheduleTasks},
			{From: sim.Of(jobRunning), On: sim.Of(jobTaskCompleted), Choose: (*job).afterTask,
				Among: sim.Of(jobRunning, jobCommitting, jobFailWait, jobFailAbort), Do: (*job).moveOn},
			{From: sim.Of(jobRunning), On: sim.Of(jobCompleted), To: jobCommitting, Do: (*job).moveOn},
			{From: sim.Of(jobRunning), On: sim.Of(jobUpdatedNodes), Stay: true, Do: (*job).rerunMapsOfUnusableNodes},
			{From: sim.Of(jobRunning), On: sim.Of(jobFetchFailure), Stay: true, Do: (*job).countFetchFailures},
			{From: sim.Of(jobRunning), On: sim.Of(jobMapTaskRescheduled), Stay: true, Do: func(j *job) { j.maps.completed-- }},
			{From: sim.Of(jobRunning), On: sim.Of(jobKill), To: jobKillAbort, Do: (*job).moveOn},
			{From: sim.Of(jobFailWait), On: sim.Of(jobTaskCompleted), Choose: (*job).afterTask,
				Among: sim.Of(jobFailWait, jobFailAbort), Do: (*job).moveOn},
			{From: sim.Of(jobCommitting), On: sim.Of(jobCommitCompleted), To: jobSucceeded, Do: (*job).finish},
			{From: sim.Of(jobFailAbort), On: sim.Of(jobAbortCompleted), To: jobFailed, Do: (*job).finish},
			{From: sim.Of(jobKillAbort), On: sim.Of(jobAbortCompleted), To: jobKilled, Do: (*job).finish},
		})
}

// A job is the work of one AM attempt.
type job struct {
	master     *am.Master
	clock      *sim.Clock
	app        *traces.App
	settings   *settings
	history    *history
	scratch    *scratch
	registered sim.Time

	state         jobState
	maps, reduces phase
	killingTasks  bool
	diagnostics   string

	allocator  allocator
	shuffle    shuffle
	speculator speculator
	commits    commitGate
	uber       bool // the tasks run inside the AM
}

func (j *job) String() string { return j.app.ID }

// AppID says whose transitions these are.
func (j *job) AppID() model.AppID { return j.master.Job.ID }

func (j *job) fire(event jobEvent) { jobTable.Fire(j.clock, j, &j.state, event) }

func (j *job) phases() [2]*phase { return [2]*phase{&j.maps, &j.reduces} }

func (j *job) phaseOf(tasks *traces.Tasks) *phase {
	if tasks.Stage == j.reduces.name {
		return &j.reduces
	}
	return &j.maps
}

func (j *job) makeTasks() {
	j.maps = phase{phaseSettings: j.settings.maps, job: j, name: "map"}
	j.reduces = phase{phaseSettings: j.settings.reduces, job: j, name: "reduce"}
	rows := make([]row, len(j.app.Tasks))
	for i := range rows {
		rows[i] = row{Tasks: &j.app.Tasks[i], phase: j.phaseOf(&j.app.Tasks[i])}
	}
	for _, p := range j.phases() {
		p.makeTasks(rows)
	}
	j.considerUber()
	j.prepareSources()
}

func (j *job) setUp() {
	span := j.settings.setup
	if len(j.maps.tasks) > 0 {
		span += sim.Time(j.maps.tasks[0].row.DelayMs)
	}
	j.fireAfter(span, jobSetupCompleted)
}

func (j *job) fireAfter(span sim.Time, event jobEvent) {
	if span == 0 {
		j.fire(event)
		return
	}
	j.after(span, committerEvent{j, event})
}

// A committerEvent says that the setup or the commit of a job is over.
type committerEvent struct {
	job   *job
	event jobEvent
}

func (e committerEvent) Fire() { e.job.fire(e.event) }

func (j *job) scheduleTasks() {
	for _, p := range j.phases() {
		p.scheduleTasks()
	}
	j.history.last = j
	switch {
	case j.diagnostics != "":
		j.fire(jobKill)
	case j.maps.isDone() && j.reduces.isDone():
		j.fire(jobCompleted)
	default:
		j.moveOn()
	}
}

// kill gives up a job whose requests can never be met.
func (j *job) kill(reason string) {
	if j.state == jobRunning {
		j.diagnostics = reason
		j.fire(jobKill)
	}
}

func (j *job) taskEnded(t *task) {
	p := t.row.phase
	p.completed++
	if t.state == taskFailed {
		p.failed++
		if p.hasFailed() {
			j.diagnostics = fmt.Sprintf("%s %d failed on attempt %d of %d", p.name, t.index, t.failures, p.maxAttempts)
			j.diagnostics += t.latest.cause()
		}
	}
	// The tasks of a killed job go on until the AM unregisters, but the job no longer listens.
	if j.state != jobKilled {
		j.fire(jobTaskCompleted)
	}
	if p.isMaps() {
		j.mapEnded()
	}
}

func (j *job) afterTask() jobState {
	done := j.maps.isDone() && j.reduces.isDone()
	switch failed := j.maps.hasFailed() || j.reduces.hasFailed(); {
	case failed && done:
		return jobFailAbort
	case failed:
		return jobFailWait
	case done:
		return jobCommitting
	default:
		return jobRunning
	}
}

// moveOn does what the job's state calls for.
func (j *job) moveOn() {
	switch j.state {
	case jobCommitting:
		j.fireAfter(j.settings.commit, jobCommitCompleted)
	case jobFailAbort, jobKillAbort:
		j.fire(jobAbortCompleted)
	case jobFailWait:
		j.killTasks()
	default:
		// Maps that run again are of no use once every reduce has ended.
		if len(j.reduces.tasks) > 0 && j.reduces.isDone() && j.settings.finishWithReduces {
			j.killTasks()
		} else if j.uber {
			j.runNextInside()
		}
	}
}

func (j *job) killTasks() {
	if j.killingTasks {
		return
	}
	j.killingTasks = true
	for _, p := range j.phases() {
		for i := range p.tasks {
			if t := &p.tasks[i]; t.state == taskScheduled || t.state == taskRunning {
				t.fire(tKill)
			}
		}
	}
}
