package reports

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"yarnsim/internal/human"
	"yarnsim/internal/page"
	"yarnsim/results"
)

// mostAffected is how many winners, and how many losers, are listed of each kind of group.
const mostAffected = 3

type grouping struct {
	kind string
	of   func(*results.App) string
}

var (
	byQueue = grouping{"queue", func(a *results.App) string { return a.Queue }}
	byUser  = grouping{"user", func(a *results.App) string { return a.User }}
	byApp   = grouping{"application", label}
)

// groupings leaves out users if there is but one, who would only repeat the totals.
func groupings(r *results.Result) []grouping {
	if slices.ContainsFunc(r.Apps, func(a results.App) bool { return a.User != r.Apps[0].User }) {
		return []grouping{byQueue, byUser, byApp}
	}
	return []grouping{byQueue, byApp}
}

// affected returns the groups that gain most and those that lose most, each from the largest change down.
func affected(before, after *results.Runs, by grouping) (gain, lose []results.Shift) {
	for _, shift := range results.Shifts(before, after, by.of) {
		if news := shift.Compare(results.Shift{}); news > 0 {
			gain = append(gain, shift)
		} else if news < 0 {
			lose = append(lose, shift)
		}
	}
	slices.Reverse(lose)
	return first(gain, mostAffected), first(lose, mostAffected)
}

func shiftTable() page.Table {
	return page.Table{Columns: []page.Column{
		{Name: "who"}, page.Col("apps", page.Count), page.Col("mean duration before", page.Number), page.Col("after", page.Number), {Name: "change"},
	}}
}

func addShifts(t *page.Table, by grouping, shifts []results.Shift) {
	for _, shift := range shifts {
		t.Add(by.kind+" "+shift.Name, shift.Apps+shift.Freed+shift.Lost,
			estimateText(shift.Before, page.Duration), estimateText(shift.After, page.Duration), shiftNote(shift))
	}
}

func shiftNote(shift results.Shift) page.Note {
	var parts []string
	if shift.Freed > 0 {
		parts = append(parts, human.Count(shift.Freed)+" more complete")
	}
	if shift.Lost > 0 {
		parts = append(parts, human.Count(shift.Lost)+" no longer complete")
	}
	if shift.Gain() != 0 {
		parts = append(parts, change(shift.Before.Mean, shift.After.Mean))
	}
	tone := map[int]page.Tone{1: page.Good, -1: page.Bad}[shift.Compare(results.Shift{})]
	return page.Note{Text: cmp.Or(list(parts), "no difference"), Tone: tone}
}

// Gains is the part of a comparison that says who gains and who loses.
func Gains(c *results.Comparison) *Page {
	p := &Page{}
	addGains(p, c)
	return p
}

// ComparisonCharts is the part that shows durations, use and causes.
func ComparisonCharts(c *results.Comparison) *Page {
	p := &Page{}
	addComparisonCharts(p, c)
	return p
}

func addGains(p *Page, c *results.Comparison) {
	base := &c.Runs[0]
	p.Heading("Who gains and who loses")
	for i := range c.Runs[1:] {
		other, t := &c.Runs[i+1], shiftTable()
		for _, by := range groupings(base.Result) {
			gain, lose := affected(base, other, by)
			addShifts(&t, by, append(gain, lose...))
		}
		if len(t.Rows) == 0 {
			p.Textf("From %s to %s, nobody gains or loses.", base.Name, other.Name)
			continue
		}
		t.Columns[2].Name, t.Columns[3].Name = "mean duration, "+base.Name, other.Name
		p.Table(t)
	}
}

func addComparisonCharts(p *Page, c *results.Comparison) {
	var apps [][]*results.App
	var totals []*results.AppStats
	use := page.Lines{Title: "Memory in use", Y: resourceAxis("memory_mb")}
	backlog := page.Lines{Title: "Backlog: asked for, and not yet granted", Y: use.Y}
	span := clock(c.Runs[0].Summaries[0])
	for _, runs := range c.Runs {
		r := runs.Result
		apps, totals = append(apps, r.Select(nil)), append(totals, &r.Summary.Totals.AppStats)
		span.EndMs = max(span.EndMs, int64(r.Summary.End))
		var root results.QueueSeries
		if len(r.Timeline.Queues) > 0 {
			root = r.Timeline.Queues[0]
		}
		use.Series = append(use.Series, page.Series{Name: runs.Name, StepMs: int64(r.Summary.Interval), Y: root.Columns["used_memory_mb_mean"]})
		backlog.Series = append(backlog.Series, page.Series{Name: runs.Name, StepMs: int64(r.Summary.Interval), Y: root.Columns["pending_memory_mb_mean"]})
	}
	use.Clock, backlog.Clock = &span, &span
	p.Heading("Durations")
	if len(c.Runs[0].Summaries) > 1 {
		p.Textf("The rest of this report shows only the first seed.")
	}
	p.Charts(distributions(runNames(c), apps)...)
	p.Charts(durationsByQueue(c))
	p.Heading("Use and backlog")
	p.Charts(use, backlog)
	p.Heading("Why work waited")
	p.Charts(causeBars("Causes by scenario", runNames(c), totals))
	p.Table(comparedCauses(c))
}

// durationsByQueue keeps each application in the queue that it had in the first scenario, since FIFO has but one.
func durationsByQueue(c *results.Comparison) page.Chart {
	base := c.Runs[0].Result
	queues := busyQueues(&base.Summary)
	slices.SortStableFunc(queues, longestWaitFirst)
	bars := page.Bars{Title: fmt.Sprintf("Mean duration by queue (as placed under %s)", c.Runs[0].Name), Value: page.Axis{Name: "mean duration", Unit: page.Duration}}
	for _, q := range first(queues, queuesInBars/2) {
		bars.Categories = append(bars.Categories, q.Queue)
	}
	for i := range c.Runs {
		series := page.Series{Name: c.Runs[i].Name, Y: slices.Repeat([]float64{math.NaN()}, len(bars.Categories))}
		for _, shift := range results.Shifts(&results.Runs{Result: base}, &results.Runs{Result: c.Runs[i].Result}, byQueue.of) {
			if at := slices.Index(bars.Categories, shift.Name); at >= 0 && shift.Apps > 0 {
				series.Y[at] = shift.After.Mean
			}
		}
		bars.Series = append(bars.Series, series)
	}
	return bars
}

func addComparedApps(p *Page, c *results.Comparison) {
	t := page.Table{Searchable: true, Columns: []page.Column{{Name: "id"}, {Name: "name"}, {Name: "queue"}, {Name: "user"}}}
	waiters := longestWaiters(c.Runs[0].Result)
	rows := map[string][]any{}
	for _, a := range first(waiters, reportApps) {
		rows[a.ID] = append([]any{a.ID, fmt.Sprintf("%.80s", a.Name), a.Queue, a.User}, make([]any, len(c.Runs))...)
		t.Add(rows[a.ID]...)
	}
	for _, runs := range c.Runs {
		for _, a := range runs.Result.Select(func(a *results.App) bool { return rows[a.ID] != nil }) {
			rows[a.ID][len(t.Columns)] = measured(results.Duration, a)
		}
		t.Columns = append(t.Columns, page.Col("duration, "+runs.Name, page.Duration))
	}
	addAppTable(p, t, len(waiters))
}
