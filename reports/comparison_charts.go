package reports

import (
	"fmt"
	"math"
	"slices"

	"yarnsim/internal/web/page"
	"yarnsim/results"
)

// ComparisonCharts is the part that shows durations, use and causes.
func ComparisonCharts(c *results.Comparison) *Page {
	p := &Page{}
	addComparisonCharts(p, c)
	return p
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
	bars := page.Bars{Title: "Mean duration by queue", Value: page.Axis{Name: "mean duration", Unit: page.Duration}}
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
