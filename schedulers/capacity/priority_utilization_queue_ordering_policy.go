package capacity

import (
	"cmp"
)

// A queueOrder holds all that decides a queue's turn among its siblings, in one partition.
type queueOrder struct {
	usedCapacity float32
	accessible   bool
	guaranteed   bool
	priority     int // 0 unless the parent's ordering-policy is priority-utilization
	bySize       int // its position when the siblings go from the largest guarantee to the smallest
}

// before reports whether a queue is offered a node before a sibling. No two siblings tie.
func (a *queueOrder) before(b *queueOrder) bool {
	switch {
	case a.accessible != b.accessible:
		return a.accessible
	case a.guaranteed != b.guaranteed:
		return a.guaranteed
	case a.priority != b.priority && (a.usedCapacity < 1) == (b.usedCapacity < 1):
		return a.priority > b.priority // priority never puts a queue that has its guarantee before one that has not
	case a.usedCapacity != b.usedCapacity:
		return a.usedCapacity < b.usedCapacity
	}
	return a.bySize < b.bySize
}

func compareQueues(a, b *queuePartition) int {
	switch {
	case a == b:
		return 0
	case a.order.before(&b.order):
		return -1
	}
	return 1
}

// newOrder works out a queue's order afresh, given its position when its siblings are sorted by largestFirst.
func (p *queuePartition) newOrder(bySize int, byPriority bool) queueOrder {
	order := queueOrder{usedCapacity: p.usedCapacity(), accessible: p.accessible, guaranteed: p.share.AbsoluteCapacity != 0, bySize: bySize}
	if byPriority {
		order.priority = p.queue.Priority
	}
	return order
}

func largestFirst(a, b *queuePartition) int {
	if x, y := a.share.ConfiguredMinimum, b.share.ConfiguredMinimum; !x.IsZero() && !y.IsZero() {
		return cmp.Or(cmp.Compare(y.Memory, x.Memory), cmp.Compare(y.VCores, x.VCores))
	}
	return cmp.Compare(b.share.AbsoluteCapacity, a.share.AbsoluteCapacity)
}
