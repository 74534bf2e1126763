package fair

import (
	"fmt"
	"sort"

	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/schedulers"
)

// describe gives each queue's figures for a cluster on which every queue runs something.
func (s *scheduler) describe(amSize model.Resource) []schedulers.QueueFacts {
	s.followCluster()
	s.divideSteadily()
	amSize = s.cluster.Round(amSize, s.cluster.MaxAllocation())
	var facts []schedulers.QueueFacts
	s.root.walk(func(q *queue) {
		fact := schedulers.QueueFacts{Path: q.Path, Leaf: q.isLeaf, Guarantee: q.steady, Maximum: q.reach().Min(s.total)}
		if q.isLeaf {
			fact.UserMaximum, fact.AMs = fact.Maximum, min(s.amsWithin(q, q.steady, amSize), q.mostRunning())
			s.adviseLeaf(q, amSize)
		} else {
			s.adviseParent(q)
		}
		facts = append(facts, fact)
	})
	return facts
}

// amsWithin returns how many AMs a leaf with the given share can start on an otherwise empty cluster.
func (s *scheduler) amsWithin(leaf *queue, share, size model.Resource) int {
	fits := func(ams int) bool {
		held := size.Times(ams)
		return held.FitsIn(leaf.reach().Min(s.total)) &&
			(!leaf.ChecksAMShare() || held.FitsIn(s.amLimit(leaf, share, s.total.Minus(size.Times(ams-1)))))
	}
	return sort.Search(int(s.total.Memory/max(size.Memory, 1)), func(ams int) bool { return !fits(ams + 1) })
}

// mostRunning returns the tightest running-applications limit from the queue up.
func (q *queue) mostRunning() int {
	if q.parent == nil {
		return max(q.MaxRunningApps, 0)
	}
	return max(min(q.MaxRunningApps, q.parent.mostRunning()), 0)
}

func (s *scheduler) adviseLeaf(q *queue, amSize model.Resource) {
	reach := q.reach().Min(s.total)
	alone := model.Resource{Memory: reach.Memory}
	if q.steady.VCores > 0 {
		alone = reach
	}
	am := fmt.Sprintf("%s and %s", human.Memory(amSize.Memory), human.Plural(amSize.VCores, "vcore"))
	switch {
	case !amSize.FitsIn(q.max):
		s.advise(q, "maxResources", "no application can start: the maximum is below one ApplicationMaster of %s", am)
	case !amSize.FitsIn(reach) || q.MaxAMShare <= 0: // said of an ancestor, or when the file was read
	case s.amsWithin(q, alone, amSize) == 0:
		s.advise(q, "maxAMShare", "no application can start: %g of the queue's largest share is below one ApplicationMaster of %s", q.MaxAMShare, am)
	case s.amsWithin(q, q.steady, amSize) == 0:
		s.advise(q, "maxAMShare", "no application can start while every queue is busy: %g of a share of %s is below one ApplicationMaster of %s",
			q.MaxAMShare, human.Memory(q.steady.Memory), am)
	}
}

func (s *scheduler) adviseParent(q *queue) {
	var promised int64
	for _, child := range q.children {
		promised += child.Min.Memory
	}
	if reach := q.reach().Min(s.total); promised > reach.Memory {
		s.advise(q, "minResources", "the minima of its children add up to %s, and it can hold only %s", human.Memory(promised), human.Memory(reach.Memory))
	}
	if !s.cluster.Rules.Minimum.FitsIn(q.max) {
		s.advise(q, "maxResources", "nothing below it can run: the maximum is below the minimum allocation")
	}
}

func (s *scheduler) advise(q *queue, element, format string, args ...any) {
	if declared := s.allocations.Queue(q.Path); declared != nil {
		s.cluster.Warn(declared.Finding(element, format, args...))
	}
}
