package results

import "yarnsim/model"

// LostReservations returns the bookings that were refused or dropped.
func (s *Summary) LostReservations() (lost []*model.Reservation) {
	for _, r := range s.Reservations {
		if r.State == model.ReservationRefused || r.State == model.ReservationDropped {
			lost = append(lost, r)
		}
	}
	return lost
}
