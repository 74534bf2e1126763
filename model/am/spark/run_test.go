package spark_test

import (
	"strings"
	"testing"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/results"
	"yarnsim/traces"
)

func runAlone(t *testing.T, inputs config.Inputs, conf map[string]string, rows ...traces.Tasks) *results.Result {
	t.Helper()
	workload, err := traces.New([]traces.App{{ID: "etl", Type: traces.Spark, Conf: conf, Tasks: rows}})
	if err != nil {
		t.Fatal(err)
	}
	scenario, err := inputs.Resolve(workload)
	if err != nil {
		t.Fatal(err)
	}
	result, err := yarnsim.Run(t.Context(), scenario, workload, yarnsim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestAKillForMemoryCountsAgainstTheTaskAndNotTheExecutors(t *testing.T) {
	conf := map[string]string{"spark.executor.instances": "1", "spark.task.maxFailures": "20", "spark.submit.deployMode": "client"}
	app := runAlone(t, config.Inputs{}, conf, traces.Tasks{Count: 2, DurationMs: 60_000, MemoryMB: 2048, PeakMemoryMB: 3000}).Apps[0]
	if !strings.Contains(app.Diagnostics, "failed 20 times; the last executor was killed for its memory") {
		t.Errorf("it is %s: %s", app.State, app.Diagnostics)
	}
}

func TestExecutorsThatDieBeforeAnyTaskDoNotRunForEver(t *testing.T) {
	inputs := config.Inputs{}.With("yarnsim.container.launch-ms", "10000")
	app := runAlone(t, inputs, nil, traces.Tasks{Count: 1, DurationMs: 1000, MemoryMB: 1024, PeakMemoryMB: 9000}).Apps[0]
	if app.State != results.Failed || !strings.Contains(app.Diagnostics, "100 executors died while the program got no further") {
		t.Errorf("it is %s: %s", app.State, app.Diagnostics)
	}
}

func TestExecutorsThatKeepDyingWithTheirOutputDoNotRunForEver(t *testing.T) {
	app := runAlone(t, config.Inputs{}, map[string]string{"spark.executor.instances": "2"},
		traces.Tasks{Stage: "map", Count: 100, DurationMs: 1000, MemoryMB: 2048, PeakMemoryMB: 3000},
		traces.Tasks{Stage: "result", After: []string{"map"}, Count: 1, DurationMs: 1000, MemoryMB: 2048}).Apps[0]
	if app.State != results.Failed || !strings.Contains(app.Diagnostics, "killed for its memory") {
		t.Errorf("it is %s: %s", app.State, app.Diagnostics)
	}
}

func TestExecutorsWithTrackedShufflesStayThroughALongLastJob(t *testing.T) {
	const executors, executorMB, tailSeconds = 10, 8192, 900
	held := func(conf map[string]string) float64 {
		result := runAlone(t, config.Inputs{Nodes: 10}, conf,
			traces.Tasks{Stage: "scan", Count: 4 * executors, DurationMs: 30_000, MemoryMB: executorMB, VCores: 4},
			traces.Tasks{Stage: "result-1", After: []string{"scan"}, Count: 4, DurationMs: 1000, MemoryMB: executorMB, VCores: 4},
			traces.Tasks{Stage: "result-2", After: []string{"result-1"}, Count: 1, DurationMs: tailSeconds * 1000, MemoryMB: executorMB, VCores: 4})
		return float64(result.Apps[0].MemoryMBMs) / executorMB / 1000 / (executors * tailSeconds)
	}
	tracked := held(map[string]string{"spark.dynamicAllocation.enabled": "true"})
	served := held(map[string]string{"spark.dynamicAllocation.enabled": "true", "spark.shuffle.service.enabled": "true"})
	if tracked < 1 || tracked > 1.1 || served > 0.25 {
		t.Errorf("as a share of all executors for the whole job, it held %.2f with tracking and %.2f with the service", tracked, served)
	}
}

func TestExecutorsOfTwoSizesDeadlockOnlyUnderSettingsThatSaySo(t *testing.T) {
	rows := []traces.Tasks{
		{Stage: "scan", Count: 100, DurationMs: 20_000, MemoryMB: 9216, VCores: 4},
		{Stage: "result", After: []string{"scan"}, Count: 10, DurationMs: 8000, MemoryMB: 12288, VCores: 4},
	}
	if result := runAlone(t, config.Inputs{Nodes: 1}, nil, rows...); result.Apps[0].State != results.Finished {
		t.Errorf("without any property: %s", result.Summary.StuckReason)
	}
	reason := runAlone(t, config.Inputs{Nodes: 1}, map[string]string{"spark.dynamicAllocation.enabled": "true"}, rows...).Summary.StuckReason
	for _, want := range []string{"stage result needs executors of another size (12 GiB)", "7 idle executors (number 1 on ", "for their shuffle output"} {
		if !strings.Contains(reason, want) {
			t.Errorf("with shuffle tracking, the reason lacks %q: %s", want, reason)
		}
	}
}
