package main

import (
	"context"
	"fmt"
	"math"
	"slices"

	"yarnsim/config"
	"yarnsim/traces"
	"yarnsim/traces/source"
)

// smallJobs is the claim of fair sharing: small jobs no longer wait behind large ones. The trace is fixed,
// so the seeds move only heartbeats and arrivals. It runs on a tight cluster and on a roomy one.
func smallJobs(ctx context.Context, path string) ([]experiment, error) {
	trace, err := source.Spec{Paths: []string{path}}.Open(ctx, nil)
	if err != nil {
		return nil, err
	}
	var experiments []experiment
	for _, nodes := range []config.Count{50, 600} {
		under := func(scheduler string) config.Inputs {
			return config.Inputs{Scheduler: scheduler, Nodes: nodes, NodeMemory: 8 << 10, NodeVCores: 16}
		}
		experiments = append(experiments, experiment{
			title:    fmt.Sprintf("%d jobs on %d nodes of 8 GiB. Small is up to 10 tasks.", len(trace.Workload.Apps), nodes),
			names:    [2]string{"FIFO", "Fair"},
			sides:    [2]config.Inputs{under("fifo"), under("fair")},
			workload: func(uint64) (*traces.Workload, error) { return trace.Workload, nil },
			figures: []figure{
				{"mean duration of a small job (s)", mean(isSmall, duration), lower},
				{"median duration of a small job (s)", medianOfSmall, lower},
				{"mean duration of a large job (s)", mean(isLarge, duration), unclaimed},
			},
		})
	}
	return experiments, nil
}

func medianOfSmall(jobs []job) float64 {
	var seconds []float64
	for i := range jobs {
		if isSmall(&jobs[i]) {
			seconds = append(seconds, jobs[i].seconds)
		}
	}
	slices.Sort(seconds)
	if len(seconds) == 0 || math.IsNaN(seconds[0]) { // NaN sorts first
		return math.NaN()
	}
	return seconds[(len(seconds)-1)/2]
}
