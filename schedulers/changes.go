package schedulers

import (
	"cmp"
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// A changeSet gathers what changes during a millisecond. At its end it tells the observer and
// brings the wait causes up to date.
type changeSet struct {
	cluster  *Cluster
	observer model.Observer
	timer    sim.Timer
	report   model.QueueReport // for the observer, who does not keep it
	usage    model.Usage

	nodes        []*Node
	attempts     []*Attempt
	reconsidered []*Queue
	used         []*Queue // the leaves whose usage has changed, in an order that no idle heartbeat affects
	redefined    []*Queue // they are new, or have new bounds
	everything   bool     // the cluster's size or its configuration has changed
}

func (s *changeSet) init(cluster *Cluster, observer model.Observer) {
	s.cluster, s.observer = cluster, observer
	s.timer.Init(model.EndOfMillisecond, cluster.Rank(0), s)
	s.timer.Background = true
}

func (s *changeSet) schedule() {
	if !s.timer.IsSet() {
		s.cluster.Clock.Set(&s.timer, s.cluster.Clock.Now())
	}
}

// Reconsider says that the hook OwnRefusal may answer differently for an attempt.
func (c *Cluster) Reconsider(a *Attempt) {
	if !a.reconsidered {
		a.reconsidered = true
		c.changed.attempts = append(c.changed.attempts, a)
		c.changed.schedule()
	}
}

// ReconsiderQueue says that the hooks QueueRefusal and UserRefusal may answer differently for a queue or its ancestors.
func (c *Cluster) ReconsiderQueue(q *Queue) {
	for ; q != nil && !q.reconsidered; q = q.Parent {
		q.reconsidered = true
		c.changed.reconsidered = append(c.changed.reconsidered, q)
		c.changed.schedule()
	}
}

func (c *Cluster) queueRedefined(q *Queue) {
	if !q.redefined {
		q.redefined = true
		c.changed.redefined = append(c.changed.redefined, q)
	}
	c.ReconsiderQueue(q)
}

func (c *Cluster) usageChanged(leaf *Queue) {
	c.Changes++
	c.changed.noteUsed(leaf)
	c.ReconsiderQueue(leaf)
}

func (s *changeSet) noteUsed(leaf *Queue) {
	if !leaf.used {
		leaf.used = true
		s.used = append(s.used, leaf)
	}
}

func (c *Cluster) nodeChanged(node *Node) {
	c.Changes++
	if !node.changed {
		node.changed = true
		c.changed.nodes = append(c.changed.nodes, node)
		c.changed.schedule()
	}
}

// Fire ends the millisecond.
func (s *changeSet) Fire() {
	if s.everything {
		s.includeEveryQueue()
	}
	if len(s.redefined) > 0 {
		s.reportBounds()
	}
	s.reportUsage()
	s.updateWaits()
}

func (s *changeSet) includeEveryQueue() {
	s.everything = false
	for _, q := range s.cluster.Queues {
		s.cluster.queueRedefined(q)
	}
	s.cluster.Clock.Cancel(&s.timer)
}

// reportBounds goes by id, which puts parents first.
func (s *changeSet) reportBounds() {
	slices.SortFunc(s.redefined, func(a, b *Queue) int { return cmp.Compare(a.ID, b.ID) })
	for _, q := range s.redefined {
		q.redefined = false
		s.report = model.QueueReport{ID: q.ID, Parent: -1, Path: q.Path, Guarantee: q.guarantee, Maximum: q.maximum.Min(s.cluster.Total)}
		if q.Parent != nil {
			s.report.Parent = q.Parent.ID
		}
		s.observer.QueueDefined(s.cluster.Clock.Now(), &s.report)
	}
	s.redefined = s.redefined[:0]
}

func (s *changeSet) reportUsage() {
	for _, q := range s.used {
		q.used = false
		s.usage = q.Usage
		s.usage.Used = s.usage.Used.Plus(q.absent)
		s.usage.Pending = s.usage.Pending.Plus(q.unplaced)
		s.observer.QueueUsed(s.cluster.Clock.Now(), q.ID, &s.usage)
	}
	s.used = s.used[:0]
}

// updateWaits goes from the top of the tree of gates down.
func (s *changeSet) updateWaits() {
	waits := &s.cluster.waits
	if len(s.nodes) > 0 {
		for _, node := range s.nodes {
			node.changed = false
			waits.countRoom(node)
		}
		if len(s.cluster.placements.watch.requests) > 0 {
			waits.reviewConstraints(s.nodes)
		}
		s.nodes = s.nodes[:0]
		waits.judgeRooms()
	}
	for _, q := range s.reconsidered {
		q.reconsidered = false
		waits.judgeQueue(q)
	}
	s.reconsidered = s.reconsidered[:0]
	for _, a := range s.attempts {
		a.reconsidered = false
		waits.judgeApp(a.App)
	}
	clear(s.attempts)
	s.attempts = s.attempts[:0]
}
