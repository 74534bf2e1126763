// Package opendc reads the workload traces of OpenDC, in which a row is a whole job or a virtual machine.
package opendc

import (
	"cmp"
	"flag"
	"slices"

	"yarnsim/internal/files/table"
	"yarnsim/traces"
	"yarnsim/traces/importer"
	"yarnsim/traces/internal/foreign"
)

// A schema names the columns of one version of the format. Some give a row's end, and the others its length.
type schema struct{ submit, length, end, cores, memory, gpus string }

var schemas = []schema{
	{submit: "submission_time", length: "duration", cores: "cpu_count", memory: "mem_capacity", gpus: "gpu_count"},
	{submit: "start_time", end: "stop_time", cores: "cpu_count", memory: "mem_capacity", gpus: "gpu_count"},
	{submit: "submissionTime", length: "duration", cores: "maxCores", memory: "requiredMemory", gpus: "gpuMaxCores"},
	{submit: "submissionTime", end: "endTime", cores: "maxCores", memory: "requiredMemory", gpus: "gpuMaxCores"},
}

func schemaOf(rows *table.Reader) (schema, bool) {
	for _, s := range schemas {
		if min(rows.Column("id"), rows.Column(s.submit), rows.Column(cmp.Or(s.length, s.end)), rows.Column(s.cores)) >= 0 {
			return s, true
		}
	}
	return schema{}, false
}

// Format returns the format.
func Format(options *flag.FlagSet) importer.Format {
	unit := foreign.Unit(options, "opendc-memory-unit", "OpenDC: the `UNIT` of memory; auto is a thousandth of a MiB, as OpenDC reads it")
	return importer.Format{
		Name:      "OpenDC",
		Recognize: recognize,
		Read: func(file *importer.File, out *importer.Output) error {
			return foreign.Table(file, func(rows *table.Reader) { read(rows, out, *unit) })
		},
	}
}

func recognize(file *importer.File, head []byte) (known bool) {
	if !table.IsParquet(head) {
		return false
	}
	err := foreign.Table(file, func(rows *table.Reader) { _, known = schemaOf(rows) })
	return err == nil && known
}

func read(rows *table.Reader, out *importer.Output, unitBytes int64) {
	s, _ := schemaOf(rows)
	id, parents := rows.Column("id"), rows.Column("parents")
	submit, length := rows.Column(s.submit), rows.Column(cmp.Or(s.length, s.end))
	cores, memory, gpus := rows.Column(s.cores), rows.Column(s.memory), rows.Column(s.gpus)
	unitsPerMB := 1000.0 // ComputeWorkloadLoader
	if unitBytes > 0 {
		unitsPerMB = (1 << 20) / float64(unitBytes)
	}
	seen := map[string]bool{}
	for rows.Next() {
		submitMs, submitted := rows.Millis(submit)
		durationMs, ended := rows.Millis(length)
		if s.end != "" {
			durationMs -= submitMs
		}
		size, _ := rows.Float(memory)
		width, _ := rows.Float(cores)
		app := traces.App{
			ID: rows.Text(id), Type: traces.Generic, SubmitMs: submitMs,
			Tasks: []traces.Tasks{{Count: 1, DurationMs: durationMs, VCores: foreign.Amount(width), MemoryMB: foreign.Amount(size / unitsPerMB)}},
		}
		if n, _ := rows.Float(gpus); n > 0 {
			app.Tasks[0].Resources = []traces.Amount{{Type: "yarn.io/gpu", Value: int64(foreign.Amount(n))}}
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
