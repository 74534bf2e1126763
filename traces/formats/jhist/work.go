package jhist

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"yarnsim/traces"
	"yarnsim/traces/importer"
	"yarnsim/traces/internal/jobconf"
	"yarnsim/traces/internal/usage"
	"yarnsim/traces/rmreport"
)

// part returns the job as an application whose tasks hold their own work, without the old cluster's queueing.
func (j *job) part(c jobconf.Conf) importer.Part {
	part := importer.Part{
		App: traces.App{Name: j.name, Type: traces.MapReduce, Queue: j.queue, User: j.user, SubmitMs: j.submitMs,
			Conf: c.Settings(), Recorded: &traces.Recorded{State: j.state}},
		Submission: importer.Basis{Trust: importer.Inferred, Note: "as the job saw it"},
		Work:       importer.Basis{Trust: importer.Measured, Note: "task times"},
		Step:       j.step,
		Joined:     j.keepLatencies,
	}
	if j.amStartMs > 0 {
		part.Recorded.StartMs = new(j.amStartMs)
	}
	if j.finishMs >= j.submitMs {
		part.Recorded.FinishMs = new(j.finishMs)
		if j.state == "KILLED" {
			part.KilledMs = new(j.finishMs)
		}
	}
	rmreport.StopSpeculation(part.Conf)
	if j.uber {
		part.Conf["mapreduce.job.ubertask.enable"] = "true"
		part.Conf["mapreduce.job.ubertask.maxmaps"] = strconv.FormatInt(max(j.maps.planned, int64(len(j.maps.attempts))), 10)
		if reduces := len(j.reduces.attempts); reduces > 1 {
			part.Conf["mapreduce.job.ubertask.maxreduces"] = strconv.Itoa(reduces)
		}
	} else if strings.EqualFold(c["mapreduce.job.ubertask.enable"], "true") { // its input was too large, which a trace does not say
		part.Conf["mapreduce.job.ubertask.enable"] = "false"
	}
	maps, reduces := j.maps.successes(), j.reduces.successes()
	part.Tasks = slices.Concat(j.tasks(&j.maps, c, "map", span{}), j.tasks(&j.reduces, c, "reduce", maps))
	j.keepJVMStart(&part.App)

	switch {
	case j.cutOff():
		part.Work = importer.Basis{Trust: importer.Estimated, Note: "killed or unfinished: the tasks that did not end"}
	case c == nil && j.maps.memoryMB == 0:
		part.Work.Note, part.Recorded.Estimated = "task times, with default sizes (no _conf.xml)", true
	case j.state == "FAILED":
		part.Work.Note = "failed: the attempts that ran"
	case c == nil:
		part.Work.Note = "task times, and sizes as granted (no _conf.xml)"
	default:
		part.Work.Note = "task times and sizes"
	}
	if maps.lastMs == 0 && reduces.lastMs == 0 && j.state != "FINISHED" {
		part.Warnings = []string{"no task of this job finished, so its work is not known"}
	}
	return part
}

// cutOff reports whether the job had more to do than the file shows. One that failed would fail again.
func (j *job) cutOff() bool { return j.state == "" || j.state == "KILLED" }

// A span is when the first and the last success of a phase ended. Both are 0 if it had none.
type span struct{ firstMs, lastMs int64 }

func (p *phase) successes() (s span) {
	for _, a := range p.attempts {
		if a.outcome == succeeded {
			s = span{min(cmp.Or(s.firstMs, a.endMs), a.endMs), max(s.lastMs, a.endMs)}
		}
	}
	return s
}

// tasks returns a row for each attempt that held a container, except those that were preempted, which
// the simulated scheduler decides anew. A job that was cut off also gets a row for its remaining tasks.
func (j *job) tasks(p *phase, c jobconf.Conf, stage string, maps span) (rows []traces.Tasks) {
	row := c.Request(stage)
	row.MemoryMB = cmp.Or(row.MemoryMB, narrow(p.memoryMB))
	row.VCores = cmp.Or(row.VCores, narrow(p.vcores))
	row.PeakMemoryMB = usage.PeakMB(cmp.Or(p.peakBytes, p.lastBytes), row.MemoryMB)
	var measured []usage.Attempt
	for _, a := range p.attempts {
		measured = append(measured, a.usage(maps, j.lastMs))
	}
	works := usage.Works(measured, row.VCores)
	done := map[string]bool{}
	var successes []usage.Work
	var longestCutMs int64
	for i, a := range p.attempts {
		switch {
		case a.outcome == preempted:
			continue
		case j.cutOff() && (a.outcome == running || a.outcome == killed):
			if stage == "map" { // a reduce may have done nothing but wait
				longestCutMs = max(longestCutMs, works[i].DurationMs)
			}
			continue
		case a.outcome == succeeded:
			done[a.task] = true
			successes = append(successes, works[i])
		}
		works[i].Fill(&row)
		row.Hosts = nil
		if a.hosts != "" {
			row.Hosts = strings.Split(a.hosts, ",")
		}
		rows = append(rows, row)
	}
	if left := p.planned - int64(len(done)); left > 0 && j.cutOff() {
		row.Count, row.Hosts = narrow(left), nil
		remainingWork(successes, longestCutMs).Fill(&row)
		rows = append(rows, row)
	}
	return rows
}

// remainingWork returns that of a task which did not end: the mean of those that did, but no less than leastMs.
func remainingWork(successes []usage.Work, leastMs int64) usage.Work {
	work := usage.Work{DurationMs: rmreport.UnknownTaskMs}
	if len(successes) > 0 {
		work = usage.Mean(successes)
	}
	return work.Lasting(max(work.DurationMs, leastMs))
}

func (a *attempt) usage(maps span, fileEndMs int64) usage.Attempt {
	end := cmp.Or(a.endMs, fileEndMs)
	workMs := a.workMs(maps, fileEndMs)
	return usage.Attempt{
		RanMs: end - a.startMs, WorkMs: workMs, FetchMs: a.shuffleMs - (end - workMs),
		CPUMs: float64(a.cpuMs), Bytes: a.fetchedBytes, Failed: a.outcome != succeeded,
	}
}

// workMs is the attempt's run, less the time in which a reduce could only wait for maps.
// One that has no end ran at least until fileEndMs.
func (a *attempt) workMs(maps span, fileEndMs int64) int64 {
	end := cmp.Or(a.endMs, fileEndMs)
	// One that was cut down before the last map is replayed as waiting from the first map's end, and so keeps only its time before that.
	if a.outcome != succeeded && end <= maps.lastMs {
		return max(0, min(end, maps.firstMs)-a.startMs)
	}
	// A map that ends after this reduce's shuffle was run again for the sake of another.
	return max(0, end-max(a.startMs, min(maps.lastMs, cmp.Or(a.shuffleMs, end))))
}

func narrow(n int64) int32 { return int32(min(max(n, 0), math.MaxInt32)) }
