package spark

import (
	"container/heap"

	"yarnsim/sim"
)

// A medianIndex finds the median of a growing list of times. Like Spark's MedianHeap it keeps each half in a heap.
type medianIndex struct {
	lower timeHeap // negated, so that its top is the longest
	upper timeHeap // as many as lower, or one more
}

func (x *medianIndex) len() int { return len(x.lower) + len(x.upper) }

// median returns the middle time, or the longer of the two in the middle.
func (x *medianIndex) median() sim.Time { return x.upper[0] }

func (x *medianIndex) add(t sim.Time) {
	heap.Push(&x.upper, t)
	heap.Push(&x.lower, -heap.Pop(&x.upper).(sim.Time))
	if len(x.lower) > len(x.upper) {
		heap.Push(&x.upper, -heap.Pop(&x.lower).(sim.Time))
	}
}

// A timeHeap has its least time on top.
type timeHeap []sim.Time

func (h timeHeap) Len() int           { return len(h) }
func (h timeHeap) Less(i, j int) bool { return h[i] < h[j] }
func (h timeHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *timeHeap) Push(t any)        { *h = append(*h, t.(sim.Time)) }

func (h *timeHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
