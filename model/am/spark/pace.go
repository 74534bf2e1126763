package spark

import "yarnsim/model"

// This file says which of Spark's own settings keeps a task waiting. No decision depends on it.

func (d *driver) pace() model.Pace {
	m := &d.manager
	if m.pendingTasks == 0 {
		return model.Pace{Unhurried: d.program.started}
	}
	for _, p := range m.profiles {
		if setting := m.holdsBack(p); setting != "" {
			return model.HeldBackBy(setting)
		}
	}
	return model.Pace{}
}

// holdsBack returns "" if the profile's tasks wait for nothing but executors that have been asked for.
func (m *allocationManager) holdsBack(p *profile) string {
	const prefix = "spark.dynamicAllocation."
	switch {
	case p.pending == 0:
		return ""
	case p.pending+p.running <= p.executors*p.slots:
		return "spark.locality.wait"
	case p.pending+p.running <= p.target*p.slots:
		return ""
	case m.dynamicSettings == nil:
		return "spark.executor.instances"
	case min(m.maxNumExecutorsNeeded(p), p.target) >= m.most:
		return prefix + "maxExecutors"
	case p.target >= m.maxNumExecutorsNeeded(p):
		return prefix + "executorAllocationRatio"
	case p.toAdd > 1 && m.sustained != m.backlog:
		return prefix + "sustainedSchedulerBacklogTimeout"
	default:
		return prefix + "schedulerBacklogTimeout"
	}
}
