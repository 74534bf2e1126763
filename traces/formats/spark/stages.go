package spark

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"strings"
)

// A job is an action, or under adaptive execution the writing of one shuffle.
type job struct {
	submitted, completed int64    // completed is 0 if the log does not say
	pool, query          string   // query is the id of its SQL execution
	stages               []*stage // all that it lists, whether they ran or were skipped

	// These are worked out once the log has been read.
	end       int64 // of its last task that did work
	placedAt  int64 // the submission of the job whose place it takes, among those that raced
	lastSteps []*step
	follows   []*job
}

// A stage is one that a job listed, whether it ran or was skipped.
type stage struct {
	id      int
	parents []int
	rdd     int   // the last RDD that it computes, or -1
	readers []int // the RDDs that read its shuffle, in the jobs that list it

	// These are as at its first attempt.
	rdds      []rddInfo
	profile   int
	size      int // tasks
	submitted int64

	begun    bool // it is in eventLog.submitted
	attempts int
	isResult bool
	runs     []run
	// skipped lists, for each later attempt, the partitions that it is taken to have left out, in order.
	skipped map[int32][]int32
}

// A run is one attempt at a task.
type run struct {
	launch, finish int64
	workMs         int64 // its time, less what has been found to be the day's
	runMs, waitMs  int64 // Spark's Executor Run Time, or -1, and the Fetch Wait Time within that
	cpu            cpuTime
	fetchedBytes   int64
	executor       *executor
	partition      int32
	outcome        outcome
	locality       locality
}

type outcome uint8

const (
	interrupted outcome = iota // by the cluster or by a faster copy: no work of the application's own
	succeeded
	threw
)

var outcomes = map[string]outcome{"Success": succeeded, "ExceptionFailure": threw}

type locality uint8

const (
	atOnce    locality = iota // it ran on the executor that it preferred, or preferred none
	nodeLocal                 // it ran on a host that it preferred
	elsewhere
)

var localities = map[string]locality{"NODE_LOCAL": nodeLocal, "RACK_LOCAL": elsewhere, "ANY": elsewhere}

// An unpersist is the dropping of a cached RDD. Its event has no time.
type unpersist struct {
	rdd          int
	stagesBefore int // of eventLog.submitted
}

func (l *eventLog) rddUnpersisted(e *event) {
	l.unpersisted = append(l.unpersisted, unpersist{e.RDD, len(l.submitted)})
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
	j := &job{submitted: e.JobSubmitted, pool: e.JobProperties.Pool, query: e.JobProperties.Query}
	l.jobs = append(l.jobs, j)
	l.jobsByID[e.JobID] = j
	for i := range e.JobStages {
		j.stages = append(j.stages, l.describe(&e.JobStages[i]))
	}
	for i := range e.JobStages {
		l.noteReaders(&e.JobStages[i])
	}
}

// noteReaders tells the parents of a stage which of its RDDs read their shuffles.
func (l *eventLog) noteReaders(child *stageInfo) {
	writers := map[int][]*stage{}
	for _, id := range child.Parents {
		parent := l.stage(id)
		writers[parent.rdd] = append(writers[parent.rdd], parent)
	}
	for _, reader := range child.RDDs {
		for _, rdd := range reader.Parents {
			for _, parent := range writers[rdd] {
				if !slices.Contains(parent.readers, reader.ID) {
					parent.readers = append(parent.readers, reader.ID)
				}
			}
		}
	}
}

// jobEnded tells a job that failed from one that was cancelled, as adaptive queries do with those that they no longer need.
func (l *eventLog) jobEnded(e *event) {
	if message := e.JobResult.Exception.Message; message == "" || strings.HasPrefix(message, "Job aborted") {
		l.failed = message != ""
	}
	if j := l.jobsByID[e.JobID]; j != nil {
		j.completed = e.JobCompleted
	}
}

func (l *eventLog) begin(s *stage) {
	if !s.begun {
		s.begun = true
		l.submitted = append(l.submitted, s)
	}
}

func (l *eventLog) stageSubmitted(e *event) {
	s := l.describe(&e.Stage)
	l.begin(s)
	s.attempts++
	if s.attempts == 1 {
		s.submitted = e.Stage.Submitted
		s.rdds = e.Stage.RDDs
	} else {
		s.guessSkipped(e.Stage.Attempt, e.Stage.Tasks)
	}
}

// guessSkipped serves logs that give no task's partition, only its index among those of its stage's attempt. An attempt
// runs the partitions that have not succeeded yet, and those whose output is lost. Only their number is logged,
// so the lost ones are taken to be those on the executors that were suspected last.
func (s *stage) guessSkipped(attempt int32, tasks int) {
	holders := map[int32]*executor{}
	for _, r := range s.runs {
		if r.outcome == succeeded {
			holders[r.partition] = r.executor
		}
	}
	done := slices.SortedFunc(maps.Keys(holders), func(a, b int32) int {
		return cmp.Or(cmp.Compare(holders[a].suspected, holders[b].suspected), cmp.Compare(a, b))
	})
	done = done[:max(0, min(len(done), s.size-tasks))]
	slices.Sort(done)
	if s.skipped == nil {
		s.skipped = map[int32][]int32{}
	}
	s.skipped[attempt] = done
}

// partitionOf returns the partition of a task, which is the index-th of those that its attempt did not skip.
func (s *stage) partitionOf(e *event) int32 {
	if logged := e.Task.Partition; logged != nil && *logged >= 0 {
		return *logged
	}
	skipped := s.skipped[e.StageAttempt]
	below := sort.Search(len(skipped), func(i int) bool { return skipped[i]-int32(i) > e.Task.Index })
	return e.Task.Index + int32(below)
}

func (l *eventLog) taskEnded(e *event) {
	s := l.stage(e.StageID)
	l.begin(s)
	s.isResult = e.TaskType == "ResultTask"
	r := run{
		launch: e.Task.Launch, finish: e.Task.Finish, workMs: e.Task.Finish - e.Task.Launch,
		runMs: -1, waitMs: e.Metrics.ShuffleRead.WaitMs,
		cpu: e.Metrics.cpu(), fetchedBytes: e.Metrics.ShuffleRead.LocalBytes + e.Metrics.ShuffleRead.RemoteBytes,
		executor: l.executor(e.Task.ExecutorID), partition: s.partitionOf(e),
		outcome: outcomes[e.End.Reason], locality: localities[e.Task.Locality],
	}
	if r.launch <= 0 || r.finish < r.launch {
		return
	}
	if e.Metrics.RunMs != nil {
		r.runMs = min(*e.Metrics.RunMs, r.workMs)
	}
	s.runs = append(s.runs, r)
	l.notePeak(e.Task.ExecutorID, &e.TaskPeaks)
	r.executor.host = e.Task.Host
	r.executor.firstFinish = min(cmp.Or(r.executor.firstFinish, r.finish), r.finish)
	if e.End.Reason == "FetchFailed" {
		l.losses = append(l.losses, r.finish)
		if source := l.executors[e.End.Source.ExecutorID]; source != nil {
			source.suspected = max(source.suspected, r.finish)
		}
	}
}
