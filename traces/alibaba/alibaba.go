// Package alibaba reads the batch_task tables of Alibaba's cluster traces of 2017 and 2018.
package alibaba

import (
	"cmp"
	"flag"
	"fmt"
	"slices"
	"strings"

	"yarnsim/internal/human"
	"yarnsim/traces/importer"
	"yarnsim/traces/internal/foreign"
)

// A layout says where one year's table has its columns.
type layout struct {
	columns, job, name, instances, status, start, end, cpu, memory int
	wholeMachine                                                   float64 // in the unit of the memory column
	dag                                                            bool
}

var layouts = []layout{
	{columns: 8, start: 0, end: 1, job: 2, name: 3, instances: 4, status: 5, cpu: 6, memory: 7, wholeMachine: 1},
	{columns: 9, name: 0, instances: 1, job: 2, status: 4, start: 5, end: 6, cpu: 7, memory: 8, wholeMachine: 100, dag: true},
}

var statuses = []string{"Terminated", "Running", "Waiting", "Failed", "Ready", "Cancelled", "Interrupted"}

// layoutOf knows a table by its rows, because the original downloads have no header.
func layoutOf(fields []string) *layout {
	for i, l := range layouts {
		if len(fields) == l.columns && slices.Contains(statuses, fields[l.status]) {
			if _, err := foreign.Numbers(fields[l.start], fields[l.end]); err == nil {
				return &layouts[i]
			}
		}
	}
	return nil
}

// Format returns the format.
func Format(options *flag.FlagSet) importer.Format {
	machineMB := foreign.Megabytes(options, "alibaba-machine-memory", "256GiB", "Alibaba: the `SIZE` of the machine that memory is a share of")
	return importer.Format{
		Name: "Alibaba",
		Recognize: func(_ *importer.File, head []byte) bool {
			return slices.ContainsFunc(foreign.FirstLines(head), func(line string) bool { return layoutOf(strings.Split(line, ",")) != nil })
		},
		Read: func(file *importer.File, out *importer.Output) error {
			t := &trace{machineMB: float64(*machineMB), jobs: map[string][]task{}}
			if err := foreign.Lines(file, t.readLine); err != nil {
				return err
			}
			return t.addJobs(out)
		},
	}
}

// A trace is a file's tasks, by job.
type trace struct {
	*layout
	machineMB float64
	pastFirst bool
	ids       []string
	jobs      map[string][]task
}

// A task is a row of the table: some instances, and the span of them all.
type task struct {
	name                        string
	startMs, endMs              int64
	instances, vcores, memoryMB int32
}

func (t *trace) readLine(line string) error {
	fields := strings.Split(line, ",")
	mayBeHeader := !t.pastFirst
	t.pastFirst = true
	if t.layout == nil {
		if t.layout = layoutOf(fields); t.layout == nil && mayBeHeader {
			return nil
		}
	}
	if t.layout == nil || len(fields) != t.columns {
		return fmt.Errorf("it is not a row of this batch_task table (it has %s); correct or remove it", human.Plural(len(fields), "cell"))
	}
	n, err := foreign.Numbers(fields[t.start], fields[t.end], cmp.Or(fields[t.instances], "0"), cmp.Or(fields[t.cpu], "0"), cmp.Or(fields[t.memory], "0"))
	if err != nil {
		return err
	}
	id := fields[t.job]
	if t.jobs[id] == nil {
		t.ids = append(t.ids, id)
	}
	const oneCore = 100
	t.jobs[id] = append(t.jobs[id], task{
		name: fields[t.name], startMs: foreign.Whole(1000 * n[0]), endMs: foreign.Whole(1000 * n[1]), instances: foreign.Amount(n[2]),
		vcores: foreign.Amount(max(0, n[3]) / oneCore), memoryMB: foreign.Amount(max(0, n[4]) / t.wholeMachine * t.machineMB),
	})
	return nil
}
