package cli_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
	"time"

	"yarnsim/internal/files/testfiles"
)

// sweepInto returns a sweep that borrows queues, scales the load, has a warm-up and meets faults.
func sweepInto(t *testing.T, out string, more ...string) *exec.Cmd {
	example := filepath.Join(testfiles.Root(), "examples")
	return exec.CommandContext(t.Context(), "yarnsim", append([]string{"sweep", filepath.Join(example, "spot", "trace.csv"),
		"--scenario", filepath.Join(example, "spot", "scenario.yaml"), "--conf", filepath.Join(example, "idle-cluster", "conf"), "--from", "1h", "--warm-up", "30m",
		"--vary", "scheduler=fair,capacity", "--vary", "load=1,4", "--seeds", "4", "--target", "p95(start) < 9h", "--out", out}, more...)...)
}

func tableOf(t *testing.T, sweep *exec.Cmd, out string) (table, printed []byte) {
	t.Helper()
	printed, err := sweep.CombinedOutput()
	if err == nil {
		table, err = os.ReadFile(filepath.Join(out, "runs.parquet"))
	}
	if err != nil {
		t.Fatalf("%v: %s", err, printed)
	}
	return table, printed
}

func TestAKilledSweepGoesOnWhereItStopped(t *testing.T) {
	whole, broken := t.TempDir(), t.TempDir()
	want, _ := tableOf(t, sweepInto(t, whole, "--every-heartbeat"), whole)
	doomed := sweepInto(t, broken, "--every-heartbeat")
	doomed.Env = append(os.Environ(), "GOMAXPROCS=1")
	if err := doomed.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if journal, _ := os.ReadFile(filepath.Join(broken, ".yarnsim-writing-sweep")); bytes.Count(journal, []byte("\n")) >= 8 {
			break
		}
	}
	if err := doomed.Process.Kill(); err != nil || doomed.Wait() == nil {
		t.Fatalf("it was not killed half-way: %v", err)
	}
	if left, _ := filepath.Glob(filepath.Join(broken, "[a-z]*")); len(left) > 0 {
		t.Errorf("the killed sweep left %q", left)
	}
	got, printed := tableOf(t, sweepInto(t, broken, "--every-heartbeat"), broken)
	if !regexp.MustCompile(`Kept ([7-9]|1\d) runs`).Match(printed) || !bytes.Equal(got, want) {
		t.Errorf("the tables are equal: %t. It printed:\n%s", bytes.Equal(got, want), printed)
	}
}

func TestSparkGivesTheSameTable(t *testing.T) {
	testfiles.Tool(t, "spark-submit")
	local, remote, logs := t.TempDir(), t.TempDir(), t.TempDir()
	want, _ := tableOf(t, sweepInto(t, local), local)
	sweep := sweepInto(t, remote, "--engine", "spark", "--spark-arg=--master=local-cluster[2,1,1024]")
	for _, setting := range []string{"ui.enabled=false", "driver.host=127.0.0.1", "scheduler.minRegisteredResourcesRatio=1", "cores.max=2",
		"eventLog.enabled=true", "eventLog.dir=" + logs} {
		sweep.Args = append(sweep.Args, "--spark-arg=--conf=spark."+setting)
	}
	sweep.Env = append(os.Environ(), "SPARK_LOCAL_IP=127.0.0.1", "SPARK_LOCAL_HOSTNAME=localhost", "SPARK_SCALA_VERSION=2.12",
		"JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC") // its JVMs do little but start
	if got, printed := tableOf(t, sweep, remote); !bytes.Equal(got, want) {
		t.Errorf("the tables differ. It printed:\n%s", printed)
	}
	files, _ := filepath.Glob(filepath.Join(logs, "app-*"))
	events, err := os.ReadFile(append(files, "no event log")[0])
	for executor := range 2 {
		if !regexp.MustCompile(`SparkListenerTaskEnd.*"Executor ID":"` + strconv.Itoa(executor)).Match(events) {
			t.Errorf("executor %d ran no task (%v)", executor, err)
		}
	}
}

func TestPlanForTheSWIMDay(t *testing.T) {
	trace, target := testfiles.Shared(t, "corpus/traces/swim/fb-2009-24h.tsv"), "p95(start) < 10s"
	text, err := exec.CommandContext(t.Context(), "yarnsim", "plan", trace, "--target", target, "--json").Output()
	var answer struct{ Nodes, Runs int }
	if err != nil || json.Unmarshal(text, &answer) != nil || answer.Runs > 30 {
		t.Fatalf("%v: %s", err, text)
	}
	for nodes, want := range map[int]int{answer.Nodes: 0, answer.Nodes * 9 / 10: 3} {
		run := exec.CommandContext(t.Context(), "yarnsim", "run", trace, "--target", target, "--nodes", strconv.Itoa(nodes),
			"-D", "yarnsim.task.cores=1") // as plan counts
		if text, _ := run.Output(); run.ProcessState.ExitCode() != want {
			t.Errorf("the plan is %d nodes, and %d give status %d:\n%s", answer.Nodes, nodes, run.ProcessState.ExitCode(), text)
		}
	}
	t.Logf("%d nodes, in %d runs", answer.Nodes, answer.Runs)
}
