package fair

import (
	"fmt"
	"sort"

	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/schedulers"
)

// describe gives each queue's figures for a cluster on which every queue is active.
func (s *scheduler) describe(amSize model.Resource) []schedulers.QueueFacts {
	s.queues.root.setSteadyFairShare(s.cluster.Total)
	amSize = s.cluster.Round(amSize, s.cluster.MaxAllocation())
	var facts []schedulers.QueueFacts
	s.queues.root.walk(func(q *fsQueue) {
		fact := schedulers.QueueFacts{Path: q.Path, Leaf: q.isLeaf(), Guarantee: q.steadyFairShare, Maximum: q.mostHeld()}
		if q.isLeaf() {
			fact.UserMaximum = fact.Maximum
			fact.AMs = min(q.asLeaf.amsWithin(q.steadyFairShare, amSize), q.mostRunning())
			q.asLeaf.advise(amSize)
		} else {
			q.asParent.advise()
		}
		facts = append(facts, fact)
	})
	return facts
}

// mostHeld returns the most that a queue can hold on this cluster.
func (q *fsQueue) mostHeld() model.Resource {
	return q.effectiveMaxShare().Min(q.scheduler.cluster.Total)
}

// mostRunning returns the tightest running-applications limit from the queue up.
func (q *fsQueue) mostRunning() int {
	if q.parent == nil {
		return max(q.MaxRunningApps, 0)
	}
	return max(min(q.MaxRunningApps, q.parent.mostRunning()), 0)
}

// amsWithin returns how many AMs a leaf with the given fair share can start on an otherwise empty cluster.
func (l *fsLeafQueue) amsWithin(fairShare, size model.Resource) int {
	total := l.scheduler.cluster.Total
	fits := func(ams int) bool {
		held := size.Times(ams)
		availableToLast := total.Minus(size.Times(ams - 1))
		return held.FitsIn(l.mostHeld()) && (!l.ChecksAMShare() || held.FitsIn(l.computeMaxAMResource(fairShare, availableToLast)))
	}
	return sort.Search(int(total.Memory/max(size.Memory, 1)), func(ams int) bool { return !fits(ams + 1) })
}

func (l *fsLeafQueue) advise(amSize model.Resource) {
	most := l.mostHeld()
	shareWhenAlone := model.Resource{Memory: most.Memory}
	if l.steadyFairShare.VCores > 0 {
		shareWhenAlone = most
	}
	am := fmt.Sprintf("%s and %s", human.Memory(amSize.Memory), human.Plural(amSize.VCores, "vcore"))
	switch {
	case !amSize.FitsIn(l.maxShare()):
		l.warn("maxResources", "no application can start: the maximum is below one ApplicationMaster of %s", am)
	case !amSize.FitsIn(most) || l.MaxAMShare <= 0: // said of an ancestor, or when the file was read
	case l.amsWithin(shareWhenAlone, amSize) == 0:
		l.warn("maxAMShare", "no application can start: %g of the queue's largest share is below one ApplicationMaster of %s", l.MaxAMShare, am)
	case l.amsWithin(l.steadyFairShare, amSize) == 0:
		l.warn("maxAMShare", "no application can start while every queue is busy: %g of a share of %s is below one ApplicationMaster of %s",
			l.MaxAMShare, human.Memory(l.steadyFairShare.Memory), am)
	}
}

func (p *fsParentQueue) advise() {
	var promised int64
	for _, child := range p.children {
		promised += child.Min.Memory
	}
	if most := p.mostHeld(); promised > most.Memory {
		p.warn("minResources", "the minima of its children add up to %s, and it can hold only %s", human.Memory(promised), human.Memory(most.Memory))
	}
	if !p.scheduler.cluster.Rules.Minimum.FitsIn(p.maxShare()) {
		p.warn("maxResources", "nothing below it can run: the maximum is below the minimum allocation")
	}
}

// warn reports an element of a queue that the file declares.
func (q *fsQueue) warn(element, format string, args ...any) {
	if declared := q.scheduler.queues.allocations.Queue(q.Path); declared != nil {
		q.scheduler.cluster.Warn(declared.Finding(element, format, args...))
	}
}
