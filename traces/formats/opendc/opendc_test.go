package opendc

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"yarnsim/internal/files/table"
	"yarnsim/traces/internal/importtest"
)

func TestEverySchemaGivesTheSame(t *testing.T) {
	const start, length = 1_700_000_000_000, 600_000
	for names, third := range map[string]int64{
		"id submission_time duration cpu_count mem_capacity gpu_count":   length,
		"id start_time stop_time cpu_count mem_capacity gpu_count":       start + length,
		"id submissionTime duration maxCores requiredMemory gpuMaxCores": length,
		"id submissionTime endTime maxCores requiredMemory gpuMaxCores":  start + length,
	} {
		var columns []table.Column
		for name := range strings.FieldsSeq(names) {
			columns = append(columns, table.Column{Name: name, Type: table.Int})
		}
		var file bytes.Buffer
		rows := table.NewWriter(&file, table.Parquet, columns)
		for _, value := range []int64{1, start, third, 2, 4_000_000, 1} {
			rows.Int(value)
		}
		rows.EndRow()
		if err := rows.Close(); err != nil {
			t.Fatal(err)
		}
		app := importtest.MustTexts(t, Format, "tasks.parquet", file.String()).Workload.Apps[0]
		got := fmt.Sprintln(importtest.Rows(app), app.Tasks[0].VCores, app.Tasks[0].Resources)
		if got != "main 1x600000ms 4000MB 2 [{yarn.io/gpu 1}]\n" {
			t.Errorf("%s: got %s", names, got)
		}
	}
}
