package reports

import (
	"cmp"
	"fmt"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/model"
	"yarnsim/results"
)

const reservationsSection = "Reservations"

// The most bookings that a page lists.
const (
	summaryReservations = 10
	reportReservations  = 2_000
)

func isKept(r *model.Reservation) bool { return r.State == model.ReservationAccepted }

// reservationNotes are a run's finding about its bookings.
func reservationNotes(s *results.Summary) []page.Note {
	counts := map[string]int{}
	for _, r := range s.Reservations {
		counts[r.State]++
	}
	var parts []string
	for _, state := range []string{model.ReservationAccepted, model.ReservationRefused, model.ReservationDropped} {
		if counts[state] > 0 {
			parts = append(parts, human.Count(counts[state])+" "+state)
		}
	}
	if parts == nil {
		return nil
	}
	note := page.Note{Text: human.Plural(len(s.Reservations), "reservation") + ": " + human.List(parts) + ".", Link: page.Link{Section: reservationsSection}}
	if counts[model.ReservationAccepted] < len(s.Reservations) {
		note.Tone = page.Bad
	}
	return []page.Note{note}
}

// addReservations lists the bookings. Of too many, it prefers those that were refused or dropped.
func addReservations(p *Page, s *results.Summary, most int) {
	shown := slices.Clone(s.Reservations)
	if len(shown) == 0 {
		return
	}
	if len(shown) > most {
		shown = slices.Concat(slices.DeleteFunc(slices.Clone(shown), isKept), slices.DeleteFunc(shown, func(r *model.Reservation) bool { return !isKept(r) }))[:most]
	}
	var items []string
	for _, r := range shown {
		items = append(items, r.Name+" "+reservationFate(r, s))
	}
	p.Heading(reservationsSection)
	p.List(items...)
	if more := len(s.Reservations) - most; more > 0 {
		p.Textf("And %s more, in summary.json.", human.Count(more))
	}
}

// reservationFate goes on from a booking's name.
func reservationFate(r *model.Reservation, s *results.Summary) string {
	text := fmt.Sprintf("was %s at %s", r.State, moment(r.Decided, s))
	if !isKept(r) || len(r.Planned) == 0 {
		return text + ": " + cmp.Or(r.Reason, "nothing is planned for it") + "."
	}
	peak := slices.MaxFunc(r.Planned, func(a, b model.ReservationStep) int { return cmp.Compare(a.Amount.Memory, b.Amount.Memory) })
	amount := size(peak.Amount, s.Resources)
	if len(r.Planned) > 2 {
		amount = "up to " + amount
	}
	period := results.Period{From: r.Planned[0].Time, To: r.Planned[len(r.Planned)-1].Time}
	return fmt.Sprintf("%s: %s %s, in %s.%s.", text, amount, between(period, s), r.Queue, r.ID)
}

// reservationSentences say what became of an application's booking.
func reservationSentences(a *results.App, s *results.Summary) []string {
	for _, r := range s.Reservations {
		if slices.Contains(r.Apps, a.ID) {
			return []string{"Its reservation " + r.Name + " " + reservationFate(r, s)}
		}
	}
	return nil
}
