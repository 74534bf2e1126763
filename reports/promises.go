package reports

import (
	"fmt"
	"math"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/results"
)

// This file sets the deadlines and the bookings of several runs against each other. A mean duration shows neither.

var (
	// missedDeadlines counts the applications that never complete too.
	missedDeadlines = metric{"missed deadlines", page.Number, func(s *results.Summary) float64 {
		if t := &s.Totals; t.Lateness.Count+t.Lateness.Missing > 0 {
			return float64(t.Late + t.Lateness.Missing)
		}
		return math.NaN()
	}, -1}
	lostBookings = metric{"reservations refused or dropped", page.Number, func(s *results.Summary) float64 {
		if len(s.Reservations) == 0 {
			return math.NaN()
		}
		return float64(len(s.LostReservations()))
	}, -1}
)

// promiseShifts returns phrases such as "2 more deadlines met", and the tone of the first.
func promiseShifts(before, after *results.Runs) (phrases []string, tone page.Tone) {
	for _, promise := range []struct {
		metric
		noun, kept, broken string
	}{{missedDeadlines, "deadline", "met", "missed"}, {lostBookings, "reservation", "accepted", "refused or dropped"}} {
		was, is := before.Estimate(promise.of), after.Estimate(promise.of)
		if was.N == 0 || is.N == 0 || !promise.differs(before, after) {
			continue
		}
		verb, own := promise.kept, page.Good
		if is.Mean > was.Mean {
			verb, own = promise.broken, page.Bad
		}
		if len(phrases) == 0 {
			tone = own
		}
		count := int(math.Ceil(math.Abs(is.Mean - was.Mean)))
		phrases = append(phrases, human.Plural(count, "more "+promise.noun)+" "+verb)
	}
	return phrases, tone
}

// effectNote says what a trial does to durations, deadlines and bookings.
func effectNote(a *results.Advice, trial *results.Trial) page.Note {
	note := shiftNote(trial.Effect)
	phrases, tone := promiseShifts(&a.Before, &trial.After)
	if len(phrases) == 0 {
		return note
	}
	text := human.List(phrases)
	if a.Focus != "" {
		text = "in all, " + text
	}
	if note.Text != noDifference {
		text = note.Text + "; " + text
	}
	if a.Focus == "" && trial.Effect.Freed+trial.Effect.Lost == 0 {
		note.Tone = tone
	}
	note.Text = text
	return note
}

// bookingFindings name the scenarios that did not keep every booking, with the reason for the first of each.
func bookingFindings(c *results.Comparison) (notes []page.Note) {
	for _, runs := range c.Runs {
		s := runs.Summaries[0]
		if lost := s.LostReservations(); len(lost) > 0 {
			notes = append(notes, page.Note{Tone: page.Bad, Text: fmt.Sprintf("Under %s, %s of %s could not be kept. %s %s", runs.Name,
				human.Count(len(lost)), human.Plural(len(s.Reservations), "reservation"), lost[0].Name, reservationFate(lost[0], s))})
		}
	}
	return notes
}
