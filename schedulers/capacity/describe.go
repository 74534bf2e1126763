package capacity

import (
	"yarnsim/schedulers"
)

// describe says what each queue gets of the cluster as it is, with nothing running.
func (s *scheduler) describe(amSize resource) (all []schedulers.QueueFacts) {
	s.ensureSized()
	s.root.each(func(q *queue) {
		for _, p := range q.parts {
			if !p.usable || p.partition.Nodes == 0 && len(s.cluster.Nodes) > 0 {
				continue
			}
			facts := schedulers.QueueFacts{Path: q.Path, Partition: p.partition.Name, Leaf: q.IsLeaf(), Guarantee: p.guarantee, Maximum: p.maximum}
			for above := p.parent; above != nil; above = above.parent {
				facts.Maximum = facts.Maximum.Min(above.maximum)
			}
			if q.IsLeaf() {
				s.describeLeaf(p, s.cluster.Round(amSize, q.MaximumAllocation), &facts)
			}
			all = append(all, facts)
		}
	})
	s.config.CheckAgainst(s.cluster.Total)
	s.cluster.Warn(s.config.Warnings()...)
	return all
}

func (s *scheduler) describeLeaf(p *part, am resource, facts *schedulers.QueueFacts) {
	q := p.queue
	if q.Stopped {
		return
	}
	facts.UserMaximum = facts.Maximum
	if q.UserLimitFactor != -1 && !p.guarantee.IsZero() {
		facts.UserMaximum = facts.Maximum.Min(p.userCeiling)
	}
	limit := s.amLimit(p)
	fit := s.Count(limit, am)
	if fit == 0 && len(s.cluster.Nodes) > 0 && !facts.Maximum.IsZero() {
		s.config.Warn(q.SettingKey(p.partition.Name, "maximum-am-resource-percent"),
			"the AMs of %s may hold %d MB, less than one of %d MB, so it runs one application at a time", q.Path, limit.Memory, am.Memory)
	}
	facts.AMs = min(int(min(max(fit, 1), s.Count(facts.Maximum, am))), q.MaxApps)
	for ; q != nil; q = q.parent {
		facts.AMs = min(facts.AMs, q.MaxParallelApps)
	}
}
