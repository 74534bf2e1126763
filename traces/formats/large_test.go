package formats_test

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"yarnsim/internal/files/testfiles"
	"yarnsim/traces"
	"yarnsim/traces/formats"
)

// importWithin500MB goes by all that the process has taken from the system, which never falls.
func importWithin500MB(t *testing.T, path string) *traces.Workload {
	im := formats.NewImporter()
	im.Strict = true
	result, err := im.Import(t.Context(), []string{path})
	check(t, err)
	check(t, result.Workload.WriteFile(filepath.Join(t.TempDir(), "trace.parquet")))
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	t.Logf("%d MB", memory.Sys/1e6)
	if memory.Sys > 500e6 {
		t.Error("that is more than 500 MB")
	}
	return result.Workload
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestLargeFolderOfHistory(t *testing.T) {
	testfiles.NeedLarge(t)
	const jobs, jobsPerCopy, cluster = 10_000, 8, "1798220986665"
	originals, err := filepath.Glob(filepath.Join(testfiles.Shared(t, "corpus/recorded/mr-fair/jhist"), "job_*"))
	check(t, err)
	dir := t.TempDir()
	for _, path := range originals {
		content, err := os.ReadFile(path)
		check(t, err)
		for i := range jobs / jobsPerCopy {
			other := fmt.Sprint(1_700_000_000_000 + i) // as long as the original, which keeps the binary form whole
			name := strings.ReplaceAll(filepath.Base(path), cluster, other)
			check(t, os.WriteFile(filepath.Join(dir, name), bytes.ReplaceAll(content, []byte(cluster), []byte(other)), 0o600))
		}
	}
	if w := importWithin500MB(t, dir); len(w.Apps) != jobs {
		t.Errorf("%d applications", len(w.Apps))
	}
}

func TestLargeEventLog(t *testing.T) {
	testfiles.NeedLarge(t)
	const stages, tasksPerStage, startMs = 400, 1000, 1_700_000_000_000
	// With these a task's line is as long as Spark's own, and the log has 1 GB.
	metrics := strings.Repeat(`{"ID":1,"Name":"internal.metrics.executorRunTime","Update":1,"Value":1,"Internal":true},`, 27) + "{}"
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	check(t, err)
	log := bufio.NewWriter(file)
	event := func(kind, fields string, args ...any) {
		fmt.Fprintf(log, `{"Event":"SparkListener`+kind+`",`+fields+"}\n", args...)
	}
	event("ApplicationStart", `"App ID":"application_1_1","Timestamp":%d`, int64(startMs))
	event("ExecutorAdded", `"Executor ID":"1","Executor Info":{"Total Cores":4},"Timestamp":%d`, int64(startMs))
	now := int64(startMs)
	for stage := range stages {
		info := fmt.Sprintf(`{"Stage ID":%d,"Number of Tasks":%d,"Submission Time":%d}`, stage, tasksPerStage, now)
		event("JobStart", `"Job ID":%d,"Submission Time":%d,"Stage Infos":[%s]`, stage, now, info)
		event("StageSubmitted", `"Stage Info":%s`, info)
		for task := range int64(tasksPerStage) {
			event("TaskEnd", `"Stage ID":%d,"Task End Reason":{"Reason":"Success"},`+
				`"Task Info":{"Index":%d,"Executor ID":"1","Launch Time":%d,"Finish Time":%d,"Accumulables":[%s]}`, stage, task, now, now+100+task, metrics)
			now += 100 + task
		}
	}
	event("ApplicationEnd", `"Timestamp":%d`, now)
	check(t, log.Flush())
	info, err := file.Stat()
	check(t, err)
	check(t, file.Close())
	if tasks := importWithin500MB(t, file.Name()).Apps[0].TaskCount(); info.Size() < 1e9 || tasks < stages*tasksPerStage {
		t.Errorf("%d tasks from %d bytes", tasks, info.Size())
	}
}
