// Package rumen reads the job traces of Hadoop's Rumen.
package rumen

import (
	"cmp"
	"errors"
	"flag"

	"yarnsim/traces"
	"yarnsim/traces/importer"
	"yarnsim/traces/internal/foreign"
	"yarnsim/traces/internal/jobconf"
	"yarnsim/traces/internal/usage"
	"yarnsim/traces/rmreport"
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
	Result                              string
	StartTime, FinishTime               int64
	ShuffleFinished, ReduceShuffleBytes int64
	// These are the counters CPU_MILLISECONDS and PHYSICAL_MEMORY_BYTES.
	ResourceUsageMetrics struct{ CumulativeCPUUsage, PhysicalMemoryUsage int64 }
}

// usage leaves out what a reduce did before ready, which was to wait for the maps.
func (a *attempt) usage(ready int64) usage.Attempt {
	began := max(a.StartTime, ready)
	return usage.Attempt{
		RanMs: a.FinishTime - a.StartTime, WorkMs: max(0, a.FinishTime-began), FetchMs: a.ShuffleFinished - began,
		CPUMs: float64(a.ResourceUsageMetrics.CumulativeCPUUsage), Bytes: a.ReduceShuffleBytes, Failed: a.Result != "SUCCESS",
	}
}

var states = map[string]string{"SUCCESS": "FINISHED", "FAILED": "FAILED", "KILLED": "KILLED"}

func read(file *importer.File, out *importer.Output) error {
	return foreign.Objects(file, func(j *job) error {
		if j.JobID == "" {
			return errors.New("it has no jobID; a Rumen trace holds only jobs")
		}
		if j.SubmitTime <= 0 {
			out.Damagedf("%.80s has no submitTime, so it cannot be replayed", j.JobID)
			return nil
		}
		return foreign.Add(out, j.part())
	})
}

func (j *job) part() importer.Part {
	conf := jobconf.New(j.JobProperties)
	part := importer.Part{
		App: traces.App{
			ID: importer.ApplicationID(j.JobID), Name: j.JobName, User: j.User, Queue: j.Queue, Type: traces.MapReduce, SubmitMs: j.SubmitTime,
			Conf: conf.Settings(), Recorded: &traces.Recorded{State: states[j.Outcome]},
		},
		Submission: importer.Basis{Trust: importer.Measured},
		Work:       importer.Basis{Trust: importer.Measured, Note: "task times"},
	}
	conf.Describe(&part.App)
	rmreport.StopSpeculation(part.Conf)
	if j.FinishTime >= j.SubmitTime {
		part.Recorded.FinishMs, part.Recorded.State = new(j.FinishTime), cmp.Or(part.Recorded.State, "FINISHED")
		if j.Outcome == "KILLED" {
			part.KilledMs = new(j.FinishTime)
		}
	}
	mapsEnd := j.addStage(&part, conf.Request("map"), j.MapTasks, j.TotalMaps, j.JobMapMB, 0)
	j.addStage(&part, conf.Request("reduce"), j.ReduceTasks, j.TotalReduces, j.JobReduceMB, mapsEnd)
	return part
}

// addStage adds a row for each attempt that held a container, and returns when the last success ended.
func (j *job) addStage(part *importer.Part, row traces.Tasks, tasks []task, total, memoryMB int32, ready int64) (end int64) {
	row.MemoryMB = cmp.Or(row.MemoryMB, max(0, memoryMB))
	var attempts []usage.Attempt
	var peakBytes int64
	first := len(part.Tasks)
	for _, t := range tasks {
		own, before := row, len(part.Tasks)
		for _, location := range t.PreferredLocations {
			if n := len(location.Layers); n > 0 {
				own.Hosts = append(own.Hosts, foreign.Host(location.Layers[n-1]))
			}
		}
		for _, a := range t.Attempts {
			if a.StartTime <= 0 || a.FinishTime < a.StartTime {
				continue
			}
			attempts = append(attempts, a.usage(ready))
			part.Tasks = append(part.Tasks, own)
			if a.Result == "SUCCESS" {
				end = max(end, a.FinishTime)
				peakBytes = max(peakBytes, a.ResourceUsageMetrics.PhysicalMemoryUsage)
			}
		}
		if len(part.Tasks) > before {
			total--
		}
	}
	for i, work := range usage.Works(attempts, row.VCores) {
		work.Fill(&part.Tasks[first+i])
		part.Tasks[first+i].PeakMemoryMB = usage.PeakMB(peakBytes, row.MemoryMB)
	}
	// The tasks that a killed job never got to must keep it busy until the kill.
	if part.KilledMs != nil && total > 0 {
		row.Count, row.DurationMs = total, j.FinishTime-j.SubmitTime
		part.Tasks = append(part.Tasks, row)
		part.Work = importer.Basis{Trust: importer.Estimated, Note: "killed; unfinished tasks last until the kill"}
	}
	return end
}
