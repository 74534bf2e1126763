package spark

import (
	"cmp"
	"strings"
)

// An eventLog is what one attempt's log says, in epoch milliseconds.
type eventLog struct {
	id, attempt, name, user string
	version                 string // of Spark
	properties              map[string]string
	profiles                map[int]*profile
	start, end              int64 // end is 0 if the log stops before it
	registered              int64 // the driver's block manager started, which follows its AM's start
	last                    int64 // the latest time in the log
	cutAtLine               int
	failed                  bool // its last job was aborted, or its exit code is not 0

	executors   map[string]int64 // when each was added
	arrivals    []int64          // those times, in order
	alive, peak int

	jobs   int
	stages map[int]*stage
}

// A profile is what a ResourceProfile asks for, by Spark's names. Memory is in MiB.
type profile struct {
	executor map[string]int64
	task     map[string]float64
	// granted is the cores and devices of its first executor, or of the driver in local mode. It is nil before that.
	granted map[string]int64
}

// A stage is one that a job listed, whether it ran or was skipped.
type stage struct {
	id, job   int // job is the last that listed it before it ran
	parents   []int
	rdd       int // the last RDD that it computes, or -1
	profile   int
	size      int   // tasks in its first attempt
	submitted int64 // its first attempt; 0 if it was skipped
	attempts  int
	jobStart  int64
	isResult  bool
	runs      []run
}

// A run is one attempt at a task.
type run struct {
	launch, finish      int64
	executorAdded       int64
	stageAttempt, index int32
	outcome             outcome
}

type outcome uint8

const (
	interrupted outcome = iota // by the cluster or by a faster copy: no work of the application's own
	succeeded
	threw
)

func newEventLog() *eventLog {
	return &eventLog{profiles: map[int]*profile{}, executors: map[string]int64{}, stages: map[int]*stage{}}
}

var handlers = map[string]func(*eventLog, *event){
	"SparkListenerApplicationStart":     (*eventLog).applicationStarted,
	"SparkListenerApplicationEnd":       (*eventLog).applicationEnded,
	"SparkListenerLogStart":             func(l *eventLog, e *event) { l.version = e.Version },
	"SparkListenerEnvironmentUpdate":    func(l *eventLog, e *event) { l.properties = e.Properties },
	"SparkListenerResourceProfileAdded": (*eventLog).profileAdded,
	"SparkListenerBlockManagerAdded":    (*eventLog).blockManagerAdded,
	"SparkListenerExecutorAdded":        (*eventLog).executorAdded,
	"SparkListenerExecutorRemoved":      (*eventLog).executorRemoved,
	"SparkListenerJobStart":             (*eventLog).jobStarted,
	"SparkListenerJobEnd":               (*eventLog).jobEnded,
	"SparkListenerStageSubmitted":       (*eventLog).stageSubmitted,
	"SparkListenerTaskEnd":              (*eventLog).taskEnded,
}

func (l *eventLog) apply(e *event) {
	if handle := handlers[e.Kind]; handle != nil {
		l.last = max(l.last, e.Timestamp, e.JobSubmitted, e.Task.Finish)
		handle(l, e)
	}
}

func (l *eventLog) applicationStarted(e *event) {
	l.id, l.attempt, l.name, l.user, l.start = e.AppID, e.AppAttempt, e.AppName, e.User, e.Timestamp
}

func (l *eventLog) applicationEnded(e *event) {
	l.end = e.Timestamp
	l.failed = l.failed || e.ExitCode != nil && *e.ExitCode != 0
}

func (l *eventLog) profile(id int) *profile {
	if l.profiles[id] == nil {
		l.profiles[id] = &profile{executor: map[string]int64{}, task: map[string]float64{}}
	}
	return l.profiles[id]
}

func (l *eventLog) profileAdded(e *event) {
	p := l.profile(e.ProfileID)
	for name, request := range e.Requests {
		p.executor[name] = max(0, request.Amount)
	}
	for name, request := range e.TaskRequests {
		p.task[name] = request.Amount
	}
}

func isDriver(executorID string) bool { return executorID == "driver" || executorID == "<driver>" }

func (l *eventLog) blockManagerAdded(e *event) {
	if isDriver(e.BlockManager.ExecutorID) {
		l.registered = cmp.Or(l.registered, e.Timestamp)
	}
}

func (l *eventLog) executorAdded(e *event) {
	p := l.profile(e.Executor.ProfileID)
	if p.granted == nil {
		p.granted = map[string]int64{"cores": int64(e.Executor.Cores)}
		for name, devices := range e.Executor.Resources {
			p.granted[name] = int64(len(devices.Addresses))
		}
	}
	if !isDriver(e.ExecutorID) {
		l.executors[e.ExecutorID] = e.Timestamp
		l.arrivals = append(l.arrivals, e.Timestamp)
		l.alive++
		l.peak = max(l.peak, l.alive)
	}
}

func (l *eventLog) executorRemoved(e *event) {
	if _, known := l.executors[e.ExecutorID]; known {
		l.alive--
	}
}

func (l *eventLog) stage(id int) *stage {
	if l.stages[id] == nil {
		l.stages[id] = &stage{id: id, rdd: -1}
	}
	return l.stages[id]
}

func (l *eventLog) describe(info *stageInfo) *stage {
	s := l.stage(info.ID)
	if s.attempts == 0 {
		s.parents, s.profile, s.size = info.Parents, info.ProfileID, info.Tasks
		if len(info.RDDs) > 0 {
			s.rdd = info.RDDs[0].ID
		}
	}
	return s
}

func (l *eventLog) jobStarted(e *event) {
	l.jobs++
	for i := range e.JobStages {
		s := l.describe(&e.JobStages[i])
		if s.attempts == 0 {
			s.job, s.jobStart = e.JobID, e.JobSubmitted
		}
	}
}

// jobEnded tells a job that failed from one that was cancelled, as adaptive queries do with those that they no longer need.
func (l *eventLog) jobEnded(e *event) {
	if message := e.JobResult.Exception.Message; message == "" || strings.HasPrefix(message, "Job aborted") {
		l.failed = message != ""
	}
}

func (l *eventLog) stageSubmitted(e *event) {
	s := l.describe(&e.Stage)
	s.attempts++
	if s.attempts == 1 {
		s.submitted = e.Stage.Submitted
	}
}

func (l *eventLog) taskEnded(e *event) {
	r := run{
		launch: e.Task.Launch, finish: e.Task.Finish, executorAdded: l.executors[e.Task.ExecutorID],
		stageAttempt: e.StageAttempt, index: e.Task.Index,
	}
	switch e.End.Reason {
	case "Success":
		r.outcome = succeeded
	case "ExceptionFailure":
		r.outcome = threw
	}
	s := l.stage(e.StageID)
	s.isResult = e.TaskType == "ResultTask"
	s.runs = append(s.runs, r)
}
