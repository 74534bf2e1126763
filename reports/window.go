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
	text := fmt.Sprintf("Applications submitted from %s on are counted.", human.Duration(s.MeasureFrom))
	if s.MeasureTo > 0 {
		text = fmt.Sprintf("Applications submitted from %s to %s are counted.", human.Duration(s.MeasureFrom), human.Duration(s.MeasureTo))
	}
	if s.Uncounted > 0 {
		text += fmt.Sprintf(" The rest of the trace, %s, takes its room. Utilisation and cost are of all work from %s until the counted work has ended.",
			human.Plural(s.Uncounted, "application"), human.Duration(s.MeasureFrom))
	}
	return []page.Note{{Text: text}}
}
