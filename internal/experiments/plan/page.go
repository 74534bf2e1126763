package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"yarnsim/internal/experiments/runs"
	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/reports"
	"yarnsim/results"
)

const sizesSection = "Sizes tried"

// Page returns the answer in brief. Only its HTML has the curves.
func (a *Answer) Page() *reports.Page {
	p := &page.Page{Title: "Plan for " + strings.Join(a.question.Inputs.Targets, " and "), Subtitle: human.Plural(a.Runs, "run")}
	reports.Begin(p, a.Basis)
	p.Findings(a.findings()...)
	if len(a.Options) > 1 {
		t := page.Table{Columns: []page.Column{{Name: "shape"}, page.Col("nodes", page.Count), page.Col("cost per hour", page.Number)}}
		for _, option := range slices.SortedStableFunc(slices.Values(a.Options), cheaperFirst) {
			if option.ruling() == results.CannotTell {
				t.Add(option.Shape, reports.RulingNote(results.CannotTell), nil)
			} else if option.Nodes == nil {
				t.Add(option.Shape, page.Note{Text: "no size helps", Tone: page.Bad}, nil)
			} else {
				t.Add(option.Shape, *option.Nodes, option.CostPerHour)
			}
		}
		p.Heading("Shapes")
		p.Table(t)
	}
	p.Heading(sizesSection)
	a.addCurve(p, page.Axis{Name: "nodes", Unit: page.Count}, a.chosen.points, 1, a.Nodes)
	if days := len(a.question.Days); days > 0 {
		p.Textf("A size is run on the hardest of the %s first, and on more only while that can change the answer. A figure is of the day that decides among those.", human.Plural(days, "day"))
	} else if seeds := a.question.Seeds; seeds > 1 {
		p.Textf("%s A target with 'on 95%% of days' covers that.", reports.Intervals(seeds, false))
	}
	if a.Growth != nil {
		p.Heading("Loads tried on " + human.Plural(a.Growth.Nodes, "node"))
		a.addCurve(p, page.Axis{Name: "load", Unit: page.Ratio}, a.Growth.points, todaysLoad, nil)
		if a.Growth.Outlook != nil {
			a.Growth.Outlook.addTrends(p)
		}
	}
	reports.AddAssumptions(p, a.Assumptions)
	return p
}

func (a *Answer) report() *page.Page {
	p := a.Page()
	runs.AddCommand(p, a.question.Command)
	return p
}

func (a *Answer) findings() (notes []page.Note) {
	if a.Nodes == nil {
		notes = append(notes, a.noSizeFinding())
		for _, obstacle := range a.Obstacles {
			notes = append(notes, page.Note{Text: obstacle})
		}
	} else {
		notes = append(notes, page.Note{Text: a.verdict(), Tone: page.Good, Link: page.Link{Section: sizesSection}})
	}
	if a.Nodes != nil && a.chosen.points[*a.Nodes].IsOverDays() {
		notes = append(notes, oddsNote(a.chosen.points[*a.Nodes]))
	}
	if a.Nodes != nil && a.NodesAtLeast != nil && *a.NodesAtLeast < *a.Nodes {
		notes = append(notes, page.Note{Tone: page.Doubt, Text: fmt.Sprintf("By these totals it takes %s to %s. Fewer miss a target under both workloads, and in between totals cannot tell.",
			human.Count(*a.NodesAtLeast), human.Plural(*a.Nodes, "node"))})
	}
	if a.Today != nil {
		notes = append(notes, a.todayFinding())
	}
	if at := slices.IndexFunc(a.chosen.Tried, func(s Size) bool { return s.Met }); a.Nodes != nil && a.chosen.Tried[at].Nodes < *a.Nodes && a.question.Days == nil {
		notes = append(notes, page.Note{Text: human.Plural(a.chosen.Tried[at].Nodes, "node") + " met every target too, but a larger size did not, so that is chance."})
	}
	if a.Growth != nil {
		notes = append(notes, page.Note{Text: a.Growth.verdict(a.question.MonthlyRate)})
		if a.Growth.Outlook != nil {
			notes = append(notes, page.Note{Text: a.Growth.Outlook.verdict()})
		}
	}
	return notes
}

// oddsNote is of the target whose odds are least sure.
func oddsNote(point runs.Point) page.Note {
	var odds []*results.Odds
	for _, verdicts := range point.Verdicts() {
		odds = append(odds, results.Overall(verdicts).Odds)
	}
	least := slices.MinFunc(odds, func(a, b *results.Odds) int { return cmp.Compare(a.Low, b.Low) })
	return page.Note{Text: "So many days put the odds at " + least.Range() + ", and more --days narrow that."}
}

func (a *Answer) noSizeFinding() page.Note {
	if a.NodesAtLeast == nil {
		return page.Note{Text: "No size meets every target.", Tone: page.Bad}
	}
	return page.Note{Tone: page.Doubt, Text: fmt.Sprintf("Totals cannot tell whether any size meets every target. It takes at least %s.", human.Plural(*a.NodesAtLeast, "node"))}
}

