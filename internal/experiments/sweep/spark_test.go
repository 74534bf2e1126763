package sweep

import (
	"archive/zip"
	"fmt"
	"path/filepath"
	"testing"

	"yarnsim/config"
	"yarnsim/traces"
	"yarnsim/traces/source"
)

func TestAnExecutorGetsTheSameWorkload(t *testing.T) {
	opened, err := source.Spec{From: "5m", To: "30m", Load: 1.3, WhatIf: []string{"queue=etl: queue=root.night, shift=1m"}}.Open(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	dir, j := t.TempDir(), job{Scenario: &config.Resolved{}, Change: change{1.5, "name=etl_orders: drop"}}
	if _, err := new(Spark).pack(dir, opened.Workload, func(yield func(task) bool) { yield(task{job: j}) }); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.OpenReader(filepath.Join(dir, "jobs.zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	digest := func(w *traces.Workload, err error) string {
		if err != nil {
			t.Fatal(err)
		}
		return fmt.Sprint(digestOf(w), shapeOf(w).Admitted, shapeOf(w).ShiftedMs)
	}
	if there, here := digest(readShippedTrace(archive, j)), digest(j.Change.of(opened.Workload)); there != here {
		t.Errorf("the executor has %s, and this machine %s", there, here)
	}
}
