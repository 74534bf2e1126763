// Package swf reads the Standard Workload Format of the Parallel Workloads Archive.
package swf

import (
	"cmp"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/traces"
	"yarnsim/traces/importer"
	"yarnsim/traces/internal/foreign"
)

// The columns. Times are in seconds, memory is in KiB for each processor, and -1 means unknown.
const (
	number = iota
	submit
	wait
	runTime
	processors
	_ // CPU time
	usedMemory
	askedProcessors
	askedTime
	askedMemory
	status
	user
	_ // group
	executable
	queue
	_ // partition
	precedingJob
	thinkTime
	columns
)

// Format returns the format.
func Format(options *flag.FlagSet) importer.Format {
	loose := options.Bool("swf-independent-tasks", false, "SWF: let each processor of a job start on its own, not as a gang")
	return importer.Format{
		Name: "SWF",
		Recognize: func(_ *importer.File, head []byte) bool {
			return slices.ContainsFunc(foreign.FirstLines(head), func(line string) bool {
				_, err := parse(line)
				return err == nil
			})
		},
		Read: func(file *importer.File, out *importer.Output) error {
			r := reader{appType: traces.Gang, seen: map[string]bool{}}
			if *loose {
				r.appType = traces.Generic
			}
			return r.read(file, out)
		},
	}
}

func parse(line string) ([]float64, error) {
	fields := strings.Fields(line)
	if len(fields) != columns {
		return nil, fmt.Errorf("it has %s; write all %d, with -1 for what is unknown", human.Plural(len(fields), "column"), columns)
	}
	return foreign.Numbers(fields...)
}

type reader struct {
	appType  string
	originMs int64
	seen     map[string]bool
	neverRan int
}

func (r *reader) read(file *importer.File, out *importer.Output) error {
	err := foreign.Lines(file, func(line string) error {
		if foreign.IsComment(line) {
			if _, text, found := strings.Cut(line, "UnixStartTime:"); found {
				if seconds, err := foreign.Numbers(text); err == nil {
					r.originMs = foreign.Whole(seconds[0] * 1000)
				}
			}
			return nil
		}
		job, err := parse(line)
		if err != nil {
			return err
		}
		if job[status] >= 2 && job[status] <= 4 {
			return nil // one stretch of a job that was swapped out; another line sums them up
		}
		app := r.app(job)
		if r.seen[app.ID] {
			return fmt.Errorf("job %s comes twice; give each job its own number", app.ID)
		}
		r.seen[app.ID] = true
		return foreign.Add(out, importer.Part{
			App:        app,
			Submission: importer.Basis{Trust: importer.Measured},
			Work:       importer.Basis{Trust: importer.Measured, Note: "one container for each processor"},
		})
	})
	if r.neverRan > 0 {
		out.Warnf("%s without a run time or processors got no tasks", human.Plural(r.neverRan, "job"))
	}
	return err
}

func (r *reader) app(job []float64) traces.App {
	ms := func(seconds float64) int64 { return foreign.Whole(seconds * 1000) }
	name := func(prefix string, column int) string {
		if job[column] < 0 {
			return ""
		}
		return prefix + strconv.FormatFloat(job[column], 'f', -1, 64)
	}
	either := func(first, second int) float64 {
		if job[first] > 0 {
			return job[first]
		}
		return max(0, job[second])
	}
	app := traces.App{
		ID: name("", number), Type: r.appType, SubmitMs: r.originMs + ms(job[submit]),
		Name: name("program", executable), User: name("user", user), Queue: name("queue", queue),
	}
	if estimateMs := ms(job[askedTime]); estimateMs > 0 && estimateMs <= traces.MaxSpanMs { // years stand for no limit
		app.EstimateMs = estimateMs
	}
	// Some writers put 0 for none.
	if job[precedingJob] > 0 && job[precedingJob] != job[number] {
		app.AfterApps, app.ThinkMs = []string{name("", precedingJob)}, ms(max(0, job[thinkTime]))
	}
	state := cmp.Or(map[float64]string{0: "FAILED", 5: "KILLED"}[job[status]], "FINISHED")
	width := either(processors, askedProcessors)
	if job[runTime] < 0 || width == 0 {
		r.neverRan++
		// One that was cancelled in the queue rightly has no work. Of any other, the work is not known.
		app.Recorded = &traces.Recorded{State: state, Estimated: state != "KILLED"}
		return app
	}
	app.Tasks = []traces.Tasks{{
		Count: foreign.Amount(width), DurationMs: ms(job[runTime]),
		MemoryMB: foreign.Amount(either(askedMemory, usedMemory) / 1024), PeakMemoryMB: foreign.Amount(max(0, job[usedMemory]) / 1024),
	}}
	if job[wait] >= 0 {
		start := app.SubmitMs + ms(job[wait])
		app.Recorded = &traces.Recorded{StartMs: &start, FinishMs: new(start + ms(job[runTime])), State: state}
	}
	return app
}