func (a *Answer) verdict() string {
	q := a.question
	text := "The fewest nodes that meet every target: " + human.Count(*a.Nodes)
	if a.Shape != "" {
		text = fmt.Sprintf("The cheapest cluster that meets every target: %s of the shape %s", human.Plural(*a.Nodes, "node"), a.Shape)
	}
	if a.CostPerHour > 0 {
		text += fmt.Sprintf(", at a cost of %s an hour", human.Number(a.CostPerHour))
	}
	if point := a.chosen.points[*a.Nodes]; point.IsOverDays() {
		met := slices.DeleteFunc(slices.Clone(point), func(row runs.Row) bool { return !row.Met() })
		text += fmt.Sprintf(". That holds on %s of %s", human.Count(len(met)), human.Plural(len(point), "drawn day"))
	} else {
		text += ". That holds under " + human.Plural(q.Seeds, "seed")
	}
	if q.LoseRack {
		text += ", with the largest rack lost"
	} else if q.LoseNodes > 0 {
		text += ", with " + human.Plural(q.LoseNodes, "node") + " lost"
	}
	return text + "."
}

func (g *Growth) verdict(rate float64) string {
	cluster := "Today's cluster of " + human.Plural(g.Nodes, "node")
	misses, firstMisses := "misses", "first misses"
	if g.CannotTell {
		misses, firstMisses = "may miss", "may first miss"
	}
	switch {
	case g.FirstMiss == 0:
		return fmt.Sprintf("%s still meets the targets at %g times the load.", cluster, g.MeetsUpTo)
	case g.MeetsUpTo == 0:
		return fmt.Sprintf("%s %s a target even at %g times the load.", cluster, misses, g.FirstMiss)
	case g.FirstMiss <= 1:
		return fmt.Sprintf("%s %s a target already. It meets them up to %g times the load.", cluster, misses, g.MeetsUpTo)
	}
	text := fmt.Sprintf("%s meets the targets up to %g times the load, and %s at %g.", cluster, g.MeetsUpTo, firstMisses, g.FirstMiss)
	if g.Month != nil {
		text += fmt.Sprintf(" At %s a month, that is in month %d.", human.Percent(rate), *g.Month)
	}
	return text
}

// markedSizes has a dot for the answer, and one for today's size if that lies on the same curve.
func (a *Answer) markedSizes(figure runs.Figure) []page.Series {
	dot := func(name, color string, nodes int) page.Series {
		mean, _ := figure.Interval(a.chosen.points[nodes])
		return page.Series{Name: name, Color: color, Style: page.Points, X: []float64{float64(nodes)}, Y: []float64{mean}}
	}
	dots := []page.Series{dot("the answer", "#44aa99", *a.Nodes)}
	if a.Today != nil && a.Shape == "" && a.chosen.points[a.Today.Nodes] != nil {
		dots = append(dots, dot("today", "#d55e00", a.Today.Nodes))
	}
	return dots
}

// addCurve shows the points, whose keys count in 1/per of the axis's unit. Those far from the answer are left to the runs table.
func (a *Answer) addCurve(p *page.Page, x page.Axis, points map[int]runs.Point, per float64, answer *int) {
	figures, repeats := a.table.TargetFigures(), "days"
	if a.question.Days == nil { // a day's run ends with the applications of its targets, so it has no such figure
		figures, repeats = append(figures, runs.Figure{Column: "memory_in_use", Name: "memory in use", Unit: page.Percent}), "seeds"
	}
	t := page.Table{Columns: []page.Column{page.Col(x.Name, x.Unit), page.Col(repeats, page.Count)}}
	for _, figure := range figures {
		t.Columns = append(t.Columns, page.Col(figure.Name, figure.Unit))
	}
	t.Columns = append(t.Columns, page.Column{Name: "targets"})
	var curve runs.Curve
	for _, key := range slices.Sorted(maps.Keys(points)) {
		isToday := a.Today != nil && a.Shape == "" && key == a.Today.Nodes
		if answer != nil && (key > 2**answer || key < *cmp.Or(a.NodesAtLeast, answer)/2) && !isToday {
			continue
		}
		row := []any{float64(key) / per, len(points[key])}
		for _, figure := range figures {
			row = append(row, figure.Cell(points[key]))
		}
		t.Add(append(row, points[key].Verdict())...)
		curve.X = append(curve.X, float64(key)/per)
		curve.Points = append(curve.Points, points[key])
	}
	var charts []page.Chart
	for _, figure := range figures {
		chart := figure.Chart(x, curve)
		if answer != nil {
			chart.Series = append(chart.Series, a.markedSizes(figure)...)
		}
		charts = append(charts, chart)
	}
	p.Charts(charts...)
	p.Table(t)
}
