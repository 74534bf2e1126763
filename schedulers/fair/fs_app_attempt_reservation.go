package fair

import (
	"math"

	"yarnsim/model"
	"yarnsim/schedulers"
)

// canReserve reports whether a request that does not fit on a node may reserve it.
func (a *fsAppAttempt) canReserve(request *schedulers.Request, node fsSchedulerNode, locality model.Locality) bool {
	return node.Reservation == nil && !node.isPreemptedForApp(a) && a.isReservable(request, locality, node.Rack) == notRefused
}

// isReservable is the part of canReserve that is the same for all nodes at one level of locality. The rack counts only for RackLocal.
func (a *fsAppAttempt) isReservable(request *schedulers.Request, locality model.Locality, rack model.ResourceName) reason {
	s := a.scheduler
	switch {
	case a.queue.policy.greaterThan(s.reservationThreshold, request.Size):
		return belowReservationThreshold
	case !s.site.AbsolutePriority && !a.isStarved():
		return notStarved
	case a.reservationExceedsThreshold(locality, rack):
		return tooManyReservations
	case a.isOutranked():
		return outranked
	}
	return notRefused
}

// reservationExceedsThreshold holds an attempt to a fraction of the cluster's nodes, or of the rack's. Its own hosts are free.
func (a *fsAppAttempt) reservationExceedsThreshold(locality model.Locality, rack model.ResourceName) bool {
	if locality == model.NodeLocal {
		return false
	}
	s := a.scheduler
	nodes, existing := len(s.cluster.Nodes), a.ReservedNodes
	if locality == model.RackLocal {
		nodes, existing = len(s.nodes.byResourceName[rack]), a.numReservationsOn(rack)
	}
	return existing >= int(math.Ceil(float64(float32(nodes)*s.site.ReservableNodes)))
}

func (a *fsAppAttempt) numReservationsOn(rack model.ResourceName) int {
	count := 0
	for reservation := range a.Reservations() {
		if reservation.Rack == rack {
			count++
		}
	}
	return count
}

// isValidReservation reports whether the attempt may keep its reservation of a node.
func (a *fsAppAttempt) isValidReservation(node *schedulers.Node, available model.Resource) bool {
	return a.hasContainerForNode(node.Reservation.Request, node) && !a.isOverAMShareLimit(available) && !a.isOutranked()
}

// assignReservedContainer fills the node's reservation if it can, and reports whether that was valid.
// A valid one uses up the heartbeat, even if it is filled and room is left.
func (a *fsAppAttempt) assignReservedContainer(o *offer) bool {
	node := o.node
	reservation := node.Reservation
	if !a.isValidReservation(node.Node, o.available) {
		a.unreserve(reservation)
		return false
	}
	if !reservation.Size.FitsIn(node.Free) {
		return true
	}
	request := reservation.Request
	locality, accepted := a.offerForLocality(request, node.Node)
	if accepted && request.Size.FitsIn(node.Free) {
		a.recordAllocation(request, node, reservation.Size, locality)
		a.scheduler.cluster.Fulfil(reservation, locality)
	}
	return true
}

func (a *fsAppAttempt) unreserve(reservation *schedulers.Container) {
	a.scheduler.cluster.Unreserve(reservation)
	a.scheduler.skip.reservationDropped(a)
}
