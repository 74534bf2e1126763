package runs

import (
	"cmp"
	"math"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/reports"
	"yarnsim/results"
)

// A Figure is a column of the table, as a reader sees it.
type Figure struct {
	Column, Name string
	Unit         page.Unit
	Limit        *float64 // a target's
}

// TargetFigures returns a figure for each target.
func (t *Table) TargetFigures() (figures []Figure) {
	at := slices.IndexFunc(t.Rows, func(r Row) bool { return r.Error == "" })
	if at < 0 {
		return nil
	}
	for i, verdict := range t.Rows[at].Targets {
		figures = append(figures, Figure{targetColumn(i), verdict.Target, UnitOf(verdict.Measure), &verdict.Limit})
	}
	return figures
}

// UnitOf returns the unit of a measure's figures.
func UnitOf(measure results.Measure) page.Unit {
	if measure.IsRatio() {
		return page.Ratio
	}
	return page.Duration
}

// Interval returns the mean and the margin of the point's figure. Over days, that of a target is the one of the day that decides.
func (f Figure) Interval(p Point) (mean, margin float64) {
	if verdict := f.deciding(p); verdict != nil && verdict.Value != nil {
		return *verdict.Value, 0
	}
	return p.Estimate(f.Column).Interval()
}

// deciding is nil unless the figure is a target's, and the point is over days.
func (f Figure) deciding(p Point) *results.Verdict {
	for _, verdicts := range p.Verdicts() {
		if p.IsOverDays() && verdicts[0].Target == f.Name {
			return new(results.Overall(verdicts))
		}
	}
	return nil
}

// Cell is the point's figure with its interval. Where only totals are known, a time or a ratio is the range of its two means.
func (f Figure) Cell(p Point) page.Note {
	cell := f.Unit.Cell(f.Interval(p))
	if verdict := f.deciding(p); verdict != nil {
		cell.Text = cmp.Or(verdict.Figure(), "-")
		return cell
	}
	burstiest := p.estimate(f.Column, func(r Row) map[string]float64 { return r.Burstiest })
	if burstiest.N > 0 && (f.Unit == page.Duration || f.Unit == page.Ratio) {
		smoothest, _ := p.estimate(f.Column, func(r Row) map[string]float64 { return r.Smoothest }).Interval()
		cell.Text = reports.RangeCell(f.Unit, smoothest, burstiest.Mean).Text
	}
	return cell
}

// Verdict says under how many seeds the point missed the targets, or on how many days.
func (p Point) Verdict() page.Note {
	ruling, ruled, incomplete := p.Ruling(), 0, 0.0
	for _, row := range p {
		if row.Error != "" {
			return page.Note{Text: "failed to run", Tone: page.Bad}
		}
		incomplete = max(incomplete, row.Figures["incomplete"])
		if row.Ruling() == ruling {
			ruled++
		}
	}
	note := reports.RulingNote(ruling)
	if ruling == results.Met {
		if len(p[0].Targets) > 0 {
			note.Text = results.Overall(p.Verdicts()[0]).Word()
		}
		if p.IsOverDays() {
			note.Text += " on " + human.Count(ruled) + " of " + human.Plural(len(p), "day")
		}
		return note
	}
	if p.IsOverDays() {
		note.Text += " on " + human.Count(ruled) + " of " + human.Plural(len(p), "day")
	} else if ruled < len(p) {
		note.Text += " under " + human.Count(ruled) + " of " + human.Plural(len(p), "seed")
	}
	if incomplete > 0 {
		note.Text += ", " + human.Count(int64(incomplete)) + " incomplete"
	}
	return note
}

// A Curve is points along an axis.
type Curve struct {
	Name   string
	X      []float64
	Points []Point
}

// seeds names a curve by what its points are.
func (c Curve) seeds() string {
	if slices.ContainsFunc(c.Points, Point.IsOverDays) {
		return "over days"
	}
	if slices.ContainsFunc(c.Points, func(p Point) bool { return len(p) > 1 }) {
		return "mean over seeds"
	}
	return "one seed"
}

// Chart draws the figure along each curve, with its interval dotted and any limit dashed.
func (f Figure) Chart(x page.Axis, curves ...Curve) page.Lines {
	chart := page.Lines{Title: f.Name, X: x, Y: page.Axis{Unit: f.Unit}}
	least, most, all := math.Inf(1), 0.0, []float64{}
	for i, curve := range curves {
		var means, lows, highs []float64
		spread := false
		for _, point := range curve.Points {
			mean, margin := f.Interval(point)
			low := mean - margin
			if mean > 0 && low <= 0 {
				low = math.NaN()
			}
			if !math.IsNaN(mean) {
				least, most = min(least, mean), max(most, mean)
			}
			means = append(means, mean)
			lows = append(lows, low)
			highs = append(highs, mean+margin)
			spread = spread || margin > 0
		}
		all = append(all, curve.X...)
		name := cmp.Or(curve.Name, curve.seeds())
		chart.Series = append(chart.Series, page.Series{Name: name, Color: page.Color(i), Style: page.Marked, X: curve.X, Y: means})
		for _, bound := range [][]float64{lows, highs} {
			if spread {
				chart.Series = append(chart.Series, page.Series{Name: name, Color: page.Color(i), Style: page.Bound, X: curve.X, Y: bound})
			}
		}
	}
	if f.Limit != nil && len(all) > 0 {
		least = min(least, *f.Limit)
		chart.Series = append(chart.Series, LimitLine(slices.Min(all), slices.Max(all), *f.Limit))
	}
	chart.Y.Log = least > 0 && most > 30*least
	return chart
}

// LimitLine draws a target's limit across a chart.
func LimitLine(from, to, limit float64) page.Series {
	return page.Series{Name: "limit", Color: "#777777", Style: page.Dashed, X: []float64{from, to}, Y: []float64{limit, limit}}
}

// AddIntervals says what the figures of points like this one are, if it has several runs.
func AddIntervals(p *page.Page, point Point) {
	switch {
	case point.IsOverDays():
		p.Textf("%s A target has the figure of the day that decides it.", reports.Intervals(len(point), true))
	case len(point) > 1:
		p.Textf("%s", reports.Intervals(len(point), false))
	}
}

// ChangeTable lists changed values.
func ChangeTable(changes []results.Change) page.Table {
	t := page.Table{Columns: []page.Column{{Name: "setting"}, {Name: "from"}, {Name: "to"}}}
	for _, change := range changes {
		t.Add(change.Setting, cmp.Or(change.From, "not set"), change.To)
	}
	return t
}

// AddCommand ends a report with the command that makes it again.
func AddCommand(p *page.Page, command string) {
	if command != "" {
		p.Heading("To reproduce")
		p.Code(command)
	}
}
