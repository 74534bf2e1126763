package main

import (
	"fmt"

	"yarnsim/config"
	"yarnsim/sim"
	"yarnsim/traces"
)

const localityNodes = 100

// locality is the claim of delay scheduling: a small job at the head
// of the line seldom has data on the next free node, and finds one that has if it lets a few pass.
func locality() []experiment {
	eager := config.Inputs{Scheduler: "fair", Nodes: localityNodes, Racks: 5, NodeMemory: 6 << 10, NodeVCores: 16}.
		With("yarnsim.mapreduce.rack-local-factor", "1.5").
		With("yarnsim.mapreduce.off-switch-factor", "2")
	patient := eager.With("yarn.scheduler.fair.locality.threshold.node", "1").With("yarn.scheduler.fair.locality.threshold.rack", "1")
	localShare := func(j *job) float64 { return 100 * float64(j.local) / float64(j.maps) }
	return []experiment{{
		title:    "300 jobs under the Fair scheduler on 100 nodes, with three copies of each block. Small is up to 10 maps.",
		names:    [2]string{"no delay", "delay"},
		sides:    [2]config.Inputs{eager, patient},
		workload: mapsOnBlocks,
		figures: []figure{
			{"local maps of a small job (%)", mean(isSmall, localShare), higher},
			{"local maps of a large job (%)", mean(isLarge, localShare), unclaimed},
			{"duration of a small job (s)", mean(isSmall, duration), unclaimed},
			{"duration of a large job (s)", mean(isLarge, duration), unclaimed},
		},
	}}
}

// mapsOnBlocks draws mostly small jobs. Each map reads a block that lies on three nodes.
func mapsOnBlocks(seed uint64) (*traces.Workload, error) {
	random := sim.Stream(seed, "locality")
	apps, now := make([]traces.App, 300), 0.0
	for i := range apps {
		now += 4000 * random.ExpFloat64()
		apps[i] = traces.App{ID: fmt.Sprint("job", i), Type: traces.MapReduce, SubmitMs: int64(now)}
		sizes := []int{1, 1, 1, 2, 2, 5, 10, 50, 100, 300}
		for range sizes[random.IntN(len(sizes))] {
			block := traces.Tasks{Count: 1, DurationMs: 15_000 + random.Int64N(10_000)}
			for _, node := range random.Perm(localityNodes)[:3] {
				block.Hosts = append(block.Hosts, fmt.Sprint("n", node+1))
			}
			apps[i].Tasks = append(apps[i].Tasks, block)
		}
	}
	return traces.New(apps)
}
