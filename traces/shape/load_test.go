package shape_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yarnsim/traces"
	"yarnsim/traces/shape"
)

func countedWork(w *traces.Workload) map[string]float64 {
	work := map[string]float64{}
	for i := range w.Apps {
		if app := &w.Apps[i]; w.Counts(app) {
			work[app.Queue] += app.MemoryTime()
		}
	}
	return work
}

// lopsided draws a few applications of very different sizes, some in workflows that cross queues.
func lopsided(t *rapid.T) []traces.App {
	apps := make([]traces.App, rapid.IntRange(1, 60).Draw(t, "apps"))
	for i := range apps {
		apps[i] = traces.App{ID: fmt.Sprint("a", i), Queue: rapid.SampledFrom([]string{"x", "y", "z"}).Draw(t, "queue"), SubmitMs: int64(i) * 300_000,
			Tasks: []traces.Tasks{{Count: 1 << rapid.IntRange(0, 12).Draw(t, "tasks"), DurationMs: 1000 << rapid.IntRange(0, 12).Draw(t, "length")}}}
		if i > 0 && rapid.IntRange(0, 3).Draw(t, "link") == 0 {
			apps[i].AfterApps = []string{apps[i-1].ID}
		}
	}
	return apps
}

func TestLoadScalesTheCountedWorkOfEachQueue(t *testing.T) {
	valid := must(t)
	rapid.Check(t, func(t *rapid.T) {
		w := valid(traces.New(lopsided(t)))
		if last := w.Apps[len(w.Apps)-1].SubmitMs; last > hour && rapid.Bool().Draw(t, "window") {
			w = valid(shape.Window(w, last/4, last/2))
		}
		factor := rapid.SampledFrom([]float64{0.2, 0.7, 0.95, 1.05, 1.3, 2, 3.6}).Draw(t, "factor")
		scaled := valid(shape.Load(w, factor, 1))
		after := countedWork(scaled)
		for queue, before := range countedWork(w) {
			if reached := after[queue] / before; math.Abs(reached-factor) > 0.02 {
				t.Fatalf("%s reached %v: %q", queue, reached, scaled.LeftOut)
			}
		}
		if len(scaled.LeftOut) > 0 {
			t.Fatalf("the load was reached, and yet: %q", scaled.LeftOut)
		}
	})
}

func TestLoadSaysWhatItReached(t *testing.T) {
	w := must(t)(traces.New([]traces.App{{ID: "a", Queue: "etl", Tasks: []traces.Tasks{{Count: 1, DurationMs: 2}}}}))
	if said := strings.Join(must(t)(shape.Load(w, 1.3, 1)).LeftOut, "\n"); !strings.Contains(said, "it is 1.50 in etl") {
		t.Errorf("it says %q", said)
	}
}

func TestACopyOfEstimatedWorkIsEstimated(t *testing.T) {
	w := must(t)(traces.New([]traces.App{{ID: "a", Recorded: &traces.Recorded{FinishMs: new(int64(hour)), Estimated: true}}}))
	if record := must(t)(shape.Load(w, 2, 1)).Apps[1].Recorded; record == nil || !record.Estimated || record.FinishMs != nil {
		t.Errorf("the copy's record is %+v", record)
	}
}

func TestALowerLoadKeepsADeadline(t *testing.T) {
	apps := make([]traces.App, 50)
	for i := range apps {
		apps[i] = traces.App{ID: fmt.Sprint("a", i), Tasks: []traces.Tasks{{Count: 1, DurationMs: 60_000}}}
	}
	apps[17].DeadlineMs = new(int64(hour))
	kept := must(t)(shape.Load(must(t)(traces.New(apps)), 0.02, 1)).Apps
	if len(kept) != 1 || kept[0].ID != "a17" {
		t.Errorf("kept %+v", kept)
	}
}

func TestWhatIsNotRunIsSaid(t *testing.T) {
	task := func(ms int64) []traces.Tasks { return []traces.Tasks{{Count: 1, DurationMs: ms}} }
	w := must(t)(traces.New([]traces.App{
		{ID: "brief", Queue: "a", Tasks: task(1000)},
		{ID: "long", Queue: "a", Tasks: task(5 * hour)},
		{ID: "delayed", Queue: "a", Tasks: task(1000), Recorded: &traces.Recorded{FinishMs: new(int64(5 * hour))}},
		{ID: "counted", Queue: "b", SubmitMs: 4 * hour, Tasks: task(1000)},
	}))
	warmed := shape.WarmUp(must(t)(shape.Window(w, 4*hour, 0)), hour)
	if len(warmed.Apps) != 3 || len(warmed.LeftOut) != 1 || !strings.HasPrefix(warmed.LeftOut[0], "--warm-up leaves out 1 application ") {
		t.Errorf("%d are run: %q", len(warmed.Apps), warmed.LeftOut)
	}
	if said := must(t)(shape.Queues(w, []string{"b"})).LeftOut; len(said) != 1 || !strings.HasPrefix(said[0], "--only-queue leaves out 3 applications ") {
		t.Errorf("it says %q", said)
	}
}

func TestWhatTasksUseFollowsTheirLength(t *testing.T) {
	task := traces.Tasks{Count: 1, DurationMs: 100_000, CPUMs: new(int64(250_000)), ShuffleMB: 100, PeakMemoryMB: 700, PeakVirtualMemoryMB: 2000}
	w := must(t)(traces.New([]traces.App{{ID: "a", Tasks: []traces.Tasks{task}}}))
	digest := w.Digest()
	for name, shaped := range map[string]*traces.Workload{
		"less":      must(t)(shape.Load(w, 0.4, 1)),
		"more":      must(t)(shape.Load(w, 2.5, 1)),
		"resampled": must(t)(shape.Resample(w, hour, 1)),
	} {
		for _, app := range shaped.Apps {
			row := app.Tasks[0]
			cores, _ := row.Cores()
			if cores != 2.5 || math.Abs(row.ShuffleMB-float64(row.DurationMs)/1000) > 0.001 || row.PeakMemoryMB != 700 || row.PeakVirtualMemoryMB != 2000 {
				t.Errorf("%s: %s keeps %v cores busy, and is %+v", name, app.ID, cores, row)
			}
		}
	}
	if w.Digest() != digest {
		t.Error("the original has changed")
	}
}
