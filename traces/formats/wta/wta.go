// Package wta reads the traces of the Workflow Trace Archive.
package wta

import (
	"cmp"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"yarnsim/internal/files/table"
	"yarnsim/internal/text/human"
	"yarnsim/traces"
	"yarnsim/traces/importer"
	"yarnsim/traces/internal/foreign"
)

var taskColumns = []string{"id", "workflow_id", "ts_submit", "runtime"}

// Format returns the format. A workflow's tasks may be spread over several files.
func Format(options *flag.FlagSet) importer.Format {
	unit := foreign.Unit(options, "wta-memory-unit", "Workflow Trace Archive: the `UNIT` of memory_requested; auto is MiB")
	return importer.Format{
		Name: "Workflow Trace Archive",
		Recognize: func(file *importer.File, head []byte) bool {
			return foreign.HasColumns(file, head, taskColumns...) || holdsTotals(file, head)
		},
		Read: func(file *importer.File, out *importer.Output) error {
			if foreign.Table(file, func(*table.Reader) {}, taskColumns...) != nil {
				out.Warnf("it holds only totals; workflows are made from the folder tasks")
				return nil
			}
			return read(file, out, float64(cmp.Or(*unit, 1<<20))/(1<<20))
		},
		Combine: combine,
	}
}

// holdsTotals knows the other files that every trace of the archive has.
func holdsTotals(file *importer.File, head []byte) bool {
	return foreign.HasKey(head, "total_workflows") || foreign.HasColumns(file, head, "ts_submit", "task_count")
}

// traceName keeps apart the workflows of two traces, which lie in NAME/tasks/schema-1.0.
func traceName(file *importer.File) string {
	folders := strings.Split(filepath.ToSlash(filepath.Dir(file.Name)), "/")
	if i := slices.Index(folders, "tasks"); i > 0 && folders[i-1] != ".." {
		return strings.Join(strings.Fields(folders[i-1]), "_")
	}
	return "workflow"
}

func read(file *importer.File, out *importer.Output, unitMB float64) error {
	var parts []importer.Part
	index, name, untimed := map[string]int{}, traceName(file), 0
	err := foreign.Table(file, func(rows *table.Reader) {
		id, workflow, submit, runtime := rows.Column("id"), rows.Column("workflow_id"), rows.Column("ts_submit"), rows.Column("runtime")
		parents, user := rows.Column("parents"), rows.Column("user_id")
		cores, memory := rows.Column("resource_amount_requested"), rows.Column("memory_requested")
		known := func(column int) float64 { // -1 means unknown
			value, _ := rows.Float(column)
			return max(0, value)
		}
		for rows.Next() {
			appID := name + ":" + rows.Text(workflow)
			if _, seen := index[appID]; !seen {
				index[appID], parts = len(parts), append(parts, importer.Part{App: traces.App{ID: appID}})
			}
			part := &parts[index[appID]]
			if n := rows.IntOr(user, -1); n >= 0 {
				part.User = fmt.Sprint("user", n)
			}
			if ms, ok := rows.Float(runtime); !ok || ms < 0 {
				untimed++
				part.Recorded = foreign.Guessed()
			}
			// DelayMs holds the task's own submission, until combine knows the workflow's.
			part.Tasks = append(part.Tasks, traces.Tasks{
				Stage: rows.Text(id), After: slices.Clone(rows.List(parents)), Count: 1,
				DelayMs: foreign.Whole(known(submit)), DurationMs: foreign.Whole(known(runtime)),
				VCores: foreign.Amount(known(cores)), MemoryMB: foreign.Amount(known(memory) * unitMB),
			})
		}
	}, taskColumns...)
	for _, part := range parts {
		out.Add(part)
	}
	if untimed > 0 {
		out.Warnf("%s without a runtime got 0", human.Plural(untimed, "task"))
	}
	return err
}

func combine(parts []importer.Part) importer.Part {
	whole := parts[0]
	for _, part := range parts[1:] {
		whole.Tasks, whole.Recorded = append(whole.Tasks, part.Tasks...), cmp.Or(whole.Recorded, part.Recorded)
	}
	whole.Type, whole.SubmitMs = traces.Generic, whole.Tasks[0].DelayMs
	whole.Submission = importer.Basis{Trust: importer.Measured, Note: "at the workflow's first task"}
	whole.Work = importer.Basis{Trust: importer.Measured, Note: "one container for each task"}
	present := map[string]bool{}
	for _, t := range whole.Tasks {
		whole.SubmitMs, present[t.Stage] = min(whole.SubmitMs, t.DelayMs), true
	}
	missing := 0
	for i := range whole.Tasks {
		t := &whole.Tasks[i]
		listed := len(t.After)
		t.After = slices.DeleteFunc(t.After, func(parent string) bool { return !present[parent] })
		missing += listed - len(t.After)
		// A task with parents starts when they end: its recorded submission holds the old cluster's delays.
		t.DelayMs -= whole.SubmitMs
		if len(t.After) > 0 {
			t.DelayMs = 0
		}
	}
	if missing > 0 {
		whole.Recorded = foreign.Guessed()
		whole.Warnings = []string{human.Plural(missing, "parent") + " that the trace lacks left out"}
	}
	return whole
}
