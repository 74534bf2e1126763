package tez

import "yarnsim/model/am/internal/work"

// A containerIndex finds an attempt's containers by what they do. Only container.become changes that,
// and it takes the container out of the index before and puts it back after.
type containerIndex struct {
	held     work.SortedIndex[container]   // in order of arrival
	fetching []work.SortedIndex[container] // by the vertex of their task, and then in order of arrival
	working  []int                         // how many, by vertex

	idle        work.SortedIndex[container]   // in the order in which they became so
	idleByShape []work.SortedIndex[container] // in the same order
	untimed     work.SortedIndex[container]   // the idle ones that are kept without a timeout, in the same order
}

func newContainerIndex(p *plan) *containerIndex {
	return &containerIndex{
		fetching:    make([]work.SortedIndex[container], len(p.vertices)),
		working:     make([]int, len(p.vertices)),
		idleByShape: make([]work.SortedIndex[container], p.shapes),
	}
}

// enter files a container under its state.
func (x *containerIndex) enter(c *container) {
	switch c.state {
	case starting:
		c.arrival = x.held.Append(c)
	case fetching:
		x.fetching[c.task.vertex.index].Put(c.arrival, c)
	case working:
		x.working[c.task.vertex.index]++
	case idle:
		c.idleTurn = x.idle.Append(c)
		x.idleByShape[c.shape].Put(c.idleTurn, c)
	case gone:
		x.held.Remove(c.arrival)
	}
}

// leave takes a container from under its state.
func (x *containerIndex) leave(c *container) {
	switch c.state {
	case fetching:
		x.fetching[c.task.vertex.index].Remove(c.arrival)
	case working:
		x.working[c.task.vertex.index]--
	case idle:
		x.idle.Remove(c.idleTurn)
		x.idleByShape[c.shape].Remove(c.idleTurn)
		x.untimed.Remove(c.idleTurn)
	}
}

// noteUntimed records that an idle container has no timer.
func (x *containerIndex) noteUntimed(c *container) { x.untimed.Put(c.idleTurn, c) }

// takeUntimed returns and forgets the first idle container without a timer, or nil.
func (x *containerIndex) takeUntimed() *container {
	c := x.untimed.First()
	if c != nil {
		x.untimed.Remove(c.idleTurn)
	}
	return c
}
