package reports

import (
	"fmt"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/results"
)

// windowNotes says what is counted, if that is not the whole run.
func windowNotes(s *results.Summary) []page.Note {
	if s.MeasureFrom == 0 && s.MeasureTo == 0 {
		return nil
	}
	text := fmt.Sprintf("Applications submitted from %s on are counted.", moment(s.MeasureFrom, s))
	if s.MeasureTo > 0 {
		text = fmt.Sprintf("Applications submitted %s are counted.", between(results.Period{From: s.MeasureFrom, To: s.MeasureTo}, s))
	}
	if s.Uncounted > 0 {
		text += fmt.Sprintf(" The rest of the trace, %s, takes its room. Utilisation and cost are of all work from %s until the counted work has ended.",
			human.Plural(s.Uncounted, "application"), shortMoment(s.MeasureFrom, s))
	}
	return []page.Note{{Text: text, Link: page.Link{Section: useSection, FromMs: int64(s.MeasureFrom), ToMs: int64(s.MeasureTo)}}}
}
