package simple

import (
	"errors"
	"fmt"
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
	"yarnsim/traces"
)

// A Job is an application that has been accepted.
type Job struct {
	*schedulers.App
	// Next is its most urgent request, which a grant of Order or Place would serve. It is nil while the job asks for nothing.
	Next *schedulers.Request
	// Started is when it was first granted a container, or sim.Never.
	Started sim.Time

	scheduler *scheduler
	filed     kind // what it is counted as wanting, while Next is set
	declined  bool // the policy has left room for Next unused
	arrived   bool // a policy that takes turns knows of it
	// Its tasks' memory-time up to any moment is servedAtZero plus taskMB times that moment.
	servedAtZero, taskMB int64
	work                 int64 // for an oracle
	stages               []*Stage
	stagesByName         map[string]*Stage // nil until they are first needed
}

// A Stage is some tasks of a job, as its user has described them. Its Size is rounded as a request's is.
type Stage struct {
	model.StageOutline
	// Done counts its containers that have succeeded. Spark and Tez run many tasks in one, so for them it stays near 0.
	Done int

	job       *Job
	totalTime float64 // for an oracle
}

// Attained returns the megabyte-milliseconds that the application's task containers have held so far.
func (j *Job) Attained() int64 {
	return j.servedAtZero + j.taskMB*int64(j.scheduler.cluster.Clock.Now())
}

// Work returns the megabyte-milliseconds of all its tasks in the trace. Only an Oracle may ask.
func (j *Job) Work() int64 {
	j.requireOracle("an application's remaining work")
	return j.work
}

// Remaining returns its Work, less what it has Attained. Containers that idle
// or are lost count as attained, so it may reach 0 early. Only an Oracle may ask.
func (j *Job) Remaining() int64 { return max(0, j.Work()-j.Attained()) }

// CriticalPath returns its longest chain of stages, each as long as its longest task. Only an Oracle may ask.
func (j *Job) CriticalPath() sim.Time {
	j.requireOracle("an application's critical path")
	return sim.Time(j.scheduler.workload.Apps[j.ID].CriticalPathMs())
}

// Duration returns how long one of its tasks works, on average. Only an Oracle may ask.
func (s *Stage) Duration() sim.Time {
	s.job.requireOracle("the duration of a stage's tasks")
	return sim.Time(s.totalTime / float64(s.Tasks))
}

func (j *Job) requireOracle(secret string) {
	if !j.scheduler.Oracle {
		panic(errors.New("the policy asks for " + secret + ", which no ResourceManager knows; set Oracle in its simple.Policy"))
	}
}

// Stages returns them in the order of the trace.
func (j *Job) Stages() []*Stage {
	j.listStages()
	return slices.Clone(j.stages)
}

// Stage returns the one with a name, such as a request's, or nil.
func (j *Job) Stage(name string) *Stage {
	j.listStages()
	return j.stagesByName[name]
}

func (j *Job) listStages() {
	if j.stagesByName != nil || j.Outline.Stages == nil {
		return
	}
	j.stagesByName = map[string]*Stage{}
	for _, outline := range j.Outline.Stages() {
		outline.Size = j.scheduler.round(outline.Size)
		stage := &Stage{StageOutline: outline, job: j}
		j.stages = append(j.stages, stage)
		j.stagesByName[stage.Name] = stage
	}
	if workload := j.scheduler.workload; workload != nil {
		for _, row := range workload.Apps[j.ID].Tasks {
			j.stagesByName[row.Stage].totalTime += float64(float64(row.Count) * float64(row.DurationMs))
		}
	}
}

// workOf returns the memory-time of an application's tasks, in containers of the size that is granted.
func (s *scheduler) workOf(app *traces.App) int64 {
	var work float64
	for i := range app.Tasks {
		row := &app.Tasks[i]
		memory := s.round(model.Resource{Memory: int64(row.MemoryMB)}).Memory
		if app.Type == traces.Spark { // a task is one core of its executor
			memory /= int64(max(1, row.VCores))
		}
		work += float64(float64(memory) * float64(row.Count) * float64(row.DurationMs))
	}
	return int64(min(work, 1<<62))
}

func (s *scheduler) round(size model.Resource) model.Resource {
	return s.cluster.Round(size, s.cluster.Rules.Maximum)
}

func (j *Job) String() string { return fmt.Sprintf("application_%04d", j.ID+1) }
