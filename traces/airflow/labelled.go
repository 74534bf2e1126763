package airflow

import "slices"

// addLabelled makes runs of the applications that name their task and run, where no export has those.
func (w *Workflows) addLabelled(members []*member) {
	members = slices.DeleteFunc(slices.Clone(members), func(m *member) bool { return !m.label.namesTask() })
	// Those that carry both a run's id and its date come first, and tie the two together.
	slices.SortStableFunc(members, func(a, b *member) int { return len(b.label.runKeys()) - len(a.label.runKeys()) })
	for _, m := range members {
		if m.label.runKeys() == nil {
			w.Runless++
			continue
		}
		t := w.labelledTask(m.label)
		s := w.run(t.dag, m.label).step(t)
		index := int64(unmapped)
		if m.label.MapIndex != nil {
			index = *m.label.MapIndex
		}
		m.instance = s.instance(index)
		w.Labelled++
	}
}

func (w *Workflows) labelledTask(label Label) *task {
	if known := w.tasks[label.taskKey()]; known != nil {
		return known[0]
	}
	d := w.dagsAny[label.DAG]
	if d == nil {
		d = w.dag(label.DAG)
	}
	return w.task(d, label.Task)
}

// inferOutcomes lets the applications speak for the instances that no export has: each ended as its last one did.
func inferOutcomes(instances []*instance) {
	for _, in := range instances {
		if in.exported {
			continue
		}
		in.skipped = len(in.members) == 0
		for _, m := range in.members {
			in.startMs = min(in.startMs, m.SubmitMs)
			if in.successMs == never {
				in.successMs = m.successMs()
			} else {
				in.successMs = max(in.successMs, m.successMs())
			}
		}
	}
}

// mayBeMapped reports whether an instance that no export has ran applications side by side. They
// may be of a mapped task whose tags lack the index, and then their order is chance.
func (in *instance) mayBeMapped() bool {
	if in.exported || in.index != unmapped {
		return false
	}
	for i := 1; i < len(in.members); i++ {
		if end := in.members[i-1].successMs(); end != never && end > in.members[i].SubmitMs+slackMs {
			return true
		}
	}
	return false
}
