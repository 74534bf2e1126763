package formats_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"yarnsim/internal/files/testfiles"
	"yarnsim/traces"
	"yarnsim/traces/formats"
	"yarnsim/traces/importer"
)

// importArchive imports a file of the corpus, with options as pairs of name and value.
func importArchive(t *testing.T, name string, options ...string) *importer.Result {
	t.Helper()
	im := formats.NewImporter()
	im.Strict = true
	for pair := range slices.Chunk(options, 2) {
		if err := im.Options.Set(pair[0], pair[1]); err != nil {
			t.Fatal(err)
		}
	}
	result, err := im.Import(t.Context(), []string{testfiles.Shared(t, "corpus/traces/"+name)})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

type totals map[string]int64

func totalsOf(w *traces.Workload) totals {
	sum := totals{"apps": int64(len(w.Apps)), "first": w.OriginMs + w.Apps[0].SubmitMs, "last": w.OriginMs + w.Apps[len(w.Apps)-1].SubmitMs}
	users := map[string]bool{}
	for _, app := range w.Apps {
		users[app.User] = true
		sum["queue "+app.Queue]++
		sum["estimate ms"] += app.EstimateMs
		sum["app links"] += int64(len(app.AfterApps))
		if r := app.Recorded; r != nil && r.FinishMs != nil {
			sum[r.State]++
			sum["finish"] = max(sum["finish"], w.OriginMs+*r.FinishMs)
		}
		for _, t := range app.Tasks {
			count := int64(t.Count)
			sum["rows"]++
			sum["tasks"] += count
			sum[t.Stage+" tasks"] += count
			sum["row ms"] += t.DurationMs
			sum["task ms"] += count * t.DurationMs
			sum["vcores"] += count * int64(t.VCores)
			sum["stage links"] += int64(len(t.After))
			sum["delay ms"] += t.DelayMs
			sum["widest"] = max(sum["widest"], count)
			sum["largest mb"] = max(sum["largest mb"], int64(t.MemoryMB))
			if t.DurationMs == 0 {
				sum["instant rows"]++
			}
		}
	}
	sum["users"] = int64(len(users))
	return sum
}

// The figures are those that the corpus lists, computed from the files without yarnsim.
func TestArchivesMatchTheirFacts(t *testing.T) {
	const nasaStart = 749458803_000
	for name, want := range map[string]totals{
		"swim/fb-2009-24h.tsv":     {"apps": 5894, "first": 49_000, "last": 86404_000, "rows": 2*5894 - 4448, "widest": 7551263722208/(128<<20) + 1},
		"swim/fb-2009-first50.tsv": {"apps": 50, "first": 49_000, "last": 2826_000, "rows": 2*50 - 18, "widest": 10274791099/(128<<20) + 1},
		"swim/fb-2010-24h.tsv":     {"apps": 24442, "first": 9_000, "last": 86408_000, "rows": 2*24442 - 8324, "widest": 11718020058182/(128<<20) + 1},

		"rumen/2jobs2min.json":              {"FINISHED": 2, "map tasks": 192, "reduce tasks": 0, "users": 1, "queue sls_queue_1": 2, "first": 1371222054499, "finish": 1371222251755, "largest mb": 1024},
		"rumen/wordcount.json":              {"FINISHED": 1, "map tasks": 3, "reduce tasks": 1, "queue default": 1, "first": 1285322645148, "finish": 1285322675837, "largest mb": 1024},
		"rumen/4jobs-killed-failed.json.gz": {"FINISHED": 3, "KILLED": 1, "tasks": 155 + 50 + 73, "users": 4, "queue testQueue": 1, "first": 1240335960685, "finish": 1240337034991},
		"rumen/59jobs.json.gz":              {"FINISHED": 59, "map tasks": 787, "reduce tasks": 321, "users": 4, "first": 1256811828131, "finish": 1256812854166},
		"rumen/gridmix-46jobs.json.gz":      {"FINISHED": 46, "map tasks": 170, "reduce tasks": 277, "users": 1, "first": 1297337199861, "finish": 1297337543573, "largest mb": 4096}, // from its properties, not jobReduceMB

		"sls/inputsls.json":    {"apps": 2, "last": 105204, "finish": 197256, "tasks": 5, "task ms": 17043 + 14928 + 17843 + 22163 + 19589, "queue sls_queue_2": 1},
		"sls/sls_dag.json":     {"apps": 2, "last": 105204, "finish": 197256, "tasks": 5, "task ms": 17043 + 14928 + 17843 + 22163 + 19589, "delay ms": 2500},
		"sls/syn.json":         {"apps": 10, "queue sls_queue_1": 10, "largest mb": 2048},
		"sls/syn_generic.json": {"apps": 10, "queue sls_queue_1": 10, "largest mb": 2048},
		"sls/syn_stream.json":  {"apps": 5, "first": 1000, "last": 1000, "stream tasks": 10, "task ms": 600_000, "vcores": 40, "largest mb": 4096},

		"dynoyarn/workload-example.json":     {"apps": 2, "first": 1607151674543, "last": 1607151674623, "tasks": 5, "task ms": 21197 + 15402 + 13262 + 2*13292, "stage links": 2, "users": 2},
		"dynoyarn/simple-workload-spec.json": {"apps": 2, "last": 10_000, "tasks": 417, "task ms": 400*5000 + 17*15000, "queue default": 2, "largest mb": 2048},

		"swf/nasa-ipsc-1993.swf.zip": {"apps": 18239, "first": nasaStart, "last": nasaStart + 7948936_000, "row ms": 13950781_000, "task ms": 474238015_000, "widest": 128, "instant rows": 173, "users": 69, "estimate ms": 0},
		"swf/easy-medium.swf":        {"apps": 800, "first": 0, "last": 10759_739, "row ms": 121191_497, "task ms": 256361_954, "widest": 16, "instant rows": 0, "estimate ms": 201091_000},

		"alibaba/v2018-batch_task-sample.csv": {"apps": 2120, "rows": 55874 - 192, "tasks": 3131376}, // those that wait have no instances
		"alibaba/v2017-batch_task.csv":        {"apps": 12951, "rows": 80553, "tasks": 11909321, "first": 0},

		"parquet/wta-shell":                      {"apps": 3403, "tasks": 10208, "stage links": 6805, "task ms": 89229863, "first": 0, "last": 624000},
		"parquet/opendc-surf-week-tasks.parquet": {"apps": 6295, "first": 1665093600000, "last": 1665698347000, "task ms": 69704250000, "vcores": 100720},
		"parquet/opendc-workflow-tasks.parquet":  {"apps": 4, "first": 1704067200000, "task ms": 14400000, "vcores": 4, "app links": 4},
		"parquet/opendc-bitbrains-meta.parquet":  {"apps": 50, "first": 1376314546000, "last": 1378281538000, "vcores": 194, "largest mb": 130458},
	} {
		t.Run(name, func(t *testing.T) {
			got := totalsOf(importArchive(t, name).Workload)
			for fact, value := range want {
				if got[fact] != value {
					t.Errorf("%s: got %d, want %d", fact, got[fact], value)
				}
			}
		})
	}
}

// At a MiB a second, with no overhead or cut, the tasks' time gives the bytes back.
func TestSWIMKeepsEveryByte(t *testing.T) {
	for name, bytes := range map[string]struct{ input, shuffle, output float64 }{
		"swim/fb-2009-24h.tsv":     {26886497357605, 22216712306762, 6852686303142},
		"swim/fb-2009-first50.tsv": {16208585408, 19133284339, 154932355988},
		"swim/fb-2010-24h.tsv":     {1082621755403831, 437891230970678, 339413094842194},
	} {
		got := totalsOf(importArchive(t, name, "swim-rate", "1MiB", "swim-task-overhead", "0", "swim-longest-task", "1000d").Workload)
		wantMs := (bytes.input + 2*bytes.shuffle + bytes.output) / (1 << 20) * 1000
		if rounding := float64(got["tasks"]) / 2; math.Abs(float64(got["task ms"])-wantMs) > rounding {
			t.Errorf("%s: tasks take %d ms, want %.0f", name, got["task ms"], wantMs)
		}
	}
}

func TestSynthDrawsAroundItsMeans(t *testing.T) {
	for _, name := range []string{"sls/syn.json", "sls/syn_generic.json"} {
		got := totalsOf(importArchive(t, name).Workload)
		for fact, want := range map[string]float64{"map tasks": 50, "reduce tasks": 50, "task ms": 50*10 + 50*20, "vcores": 150} {
			if math.Abs(float64(got[fact])/want-1) > 0.2 {
				t.Errorf("%s: %s is %d, want about %v", name, fact, got[fact], want)
			}
		}
		if got["first"] < 1000 || got["last"] >= 60_000 {
			t.Errorf("%s: arrivals from %d to %d ms", name, got["first"], got["last"])
		}
	}
}

func TestArchivesWarnOfWhatTheyGuess(t *testing.T) {
	for name, want := range map[string]string{
		"dynoyarn/workload-example.json":      "request 1 has numInstances 1 and 2 runtimes",
		"alibaba/v2018-batch_task-sample.csv": "name that was cut off",
	} {
		if warnings := strings.Join(importArchive(t, name).Warnings, "\n"); !strings.Contains(warnings, want) {
			t.Errorf("%s: no %q in:\n%s", name, want, warnings)
		}
	}
}
