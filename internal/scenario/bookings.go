package scenario

import (
	"cmp"
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

// bookings are the users as they book capacity, which each does before the submissions of its millisecond.
type bookings struct {
	*world
	byApp    map[model.AppID]*model.Reservation
	answered []*model.Reservation
}

func (b *bookings) start() error {
	b.byApp = map[model.AppID]*model.Reservation{}
	for _, booking := range b.workload.Bookings() {
		first := model.AppID(booking.Apps[0])
		r := b.define(booking)
		for _, i := range booking.Apps {
			b.byApp[model.AppID(i)] = r
			r.Apps = append(r.Apps, b.workload.Apps[i].ID)
		}
		b.clock.At(sim.Time(max(booking.StartMs-booking.LeadMs, 0)), model.AppSubmission-1, uint64(first), func() {
			b.answered = append(b.answered, r)
			if booking.DeadlineMs == nil {
				r.Decide(b.clock.Now(), model.ReservationRefused, "none of its applications has a deadline_ms")
				return
			}
			b.book(r, first)
		})
	}
	return nil
}

// define fills in what the trace leaves out, as far as that does not depend on the cluster. Without a deadline it asks for nothing.
func (b *bookings) define(booking *traces.Booking) *model.Reservation {
	first := &b.workload.Apps[booking.Apps[0]]
	r := &model.Reservation{Name: booking.Name, Queue: first.Queue}
	r.User, r.Arrival, r.Deadline = first.User, sim.Time(booking.StartMs), sim.Never
	if booking.DeadlineMs == nil {
		return r
	}
	need := b.workload.NeedOf(booking)
	r.Deadline, r.Duration, r.Period = sim.Time(*booking.DeadlineMs), sim.Time(booking.DurationMs), sim.Time(booking.PeriodMs)
	r.Size = model.Resource{Memory: int64(booking.MemoryMB), VCores: int64(booking.VCores)}
	r.LargestAsk = model.Resource{Memory: int64(need.MemoryMB), VCores: int64(need.VCores)}
	gang := int(max(booking.Gang, 1))
	r.Containers = cmp.Or(int(booking.Containers), (int(need.Containers)+gang-1)/gang*gang)
	r.Gang = cmp.Or(int(booking.Gang), r.Containers)
	return r
}

// stop leaves out the bookings that were still on their way, and warns of what Hadoop does to those that repeat.
func (b *bookings) stop() {
	b.answered = slices.DeleteFunc(b.answered, func(r *model.Reservation) bool { return r.State == "" })
	if slices.ContainsFunc(b.answered, func(r *model.Reservation) bool { return r.Period > 0 && r.ID != "" }) {
		b.warnings = append(b.warnings, model.Finding{Setting: "reservation_period_ms", Message: "Hadoop 3.4.1 sets capacity aside for every " +
			"repetition of a booking, and hands it out only in the first; without this column each deadline gets a booking of its own"})
	}
}
