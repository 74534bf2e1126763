package results

// Statistics are those of each measure that a table of runs has.
var Statistics = []string{"mean", "p50", "p95", "p99", "max"}

// Measures are in the order of that table's columns.
var Measures = []Measure{Start, Duration, Wait, Slowdown, Lateness, BoundedSlowdown, GangWait}

// Column names a statistic of the measure, such as start_p95_ms.
func (m Measure) Column(statistic string) string {
	if m.IsRatio() {
		return string(m) + "_" + statistic
	}
	return string(m) + "_" + statistic + "_ms"
}

// Figure returns one of the Statistics of a measure, and whether any application has that measure.
func (s *AppStats) Figure(m Measure, statistic string) (float64, bool) {
	d := map[Measure]*Distribution{Start: &s.Start, Duration: &s.Duration, Wait: &s.Wait, Slowdown: &s.Slowdown,
		Lateness: &s.Lateness, BoundedSlowdown: &s.BoundedSlowdown, GangWait: &s.GangWait}[m]
	return map[string]float64{"mean": d.Mean, "p50": d.P50, "p95": d.P95, "p99": d.P99, "max": d.Max}[statistic], d.Count > 0
}

// FiguresByColumn returns the figures of the whole run, under their names in a table of runs. One that it lacks is left out.
func (s *Summary) FiguresByColumn() map[string]float64 {
	t := &s.Totals
	figures := map[string]float64{
		"cluster_nodes": float64(s.Cluster.Nodes), "apps": float64(t.Apps), "incomplete": float64(t.Incomplete()),
		"cluster_memory_mb": float64(s.Cluster.MemoryMB), "cluster_vcores": float64(s.Cluster.VCores),
		"containers": float64(t.Containers), "end_ms": float64(s.End), "memory_in_use": t.Utilisation[s.Resources[0]],
		"idle_while_waiting": t.IdleWhileWaiting, "fairness": t.Fairness, "preempted_share": t.Exits["preempted"].Share,
	}
	if share, ok := t.NodeLocal(); ok {
		figures["node_local_share"] = share
	}
	if s.Cluster.Cost > 0 {
		figures["cost"] = s.Cluster.Cost
	}
	for _, measure := range Measures {
		for _, statistic := range Statistics {
			if value, has := t.Figure(measure, statistic); has {
				figures[measure.Column(statistic)] = value
			}
		}
	}
	return figures
}
