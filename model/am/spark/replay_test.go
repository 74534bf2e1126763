package spark_test

import (
	"math"
	"path/filepath"
	"slices"
	"testing"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/internal/files/testfiles"
	"yarnsim/results"
	"yarnsim/traces"
	"yarnsim/traces/formats"
)

// These tests replay real applications. Run them with -v for the figures of docs/fidelity.md.

func importCorpus(t *testing.T, patterns ...string) *traces.Workload {
	t.Helper()
	var paths []string
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(filepath.Join(testfiles.Shared(t, "corpus"), pattern))
		paths = append(paths, matches...)
	}
	imported, err := formats.NewImporter().Import(t.Context(), paths)
	if err != nil {
		t.Fatal(err)
	}
	return imported.Workload
}

func replay(t *testing.T, inputs config.Inputs, workload *traces.Workload) []results.App {
	t.Helper()
	inputs.CheckInvariants = true
	scenario, err := inputs.Resolve(workload)
	if err != nil {
		t.Fatal(err)
	}
	result, err := yarnsim.Run(t.Context(), scenario, workload, yarnsim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, app := range result.Apps {
		if app.State != results.Finished {
			t.Fatalf("%s is %s: %s", app.ID, app.State, app.Diagnostics)
		}
	}
	return result.Apps
}

var ampleCluster = config.Inputs{Nodes: 40, NodeMemory: 256 << 10, NodeVCores: 64}

func seconds(app results.App) float64 { return float64(app.Finished-app.Submitted) / 1000 }

// errorOf returns the relative error in an application's duration.
func errorOf(t *testing.T, name string, recorded traces.App, simulated results.App) float64 {
	t.Helper()
	want := float64(*recorded.Recorded.FinishMs-recorded.SubmitMs) / 1000
	t.Logf("%-32s recorded %6.1f s, simulated %6.1f s, %+5.1f%%", name, want, seconds(simulated), 100*(seconds(simulated)/want-1))
	return math.Abs(seconds(simulated)/want - 1)
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

func TestFinishedLogsReplayWithinFivePercent(t *testing.T) {
	var errors []float64
	for _, log := range []string{"dataproc-q72", "dynamic-allocation", "emr", "executor-loss", "history-download",
		"resource-profiles", "speculation", "task-failures"} {
		workload := importCorpus(t, "traces/spark/"+log+"-*")
		errors = append(errors, errorOf(t, log, workload.Apps[0], replay(t, ampleCluster, workload)[0]))
	}
	t.Logf("median error %.1f%%", 100*median(errors))
	if median(errors) > 0.05 {
		t.Error("that is over 5%")
	}
}

func TestTheOtherLogsRunToTheEnd(t *testing.T) {
	if apps := replay(t, ampleCluster, importCorpus(t, "traces/spark/no-end-*", "traces/spark/eventlog_v2_*")); len(apps) != 2 {
		t.Errorf("got %d applications", len(apps))
	}
}

// With half the slots, the stages that filled them all take about twice as long, and nothing else changes.
func TestHalfTheExecutorsTakeLonger(t *testing.T) {
	workload := importCorpus(t, "traces/spark/dataproc-q72-*")
	var taskSeconds float64
	for _, row := range workload.Apps[0].Tasks {
		taskSeconds += float64(row.Count) * float64(row.DurationMs) / 1000
	}
	implied := taskSeconds/(4*16) - taskSeconds/(8*16)
	full := seconds(replay(t, ampleCluster, workload)[0])
	half := seconds(replay(t, ampleCluster.With("spark.executor.instances", "4"), workload)[0])
	t.Logf("8 executors: %.1f s; 4: %.1f s; the task times imply %.1f s more", full, half, implied)
	if math.Abs(half-full-implied) > 0.15*implied {
		t.Errorf("it took %.1f s more", half-full)
	}
}

func TestTheRecordedPreemptionReplays(t *testing.T) {
	const run = "recorded/spark-preemption/"
	workload := importCorpus(t, run+"rest/apps.json", run+"jhist", run+"spark")
	dir := testfiles.Shared(t, "corpus/"+run)
	var errors []float64
	var preempted int64
	for i, app := range replay(t, config.Inputs{Conf: filepath.Join(dir, "conf"), Cluster: filepath.Join(dir, "nodes.csv")}, workload) {
		errors = append(errors, errorOf(t, app.Name, workload.Apps[i], app))
		preempted += app.Preempted
	}
	t.Logf("median error %.1f%%, %d containers preempted", 100*median(errors), preempted)
	if len(errors) != 4 || median(errors) > 0.15 || preempted < 8 || preempted > 12 {
		t.Error("want 4 applications, at most 15%, and 8 to 12 containers")
	}
}
