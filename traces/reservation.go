package traces

import (
	"cmp"
	"slices"
)

// shortestPeriodMs keeps a plan from holding a booking more than some thousand times.
const shortestPeriodMs = 60_000

// A Reservation is what an application's row says of the booking that it runs in. A figure that is 0 has its default.
// Applications may share it, so replace it whole.
type Reservation struct {
	Name             string
	Containers       int32
	Gang             int32 // how many of them must be there at once
	MemoryMB, VCores int32 // of each
	DurationMs       int64 // of each
	LeadMs           int64 // how long before its window it is booked
	PeriodMs         int64
}

var reservationColumns = []column[App]{
	reserved(textColumn("reservation", func(r *Reservation) *string { return &r.Name })),
	reserved(numberColumn("reservation_containers", 1, maxAppTasks, func(r *Reservation) *int32 { return &r.Containers })),
	reserved(numberColumn("reservation_gang", 1, maxAppTasks, func(r *Reservation) *int32 { return &r.Gang })),
	reserved(numberColumn("reservation_memory_mb", 1, maxAmount, func(r *Reservation) *int32 { return &r.MemoryMB })),
	reserved(numberColumn("reservation_vcores", 1, maxAmount, func(r *Reservation) *int32 { return &r.VCores })),
	reserved(spanColumn("reservation_duration_ms", func(r *Reservation) *int64 { return &r.DurationMs })),
	reserved(spanColumn("reservation_lead_ms", func(r *Reservation) *int64 { return &r.LeadMs })),
	reserved(spanColumn("reservation_period_ms", func(r *Reservation) *int64 { return &r.PeriodMs })),
}

func reserved(c column[Reservation]) column[App] {
	return optionalPart(c, func(a *App) **Reservation { return &a.Reservation })
}

// Renamed returns a copy with another name, or nil for nil.
func (r *Reservation) Renamed(rename func(string) string) *Reservation {
	if r == nil {
		return nil
	}
	renamed := *r
	renamed.Name = rename(r.Name)
	return &renamed
}

// checkReservations refuses a booking that has no name, or that no row gives a deadline.
func checkReservations(apps []App) error {
	hasDeadline := map[string]bool{}
	for i := range apps {
		if apps[i].Reservation != nil && apps[i].DeadlineMs != nil {
			hasDeadline[apps[i].Reservation.Name] = true
		}
	}
	for i := range apps {
		r := apps[i].Reservation
		switch {
		case r == nil:
			continue
		case *r == Reservation{}:
			apps[i].Reservation = nil
			continue
		case r.Name == "":
			return faultf(apps, i, 0, "it has a column of a reservation, and reservation is empty; write a name for the booking there")
		case !hasDeadline[r.Name]:
			return faultf(apps, i, 0, "no application of the reservation %.80q has a deadline_ms; write when the booking ends", r.Name)
		case min(r.Containers, r.Gang, r.MemoryMB, r.VCores) < 0 || min(r.DurationMs, r.LeadMs, r.PeriodMs) < 0:
			return faultf(apps, i, 0, "a figure of the reservation %.80q is negative", r.Name)
		case r.PeriodMs > 0 && r.PeriodMs < shortestPeriodMs:
			return faultf(apps, i, 0, "reservation_period_ms is %d; write at least %d, such as 86400000 for a day", r.PeriodMs, shortestPeriodMs)
		}
		apps[i].Reservation = r.Renamed(storable)
	}
	return nil
}

// A Booking is one reservation, with the applications that share it. Its window is from the first one's submission to their last deadline.
type Booking struct {
	// Reservation has the first value that one of them gives for each figure.
	Reservation
	Apps       []int // positions in the workload, rising
	StartMs    int64
	DeadlineMs *int64 // nil if none of them has one
}

// Bookings gathers the applications that name the same reservation, in order of their start. One that is
// submitted after the deadline starts a new booking of that name, unless the booking repeats.
func (w *Workload) Bookings() (all []*Booking) {
	latest := map[string]*Booking{}
	for i := range w.Apps {
		app := &w.Apps[i]
		if app.Reservation == nil {
			continue
		}
		b := latest[app.Reservation.Name]
		if b == nil || b.isOver(app.SubmitMs) && b.PeriodMs == 0 {
			b = &Booking{StartMs: app.SubmitMs}
			latest[app.Reservation.Name] = b
			all = append(all, b)
		}
		b.Apps = append(b.Apps, i)
		if !b.isOver(app.SubmitMs) {
			b.takeFigures(app)
		}
	}
	return all
}

func (b *Booking) isOver(ms int64) bool { return b.DeadlineMs != nil && ms >= *b.DeadlineMs }

func (b *Booking) takeFigures(app *App) {
	r := app.Reservation
	b.Reservation = Reservation{
		Name: r.Name, Containers: cmp.Or(b.Containers, r.Containers), Gang: cmp.Or(b.Gang, r.Gang),
		MemoryMB: cmp.Or(b.MemoryMB, r.MemoryMB), VCores: cmp.Or(b.VCores, r.VCores),
		DurationMs: cmp.Or(b.DurationMs, r.DurationMs), LeadMs: cmp.Or(b.LeadMs, r.LeadMs), PeriodMs: cmp.Or(b.PeriodMs, r.PeriodMs),
	}
	if app.DeadlineMs != nil && (b.DeadlineMs == nil || *app.DeadlineMs > *b.DeadlineMs) {
		b.DeadlineMs = app.DeadlineMs
	}
}

// A Need is what the applications of a booking's first window ask for.
type Need struct {
	// MemoryMB and VCores are the most that one container has.
	MemoryMB, VCores int32
	// Containers of that size get the work done within the booking's duration, and hold the AMs.
	Containers int64
}

// startUpMs is allowed for the grant and launch of each container.
const startUpMs = 5000

// NeedOf estimates a booking that has a deadline. However n containers are kept busy with tasks, they are done
// after the work divided by n, plus the longest chain of tasks.
func (w *Workload) NeedOf(b *Booking) (need Need) {
	var workMs float64
	var longestMs, followingMs, allTasks, masters int64
	for _, i := range b.Apps {
		app := &w.Apps[i]
		if i != b.Apps[0] && b.isOver(app.SubmitMs) {
			break
		}
		need.MemoryMB, need.VCores = max(need.MemoryMB, app.AMMemoryMB), max(need.VCores, app.AMVCores)
		for _, t := range app.Tasks {
			need.MemoryMB, need.VCores = max(need.MemoryMB, t.MemoryMB), max(need.VCores, t.VCores)
			slots := int64(1)
			if app.Type == Spark {
				slots = int64(cmp.Or(t.Slots, t.VCores))
			}
			workMs += float64(t.Count) * float64(t.DurationMs+startUpMs) / float64(slots)
			allTasks += (int64(t.Count) + slots - 1) / slots
		}
		chainMs := app.CriticalPathMs() + 2*startUpMs
		if len(app.AfterApps) > 0 && i != b.Apps[0] {
			followingMs += app.ThinkMs + chainMs
		} else {
			longestMs = max(longestMs, chainMs)
			masters++
		}
	}
	need.Containers = allTasks
	allAtOnce := slices.ContainsFunc(b.Apps, func(i int) bool { return w.Apps[i].Type == Gang || w.Apps[i].Type == Service })
	if slackMs := cmp.Or(b.DurationMs, *b.DeadlineMs-b.StartMs) - longestMs - followingMs; slackMs > 0 && !allAtOnce {
		need.Containers = min(allTasks, int64(workMs/float64(slackMs))+1)
	}
	need.Containers += masters
	return need
}
