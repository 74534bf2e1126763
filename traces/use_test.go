package traces_test

import (
	"bytes"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"yarnsim/traces"
)

func TestWhatTasksUseIsStored(t *testing.T) {
	w := readText(t, `app_id,submit_ms,duration_ms,cpu_ms,shuffle_mb,peak_virtual_memory_mb
a,0,1000,,,
a,,1000,0,0.000125,
a,,1000,3500,1536.5,4200
`)
	want := []traces.Tasks{{}, {CPUMs: new(int64(0)), ShuffleMB: 0.000125}, {CPUMs: new(int64(3500)), ShuffleMB: 1536.5, PeakVirtualMemoryMB: 4200}}
	if got := useOf(w); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	wantStoredWhole(t, w)
}

// useOf returns the first application's rows, with nothing but what their tasks use.
func useOf(w *traces.Workload) (rows []traces.Tasks) {
	for _, t := range w.Apps[0].Tasks {
		rows = append(rows, traces.Tasks{CPUMs: t.CPUMs, ShuffleMB: t.ShuffleMB, PeakVirtualMemoryMB: t.PeakVirtualMemoryMB})
	}
	return rows
}

func TestWhatTasksUseIsReadAsPeopleWriteIt(t *testing.T) {
	for cells, want := range map[string]traces.Tasks{
		"NA;NA;NA":                 {},
		"NaN;nan;NULL":             {},
		"0.0;0.0;0.0":              {CPUMs: new(int64(0))},
		"1234.56;1e-05;2048.0":     {CPUMs: new(int64(1235)), ShuffleMB: 0.00001, PeakVirtualMemoryMB: 2048},
		"1234,56;0,125;":           {CPUMs: new(int64(1235)), ShuffleMB: 0.125},
		"0 days 00:00:01.500000;;": {CPUMs: new(int64(1500))},
		"00:01:30;;":               {CPUMs: new(int64(90_000))},
	} {
		w := readText(t, "app_id;submit_ms;duration_ms;cpu_ms;shuffle_mb;peak_virtual_memory_mb\na;0;2000;"+cells)
		if got := useOf(w)[0]; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", cells, got, want)
		}
	}
}

func TestWhatTasksUseMayBeFloatsInParquet(t *testing.T) {
	type row struct {
		ID       string  `parquet:"app_id"`
		Submit   int64   `parquet:"submit_ms"`
		Duration int64   `parquet:"duration_ms"`
		CPU      float64 `parquet:"cpu_ms"`
		Shuffle  float64 `parquet:"shuffle_mb"`
	}
	var content bytes.Buffer
	if err := parquet.Write(&content, []row{{"a", 0, 1543, 1234.4, 0.5}, {"a", 0, 1543, math.NaN(), math.NaN()}}); err != nil {
		t.Fatal(err)
	}
	w, _, err := traces.Read("t", &content)
	if err != nil {
		t.Fatal(err)
	}
	want := []traces.Tasks{{CPUMs: new(int64(1234)), ShuffleMB: 0.5}, {}}
	if got := useOf(w); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestWhatTasksUseIsReadInAnyVersionAndWrittenInVersion2(t *testing.T) {
	for cells, want := range map[string]string{"0,,": ",0,2\n", ",0.5,": ",0.5,2\n", ",,4096": ",4096,2\n", ",0,0": ",1\n"} {
		for _, version := range []string{"", "1", "2"} {
			w := readText(t, "app_id,submit_ms,duration_ms,cpu_ms,shuffle_mb,peak_virtual_memory_mb,format_version\na,0,5,"+cells+","+version)
			var written strings.Builder
			if err := w.WriteCSV(&written); err != nil {
				t.Fatal(err)
			}
			if got := written.String(); !strings.HasSuffix(got, want) {
				t.Errorf("%s in version %q: got %s, want a row that ends in %s", cells, version, got, want)
			}
		}
	}
}

func TestAUseInTheWrongUnitOrWithASignIsRefused(t *testing.T) {
	checkRefusals(t, "app_id,submit_ms,duration_ms,vcores,cpu_ms,shuffle_mb,peak_virtual_memory_mb\na,0,1000,", map[string]string{
		"1,128000,,":       "",
		"200,200000,,":     "",
		"1,800000000,,":    `line 2: application "a": cpu_ms is 800000000, and duration_ms 1000; write how long one task computes, in milliseconds`,
		"1,800000000000,,": "write how long one task computes, in milliseconds",
		"1,-1,,":           "cpu_ms is -1,",
		"1,1e300,,":        "that is too large",
		"1,80%,,":          `cpu_ms is "80%"; write a plain number`,
		"1,,268435456,":    "shuffle_mb is 268435456; write what one task fetches, in megabytes",
		"1,,-0.5,":         "shuffle_mb is -0.5;",
		"1,,2GB,":          "without a unit",
		"1,,inf,":          `shuffle_mb is "inf"`,
		"1,,,4294967296":   `peak_virtual_memory_mb is "4294967296"; write a number from 0`,
		"1,,,-1":           `peak_virtual_memory_mb is "-1"; write a number from 0`,
	})
}

func TestANearMissOfAUseIsRefused(t *testing.T) {
	for meant, names := range map[string][]string{
		"cpu_ms":                 {"cpu_time", "cputime", "cpu_seconds", "cpu_s", "cpu_hours", "executorCpuTime", "CPU time (s)", "CPU_MILLISECONDS", "total_cpu_time_ns"},
		"vcores":                 {"cpu", "cpus", "CPUs", "task_cpus"},
		"shuffle_mb":             {"shuffle", "shuffle_bytes", "shuffle_gb", "shuffle_read_mb", "shuffleReadBytes", "REDUCE_SHUFFLE_BYTES", "shufle_mb"},
		"peak_virtual_memory_mb": {"peak_virtual_memory", "peak_vmem_mb", "VIRTUAL_MEMORY_BYTES"},
		"peak_memory_mb":         {"peak_mem_mb", "peak_memory_gb"},
		"":                       {"shuffle_write_mb", "shuffle_ms", "shuffleTime", "shuffle_read_time", "shuffle_id", "cpu_model", "gpu_model"},
	} {
		for _, name := range names {
			want := ""
			if meant != "" {
				want = "did you mean " + meant + "?"
			}
			checkRefusals(t, "app_id,submit_ms,duration_ms,", map[string]string{name + "\na,0,1,2\n": want})
		}
	}
	checkRefusals(t, "app_id,submit_ms,duration_ms,", map[string]string{"cpu_seconds,cpu_ms\na,0,1000,1,1000\n": ""})
}
