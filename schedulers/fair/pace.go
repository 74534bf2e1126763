package fair

import "yarnsim/schedulers"

// Idle reports that nothing is asked for that the limits let through, and that no node is spoken for.
// Most reservations end because their request asks no more. That wakes their nodes, so the others may sleep on.
func (s *scheduler) Idle() bool {
	root := s.root
	return !s.resized && s.claimedNodes == 0 && s.wantedReservations == 0 &&
		s.unusedVCores() < root.need.reopensAt && !root.need.size.FitsIn(root.within(s.total))
}

// Needs reports whether a heartbeat could grant, reserve or give up something on a node, or count as an offer.
func (s *scheduler) Needs(node *schedulers.Node) bool {
	if s.resized || s.claimedNodes > 0 && len(claimsOn(node).claims) > 0 {
		return true
	}
	if reservation := node.Reservation; reservation != nil {
		return reservation.Size.FitsIn(node.Free) || !s.isValid(reservation, s.unusedNow())
	}
	return s.root.need.isMetBy(node, s.root.within(node.Total), s.unusedVCores())
}

func (s *scheduler) unusedVCores() int64 { return max(s.total.VCores-s.root.Used.VCores, 0) }
