// Package alibaba reads the batch_task tables of Alibaba's cluster traces of 2017 and 2018.
package alibaba

import (
	"bufio"
	"bytes"
	"flag"
	"io"
	"slices"
	"strings"

	"yarnsim/internal/files/table"
	"yarnsim/traces/importer"
	"yarnsim/traces/internal/foreign"
)

// A layout names one year's columns, and says what is at each position among those names.
type layout struct {
	columns                                               []string
	job, name, instances, status, start, end, cpu, memory int
	wholeMachine                                          float64 // in the unit of the memory column
	dag                                                   bool
}

var layouts = []layout{
	{
		columns: strings.Fields("create_timestamp modify_timestamp job_id task_id instance_num status plan_cpu plan_mem"),
		start:   0, end: 1, job: 2, name: 3, instances: 4, status: 5, cpu: 6, memory: 7, wholeMachine: 1,
	},
	{
		columns: strings.Fields("task_name instance_num job_name task_type status start_time end_time plan_cpu plan_mem"),
		name:    0, instances: 1, job: 2, status: 4, start: 5, end: 6, cpu: 7, memory: 8, wholeMachine: 100, dag: true,
	},
}

var statuses = []string{"Terminated", "Running", "Waiting", "Failed", "Ready", "Cancelled", "Interrupted"}

// A form is how one file holds a layout. The original downloads have no header, and copies have any.
type form struct {
	layout
	named bool // its header has the layout's names, in any order
	skip  int  // otherwise, how many rows its header takes
}

func formOf(head []byte) (form, bool) {
	for _, l := range layouts {
		if _, err := table.NewReader("", bytes.NewReader(head), l.columns...); err == nil {
			return form{layout: l, named: true}, true
		}
		rows, err := table.NewBareReader("", bytes.NewReader(head), l.columns...)
		for skip := 0; err == nil && skip < 2 && rows.Next(); skip++ {
			if slices.Contains(statuses, rows.Text(l.status)) {
				return form{layout: l, skip: skip}, true
			}
		}
	}
	return form{}, false
}

// Format returns the format.
func Format(options *flag.FlagSet) importer.Format {
	machineMB := foreign.Megabytes(options, "alibaba-machine-memory", "256GiB", "Alibaba: the `SIZE` of the machine that memory is a share of")
	return importer.Format{
		Name: "Alibaba",
		Recognize: func(_ *importer.File, head []byte) bool {
			_, known := formOf(head)
			return known
		},
		Read: func(file *importer.File, out *importer.Output) error {
			in, err := file.Open()
			if err != nil {
				return err
			}
			defer in.Close()
			t := &trace{machineMB: float64(*machineMB), jobs: map[string][]task{}}
			if err := t.read(in); err != nil {
				return foreign.WithoutName(err)
			}
			return t.addJobs(out)
		},
	}
}

// A trace is a file's tasks, by job.
type trace struct {
	form
	machineMB float64
	ids       []string
	jobs      map[string][]task
}

// A task is a row of the table: some instances, and the span of them all.
type task struct {
	name, status                string
	startMs, endMs              int64
	instances, vcores, memoryMB int32
}

func (t *trace) read(in io.Reader) error {
	buffered := bufio.NewReaderSize(in, 64<<10)
	head, _ := buffered.Peek(buffered.Size()) // a failed read shows again in the rows
	t.form, _ = formOf(head)
	open := table.NewBareReader
	if t.named {
		open = table.NewReader
	}
	rows, err := open("", buffered, t.columns...)
	if err != nil {
		return err
	}
	cells := make([]int, len(t.columns))
	for i, name := range t.columns {
		cells[i] = rows.Column(name)
	}
	for range t.skip {
		rows.Next()
	}
	for rows.Next() {
		t.readRow(rows, cells)
	}
	return rows.Err()
}

func (t *trace) readRow(rows *table.Reader, cells []int) {
	number := func(column int) float64 {
		value, _ := rows.Float(cells[column])
		return value
	}
	id := strings.Clone(rows.Text(cells[t.job]))
	if id == "" {
		rows.Failf("%s is empty; every row names its job", t.columns[t.job])
	}
	if t.jobs[id] == nil {
		t.ids = append(t.ids, id)
	}
	const oneCore = 100
	t.jobs[id] = append(t.jobs[id], task{
		status: strings.Clone(rows.Text(cells[t.status])),
		name:   strings.Clone(rows.Text(cells[t.name])), instances: foreign.Amount(number(t.instances)),
		startMs: foreign.Whole(1000 * number(t.start)), endMs: foreign.Whole(1000 * number(t.end)),
		vcores: foreign.Amount(max(0, number(t.cpu)) / oneCore), memoryMB: foreign.Amount(max(0, number(t.memory)) / t.wholeMachine * t.machineMB),
	})
}
