package capacity

import (
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// node is the scheduler's own record of a node.
//
// A reserved node sleeps until it has room. Each heartbeat that it sleeps through would have counted
// as a re-reservation and a missed chance, so those are added when the counts are read.
type node struct {
	ran     sim.Moment // its last heartbeat that ran
	counted int64      // how many of its heartbeats the reservation has counted
	next    sim.Time   // the first that it has not
	removed bool
	queued  bool // for the next asynchronous pass
}

func nodeOf(n *schedulers.Node) *node { return n.Data.(*node) }

func (s *scheduler) reserve(n *schedulers.Node, r *schedulers.Request) {
	s.countReserved(s.cluster.Reserve(n, r), 1)
	own := nodeOf(n)
	own.counted, own.next = n.Beat.Count(), n.Beat.Next()
	requestOf(r).uncounted = min(requestOf(r).uncounted, own.next)
}

func (s *scheduler) unreserve(c *schedulers.Container) {
	s.cluster.Unreserve(c)
	s.ContainerEnded(c)
}

// reservationEnded comes when the reservation is off its node, and before its room is given back to its queue.
func (s *scheduler) reservationEnded(c *schedulers.Container) {
	if requestOf(c.Request).hasPlaces {
		countSlept(c, c.Node.Beat.Count())
	}
	s.countReserved(c, -1)
	s.passes.offer(c.Node)
}

func (s *scheduler) countReserved(c *schedulers.Container, sign int) {
	a, change := appOf(c.Attempt), c.Size.Times(sign)
	requestOf(c.Request).reReservations = 0
	requestOf(c.Request).reReservedSince = s.cluster.Clock.Moment()
	leaf := a.queue.parts[c.Node.Partition.Index]
	h := a.user.in(leaf)
	h.reserved = h.reserved.Plus(change)
	for p := leaf; p != nil; p = p.parent {
		p.reserved = p.reserved.Plus(change)
	}
}

// serveReservation is the whole heartbeat of a reserved node: it grants the reservation, renews it or drops it.
func (s *scheduler) serveReservation(n *schedulers.Node) {
	c, own := n.Reservation, nodeOf(n)
	r := c.Request
	countSlept(c, n.Beat.Count()-1)
	own.counted, own.next = n.Beat.Count(), n.Beat.Next()
	if r.Count == 0 {
		s.unreserve(c)
		return
	}
	if r.Attempt.Blacklisted(n) || !s.Fits(c.Size, n.Total) {
		n.Beat.Wake() // this heartbeat counts for nothing, so the next must not be counted unseen
		return
	}
	if requestOf(r).miss(r); n.Decommissioning {
		return
	}
	if !s.Fits(c.Size, n.Free) {
		requestOf(r).reReservations++
		return
	}
	level, _ := s.nearness(r, n)
	s.granting = true
	s.cluster.Fulfil(c, level)
	s.granting = false
	s.countReserved(c, -1)
	s.passes.offer(n)
	if r.ForAM {
		s.Headroom(r.Attempt)
	}
}

// countSleptBeats brings a request's counts up to date.
func (s *scheduler) countSleptBeats(r *schedulers.Request) {
	own, now := requestOf(r), s.cluster.Clock.Now()
	if now < own.uncounted {
		return
	}
	own.uncounted = forever
	for _, c := range r.Attempt.Reservations {
		if c.Request != r {
			continue
		}
		if nodeOf(c.Node).next <= now {
			countSlept(c, c.Node.Beat.Count())
		}
		own.uncounted = min(own.uncounted, nodeOf(c.Node).next)
	}
}

// countSlept counts a reserved node's heartbeats up to the given number, leaving out those from before a count was reset.
func countSlept(c *schedulers.Container, upTo int64) {
	own, beat := nodeOf(c.Node), c.Node.Beat
	slept := upTo - own.counted
	if slept <= 0 {
		return
	}
	since := func(reset sim.Moment) int64 {
		if reset.Time < own.next {
			return slept
		}
		early := (reset.Time - own.next) / beat.Period()
		moment := beat.Last() // for its rank
		if moment.Time = own.next + early*beat.Period(); moment.Before(reset) {
			early++
		}
		return max(slept-int64(early), 0)
	}
	request := requestOf(c.Request)
	request.reReservations += since(request.reReservedSince)
	if request.hasPlaces {
		request.missed += since(request.missedSince)
	}
	own.counted, own.next = upTo, own.next+sim.Time(slept)*beat.Period()
}

func (s *scheduler) nodeFreed(n *schedulers.Node, _ *schedulers.Container) {
	s.passes.offer(n)
	c := n.Reservation
	if c == nil || !s.Fits(c.Size, n.Free) && s.Fits(c.Size, n.Total) {
		return
	}
	if now := s.cluster.Clock.Moment(); n.Beat.Last() != now || nodeOf(n).ran == now { // else its heartbeat is about to run
		n.Beat.Wake()
	}
}
