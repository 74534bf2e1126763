package capacity

import (
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// requestCounts holds the two counters of a request that the heartbeats of its reserved nodes move. A reserved
// node sleeps until it has room, so the heartbeats that it has slept through are added when a counter is read.
type requestCounts struct {
	// opportunities counts the nodes that the request was offered since it last took a near one. Those count
	// even while it names no host, since it may name some later.
	opportunities sleptCounter
	// renewals counts the heartbeats of its reserved nodes since a reservation was last made or ended.
	renewals sleptCounter

	reservedNodes []reservedNode // in no order
	positions     *nodePositions // nil under multi-node placement, where every pass serves all reserved nodes
	// nextBeat is a time before which none of those has a heartbeat that is still to be counted.
	nextBeat sim.Time
	lastPass uint64 // of multi-node placement, in which it was counted
}

// nodePositions says, by node id, where each reserved node is in the list of its request. All requests share it.
type nodePositions []int32

func (p *nodePositions) set(node model.NodeID, position int) {
	for len(*p) <= int(node) {
		*p = append(*p, 0)
	}
	(*p)[node] = int32(position)
}

type sleptCounter struct {
	count   int64
	resetAt sim.Moment
}

type reservedNode struct {
	id      model.NodeID
	beat    *sim.Pulse
	counted int64    // how many of the node's heartbeats are accounted for
	next    sim.Time // the first that is not
}

func (s *skipping) newRequestCounts() requestCounts {
	if s.cs.multiNode != nil {
		return requestCounts{}
	}
	return requestCounts{positions: &s.reserved}
}

func (c *requestCounts) schedulingOpportunities(now sim.Time) int64 {
	c.catchUp(now)
	return c.opportunities.count
}

func (c *requestCounts) addSchedulingOpportunity() { c.opportunities.count++ }

func (c *requestCounts) resetSchedulingOpportunities(now sim.Moment) {
	c.opportunities = sleptCounter{resetAt: now}
}

func (c *requestCounts) reReservations(now sim.Time) int64 {
	c.catchUp(now)
	return c.renewals.count
}

func (c *requestCounts) addReReservation() { c.renewals.count++ }

// addReservation starts the re-reservations again, as Hadoop does for each reservation that is made or ends.
func (c *requestCounts) addReservation(node *schedulers.Node, now sim.Moment) {
	c.renewals = sleptCounter{resetAt: now}
	if c.positions == nil {
		return
	}
	beat := node.Beat
	c.positions.set(node.ID, len(c.reservedNodes))
	c.reservedNodes = append(c.reservedNodes, reservedNode{node.ID, beat, beat.Count(), beat.Next()})
	c.nextBeat = min(c.nextBeat, beat.Next())
}

func (c *requestCounts) removeReservation(node *schedulers.Node, now sim.Moment) {
	if c.positions != nil {
		c.removeReservedNode(node)
	}
	c.renewals = sleptCounter{resetAt: now}
}

func (c *requestCounts) removeReservedNode(node *schedulers.Node) {
	i, last := (*c.positions)[node.ID], len(c.reservedNodes)-1
	c.countSlept(&c.reservedNodes[i], node.Beat.Count())
	c.reservedNodes[i] = c.reservedNodes[last]
	c.positions.set(c.reservedNodes[i].id, int(i))
	c.reservedNodes = c.reservedNodes[:last]
}

// heartbeatRuns counts the heartbeats before the one that runs now, which the rules count themselves.
func (c *requestCounts) heartbeatRuns(node *schedulers.Node) {
	if c.positions == nil {
		return
	}
	reserved := &c.reservedNodes[(*c.positions)[node.ID]]
	c.countSlept(reserved, node.Beat.Count()-1)
	reserved.counted = node.Beat.Count()
	reserved.next = node.Beat.Next()
}

func (c *requestCounts) catchUp(now sim.Time) {
	if now < c.nextBeat {
		return
	}
	c.nextBeat = never
	for i := range c.reservedNodes {
		node := &c.reservedNodes[i]
		if node.next <= now {
			c.countSlept(node, node.beat.Count())
		}
		c.nextBeat = min(c.nextBeat, node.next)
	}
}

// countSlept counts a node's heartbeats up to the given number.
func (c *requestCounts) countSlept(node *reservedNode, upTo int64) {
	slept := upTo - node.counted
	if slept <= 0 {
		return
	}
	beat := node.beat
	c.renewals.addSlept(slept, node.next, beat)
	c.opportunities.addSlept(slept, node.next, beat)
	node.counted = upTo
	node.next += sim.Time(slept) * beat.Period()
}

// addSlept counts some heartbeats from a first one on, leaving out those from before the counter was reset.
func (c *sleptCounter) addSlept(beats int64, first sim.Time, pulse *sim.Pulse) {
	if first <= c.resetAt.Time {
		early := (c.resetAt.Time - first) / pulse.Period()
		nearest := pulse.Last() // for the node's turn within a millisecond
		nearest.Time = first + early*pulse.Period()
		if nearest.Before(c.resetAt) {
			early++
		}
		beats = max(beats-int64(early), 0)
	}
	c.count += beats
}
