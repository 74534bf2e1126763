package capacity

import (
	"slices"

	"yarnsim/schedulers"
	"yarnsim/sim"
)

// requestCounts holds the two counters of a request that the heartbeats of its reserved nodes move. A reserved
// node sleeps until it has room, so the heartbeats that it has slept through are added when a counter is read.
type requestCounts struct {
	// opportunities counts the nodes that the request was offered since it last took a near one.
	opportunities sleptCounter
	// namedPlaces is set once the request has named a host or a rack. Before that, opportunities do not matter.
	namedPlaces bool
	// renewals counts the heartbeats of its reserved nodes since a reservation was last made or ended.
	renewals sleptCounter

	reservedNodes []reservedNode // the oldest reservation first
	// nextBeat is a time before which none of those has a heartbeat that is still to be counted.
	nextBeat sim.Time
}

type sleptCounter struct {
	count   int64
	resetAt sim.Moment
}

type reservedNode struct {
	reservation *schedulers.Container
	counted     int64    // how many of the node's heartbeats are accounted for
	next        sim.Time // the first that is not
}

func (c *requestCounts) schedulingOpportunities(now sim.Time) int64 {
	c.catchUp(now)
	return c.opportunities.count
}

func (c *requestCounts) addSchedulingOpportunity(namesPlaces bool) {
	c.namedPlaces = c.namedPlaces || namesPlaces
	if c.namedPlaces {
		c.opportunities.count++
	}
}

func (c *requestCounts) resetSchedulingOpportunities(now sim.Moment) {
	c.opportunities = sleptCounter{resetAt: now}
}

func (c *requestCounts) reReservations(now sim.Time) int64 {
	c.catchUp(now)
	return c.renewals.count
}

func (c *requestCounts) addReReservation() { c.renewals.count++ }

// addReservation starts the re-reservations again, as Hadoop does for each reservation that is made or ends.
func (c *requestCounts) addReservation(reservation *schedulers.Container, now sim.Moment) {
	beat := reservation.Node.Beat
	c.reservedNodes = append(c.reservedNodes, reservedNode{reservation, beat.Count(), beat.Next()})
	c.nextBeat = min(c.nextBeat, beat.Next())
	c.renewals = sleptCounter{resetAt: now}
}

func (c *requestCounts) removeReservation(reservation *schedulers.Container, now sim.Moment) {
	i := c.position(reservation)
	if c.namedPlaces {
		c.countSlept(&c.reservedNodes[i], reservation.Node.Beat.Count())
	}
	c.reservedNodes = slices.Delete(c.reservedNodes, i, i+1)
	c.renewals = sleptCounter{resetAt: now}
}

// heartbeatRuns counts the heartbeats before the one that runs now, which the rules count themselves.
func (c *requestCounts) heartbeatRuns(reservation *schedulers.Container) {
	node, beat := &c.reservedNodes[c.position(reservation)], reservation.Node.Beat
	c.countSlept(node, beat.Count()-1)
	node.counted, node.next = beat.Count(), beat.Next()
}

func (c *requestCounts) position(reservation *schedulers.Container) int {
	return slices.IndexFunc(c.reservedNodes, func(node reservedNode) bool { return node.reservation == reservation })
}

func (c *requestCounts) catchUp(now sim.Time) {
	if now < c.nextBeat {
		return
	}
	c.nextBeat = never
	for i := range c.reservedNodes {
		node := &c.reservedNodes[i]
		if node.next <= now {
			c.countSlept(node, node.reservation.Node.Beat.Count())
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
	beat := node.reservation.Node.Beat
	c.renewals.addSlept(slept, node.next, beat)
	if c.namedPlaces {
		c.opportunities.addSlept(slept, node.next, beat)
	}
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
