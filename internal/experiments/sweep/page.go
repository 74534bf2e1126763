package sweep

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"yarnsim/internal/experiments/runs"
	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/reports"
	"yarnsim/results"
)

const (
	shownPoints  = 40
	shownErrors  = 5
	mostCurves   = 9 // there are no more colours
	mostMaps     = 12
	reportPoints = 10_000 // in its table, and in its curves

	pointsSection = "Every combination"
)

func (a *Answer) points() (points []runs.Point) {
	for rows := range slices.Chunk(a.Rows, a.Seeds) {
		points = append(points, rows)
	}
	return points
}

func (a *Answer) figures() []runs.Figure {
	figures := append(a.table().TargetFigures(),
		runs.Figure{Column: "duration_mean_ms", Name: "duration mean", Unit: page.Duration},
		runs.Figure{Column: "start_p95_ms", Name: "start p95", Unit: page.Duration},
		runs.Figure{Column: "memory_in_use", Name: "memory in use", Unit: page.Percent})
	for _, name := range []string{"incomplete", "cost"} {
		if slices.ContainsFunc(a.Rows, func(r runs.Row) bool { return r.Figures[name] > 0 }) {
			figures = append(figures, runs.Figure{Column: name, Name: name, Unit: page.Number})
		}
	}
	return figures
}

// Failed counts the runs that gave no result.
func (a *Answer) Failed() (n int) {
	for _, row := range a.Rows {
		if row.Error != "" {
			n++
		}
	}
	return n
}

// Ruling returns that of the combination which does best.
func (a *Answer) Ruling() results.Ruling {
	best := results.Missed
	for _, point := range a.points() {
		best = min(best, point.Ruling())
	}
	return best
}

// Page returns the answer in brief.
func (a *Answer) Page() *reports.Page {
	p, points := a.opening(), a.points()
	p.Table(a.pointTable(points[:min(len(points), shownPoints)]))
	if len(points) > shownPoints {
		p.Textf("These are the first %d of %s combinations; --out has them all.", shownPoints, human.Count(len(points)))
	}
	a.addNotes(p)
	return p
}

func (a *Answer) report(command string) *page.Page {
	p, points := a.opening(), a.points()
	a.addCurves(p, points)
	a.addHeatMaps(p, points)
	p.Heading(pointsSection)
	if len(points) > reportPoints {
		p.Textf("These are the best %s of %s combinations. The runs table has them all.", human.Count(reportPoints), human.Count(len(points)))
	} else {
		p.Textf("The best is first.")
	}
	listed := append(a.ranked(), slices.DeleteFunc(points, func(point runs.Point) bool { return !point.HasFailed() })...)
	t := a.pointTable(listed[:min(len(listed), reportPoints)])
	t.Searchable = true
	p.Table(t)
	a.addNotes(p)
	runs.AddCommand(p, command)
	return p
}

func (a *Answer) opening() *page.Page {
	points, repeat := a.points(), "seed"
	if a.Days > 0 {
		repeat = "drawn day"
	}
	p := &page.Page{Title: "Sweep over " + strings.Join(a.Keys, ", "),
		Subtitle: fmt.Sprintf("%s, %s each", human.Plural(len(points), "combination"), human.Plural(a.Seeds, repeat))}
	if releases := a.table().Releases(); len(releases) > 1 {
		p.Subtitle += reports.AsReleases(releases...)
	}
	reports.Begin(p, a.Basis)
	if failed := a.Failed(); failed > 0 {
		p.Findings(page.Note{Tone: page.Bad, Text: fmt.Sprintf("%s of %s failed.", human.Count(failed), human.Plural(len(a.Rows), "run"))})
	}
	p.Findings(a.bestFinding()...)
	if len(a.Targets) > 0 {
		all := human.Plural(len(points), "combination")
		counts := map[results.Ruling]int{}
		for _, point := range points {
			counts[point.Ruling()]++
		}
		text := fmt.Sprintf("Every target is met by %s of %s.", human.Count(counts[results.Met]), all)
		if untold := counts[results.CannotTell]; untold > 0 {
			text += fmt.Sprintf(" For %s, totals cannot tell.", human.Count(untold))
		}
		p.Findings(page.Note{Link: page.Link{Section: pointsSection}, Text: text})
	}
	return p
}

func (a *Answer) pointTable(points []runs.Point) page.Table {
	var t page.Table
	for _, key := range a.Keys {
		t.Columns = append(t.Columns, page.Column{Name: strings.TrimPrefix(key, "yarn.scheduler.")})
	}
	figures := a.figures()
	for _, figure := range figures {
		t.Columns = append(t.Columns, page.Col(figure.Name, figure.Unit))
	}
	t.Columns = append(t.Columns, page.Column{Name: "top cause"})
	if len(a.Targets) > 0 {
		t.Columns = append(t.Columns, page.Column{Name: "targets"})
	}
	for _, point := range points {
		var row []any
		for _, value := range point[0].Settings {
			row = append(row, value)
		}
		for _, figure := range figures {
			row = append(row, figure.Cell(point))
		}
		t.Add(append(row, point[0].Cause, point.Verdict())[:len(t.Columns)]...)
	}
	return t
}

