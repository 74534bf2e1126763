package spark

import "cmp"

// An eventLog is what one attempt's log says, in epoch milliseconds.
type eventLog struct {
	id, attempt, name, user string
	properties              map[string]string
	profiles                map[int]map[string]int32 // executor requests, by resource profile
	start, end              int64                    // end is 0 if the log stops before it
	registered              int64                    // the driver's block manager started, which follows its AM's start
	last                    int64                    // the latest time in the log
	cutAtLine               int

	executors   map[string]int64 // when each was added
	arrivals    []int64          // those times, in order
	alive, peak int
	cores       int32 // of the first executor, or of the driver in local mode

	jobs   int
	stages map[int]*stage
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
	return &eventLog{profiles: map[int]map[string]int32{}, executors: map[string]int64{}, stages: map[int]*stage{}}
}

var handlers = map[string]func(*eventLog, *event){
	"SparkListenerApplicationStart":     (*eventLog).applicationStarted,
	"SparkListenerApplicationEnd":       func(l *eventLog, e *event) { l.end = e.Timestamp },
	"SparkListenerEnvironmentUpdate":    func(l *eventLog, e *event) { l.properties = e.Properties },
	"SparkListenerResourceProfileAdded": (*eventLog).profileAdded,
	"SparkListenerBlockManagerAdded":    (*eventLog).blockManagerAdded,
	"SparkListenerExecutorAdded":        (*eventLog).executorAdded,
	"SparkListenerExecutorRemoved":      (*eventLog).executorRemoved,
	"SparkListenerJobStart":             (*eventLog).jobStarted,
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

func (l *eventLog) profileAdded(e *event) {
	amounts := map[string]int32{}
	for name, request := range e.Requests {
		amounts[name] = max(0, request.Amount)
	}
	l.profiles[e.ProfileID] = amounts
}

func isDriver(executorID string) bool { return executorID == "driver" || executorID == "<driver>" }

func (l *eventLog) blockManagerAdded(e *event) {
	if isDriver(e.BlockManager.ExecutorID) {
		l.registered = cmp.Or(l.registered, e.Timestamp)
	}
}

func (l *eventLog) executorAdded(e *event) {
	l.cores = cmp.Or(l.cores, e.Executor.Cores)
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
		if s := l.describe(&e.JobStages[i]); s.attempts == 0 {
			s.job, s.jobStart = e.JobID, e.JobSubmitted
		}
	}
}

func (l *eventLog) stageSubmitted(e *event) {
	s := l.describe(&e.Stage)
	if s.attempts++; s.attempts == 1 {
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
