package capacity

// A monitorSleep is what a monitor remembers in order to leave out rounds.
type monitorSleep struct {
	// settled is set after a round that would be repeated exactly until Cluster.Changes moves from changes.
	settled bool
	changes uint64
}

// Fire runs the monitor's policy, unless the round would repeat the last one.
func (m *monitor) Fire() {
	cluster := m.cs.cluster
	if cluster.Frozen() || m.sleep.settled && m.sleep.changes == cluster.Changes && !cluster.EveryHeartbeat {
		m.pulse.Wake()
		return
	}
	outcome := m.policy.editSchedule()
	m.sleep = monitorSleep{settled: outcome == nothingToChange, changes: cluster.Changes}
	if outcome != nothingToWatch {
		m.pulse.Wake()
	}
}

// wake makes the next round of each monitor run.
func (all *monitors) wake() {
	for i := range all {
		all[i].sleep.settled = false
		all[i].pulse.Wake()
	}
}