func (a *Answer) addNotes(p *page.Page) {
	runs.AddIntervals(p, a.Rows[:a.Seeds])
	var failures []string
	for _, point := range a.points() {
		if at := slices.IndexFunc(point, func(r runs.Row) bool { return r.Error != "" }); at >= 0 && len(failures) < shownErrors {
			failures = append(failures, a.describe(point, -1, -1)+": "+point[at].Error)
		}
	}
	if len(failures) > 0 {
		p.Heading("Failed")
		p.List(failures...)
	}
	reports.AddAssumptions(p, a.Assumptions)
}

// describe names a point by its settings, less those of two axes.
func (a *Answer) describe(point runs.Point, without, nor int) string {
	var parts []string
	for i, key := range a.Keys {
		if i != without && i != nor {
			parts = append(parts, key[strings.LastIndex(key, ".")+1:]+"="+point[0].Settings[i])
		}
	}
	return strings.Join(parts, ", ")
}

// slicesBy groups the points that differ only along two axes, in order.
func (a *Answer) slicesBy(points []runs.Point, x, y int) (names []string, groups map[string][]runs.Point) {
	groups = map[string][]runs.Point{}
	for _, point := range points {
		name := a.describe(point, x, y)
		groups[name] = append(groups[name], point)
		if len(groups[name]) == 1 {
			names = append(names, name)
		}
	}
	return names, groups
}

// addCurves draws along the numeric axis with the most values. Without one it draws bars.
func (a *Answer) addCurves(p *page.Page, points []runs.Point) {
	x := -1
	for i, axis := range a.axes {
		if a.table().Numeric(i) && (x < 0 || len(axis.Values) > len(a.axes[x].Values)) {
			x = i
		}
	}
	if x < 0 {
		a.addBars(p, points[:min(len(points), shownPoints)])
		return
	}
	names, groups := a.slicesBy(points, x, -1)
	drawn := names[:min(len(names), mostCurves*shownPoints, max(1, reportPoints/len(a.axes[x].Values)))]
	var choices []page.Choice
	for some := range slices.Chunk(drawn, mostCurves) {
		var curves []runs.Curve
		for _, name := range some {
			curve := runs.Curve{Name: name, Points: groups[name]}
			for _, point := range curve.Points {
				curve.X = append(curve.X, runs.Number(point[0].Settings[x]))
			}
			curves = append(curves, curve)
		}
		choice := page.Choice{Name: "from " + some[0]}
		for _, figure := range a.figures() {
			choice.Charts = append(choice.Charts, figure.Chart(page.Axis{Name: a.Keys[x], Unit: page.Number}, curves...))
		}
		choices = append(choices, choice)
	}
	p.Heading("Curves")
	if len(drawn) < len(names) {
		p.Textf("These are the first %s of %s.", human.Count(len(drawn)), human.Plural(len(names), "curve"))
	}
	if a.Seeds > 1 {
		p.Textf("Dotted lines bound the 95%% interval of each mean.")
	}
	if len(choices) == 1 {
		p.Charts(choices[0].Charts...)
	} else {
		p.Picker("Curves", choices...)
	}
}

func (a *Answer) addBars(p *page.Page, points []runs.Point) {
	var charts []page.Chart
	for _, figure := range a.figures() {
		bars := page.Bars{Title: figure.Name, Value: page.Axis{Unit: figure.Unit}, Series: []page.Series{{Name: figure.Name}}}
		for _, point := range points {
			mean, _ := point.Estimate(figure.Column).Interval()
			bars.Categories, bars.Series[0].Y = append(bars.Categories, a.describe(point, -1, -1)), append(bars.Series[0].Y, mean)
		}
		charts = append(charts, bars)
	}
	p.Charts(charts...)
}

// addHeatMaps sets the last two axes against each other, for the first figure.
func (a *Answer) addHeatMaps(p *page.Page, points []runs.Point) {
	x, y, figure := len(a.axes)-1, len(a.axes)-2, a.figures()[0]
	if y < 0 || len(a.axes[x].Values) > shownPoints || len(a.axes[y].Values) > shownPoints {
		return
	}
	var means []float64
	for _, point := range points {
		if mean, _ := point.Estimate(figure.Column).Interval(); !math.IsNaN(mean) {
			means = append(means, mean)
		}
	}
	if len(means) == 0 {
		return
	}
	least, most := slices.Min(means), slices.Max(means)
	p.Heading("Heat map")
	p.Textf("Each cell is the figure for %s. The shade grows evenly with it, from %s to %s.", figure.Name, figure.Unit.Format(least), figure.Unit.Format(most))
	names, groups := a.slicesBy(points, x, y)
	for _, name := range names[:min(len(names), mostMaps)] {
		t := page.Table{Columns: []page.Column{{Name: a.Keys[y] + " \\ " + a.Keys[x]}}}
		for _, value := range shown(a.axes[x].Values) {
			t.Columns = append(t.Columns, page.Col(value, figure.Unit))
		}
		for line := range slices.Chunk(groups[name], len(a.axes[x].Values)) {
			row := []any{line[0][0].Settings[y]}
			for _, point := range line {
				cell := figure.Cell(point)
				cell.Heat = new((*cell.Value - page.Float(least)) / page.Float(most-least))
				if !point.Met() {
					cell.Text += " " + point.Ruling().String()
				}
				row = append(row, cell)
			}
			t.Add(row...)
		}
		if name != "" {
			p.Textf("%s", name)
		}
		p.Table(t)
	}
}
