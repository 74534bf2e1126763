package reports

import (
	"math"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/results"
)

// This file has the sections of a comparison in which each scenario ran on several traces.

func addDifferences(p *Page, c *results.Comparison) {
	base, others := &c.Runs[0], c.Runs[1:]
	t := page.Table{Columns: []page.Column{{}}}
	for i := range others {
		t.Columns = append(t.Columns, page.Col(others[i].Name, page.Number))
	}
	for _, m := range metrics(c) {
		row := []any{m.name}
		for i := range others {
			row = append(row, m.difference(base, &others[i]))
		}
		if base.Estimate(m.of).N > 0 {
			t.Add(row...)
		}
	}
	p.Heading("Difference to " + base.Name + ", paired by trace")
	p.Table(t)
	p.Textf("Each is the mean of the differences on %s, with its 95%% interval.", human.Plural(len(c.Traces), "trace"))
}

// difference is a cell for how a figure stands to the first scenario's. It is empty where the two cannot be compared.
func (m metric) difference(first, other *results.Runs) any {
	e := results.Difference(first.Figures(m.of), other.Figures(m.of))
	if e.N == 0 || m.ofCompleted() && !completeAlike(first, other) {
		return nil
	}
	note := page.Note{Text: m.unit.Estimate(math.Abs(e.Mean), e.Margin), Value: new(page.Float(e.Mean))}
	if e.Mean > 0 {
		note.Text = "+" + note.Text
	} else if e.Mean < 0 {
		note.Text = "-" + note.Text
	}
	if m.differs(first, other) {
		note.Tone = m.toneOf(e.Mean)
	} else {
		note.Text += " (=)"
	}
	return note
}

func addEachTrace(p *Page, c *results.Comparison) {
	shown := []metric{meanDuration, distributionMetric(results.Duration, "p95"), slowStart, meanBounded}
	if hasGangs(c) {
		shown = append(shown, meanGangWait)
	}
	t := page.Table{Columns: []page.Column{{Name: "trace"}, {Name: "under"}, page.Col("apps", page.Count), page.Col("incomplete", page.Count)}, Searchable: true}
	for _, m := range shown {
		t.Columns = append(t.Columns, page.Col(m.name, m.unit))
	}
	for at, trace := range human.ShortPaths(c.Traces) {
		for _, runs := range c.Runs {
			s := runs.Summaries[at]
			row := []any{trace, runs.Name, s.Totals.Apps, s.Totals.Incomplete()}
			for _, m := range shown {
				row = append(row, m.of(s))
			}
			t.Add(row...)
		}
	}
	p.Heading("Each trace")
	p.Table(t)
}
