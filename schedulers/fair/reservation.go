package fair

import (
	"math"

	"yarnsim/model"
	"yarnsim/schedulers"
)

// recountWanted brings up to date how many of an application's reservations are for a request that still asks.
func (s *scheduler) recountWanted(a *app) {
	wanted := 0
	if len(a.Reservations) > 0 {
		for _, request := range a.Requests {
			wanted += request.Reservations
		}
	}
	s.wantedReservations += wanted - a.wantedReservations
	a.wantedReservations = wanted
}

// serveReservation fills a reservation if it can, and reports whether it was valid. A valid one uses up the heartbeat.
func (s *scheduler) serveReservation(reservation *schedulers.Container) bool {
	a, request, node := appOf(reservation.Attempt), reservation.Request, reservation.Node
	if !s.isValid(reservation, s.unused) {
		s.cluster.Unreserve(reservation)
		s.refile(a)
		return false
	}
	if reservation.Size.FitsIn(node.Free) {
		if locality, accepts := s.considerNode(request, node); accepts && request.Size.FitsIn(node.Free) {
			s.noteGrant(a, request, node, reservation.Size, locality)
			s.cluster.Fulfil(reservation, locality)
		}
	}
	return true
}

func (s *scheduler) isValid(reservation *schedulers.Container, unused model.Resource) bool {
	a, request := appOf(reservation.Attempt), reservation.Request
	return request.Count > 0 && request.Size.FitsIn(a.queue.roomOn(reservation.Node)) &&
		s.passesAMShare(a, unused) && !s.levels.outrank(a)
}

// wantsToReserve reports whether the application is starved, and the request large enough.
func (s *scheduler) wantsToReserve(a *app, request *schedulers.Request) bool {
	return (s.site.AbsolutePriority || s.isStarved(a)) && s.isReservable(a.queue, request.Size)
}

func (s *scheduler) isReservable(leaf *queue, size model.Resource) bool {
	return !s.isLarger(leaf.Policy, s.reservationThreshold, size)
}

func (s *scheduler) mayReserve(a *app, request *schedulers.Request, node *schedulers.Node, locality model.Locality) bool {
	if !s.wantsToReserve(a, request) || node.Reservation != nil || s.hasClaim(node, a) || s.levels.outrank(a) {
		return false
	}
	switch locality {
	case model.NodeLocal:
		return true
	case model.RackLocal:
		onRack := 0
		for _, reservation := range a.Reservations {
			if reservation.Rack == node.Rack {
				onRack++
			}
		}
		return onRack < s.reservableOf(len(s.nodesAt[node.Rack]))
	default:
		return len(a.Reservations) < s.reservableOf(len(s.cluster.Nodes))
	}
}

// mayReserveSomewhere is false only if mayReserve is false on every node.
func (s *scheduler) mayReserveSomewhere(a *app, request *schedulers.Request) bool {
	return s.wantsToReserve(a, request) && (request.Places() > 0 || len(a.Reservations) < s.reservableOf(len(s.cluster.Nodes)))
}

// reservableOf returns how many of some nodes one application may reserve.
func (s *scheduler) reservableOf(nodes int) int {
	return int(math.Ceil(float64(float32(nodes) * s.site.ReservableNodes)))
}
