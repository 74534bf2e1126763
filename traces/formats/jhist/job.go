package jhist

import (
	"cmp"
	"errors"
	"io"
	"strings"

	"yarnsim/traces/importer"
)

// A job is what one history file says. Times are epoch milliseconds, and 0 if they have not come.
type job struct {
	id, name, user, queue         string
	submitMs, amStartMs, finishMs int64
	initedMs                      int64  // the AM had registered, and set the job up
	masters                       int    // how many AMs had started
	lastMs                        int64  // the latest time in the file
	state                         string // empty without an end event
	uber                          bool
	step                          *importer.Step
	maps, reduces                 phase
}

// A phase is the maps or the reduces of a job.
type phase struct {
	planned  int64
	attempts []attempt // those that started, in that order
	// memoryMB and vcores are what containers were granted.
	memoryMB, vcores int64
	// peakBytes is the most that a task used, which only later releases count. lastBytes is the most that one had at its end.
	peakBytes, lastBytes int64
}

type attempt struct {
	task                      string // its number within the phase
	hosts                     string // where its input lies, separated by commas
	startMs, shuffleMs, endMs int64
	cpuMs, fetchedBytes       int64 // 0 without counters
	outcome                   outcome
}

type outcome uint8

const (
	running outcome = iota
	succeeded
	failed
	killed
	preempted // by the scheduler, or by the AM to make room for maps
)

// A jobReader follows the events of a file.
type jobReader struct {
	job
	keepHosts bool
	hosts     map[string]string // by task id
	started   map[string]int    // positions in their phase, by attempt id
}

// readJob returns the job even with errCutShort, if the file got as far as the submission.
func readJob(r io.Reader, keepHosts bool) (*job, error) {
	j := jobReader{keepHosts: keepHosts, hosts: map[string]string{}, started: map[string]int{}}
	err := readEvents(r, j.handle)
	if j.id == "" || j.submitMs <= 0 {
		return nil, cmp.Or(err, errors.New("it has no JOB_SUBMITTED event"))
	}
	return new(j.job), err
}

func (j *jobReader) handle(kind string, e *event) {
	j.lastMs = max(j.lastMs, e.StartTime, e.FinishTime)
	switch kind {
	case "AM_STARTED":
		j.amStartMs = cmp.Or(j.amStartMs, e.StartTime)
		j.masters++
	case "JOB_SUBMITTED":
		j.id, j.name, j.user, j.submitMs = e.JobID, e.JobName, e.UserName, e.SubmitTime
		j.queue = cmp.Or(j.queue, e.JobQueueName)
		j.step = declaredStep(string(e.WorkflowID), string(e.WorkflowNodeName), parseAdjacencies(string(e.WorkflowAdjacencies)))
	case "JOB_QUEUE_CHANGED":
		j.queue = e.JobQueueName
	case "JOB_INITED":
		j.maps.planned, j.reduces.planned, j.uber = e.TotalMaps, e.TotalReduces, e.Uberized
		j.initedMs = e.LaunchTime
	case "JOB_FINISHED":
		j.state, j.finishMs = "FINISHED", e.FinishTime
		j.maps.readCounters(e.TotalCounters, "MAP")
		j.reduces.readCounters(e.TotalCounters, "REDUCE")
	case "JOB_FAILED", "JOB_ERROR":
		j.state, j.finishMs = "FAILED", e.FinishTime
	case "JOB_KILLED":
		j.state, j.finishMs = "KILLED", e.FinishTime
	case "TASK_STARTED":
		if j.keepHosts {
			j.hosts[e.TaskID] = e.SplitLocations
		}
	default:
		if change, ok := strings.CutPrefix(kind, "MAP_ATTEMPT_"); ok {
			j.handleAttempt(&j.maps, change, e)
		} else if change, ok := strings.CutPrefix(kind, "REDUCE_ATTEMPT_"); ok {
			j.handleAttempt(&j.reduces, change, e)
		}
	}
}

func (j *jobReader) handleAttempt(p *phase, change string, e *event) {
	key := e.AttemptID
	i, started := j.started[key]
	if change == "STARTED" && !started && e.StartTime > 0 {
		j.started[key] = len(p.attempts)
		task := strings.Clone(e.TaskID[strings.LastIndexByte(e.TaskID, '_')+1:])
		p.attempts = append(p.attempts, attempt{task: task, hosts: j.hosts[e.TaskID], startMs: e.StartTime})
	}
	// One that was killed while it waited for a container has no start. One that succeeded is reported
	// again if its output is lost, which does not undo its run.
	if !started || i >= len(p.attempts) || p.attempts[i].outcome != running {
		return
	}
	a := &p.attempts[i]
	switch {
	case change == "STARTED":
		return
	case change == "FINISHED":
		a.outcome, a.shuffleMs = succeeded, e.ShuffleFinish
		p.lastBytes = max(p.lastBytes, e.Counters.value("PHYSICAL_MEMORY_BYTES"))
	case change == "FAILED":
		a.outcome = failed
	case strings.Contains(strings.ToLower(e.Error), "preempt"):
		a.outcome = preempted
	default:
		a.outcome = killed
	}
	a.endMs = max(a.startMs, e.FinishTime)
	a.cpuMs = e.Counters.value("CPU_MILLISECONDS")
	a.fetchedBytes = e.Counters.value("REDUCE_SHUFFLE_BYTES")
}

func (p *phase) readCounters(c counters, kind string) {
	if ms := c.value("MILLIS_" + kind + "S"); ms > 0 {
		p.memoryMB = (c.value("MB_MILLIS_"+kind+"S") + ms/2) / ms
		p.vcores = (c.value("VCORES_MILLIS_"+kind+"S") + ms/2) / ms
	}
	p.peakBytes = c.value(kind + "_PHYSICAL_MEMORY_BYTES_MAX")
}
