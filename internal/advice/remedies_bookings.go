package advice

import (
	"yarnsim/model"
	"yarnsim/model/reservation"
	"yarnsim/results"
)

// bookingRemedies are for the reservation system.
var bookingRemedies = []remedy{
	{setting: reservation.EnableKey, calledBy: named, values: on},
	{setting: reservation.MendKey, calledBy: named, values: on},
	{setting: inQueue + "instantaneous-max-capacity", calledBy: named, values: quotas},
	{setting: inQueue + "average-capacity", calledBy: named, values: quotas},
}

// quotas are percentages of a reservable queue that one user may book.
const quotas = "10 25 50 75 100"

// noteLostBookings takes the settings that a refusal names. They weigh as much as the time of the applications that were to use it.
func (c *Case) noteLostBookings() {
	byApp := map[string]*model.Reservation{}
	for _, booking := range c.Result.Summary.LostReservations() {
		for _, id := range booking.Apps {
			byApp[id] = booking
		}
	}
	for _, stretch := range c.Stretches {
		a := stretch.App
		if booking := byApp[a.ID]; booking != nil {
			c.noteNamedIn(booking.Reason, clue{weight: c.shareOf(a), queue: a.Queue, user: a.User, apps: []*results.App{a}})
		}
	}
}
