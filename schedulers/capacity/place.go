package capacity

import (
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// request is the scheduler's own record of what an attempt wants at one priority.
type request struct {
	// missed counts the nodes that it was offered since its last local grant, from when it first named a place.
	missed     int64
	hasPlaces  bool
	holdingOut bool // it passed up the last node for a nearer one
	// offers counts the nodes that it was offered since its last grant in the default partition.
	offers int64
	// reReservations counts the heartbeats of its reserved nodes since a reservation was last made or ended.
	reReservations int64
	// These are the last moments at which missed and ReReservations went back to 0.
	missedSince, reReservedSince sim.Moment
	// uncounted is a time before which none of its reserved nodes has a heartbeat that is still to be counted.
	uncounted sim.Time
}

func requestOf(r *schedulers.Request) *request { return r.Data.(*request) }

// offerApp offers the node to an attempt's most urgent request in the partition. If that passes, so does the attempt.
func (s *scheduler) offerApp(a *app) outcome {
	w := &s.walk
	wanted, room := w.node.Partition, w.headroom
	if w.lent {
		if wanted = s.cluster.Partitions[0]; a.AM == nil && !s.config.AMsIgnoreExclusivity {
			return passed
		}
	}
	if s.config.ReservationsContinueLooking && len(a.Reservations) > 0 {
		room = room.Plus(s.reservedBy(a, w.node.Partition.Index))
	}
	for _, r := range a.Requests {
		if r.Partition != wanted {
			continue
		}
		if !s.config.ReservationsContinueLooking && !s.wantsMoreNodes(r) {
			w.rest.until = min(w.rest.until, requestOf(r).uncounted)
			continue
		}
		if !s.Fits(r.Size, room) {
			s.noteBlocker(a.queue.parts[w.node.Partition.Index], r)
			return blocked
		}
		if s.waitsForOwnPartition(r) || !s.place(r) {
			return passed
		}
		return proposed
	}
	return passed
}

// waitsForOwnPartition counts an offer, and keeps a request off lent nodes until it has had as many as there are nodes.
func (s *scheduler) waitsForOwnPartition(r *schedulers.Request) bool {
	if !s.lenders || r.Partition.Index != 0 {
		return false
	}
	own := requestOf(r)
	own.offers++
	s.walk.rest.restless = true
	return s.walk.lent && own.offers < int64(len(s.cluster.Nodes))
}

// place proposes a grant or a reservation on the walk's node, if the request will have it. A request
// that is over some limit must give up a reservation of at least that much.
func (s *scheduler) place(r *schedulers.Request) bool {
	w, own := &s.walk, requestOf(r)
	n := w.node
	if r.Attempt.Blacklisted(n) {
		w.rest.restless = true
		return false
	}
	if own.miss(r); own.hasPlaces {
		w.rest.restless = true
	}
	level, willing := s.nearness(r, n)
	if own.holdingOut == willing {
		own.holdingOut = !willing
		s.cluster.Reconsider(r.Attempt)
	}
	if !willing || !s.Fits(r.Size, n.Total) {
		w.rest.restless = true
		return false
	}
	w.proposal = proposal{request: r, level: level, reserve: !s.Fits(r.Size, n.Free)}
	over := r.Size.Minus(w.headroom)
	if s.below(&over, &w.excess) {
		over = w.excess
	}
	mustTrade := s.config.ReservationsContinueLooking && s.AnyPositive(over)
	switch {
	case w.reserve && mustTrade:
		if r.Reservations > 0 {
			w.rest.wakeWithRoomFor(r.Size)
		}
		return false
	case w.reserve && !s.wantsMoreNodes(r):
		w.rest.until = min(w.rest.until, own.uncounted)
		w.rest.wakeWithRoomFor(r.Size)
		return false
	case !w.reserve && (mustTrade || s.config.ReservationsContinueLooking && !s.wantsMoreNodes(r)):
		if !mustTrade {
			over = r.Size
		}
		if w.trade = s.tradeIn(r, over); w.trade == nil {
			return false
		}
	}
	if level == model.NodeLocal || level == model.RackLocal && s.config.Locality.RackFullReset {
		own.missed, own.missedSince = 0, s.cluster.Clock.Moment()
	}
	if n.Partition.Index == 0 {
		own.offers = 0
	}
	return true
}

func (own *request) miss(r *schedulers.Request) {
	if own.hasPlaces = own.hasPlaces || r.Places() > 0; own.hasPlaces {
		own.missed++
	}
}

// nearness returns the level at which a request would take a node, and whether it has waited long enough for that.
func (s *scheduler) nearness(r *schedulers.Request, n *schedulers.Node) (model.Locality, bool) {
	if r.Places() == 0 {
		return model.OffSwitch, true
	}
	delays, nodes := s.config.Locality, len(s.cluster.Nodes)
	switch level := r.LocalityOn(n); {
	case level == model.NodeLocal, level == model.RackLocal && s.missedOver(r, float32(min(nodes, delays.NodeDelay))):
		return level, true
	case delays.RackAdditionalDelay >= 0:
		return model.OffSwitch, s.missedOver(r, float32(min(nodes, delays.NodeDelay+delays.RackAdditionalDelay)))
	}
	spread := min(float32(r.Places())/float32(nodes), 1)
	return model.OffSwitch, s.missedOver(r, min(float32(nodes), float32(r.Count)*spread))
}

func (s *scheduler) missedOver(r *schedulers.Request, delay float32) bool {
	own := requestOf(r)
	if r.Reservations > 0 && float32(own.missed) <= delay {
		s.countSleptBeats(r)
	}
	return float32(own.missed) > delay
}

// wantsMoreNodes reports whether a request may take a node beside those that it has reserved. The longer
// those keep it waiting, the more it may reserve, and a small request sooner than a large one.
func (s *scheduler) wantsMoreNodes(r *schedulers.Request) bool {
	if r.Count > r.Reservations {
		return true
	}
	s.countSleptBeats(r)
	largest := appOf(r.Attempt).queue.MaximumAllocation
	bulk := min(s.Ratio(r.Size, largest), s.Ratio(largest.Minus(s.step), largest))
	starvation := float32(requestOf(r).reReservations) / float32(r.Reservations) * (1 - bulk)
	return int(starvation)+r.Count > r.Reservations
}

// tradeIn returns the request's oldest reservation that is at least as large as needed, or nil.
func (s *scheduler) tradeIn(r *schedulers.Request, needed resource) *schedulers.Container {
	for _, c := range r.Attempt.Reservations {
		if c.Request == r && s.Fits(needed, c.Size) {
			s.Headroom(r.Attempt) // Hadoop asks for it here, which renews the user limits
			return c
		}
	}
	return nil
}
