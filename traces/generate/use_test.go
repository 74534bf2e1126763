package generate

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"yarnsim/traces"
)

func withUse() Options {
	o := Defaults()
	o.Mix = map[string]int{traces.MapReduce: 1, traces.Spark: 1, traces.Generic: 1, traces.Tez: 1, traces.Service: 1, traces.Gang: 1}
	o.CPUShare, o.ShuffleMB, o.MemoryUse = new(0.8), 256, 0.6
	return o
}

func drawn(t *testing.T, o Options) *traces.Workload {
	t.Helper()
	w, err := o.Workload(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func eachRow(w *traces.Workload, visit func(*traces.Tasks)) {
	for i := range w.Apps {
		for j := range w.Apps[i].Tasks {
			visit(&w.Apps[i].Tasks[j])
		}
	}
}

func TestWhatTasksUseMeetsItsOptions(t *testing.T) {
	var cpu, shuffle, memory []float64
	eachRow(drawn(t, withUse()), func(row *traces.Tasks) {
		cores, known := row.Cores()
		later := row.Stage == "reduce" || row.Stage == "merge"
		if !known || cores > 1 || row.PeakMemoryMB < 1 || row.PeakMemoryMB > row.MemoryMB || later != (row.ShuffleMB > 0) {
			t.Fatalf("a row keeps %v cores busy, and is %+v", cores, row)
		}
		cpu = append(cpu, cores)
		memory = append(memory, float64(row.PeakMemoryMB)/float64(row.MemoryMB))
		if later {
			shuffle = append(shuffle, row.ShuffleMB)
		}
	})
	for want, values := range map[float64][]float64{0.8: cpu, 256: shuffle, 0.6: memory} {
		if mean, deviation := stat.MeanStdDev(values, nil); math.Abs(mean/want-1) > 0.05 || deviation < 0.05*want {
			t.Errorf("the mean is %v and the deviation %v, want values around %v", mean, deviation, want)
		}
	}
}

func TestAUseChangesNoOtherColumn(t *testing.T) {
	for flag, c := range map[string]struct {
		turnOff func(*Options)
		forget  func(*traces.Tasks)
	}{
		"--cpu-share":  {func(o *Options) { o.CPUShare = nil }, func(row *traces.Tasks) { row.CPUMs = nil }},
		"--shuffle":    {func(o *Options) { o.ShuffleMB = 0 }, func(row *traces.Tasks) { row.ShuffleMB = 0 }},
		"--memory-use": {func(o *Options) { o.MemoryUse = 0 }, func(row *traces.Tasks) { row.PeakMemoryMB = 0 }},
	} {
		o := withUse()
		with := drawn(t, o)
		eachRow(with, c.forget)
		c.turnOff(&o)
		if with.Digest() != drawn(t, o).Digest() {
			t.Errorf("%s changes another column", flag)
		}
	}
}
