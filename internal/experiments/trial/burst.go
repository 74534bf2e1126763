package trial

import (
	"slices"
	"strconv"
	"strings"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/internal/experiments"
	"yarnsim/results"
	"yarnsim/traces"
)

// This file keeps out the changes under which AMs can take all the room that their tasks need. The trace need not
// show that, so it is tried with a burst: more of a queue's applications at once than the cluster could start.

const largestBurst = 10_000

// deadlocks reports whether a state's changes deadlock under a burst, where the cluster as it is does not.
// A change to the AM limit must hold by itself.
func (s *search) deadlocks(st *state, variant experiments.Variant) bool {
	for _, p := range st.pulls {
		queue := p.lever.Queue
		if queue == "" || !s.jams(variant.Inputs, queue) {
			continue
		}
		if _, known := s.bursts[queue]; !known {
			s.bursts[queue] = s.jams(s.inputs, queue)
		}
		if !s.bursts[queue] || p.lever.IsAMLimit() {
			return true
		}
	}
	return false
}

func (s *search) jams(in config.Inputs, queue string) bool {
	burst := s.burstIn(queue)
	scenario, err := in.Resolve(s.Runner.Workload)
	if err != nil || len(burst.Apps) == 0 {
		return false
	}
	scenario.Events, scenario.Faults, scenario.Targets, scenario.Until = nil, nil, nil, 0
	scenario.TaskCores, scenario.EveryHeartbeat, scenario.CheckInvariants = nil, false, false
	result, err := yarnsim.Run(s.ctx, scenario, burst, yarnsim.Options{})
	return err == nil && result.FilledByAMs() != ""
}

// burstIn repeats the applications of a queue, each with its own AM and one short task.
func (s *search) burstIn(queue string) *traces.Workload {
	start, traced := s.start.runs.Result, s.Runner.Workload.Apps
	var kinds []traces.App
	for i := range traced {
		if isIn(&start.Apps[i], queue) && len(traced[i].Tasks) > 0 {
			kinds = append(kinds, briefCopy(&traced[i]))
		}
	}
	burst := &traces.Workload{OriginMs: s.Runner.Workload.OriginMs}
	for asked := int64(0); len(kinds) > 0 && asked <= 2*start.Summary.Cluster.MemoryMB && len(burst.Apps) < largestBurst; {
		app := kinds[len(burst.Apps)%len(kinds)]
		app.ID = strconv.Itoa(len(burst.Apps))
		burst.Apps = append(burst.Apps, app)
		asked += int64(app.AMMemoryMB)
	}
	return burst
}

func isIn(a *results.App, queue string) bool {
	return a.Queue == queue || strings.HasPrefix(a.Queue, queue+".")
}

func briefCopy(app *traces.App) traces.App {
	row := slices.MaxFunc(app.Tasks, func(a, b traces.Tasks) int { return int(a.MemoryMB - b.MemoryMB) })
	task := traces.Tasks{Stage: "main", Count: 1, DurationMs: 1000, MemoryMB: row.MemoryMB, VCores: row.VCores, Label: row.Label, Resources: row.Resources}
	return traces.App{Name: app.Name, Tags: app.Tags, Type: traces.Generic, Queue: app.Queue, User: app.User,
		AMMemoryMB: app.AMMemoryMB, AMVCores: app.AMVCores, AMLabel: app.AMLabel, AMResources: app.AMResources, Tasks: []traces.Tasks{task}}
}
