package alibaba

import (
	"regexp"
	"slices"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/traces"
	"yarnsim/traces/importer"
	"yarnsim/traces/internal/foreign"
)

// timed reports whether both ends are known. A time of 0 lies outside the trace.
func (t task) timed() bool { return t.startMs != 0 && t.endMs != 0 && t.endMs >= t.startMs }

func (t *trace) addJobs(out *importer.Output) error {
	var spans []int64
	var tasks int
	var earliestMs, medianMs int64
	for _, job := range t.jobs {
		tasks += len(job)
		for _, task := range job {
			earliestMs = min(earliestMs, task.startMs)
			if task.timed() {
				spans = append(spans, task.endMs-task.startMs)
			}
		}
	}
	slices.Sort(spans)
	if len(spans) > 0 {
		medianMs = spans[len(spans)/2]
	}
	if untimed := tasks - len(spans); untimed > 0 {
		out.Warnf("%s without a start or an end got the median time, %s", human.Plural(untimed, "task"), human.Duration(medianMs))
	}
	doubtful := 0
	for _, id := range t.ids {
		app := t.app(id, medianMs)
		app.SubmitMs -= earliestMs
		if t.dag && !link(app.Tasks) {
			doubtful++
			app.Recorded.Estimated = true
		}
		err := foreign.Add(out, importer.Part{
			App:        app,
			Submission: importer.Basis{Trust: importer.Inferred, Note: "at the job's first task; no queue or user"},
			Work:       importer.Basis{Trust: importer.Inferred, Note: "every instance lasts as long as its whole task"},
		})
		if err != nil {
			return err
		}
	}
	if doubtful > 0 {
		out.Warnf("in %s, parents that are missing or in a name that was cut off are left out", human.Plural(doubtful, "job"))
	}
	return nil
}

func (t *trace) app(id string, medianMs int64) traces.App {
	app := traces.App{ID: id, Type: traces.Generic, Recorded: &traces.Recorded{State: stateOf(t.jobs[id])}}
	for _, task := range t.jobs[id] {
		if task.startMs != 0 && (app.SubmitMs == 0 || task.startMs < app.SubmitMs) {
			app.SubmitMs = task.startMs
		}
	}
	for _, task := range t.jobs[id] {
		row := traces.Tasks{Stage: task.name, Count: task.instances, VCores: task.vcores, MemoryMB: task.memoryMB, DurationMs: medianMs}
		if task.timed() {
			row.DurationMs = task.endMs - task.startMs
		} else {
			app.Recorded.Estimated = true
		}
		if !t.dag && task.startMs != 0 { // the moment of a task's creation is all that orders it
			row.DelayMs = task.startMs - app.SubmitMs
		}
		app.Tasks = append(app.Tasks, row)
	}
	return app
}

// stateOf returns "" for a job that had not ended when the trace did.
func stateOf(job []task) string {
	has := func(statuses ...string) bool {
		return slices.ContainsFunc(job, func(t task) bool { return slices.Contains(statuses, t.status) })
	}
	switch {
	case has("Failed"):
		return "FAILED"
	case has("Cancelled", "Interrupted"):
		return "KILLED"
	case has("Running", "Waiting", "Ready"):
		return ""
	default:
		return "FINISHED"
	}
}

// A name such as R6_3_4 is that of task 6, which waits for tasks 3 and 4.
var dagName = regexp.MustCompile(`^[A-Za-z]+(\d+)((?:_\d*)*)$`)

// cutLength is the length at which the trace cuts names off.
const cutLength = 50

// link orders a job's tasks by their names, and reports whether it could use every parent.
func link(rows []traces.Tasks) (complete bool) {
	complete = true
	stages, parents := map[string]string{}, make([][]string, len(rows))
	for i, row := range rows {
		if match := dagName.FindStringSubmatch(row.Stage); match != nil {
			stages[match[1]], parents[i] = row.Stage, strings.Split(match[2], "_")[1:]
			if len(row.Stage) == cutLength && len(parents[i]) > 0 {
				parents[i], complete = parents[i][:len(parents[i])-1], false
			}
		}
	}
	for i := range rows {
		for _, number := range parents[i] {
			if stage, known := stages[number]; known && stage != rows[i].Stage {
				rows[i].After = append(rows[i].After, stage)
			} else {
				complete = false
			}
		}
	}
	return complete
}
