package traces_test

import (
	"fmt"
	"strings"
	"testing"

	"yarnsim/traces"
)

func refusalOf(text string) string {
	_, _, err := traces.Read("t.csv", strings.NewReader(text))
	if err == nil {
		return ""
	}
	return err.Error()
}

// checkRefusals takes "" for a trace that must be read.
func checkRefusals(t *testing.T, header string, wanted map[string]string) {
	t.Helper()
	for rows, want := range wanted {
		if got := refusalOf(header + rows); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q: got %q, want %q", rows, got, want)
		}
	}
}

func TestANearMissOfAColumnIsRefused(t *testing.T) {
	for meant, names := range map[string][]string{
		"memory_mb":       {"memory", "mem", "memroy_mb", "memory_gb", "memoryMB", "Memory (MB)", "ram_mb", "task_memory", "executor_memory", "allocatedMB"},
		"vcores":          {"vcore", "cores", "cpus", "num_cpu", "v_cores", "cpuCores", "executor_cores"},
		"count":           {"cuont", "tasks", "num_tasks", "task_count", "cnt", "count_star()", "len"},
		"queue":           {"qeue", "queue_name", "queues", "yarn_queue"},
		"user":            {"username"},
		"app_type":        {"type", "applicationType", "framework"},
		"deadline_ms":     {"deadline", "deadline_s"},
		"estimate_ms":     {"estimate", "estimate_s", "estimated_ms", "estimatedTime", "estimte_ms"},
		"after_apps":      {"after_app"},
		"am_memory_mb":    {"am_memory", "am_mem_mb", "driver_memory"},
		"after":           {"deps"},
		"conf.<property>": {"spark.executor.cores", "config.spark.executor.cores"},
		"resource.<type>": {"gpus", "resources.yarn.io/gpu", "yarn.io/gpu"},
		"": {"notes", "comment", "cost", "date", "day", "team", "state", "status", "id", "time", "owner", "level", "index", "resource_group",
			"conf.spark.sql.shuffle.partitions", "conf.spark.executor.pyspark.memory", "conf.myapp.mode"},
		"conf.spark.executor.instances": {"conf.spark.executor.instance"},
		"conf.spark.executor.cores":     {"conf.spark.exectuor.cores"},
	} {
		for _, name := range names {
			want := ""
			if meant != "" {
				want = "did you mean " + meant + "?"
			}
			checkRefusals(t, "app_id,submit_ms,duration_ms,", map[string]string{name + "\na,0,1,2\n": want})
		}
	}
	checkRefusals(t, "app_id,submit_ms,", map[string]string{
		"duration_ms,memory_gb,memory_mb\na,0,1,2,2048\n": "",
		"duration_s\na,0,1\n":                             "is column 3 meant as duration_ms?",
	})
}

func TestEpochTimesInAnotherUnitAreRefused(t *testing.T) {
	checkRefusals(t, "app_id,submit_ms,duration_ms\n", map[string]string{
		"a,1773100800,1\nb,1773104400,1": "looks like epoch seconds (2026-03-10); multiply the times by 1000",
		"a,1773100800.25,1":              "looks like epoch seconds",
		"a,1773100800000000,1":           "looks like epoch microseconds",
		"a,1773100800000000000,1":        "looks like epoch nanoseconds",
		"a,1.7731008e+18,1":              "looks like epoch nanoseconds",
		"a,202403011200,1":               "a date without its punctuation",
		"a,20240301120059,1":             "a date without its punctuation",
		"a,0,1\nb,1773104400,1":          "",
		"a,1773100800000,1":              "",
	})
	checkRefusals(t, "app_id,submit_ms,duration_ms,format_version\n", map[string]string{"a,1773100800,1,1\ntotal,1773100800,1,1": ""})
}

func TestARowOfSumsIsRefused(t *testing.T) {
	checkRefusals(t, "app_id,submit_ms,count,duration_ms\na,0,30,40\nb,10,50,60\n", map[string]string{
		"Total,10,80,100":                                 `line 4: application "Total": this looks like a row of sums`,
		"GRAND TOTAL:,,80,100":                            "a row of sums",
		"etl Total,10,80,100\nc,20,1,1":                   "line 4",
		"Summe,10,80,100":                                 "a row of sums",
		"c,20,1,1\nYhteensä,30,81,101":                    "a row of sums",
		"daily totals,10,80,900\nsum,20,90,990\nc,20,1,1": "",
		"daily_total,10,80,100":                           "",
		"sum,10,1,5":                                      "",
		"total,10,80,100\ntotal,10,1,10":                  "",
	})
}

func TestAnErrorDoesNotQuoteAFileThatIsNoTrace(t *testing.T) {
	for _, text := range []string{"root:hunter2:19000\n", "hunter2,hunter2\n", "hunter2\xff\n", "app_id,hunter2\n", "format_version\n\"hunter2"} {
		if got := refusalOf(text); got == "" || strings.Contains(got, "hunter2") {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestWhatWasLeftOutStaysShort(t *testing.T) {
	var sentences []string
	for i := range 1000 {
		sentences = append(sentences, fmt.Sprintf("file %d:\n%s", i, strings.Repeat("x | ", 1000)))
	}
	var first, joined traces.Workload
	first.NoteLeftOut(sentences...)
	joined.NoteLeftOut("another")
	joined.NoteLeftOut(first.LeftOut...)
	if got := strings.Join(joined.LeftOut, "\n"); len(got) > 10_000 || len(joined.LeftOut) != 21 || !strings.Contains(got, "and 981 more") {
		t.Errorf("got %s", got)
	}
}

func TestSparksIntervalsKeepTheirUnit(t *testing.T) {
	for text, want := range map[string]int64{
		"'90' SECOND": 90_000, "'01.5' SECOND": 1500, "'02' MINUTE": 120_000, "'1' DAY": 86_400_000, "'01:30' HOUR TO MINUTE": 5_400_000,
		"'01:30.25' MINUTE TO SECOND": 90_250, "'1 02' DAY TO HOUR": 93_600_000, "'0 00:01:30' DAY TO SECOND": 90_000,
	} {
		w, _, err := traces.Read("t.csv", strings.NewReader("app_id,submit_ms,duration_ms\na,0,INTERVAL "+text))
		if err != nil || w.Apps[0].Tasks[0].DurationMs != want {
			t.Errorf("%s: got %v, %v", text, w, err)
		}
	}
}
