package fair

import (
	"cmp"
	"slices"
)

// A priorityIndex counts applications by priority.
type priorityIndex struct {
	priorities []int32 // those that have any, highest first
	counts     []int
}

// add counts applications, or takes them off if the change is negative.
func (x *priorityIndex) add(priority int32, change int) {
	i, found := slices.BinarySearchFunc(x.priorities, priority, func(at, wanted int32) int { return cmp.Compare(wanted, at) })
	if !found {
		x.priorities = slices.Insert(x.priorities, i, priority)
		x.counts = slices.Insert(x.counts, i, 0)
	}
	x.counts[i] += change
	if x.counts[i] == 0 {
		x.priorities = slices.Delete(x.priorities, i, i+1)
		x.counts = slices.Delete(x.counts, i, i+1)
	}
}
