package results

import (
	"sync"

	"yarnsim/internal/hadoopconf/secret"
	"yarnsim/internal/version"
	"yarnsim/model"
	"yarnsim/sim"
)

// The names of the resource types that every run has.
const (
	memoryMB = "memory_mb"
	vcores   = "vcores"
)

// Finish returns the result of a run that has ended. Its inputs, assumptions and targets are the caller's to add.
func (r *Recorder) Finish(outcome model.Outcome) (*Result, error) {
	r.takeTallyBack()
	r.handOver()
	if r.err != nil {
		return nil, r.err
	}
	end, scenario := outcome.End, r.scenario
	events := r.incidents.close()
	result := &Result{
		Summary: Summary{
			FormatVersion: FormatVersion, Version: version.Number, Scheduler: secret.Scheduler(r.scenario.Scheduler), Seed: r.scenario.Seed,
			Day: r.workload.Day, OriginMs: r.workload.OriginMs, MeasureFrom: r.measureFrom, MeasureTo: sim.Time(r.workload.MeasureToMs),
			End: end, Interval: intervalFor(end), Resources: r.resources, Stuck: outcome.Stuck,
			Queues: []QueueSummary{}, Targets: []Verdict{}, Assumptions: []string{},
			Basis: BasisOf(r.workload, outcome.Warnings), SchedulerCounts: countsAll,
			KeepsSpans: true, Partitions: outcome.Partitions, Reservations: outcome.Reservations, Incidents: worstFaults(events),
		},
		Apps:     r.apps,
		Events:   events,
		Sizes:    r.closeSizes(end),
		Steps:    outcome.Steps,
		settings: sync.OnceValue(func() map[string]string { return settingsOf(scenario) }),
		Timeline: Timeline{Intervals: intervalsUpTo(end)},
	}
	if outcome.MemoryOnly {
		result.Summary.SchedulerCounts = countsMemory
	}
	r.tally.closeApps(result.Apps, end)
	r.closeUses(outcome.Uses)
	r.closeStatements(outcome.Statements, end)
	r.tally.advanceIdle(end)
	paid := r.closeCluster(&result.Summary.Cluster, end)
	r.tally.closeQueues(result, paid)
	result.Timeline.Nodes = r.tally.closeNodes(end)
	if r.manager != nil {
		r.manager.close(result, r.tally.activeNodes.close(end))
	}
	r.closeSubClusters(result)
	result.Summary.Totals.AppStats = result.Describe(result.Select(nil))
	for i := range r.workload.Apps {
		if r.workload.Apps[i].PooledSession {
			result.Summary.Totals.Containers += result.Apps[i].Containers
		}
	}
	r.closeNodeUse(&result.Summary, outcome.NodeUse)
	result.Summary.Uncounted = len(r.apps) - result.Summary.Totals.Apps
	result.Summary.Workflows = result.Workflows().describe()
	result.Summary.Losses = r.tally.losses.largestFirst()
	result.Summary.Opportunistic = r.tally.opportunistic
	if outcome.Stuck {
		result.Summary.StuckReason = stuckReason(result)
	}
	return result, nil
}

// closeCluster fills in the cluster, and returns what was paid for of each resource type.
func (r *Recorder) closeCluster(cluster *Cluster, end sim.Time) []curve {
	t := r.tally
	nodes, paid := r.closeRentals(end)
	for i := range paid {
		paid[i].area += t.resized[i].close(end).area
		paid[i].peak = max(paid[i].peak, t.capacity[i].peakUpTo(end)) // a node may have been made larger
	}
	if end > r.measureFrom {
		*cluster = Cluster{Nodes: nodes.peak, MemoryMB: paid[0].peak, VCores: paid[1].peak, NodeHours: ratio(nodes.area, float64(sim.Hour))}
	} else { // no time is counted, so there are no peaks
		*cluster = Cluster{Nodes: t.activeNodes.value, MemoryMB: t.capacity[0].value, VCores: t.capacity[1].value}
	}
	r.closeCosts(cluster)
	return paid
}
