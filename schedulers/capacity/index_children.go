package capacity

import (
	"slices"
	"sort"
)

// A childIndex lists those of a parent's children that ask for a partition, in the order in which they
// are offered its nodes. Hadoop sorts all the children for each offer.
type childIndex struct {
	queues []*queuePartition
}

func (x *childIndex) clear() { x.queues = x.queues[:0] }

// update follows a child that has begun or ceased to ask.
func (x *childIndex) update(child *queuePartition) {
	i := countBefore(x.queues, &child.order)
	if child.asks() {
		x.queues = slices.Insert(x.queues, i, child)
	} else {
		x.queues = slices.Delete(x.queues, i, i+1)
	}
}

// setUsedCapacity changes a child's order, and moves the child if it is listed.
func (x *childIndex) setUsedCapacity(child *queuePartition, usedCapacity float32) {
	if !child.asks() {
		child.order.usedCapacity = usedCapacity
		return
	}
	from := countBefore(x.queues, &child.order)
	grew := usedCapacity > child.order.usedCapacity
	child.order.usedCapacity = usedCapacity
	var to int
	if grew {
		to = from + countBefore(x.queues[from+1:], &child.order)
		copy(x.queues[from:to], x.queues[from+1:])
	} else {
		to = countBefore(x.queues[:from], &child.order)
		copy(x.queues[to+1:], x.queues[to:from])
	}
	x.queues[to] = child
}

// countBefore returns how many of some sorted queues come before an order.
func countBefore(queues []*queuePartition, order *queueOrder) int {
	return sort.Search(len(queues), func(i int) bool { return !queues[i].order.before(order) })
}
