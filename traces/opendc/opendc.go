// Package opendc reads the workload traces of OpenDC, in which a row is a whole job or a virtual machine.
package opendc

import (
	"cmp"
	"flag"
	"slices"

	"yarnsim/internal/table"
	"yarnsim/traces"
	"yarnsim/traces/importer"
	"yarnsim/traces/internal/foreign"
)

// Format returns the format.
func Format(options *flag.FlagSet) importer.Format {
	unit := foreign.Unit(options, "opendc-memory-unit", "OpenDC: the `UNIT` of mem_capacity; auto is MiB, or KiB in a table with start_time")
	return importer.Format{
		Name: "OpenDC",
		Recognize: func(file *importer.File, head []byte) bool {
			return foreign.HasColumns(file, head, "id", "cpu_count", "submission_time", "duration") ||
				foreign.HasColumns(file, head, "id", "cpu_count", "start_time", "stop_time")
		},
		Read: func(file *importer.File, out *importer.Output) error {
			return foreign.Table(file, func(rows *table.Reader) { read(rows, out, *unit) })
		},
	}
}

func read(rows *table.Reader, out *importer.Output, unitBytes int64) {
	id, cores, memory, parents := rows.Column("id"), rows.Column("cpu_count"), rows.Column("mem_capacity"), rows.Column("parents")
	submit, length, usualUnit := rows.Column("submission_time"), rows.Column("duration"), int64(1<<20)
	older := submit < 0 || length < 0
	if older {
		submit, length, usualUnit = rows.Column("start_time"), rows.Column("stop_time"), 1<<10
	}
	unitMB := float64(cmp.Or(unitBytes, usualUnit)) / (1 << 20)
	seen := map[string]bool{}
	for rows.Next() {
		submitMs, submitted := rows.Millis(submit)
		durationMs, ended := rows.Millis(length)
		if older {
			durationMs -= submitMs
		}
		size, _ := rows.Float(memory)
		width, _ := rows.Float(cores)
		app := traces.App{
			ID: rows.Text(id), Type: traces.Generic, SubmitMs: submitMs,
			Tasks: []traces.Tasks{{Count: 1, DurationMs: durationMs, VCores: foreign.Amount(width), MemoryMB: foreign.Amount(size * unitMB)}},
		}
		if list := rows.List(parents); len(list) > 0 {
			app.AfterApps = slices.Clone(list)
		}
		err := foreign.Add(out, importer.Part{
			App:        app,
			Submission: importer.Basis{Trust: importer.Measured, Note: "no queue or user"},
			Work:       importer.Basis{Trust: importer.Measured, Note: "one container for each row"},
		})
		switch {
		case !submitted || !ended:
			rows.Failf("one of its times is empty; fill it in")
		case seen[app.ID]:
			rows.Reject(id, "an earlier row has it too: give each row its own")
		case err != nil:
			rows.Failf("%w", err)
		}
		seen[app.ID] = true
	}
}
