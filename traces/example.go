package traces

import (
	"fmt"
	"math/rand/v2"
)

// Example returns the built-in workload: two hours of a made-up cluster, in which batch jobs, short
// queries and model training compete. It is the same every time.
func Example() *Workload {
	const second, minute = 1000, 60_000
	random := rand.New(rand.NewPCG(1, 1))
	between := func(least, most int64) int64 { return least + random.Int64N(most-least+1) }
	// A stage is mostly of one length, with a few stragglers.
	stage := func(t Tasks, count, durationMs int64) []Tasks {
		slow := t
		t.Count, t.DurationMs = int32(count-count/10), durationMs
		slow.Count, slow.DurationMs = int32(count/10), durationMs*3/2
		return []Tasks{t, slow}
	}
	var apps []App
	for i := range int64(24) {
		apps = append(apps, App{
			ID: fmt.Sprintf("etl-%02d", i+1), Name: []string{"etl_orders", "etl_clicks", "etl_billing"}[i%3],
			Type: MapReduce, Queue: "etl", User: "etl", SubmitMs: i/3*15*minute + i%3*20*second,
			Tasks: append(
				stage(Tasks{Stage: "map", MemoryMB: 4096}, between(150, 450), between(40, 90)*second),
				stage(Tasks{Stage: "reduce", MemoryMB: 6144}, between(10, 30), between(60, 120)*second)...),
		})
	}
	for i := range 200 {
		apps = append(apps, App{
			ID: fmt.Sprintf("query-%03d", i+1), Name: "query", Queue: "adhoc", User: fmt.Sprintf("analyst%d", between(1, 5)),
			SubmitMs: between(0, 120*minute),
			Tasks: append(
				stage(Tasks{Stage: "scan", MemoryMB: 2048}, between(1, 8)*between(1, 8), between(5, 30)*second),
				stage(Tasks{Stage: "merge", After: []string{"scan"}, MemoryMB: 4096}, between(1, 4), between(3, 15)*second)...),
		})
	}
	for i := range int64(6) {
		apps = append(apps, App{
			ID: fmt.Sprintf("train-%d", i+1), Name: "train_model", Queue: "ml", User: "research", SubmitMs: (4 + 19*i) * minute,
			Tasks: []Tasks{{Stage: "train", Count: int32(between(6, 12)), DurationMs: between(10, 25) * minute, MemoryMB: 16384, VCores: 4}},
		})
	}
	w, err := New(apps)
	if err != nil {
		panic(err)
	}
	return w
}
