package results

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

func gib(n int64) model.Resource { return model.Resource{Memory: n << 10, VCores: n} }

// record plays a run of 100 s on one node of 10 GiB, small enough to check by hand. The application
// "early" holds 4 GiB for the first half. "late" comes at 50 s, waits 10 s, and then holds 2 GiB.
func record(t testing.TB, measureFromMs int64, prepare func(*Recorder)) *Result {
	t.Helper()
	workload, err := traces.New([]traces.App{
		{ID: "early", Tasks: []traces.Tasks{{Count: 1, DurationMs: 50_000}}},
		{ID: "late", Name: "=cmd()", SubmitMs: 50_000, DeadlineMs: new(int64(90_000)), Tasks: []traces.Tasks{{Count: 1, DurationMs: 25_000}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	workload.MeasureFromMs = measureFromMs
	node := model.NodeSpec{Name: "n1", Capacity: gib(10), CostPerHour: 36}
	r := NewRecorder(&config.Scenario{Scheduler: "capacity", Nodes: []model.NodeSpec{node}}, workload)
	if prepare != nil {
		prepare(r)
	}
	r.NodeChanged(0, &model.NodeReport{NodeSpec: node, Active: true})
	r.QueueDefined(0, &model.QueueReport{ID: 0, Parent: -1, Path: "root", Guarantee: gib(10), Maximum: gib(10)})
	r.QueueDefined(0, &model.QueueReport{ID: 1, Parent: 0, Path: "root.etl", Guarantee: gib(5), Maximum: gib(8)})
	hold := func(app model.AppID, size model.Resource, submitted, from, to sim.Time, waits ...model.Wait) {
		c := model.ContainerReport{App: app, Attempt: 1, Number: 1, Queue: 1, IsAM: true, Size: size, Allocated: from, Released: sim.Never}
		r.ContainerAllocated(&c)
		r.QueueUsed(from, 1, &model.Usage{Used: size})
		c.Released, c.Exit = to, model.Succeeded
		r.ContainerEnded(&c)
		r.AppEnded(&model.AppReport{ID: app, Queue: "root.etl", State: Finished, Attempts: 1, Submitted: submitted, AMAllocated: from, Finished: to, Waits: waits})
	}
	hold(0, gib(4), 0, 0, 50_000)
	r.QueueUsed(50_000, 1, &model.Usage{Pending: gib(2)})
	hold(1, gib(2), 50_000, 60_000, 100_000, model.Wait{Length: 10_000, Need: gib(2),
		Refusal: model.Refusal{Cause: model.AMLimit, Setting: "root.etl maxAMShare", Queue: "root.etl", Used: gib(1), Limit: gib(2)}})
	r.QueueUsed(100_000, 1, &model.Usage{})
	r.NodeRented(&node, 0, 100_000)
	return finish(t, r, 100_000)
}

func finish(t testing.TB, r *Recorder, end sim.Time) *Result {
	t.Helper()
	result, err := r.Finish(model.Outcome{End: end})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func expect(t *testing.T, figures map[string][2]float64) {
	t.Helper()
	for name, figure := range figures {
		if math.Abs(figure[0]-figure[1]) > 1e-6 {
			t.Errorf("%s is %v, want %v", name, figure[0], figure[1])
		}
	}
}

func TestStatisticsOfARunCheckedByHand(t *testing.T) {
	s := record(t, 0, nil).Summary
	expect(t, map[string][2]float64{
		"utilisation":        {s.Totals.Utilisation[memoryMB], (4*50 + 2*40) / 1000.0},
		"idle while waiting": {s.Totals.IdleWhileWaiting, 0.1},
		"cost":               {s.Cluster.Cost, 1},
		"cost of the queue":  {s.Queues[1].Cost, (4*50 + 2*40) / 1000.0},
		"longest start":      {s.Totals.Start.Max, 10_000},
		"mean slowdown":      {s.Totals.Slowdown.Mean, 1.5},
		"Jain's index":       {s.Totals.Fairness, 1.5 * 1.5 / (2 * 1.25)},
		"lateness":           {s.Totals.Lateness.Max, 10_000},
		"share of the cause": {s.Queues[1].Waits[0].Share, 1},
		"peak":               {float64(s.Queues[1].PeakUsedMB), 4096},
	})
}

func TestWarmUpIsRunButNotCounted(t *testing.T) {
	r := record(t, 40_000, nil)
	expect(t, map[string][2]float64{
		"applications counted":  {float64(r.Summary.Totals.Apps), 1},
		"applications in table": {float64(len(r.Apps)), 2},
		"utilisation":           {r.Summary.Totals.Utilisation[memoryMB], (4*10 + 2*40) / 600.0},
		"idle while waiting":    {r.Summary.Totals.IdleWhileWaiting, 100 / 600.0},
	})
}

// A gauge merges its intervals as the run grows. It must agree with a sum made once the length is known.
func TestGaugeAgreesWithPlainSums(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		longest := rapid.SampledFrom([]int64{2000, 500_000, 1e9}).Draw(t, "longest step")
		var g gauge
		times, values := []sim.Time{0}, []int64{}
		for range rapid.IntRange(1, 20).Draw(t, "steps") {
			now, value := times[len(values)], rapid.Int64Range(0, 9).Draw(t, "value")
			g.set(now, value)
			times, values = append(times, now+sim.Time(rapid.Int64Range(0, longest).Draw(t, "step"))), append(values, value)
		}
		end := times[len(values)]
		got, interval := g.close(end), intervalFor(end)
		means, peaks := got.means(), got.peaks()
		for cell := range intervalsUpTo(end) {
			from, to := sim.Time(cell)*interval, min(end, sim.Time(cell+1)*interval)
			var area, peak, gotMean, gotPeak float64
			for i, value := range values {
				if overlap := min(to, times[i+1]) - max(from, times[i]); overlap > 0 {
					area, peak = area+float64(value)*float64(overlap), max(peak, float64(value))
				}
			}
			if means != nil {
				gotMean, gotPeak = means[cell], peaks[cell]
			}
			if mean := area / float64(to-from); math.Abs(gotMean-mean) > 1e-5 || gotPeak != peak {
				t.Fatalf("interval %d has mean %v and peak %v, want %v and %v", cell, gotMean, gotPeak, mean, peak)
			}
		}
	})
}

func TestADifferenceGoesByPairs(t *testing.T) {
	e := EstimateOf([]float64{10, 12, 14})
	expect(t, map[string][2]float64{"mean": {e.Mean, 12}, "margin": {e.Margin, 4.302653 * 2 / math.Sqrt(3)}})
	before := []float64{10, 50, 90, math.NaN()}
	if d := Difference(before, []float64{12, 52.1, 91.9, 7}); d.N != 3 || d.Mean != 2 || !d.IsClear() {
		t.Errorf("a small change in every pair is %+v", d)
	}
	if d := Difference(before, []float64{92, 52, 12, 7}); d.IsClear() {
		t.Errorf("changes of both signs are %+v", d)
	}
	if d := Difference(before, []float64{12, 52, 92}); d.IsClear() {
		t.Errorf("without pairs, intervals that overlap give %+v", d)
	}
}

func TestShiftsCompareOnlyWhatCompletesInBoth(t *testing.T) {
	before, after := record(t, 0, nil), record(t, 0, nil)
	before.Apps[0].State = "RUNNING"
	after.Apps[1].Finished += 50_000
	slices.Reverse(after.Apps)
	got := Shifts(&Runs{Result: before}, &Runs{Result: after}, func(a *App) string { return a.Queue })
	want := Shift{Name: "root.etl", Apps: 1, Freed: 1, Before: Estimate{N: 1, Mean: 50_000}, After: Estimate{N: 1, Mean: 100_000},
		Change: Estimate{N: 1, Mean: 50_000}}
	if len(got) != 1 || got[0] != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// BenchmarkContainer is all that the recorder does for one container.
func BenchmarkContainer(b *testing.B) {
	for _, tables := range []string{"none", "parquet", "csv"} {
		b.Run(tables, func(b *testing.B) {
			const nodes, apps = 1000, 200
			workload := &traces.Workload{}
			for i := range apps {
				workload.Apps = append(workload.Apps, traces.App{ID: fmt.Sprintf("job%05d", i)})
			}
			r := NewRecorder(&config.Scenario{Nodes: make([]model.NodeSpec, nodes)}, workload)
			if tables != "none" {
				folder, err := Create(b.TempDir(), tables, r)
				if err != nil {
					b.Fatal(err)
				}
				defer folder.Discard()
			}
			for i := range nodes {
				r.NodeChanged(0, &model.NodeReport{ID: model.NodeID(i), NodeSpec: model.NodeSpec{Name: fmt.Sprint("node", i), Capacity: gib(64)}, Active: true})
			}
			for i := range model.QueueID(3) {
				r.QueueDefined(0, &model.QueueReport{ID: i, Parent: i - 1})
			}
			random := sim.Stream(1, "benchmark")
			for now := sim.Time(0); b.Loop(); now += 2 {
				c := model.ContainerReport{App: model.AppID(random.IntN(apps)), Attempt: 1, Number: int32(random.IntN(500)), Queue: 2,
					Node: model.NodeID(random.IntN(nodes)), Size: gib(2), Allocated: now, Released: now + 1, Exit: model.Succeeded}
				r.ContainerAllocated(&c)
				r.QueueUsed(now, 2, &model.Usage{Used: gib(4), Pending: gib(2)})
				r.ContainerEnded(&c)
				r.QueueUsed(now+1, 2, &model.Usage{Used: gib(2), Pending: gib(4)})
			}
		})
	}
}
