package simple

import (
	"slices"

	"yarnsim/schedulers"
)

// settleReservations meets those that now fit, and gives up those that are no longer wanted.
func (t *turns) settleReservations() {
	for _, reservation := range slices.Clone(t.reserved) {
		if isWanted(reservation) && t.canMeet(reservation) {
			t.forgetReservation(reservation)
			t.cluster.Fulfil(reservation, reservation.Request.LocalityOn(reservation.Node))
			t.count(reservation, 1)
			t.noteStart(reservation)
		}
	}
	for _, reservation := range slices.Clone(t.reserved) {
		if !isWanted(reservation) {
			t.cluster.Unreserve(reservation)
			t.forgetReservation(reservation)
		}
	}
}

// isRipe reports whether settleReservations would end a reservation.
func (t *turns) isRipe(reservation *schedulers.Container) bool {
	return !isWanted(reservation) || t.canMeet(reservation)
}

func isWanted(reservation *schedulers.Container) bool {
	request := reservation.Request
	return request.Count > 0 && request.Size == reservation.Size && !request.Attempt.Blacklisted(reservation.Node)
}

func (t *turns) canMeet(reservation *schedulers.Container) bool {
	return t.usable(reservation.Node) && t.fits(kindOf(reservation.Request), reservation.Node.Free)
}

func (t *turns) forgetReservation(reservation *schedulers.Container) {
	i := slices.Index(t.reserved, reservation)
	t.reserved = slices.Delete(t.reserved, i, i+1)
	t.note(Change{Kind: NodeUnreserved, Node: reservation.Node})
}
