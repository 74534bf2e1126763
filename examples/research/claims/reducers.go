package main

import (
	"fmt"

	"yarnsim/config"
	"yarnsim/sim"
	"yarnsim/traces"
)

// reducers is Alibaba's problem. Under absolute priority a large job is starved again and again, and each
// time gives up the reduces that it has started. Their fix asks for reduces once every map has been granted.
func reducers() []experiment {
	const hours = 4
	stock := config.Inputs{Scheduler: "fair", Nodes: 20, NodeMemory: 8 << 10, NodeVCores: 16, Until: config.Span(hours * sim.Hour)}.
		With("yarnsim.fair.absolute-priority", "true").
		With("yarnsim.node.network-mb-per-s", "119").
		With("yarn.scheduler.fair.assignmultiple", "true").
		With("mapreduce.map.speculative", "false"). // so that every task that is killed is a reduce that gives way
		With("mapreduce.reduce.speculative", "false")
	isStarved := func(j *job) bool { return j.ID == "starved" }
	rules := func(title string, users int, mapOutputMB float64, figures ...figure) experiment {
		return experiment{
			title:    fmt.Sprintf("%s, on 20 nodes of 8 GiB and 1 Gbit/s; each map writes %g MB", title, mapOutputMB),
			names:    [2]string{"Hadoop's rule", "Alibaba's rule"},
			sides:    [2]config.Inputs{stock, stock.With("yarnsim.mapreduce.reduces-after-maps-granted", "true")},
			workload: func(seed uint64) (*traces.Workload, error) { return starvedJob(seed, users, mapOutputMB) },
			figures:  append(figures, figure{"duration of the large job (s)", mean(isStarved, duration), higher}),
		}
	}
	var all []experiment
	for _, mapOutputMB := range []float64{256, 768} {
		all = append(all,
			rules("A large job of low priority beside three users of high priority", 3, mapOutputMB,
				figure{"reduces that the large job gives up", mean(isStarved, func(j *job) float64 { return float64(j.killed) }), lower},
				figure{fmt.Sprintf("jobs finished in %d hours", hours), finishedJobs, higher}),
			rules("The large job alone", 0, mapOutputMB))
	}
	return all
}

func finishedJobs(jobs []job) (n float64) {
	for _, j := range jobs {
		if j.finished {
			n++
		}
	}
	return n
}

// starvedJob has users who each submit a job some minutes after their last, so that a faster cluster gets more done.
func starvedJob(seed uint64, users int, mapOutputMB float64) (*traces.Workload, error) {
	random := sim.Stream(seed, "reducers")
	maps := func(count int) (rows []traces.Tasks) {
		for range count / 10 {
			rows = append(rows, traces.Tasks{Stage: "map", Count: 10, DurationMs: 40_000 + random.Int64N(40_000)})
		}
		return rows
	}
	apps := []traces.App{{ID: "starved", Type: traces.MapReduce, Queue: "batch",
		Tasks: append(maps(6000), traces.Tasks{Stage: "reduce", Count: 40, DurationMs: 300_000, MemoryMB: 2048, ShuffleMB: 6000 * mapOutputMB / 40})}}
	for user := range users {
		var previous []string
		for i := range 100 { // more than there is time for
			id := fmt.Sprintf("urgent-%d-%d", user, i)
			apps = append(apps, traces.App{ID: id, Type: traces.MapReduce, Queue: "urgent", Priority: new(int64(1)), SubmitMs: 60_000 * int64(1+user),
				AfterApps: previous, ThinkMs: int64(600_000 * random.ExpFloat64()), Tasks: maps(200 + random.IntN(400))})
			previous = []string{id}
		}
	}
	return traces.New(apps)
}
