// Package swim reads the workloads of SWIM, the Statistical Workload Injector for MapReduce.
// They give only each job's bytes, so the tasks come from a model.
package swim

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"slices"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/traces"
	"yarnsim/traces/importer"
	"yarnsim/traces/internal/foreign"
)

// A model turns bytes into tasks.
type model struct {
	blockMB, shuffleMB, rateMB *int64
	overheadMs, longestMs      *int64
	mapMB, reduceMB            *int64
}

// Format returns the format.
func Format(options *flag.FlagSet) importer.Format {
	m := model{
		blockMB:    foreign.Megabytes(options, "swim-input-per-map", "128MiB", "SWIM: one map for each `SIZE` of input"),
		shuffleMB:  foreign.Megabytes(options, "swim-shuffle-per-reduce", "1GiB", "SWIM: one reduce for each `SIZE` of shuffle"),
		rateMB:     foreign.Megabytes(options, "swim-rate", "8MiB", "SWIM: a task reads or writes this `SIZE` a second"),
		overheadMs: foreign.Millis(options, "swim-task-overhead", "2s", "SWIM: the `TIME` that a task takes without any data"),
		longestMs:  foreign.Millis(options, "swim-longest-task", "1h", "SWIM: no task takes more than this `TIME`"),
		mapMB:      foreign.Megabytes(options, "swim-map-memory", "1GiB", "SWIM: the `SIZE` of a map's container"),
		reduceMB:   foreign.Megabytes(options, "swim-reduce-memory", "2GiB", "SWIM: the `SIZE` of a reduce's container"),
	}
	return importer.Format{Name: "SWIM", Recognize: recognize, Read: m.read}
}

func recognize(_ *importer.File, head []byte) bool {
	return slices.ContainsFunc(foreign.FirstLines(head), func(line string) bool {
		_, err := parse(line)
		return err == nil
	})
}

// A job is a line of the file. Sizes are in bytes.
type job struct {
	name                                  string
	submitS, gapS, input, shuffle, output float64
}

func parse(line string) (job, error) {
	const columns, pathColumns = 6, 2
	fields := strings.Split(line, "\t")
	if len(fields) < columns || len(fields) > columns+pathColumns {
		return job{}, fmt.Errorf("it has %s; write name, submit time, gap, input, shuffle and output, with tabs between", human.Plural(len(fields), "column"))
	}
	n, err := foreign.Numbers(fields[1:columns]...)
	if err != nil {
		return job{}, err
	}
	if slices.Min(n) < 0 {
		return job{}, fmt.Errorf("%v is negative; times and bytes start at 0", slices.Min(n))
	}
	return job{strings.TrimSpace(fields[0]), n[0], n[1], n[2], n[3], n[4]}, nil
}

func (m model) read(file *importer.File, out *importer.Output) error {
	seen, cut := map[string]bool{}, 0
	var lastS float64
	var outOfStep string
	err := foreign.Lines(file, func(line string) error {
		if foreign.IsComment(line) {
			return nil
		}
		j, err := parse(line)
		if err != nil {
			return err
		}
		if seen[j.name] {
			return fmt.Errorf("job %.80q comes twice; give each job its own name", j.name)
		}
		if len(seen) > 0 && math.Abs(lastS+j.gapS-j.submitS) > 1 {
			outOfStep = cmp.Or(outOfStep, j.name)
		}
		seen[j.name], lastS = true, j.submitS
		tasks := m.tasks(j)
		if max(tasks[0].DurationMs, tasks[1].DurationMs) == *m.longestMs {
			cut++
		}
		return foreign.Add(out, importer.Part{
			App:        traces.App{ID: j.name, Type: traces.MapReduce, SubmitMs: foreign.Whole(j.submitS * 1000), Tasks: tasks, Recorded: foreign.Guessed()},
			Submission: importer.Basis{Trust: importer.Measured, Note: "no queue or user"},
			Work:       importer.Basis{Trust: importer.Estimated, Note: "tasks and their times from bytes"},
		})
	})
	if outOfStep != "" {
		out.Warnf("at %.80q the gaps stop adding up to the submit times, which are the ones used", outOfStep)
	}
	if cut > 0 {
		out.Warnf("the tasks of %s are cut to %s (--swim-longest-task)", human.Plural(cut, "job"), human.Duration(*m.longestMs))
	}
	return err
}

// tasks returns the maps and the reduces. In a job without reduces, the maps write the output.
func (m model) tasks(j job) []traces.Tasks {
	const mb = 1 << 20
	stage := func(name string, count, bytes float64, memoryMB int64) traces.Tasks {
		t := traces.Tasks{Stage: name, Count: foreign.Amount(count), MemoryMB: int32(memoryMB)}
		if count > 0 {
			t.DurationMs = min(*m.longestMs, *m.overheadMs+foreign.Whole(1000*bytes/count/float64(*m.rateMB*mb)))
		}
		return t
	}
	maps := max(1, math.Ceil(j.input/float64(*m.blockMB*mb)))
	reduces := math.Ceil(j.shuffle / float64(*m.shuffleMB*mb))
	mapBytes := j.input + j.shuffle
	if reduces == 0 {
		mapBytes += j.output
	}
	return []traces.Tasks{stage("map", maps, mapBytes, *m.mapMB), stage("reduce", reduces, j.shuffle+j.output, *m.reduceMB)}
}
