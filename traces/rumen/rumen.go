// Package rumen reads the job traces of Hadoop's Rumen.
package rumen

import (
	"cmp"
	"errors"
	"flag"
	"strconv"

	"yarnsim/internal/human"
	"yarnsim/traces"
	"yarnsim/traces/importer"
	"yarnsim/traces/internal/foreign"
)

// Format returns the format.
func Format(*flag.FlagSet) importer.Format {
	return importer.Format{
		Name: "Rumen",
		Recognize: func(_ *importer.File, head []byte) bool {
			return foreign.HasKey(head, "mapTasks", "computonsPerMapInputByte", "jobProperties")
		},
		Read: read,
	}
}

// Times are epoch milliseconds, and -1 means unknown.
type job struct {
	JobID, JobName, User, Queue string
	SubmitTime, FinishTime      int64
	Outcome                     string
	TotalMaps, TotalReduces     int32
	JobMapMB, JobReduceMB       int32
	MapTasks, ReduceTasks       []task
	JobProperties               map[string]string
}

type task struct {
	Attempts           []attempt
	PreferredLocations []struct{ Layers []string }
}

type attempt struct {
	Result                string
	StartTime, FinishTime int64
}

const slowStart = "mapreduce.job.reduce.slowstart.completedmaps"

var states = map[string]string{"SUCCESS": "FINISHED", "FAILED": "FAILED", "KILLED": "KILLED"}

func read(file *importer.File, out *importer.Output) error {
	extraAttempts := 0
	err := foreign.Objects(file, func(j *job) error {
		if j.JobID == "" {
			return errors.New("it has no jobID; a Rumen trace holds only jobs")
		}
		if j.SubmitTime <= 0 {
			out.Warnf("%.80s has no submitTime, and is left out", j.JobID)
			return nil
		}
		for _, t := range append(j.MapTasks, j.ReduceTasks...) {
			extraAttempts += max(0, len(t.Attempts)-1)
		}
		return foreign.Add(out, j.part())
	})
	if extraAttempts > 0 {
		out.Warnf("each task runs once, which leaves out %s", human.Plural(extraAttempts, "repeated or speculative attempt"))
	}
	return err
}

func (j *job) part() importer.Part {
	part := importer.Part{
		App: traces.App{
			ID: importer.ApplicationID(j.JobID), Name: j.JobName, User: j.User, Queue: j.Queue, Type: traces.MapReduce, SubmitMs: j.SubmitTime,
			AMMemoryMB: j.property("yarn.app.mapreduce.am.resource.mb"), AMVCores: j.property("yarn.app.mapreduce.am.resource.cpu-vcores"),
			Recorded: &traces.Recorded{State: states[j.Outcome]},
		},
		Submission: importer.Basis{Trust: importer.Measured},
		Work:       importer.Basis{Trust: importer.Measured, Note: "one attempt of each task"},
	}
	if share, given := j.JobProperties[slowStart]; given {
		part.Conf = map[string]string{slowStart: share}
	}
	if j.FinishTime >= j.SubmitTime {
		part.Recorded.FinishMs = new(j.FinishTime)
		if j.Outcome == "KILLED" {
			part.KilledMs = new(j.FinishTime)
		}
	}
	mapsEnd := j.addStage(&part, "map", j.MapTasks, j.TotalMaps, j.JobMapMB, 0)
	j.addStage(&part, "reduce", j.ReduceTasks, j.TotalReduces, j.JobReduceMB, mapsEnd)
	return part
}

// addStage returns when the last task ended. What a task did before ready was to wait for the maps.
func (j *job) addStage(part *importer.Part, stage string, tasks []task, total, memoryMB int32, ready int64) (end int64) {
	row := traces.Tasks{
		Stage:    stage,
		MemoryMB: cmp.Or(j.property("mapreduce."+stage+".memory.mb"), max(0, memoryMB)),
		VCores:   j.property("mapreduce." + stage + ".cpu.vcores"),
	}
	for _, t := range tasks {
		a, ran := t.decisive()
		if !ran {
			continue
		}
		own := row
		own.Count, own.DurationMs = 1, max(0, a.FinishTime-max(a.StartTime, ready))
		for _, location := range t.PreferredLocations {
			if n := len(location.Layers); n > 0 {
				own.Hosts = append(own.Hosts, foreign.Host(location.Layers[n-1]))
			}
		}
		part.Tasks, end, total = append(part.Tasks, own), max(end, a.FinishTime), total-1
	}
	// The tasks that a killed job never got to must keep it busy until the kill.
	if part.KilledMs != nil && total > 0 {
		row.Count, row.DurationMs = total, j.FinishTime-j.SubmitTime
		part.Tasks = append(part.Tasks, row)
		part.Work = importer.Basis{Trust: importer.Estimated, Note: "killed; unfinished tasks last until the kill"}
	}
	return end
}

// decisive returns the attempt that succeeded, which need not be the last, or else the longest.
func (t task) decisive() (best attempt, ran bool) {
	for _, a := range t.Attempts {
		if a.StartTime <= 0 || a.FinishTime < a.StartTime {
			continue
		}
		if a.Result == "SUCCESS" {
			return a, true
		}
		if !ran || a.FinishTime-a.StartTime > best.FinishTime-best.StartTime {
			best, ran = a, true
		}
	}
	return best, ran
}

// property returns a size from the job's configuration, or 0.
func (j *job) property(key string) int32 {
	n, err := strconv.ParseInt(j.JobProperties[key], 10, 32)
	if err != nil {
		return 0
	}
	return int32(max(0, n))
}
