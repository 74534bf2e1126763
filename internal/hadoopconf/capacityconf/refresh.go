package capacityconf

import (
	"cmp"
	"slices"

	"yarnsim/internal/hadoopconf/capacityconf/placement"
)

// Succeed makes a fresh reading the successor of old, as a refresh does, or says why it cannot be.
// Queues keep their order and state, and those created on demand are read again. Busy reports
// whether a queue has applications.
func (c *Config) Succeed(old *Config, busy func(*Queue) bool) error {
	// These are read only when the ResourceManager starts.
	c.Calculator, c.AsyncInterval = old.Calculator, old.AsyncInterval
	old.Root.Walk(func(was *Queue) {
		switch q := c.byPath[was.Path]; {
		case q != nil:
			c.checkChange(was, q, busy(was))
		case was.InPlan():
			c.keepInPlan(was, busy(was))
		case was.Dynamic:
			c.recreate(was, busy(was))
		default:
			key := QueueKey(was.Parent.Path, "queues")
			if !was.Stopped && c.settings.String(QueueKey(was.Path, "state"), "") != "STOPPED" {
				c.settings.Refuse(key, "%s cannot be removed while it is RUNNING: set its state to STOPPED first", was.Path)
			} else if busy(was) {
				c.settings.Refuse(key, "%s cannot be removed while it has applications", was.Path)
			}
		}
	})
	c.Root.Walk(func(q *Queue) {
		if was := old.byPath[q.Path]; was != nil {
			place := func(child *Queue) uint { return uint(slices.Index(was.Children, old.byPath[child.Path])) } // new ones last
			slices.SortStableFunc(q.Children, func(a, b *Queue) int { return cmp.Compare(place(a), place(b)) })
		}
	})
	return c.settings.Err()
}

func (c *Config) checkChange(was, q *Queue, busy bool) {
	s := c.settings
	switch {
	case (was.Plan == nil) != (q.Plan == nil):
		s.Refuse(q.Key("reservable"), "a refresh cannot switch this on or off for a queue that exists")
	case was.IsLeaf() && !q.IsLeaf() && (busy || !was.Stopped && !q.Stopped):
		s.Refuse(q.Key("queues"), "the leaf %s cannot become a parent until it is STOPPED and empty", q.Path)
	case !was.IsLeaf() && (was.Kind == placement.Managed) != (q.Kind == placement.Managed):
		s.Refuse(q.Key(managed+"enabled"), "a refresh cannot switch this on or off for a parent queue")
	case was.IsLeaf() && q.IsLeaf() && !was.MaximumAllocation.FitsIn(q.MaximumAllocation):
		key := q.inheritedKey("maximum-allocation")
		for _, unit := range []string{"-vcores", "-mb"} {
			if other := q.inheritedKey("maximum-allocation" + unit); s.Has(other) {
				key = other
			}
		}
		s.Refuse(key, "a refresh cannot lower the maximum allocation of %s from %v to %v", q.Path, was.MaximumAllocation, q.MaximumAllocation)
	}
	if !s.Has(q.Key("state")) && was.IsLeaf() == q.IsLeaf() {
		q.Stopped = was.Stopped || q.Parent != nil && q.Parent.Stopped
	}
}

func (c *Config) recreate(was *Queue, busy bool) {
	parent := c.byPath[was.Parent.Path]
	if parent == nil || parent.IsLeaf() {
		if busy {
			c.settings.Refuse(was.Parent.Key("queues"), "%s cannot be removed while %s has applications", was.Parent.Path, was.Path)
		}
		return
	}
	// A parent that no longer creates queues keeps those that it has.
	kind := parent.Kind
	parent.Kind = was.Parent.Kind
	q := c.draftChild(parent, was.Name, was.IsLeaf())
	parent.Kind = kind
	for _, share := range q.Shares {
		share.deactivated = was.Share(share.Label).deactivated
	}
	c.attach(q)
}
