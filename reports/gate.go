package reports

import (
	"fmt"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/results"
)

const gateSection = "Queues that get worse"

func gateFindings(c *results.Comparison) []page.Note {
	if c.Gate == nil {
		return nil
	}
	var failing []string
	for _, s := range c.Gate.Setbacks {
		name := s.Name
		if len(c.Runs) > 2 {
			name += " under " + s.Scenario
		}
		if s.Fails && !slices.Contains(failing, name) {
			failing = append(failing, name)
		}
	}
	limit, link := human.Percent(c.Gate.Share), page.Link{Section: gateSection}
	switch {
	case len(failing) > 0 && !slices.ContainsFunc(c.Gate.Setbacks, func(s results.Setback) bool { return s.Fails && !s.InBursts }):
		return []page.Note{{Tone: page.Doubt, Link: link, Text: fmt.Sprintf("FAILED, though totals cannot tell: if the work is bursty, %s would be more than %s worse.", human.List(failing), limit)}}
	case len(failing) > 0:
		return []page.Note{{Tone: page.Bad, Link: link, Text: fmt.Sprintf("FAILED: %s would be more than %s worse.", human.List(failing), limit)}}
	case len(c.Gate.Setbacks) > 0:
		return []page.Note{{Tone: page.Doubt, Link: link, Text: fmt.Sprintf("Passed: no queue is more than %s worse beyond chance. Some may be, which more seeds would tell.", limit)}}
	default:
		return []page.Note{{Tone: page.Good, Text: fmt.Sprintf("Passed: no queue is more than %s worse.", limit)}}
	}
}

func addGate(p *Page, c *results.Comparison) {
	if c.Gate == nil || len(c.Gate.Setbacks) == 0 {
		return
	}
	t := page.Table{Columns: []page.Column{{Name: "under"}, {Name: "queue"}, {Name: "duration"},
		page.Col("before", page.Duration), page.Col("more by", page.Duration), {Name: "change"}, {Name: "verdict"}}}
	for _, s := range c.Gate.Setbacks {
		verdict := page.Note{Text: "may be chance", Tone: page.Doubt}
		if s.Fails {
			verdict = page.Note{Text: "FAILED", Tone: page.Bad}
		}
		figure := s.Figure
		if s.InBursts {
			figure += ", if bursty"
		}
		t.Add(s.Scenario, s.Name, figure, page.Duration.Cell(s.Before.Interval()), page.Duration.Cell(s.Change.Interval()), shiftNote(s.Shift), verdict)
	}
	p.Heading(gateSection)
	p.Table(t)
}
