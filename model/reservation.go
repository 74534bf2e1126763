package model

import "yarnsim/sim"

// A ReservationDefinition asks for some containers, each for some time, between an arrival and a deadline.
// It is Hadoop's, with one ReservationRequest. It has nothing to do with the reservation of a node.
type ReservationDefinition struct {
	User     string   `json:"user"`
	Arrival  sim.Time `json:"arrival_ms"`
	Deadline sim.Time `json:"deadline_ms"`
	// Period, unless it is 0, is the time after which the booking repeats.
	Period     sim.Time `json:"period_ms,omitempty"`
	Size       Resource `json:"size"`
	Containers int      `json:"containers"`
	// Gang is how many of the containers must be there at once.
	Gang     int      `json:"gang"`
	Duration sim.Time `json:"duration_ms"`
}

// A Reservation is a booking of capacity. Its user makes it, and the ResourceManager notes in it what becomes of it.
type Reservation struct {
	Name  string   `json:"name"`
	Apps  []string `json:"apps"`
	Queue string   `json:"queue"` // as asked, or the full path if that is a plan's
	// A Duration of 0 stands for the whole window. A type that Size leaves at 0 is that of LargestAsk, as the scheduler rounds it.
	ReservationDefinition
	LargestAsk Resource `json:"-"`

	// State is empty until the ResourceManager has answered.
	State string `json:"state"`
	// Decided is when it came to its State, and Reason why, unless that is ReservationAccepted.
	Decided sim.Time `json:"decided_ms"`
	Reason  string   `json:"reason,omitempty"`
	// Once it is accepted, ID names its queue below the plan's, and Planned says what it is due when.
	ID      string            `json:"id,omitempty"`
	Planned []ReservationStep `json:"planned,omitempty"`
}

// The states of a Reservation.
const (
	ReservationAccepted = "accepted"
	ReservationRefused  = "refused"
	ReservationDropped  = "dropped" // after it was accepted
)

// A ReservationStep is what a booking is due from some time on.
type ReservationStep struct {
	Time   sim.Time `json:"time_ms"`
	Amount Resource `json:"amount"`
}

// QueueName returns the name of the queue that the booking's applications are submitted to, or "" if they go without.
func (r *Reservation) QueueName() string {
	if r == nil {
		return ""
	}
	return r.ID
}

// Decide gives the booking a new State.
func (r *Reservation) Decide(now sim.Time, state, reason string) {
	r.State, r.Decided, r.Reason = state, now, reason
}
