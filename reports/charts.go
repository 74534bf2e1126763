package reports

import (
	"fmt"
	"math"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/model"
	"yarnsim/results"
)

// The most that the charts draw.
const (
	queuesAbreast  = 3 // with more, a menu picks one
	queuesInMenu   = 300
	queuesInBars   = 20
	queuesInCurves = 6
	timelineApps   = 3000
	heatColumns    = 150
	heatRows       = 200
	curvePoints    = 200
)

// The colours of a queue's series, which no cause has.
const (
	usedColor      = "#5f7f9c"
	reservedColor  = "#c5d2de"
	backlogColor   = "#b59a7c"
	guaranteeColor = "#1c2733"
	maximumColor   = "#882255"
)

func clock(s *results.Summary) page.Clock {
	return page.Clock{EndMs: int64(s.End), OriginMs: s.OriginMs}
}

// addUse draws the whole cluster, and then each queue against its guarantee and maximum.
func addUse(p *Page, r *results.Result) {
	s := &r.Summary
	if len(r.Timeline.Queues) == 0 {
		return
	}
	p.Textf("Means over each %s. Drag the slider under any chart of time to zoom them all.", human.Duration(s.Interval))
	byType := make([]page.Choice, len(s.Resources))
	for i, resource := range s.Resources {
		byType[i] = page.Choice{Name: resourceAxis(resource).Name, Charts: useCharts(s, r.Timeline.Queues[0], resource)}
	}
	p.Picker("Resource", byType...)

	queues := busyQueues(s)
	slices.SortStableFunc(queues, longestWaitFirst)
	var choices []page.Choice
	for _, q := range first(queues, queuesInMenu) {
		at := slices.IndexFunc(r.Timeline.Queues, func(series results.QueueSeries) bool { return series.Queue == q.Queue })
		if at > 0 && !q.NoTimeline {
			choices = append(choices, page.Choice{Name: q.Queue, Charts: useCharts(s, r.Timeline.Queues[at], s.Resources[0])})
		}
	}
	if len(choices) > queuesAbreast {
		p.Picker("Queue, from the longest wait down", choices...)
		return
	}
	for _, choice := range choices {
		p.Charts(choice.Charts...)
	}
}

func resourceAxis(resource string) page.Axis {
	if resource == "memory_mb" {
		return page.Axis{Name: "memory", Unit: page.Memory}
	}
	return page.Axis{Name: resource, Unit: page.Number}
}

func useCharts(s *results.Summary, q results.QueueSeries, resource string) []page.Chart {
	series := func(name, column, color string, style page.Style) page.Series {
		values := q.Columns[column]
		if len(values) > 0 && slices.Min(values) == slices.Max(values) { // as most limits are
			return page.Series{Name: name, Color: color, Style: style, StepMs: int64(s.End), Y: values[:1]}
		}
		return page.Series{Name: name, Color: color, Style: style, StepMs: int64(s.Interval), Y: values}
	}
	stepped := func(name, column, color string) page.Series { // areas stack only if their steps are the same
		return page.Series{Name: name, Color: color, Style: page.Area, StepMs: int64(s.Interval), Y: q.Columns[column]}
	}
	use := []page.Series{stepped("used", "used_"+resource+"_mean", usedColor), stepped("reserved", "reserved_"+resource+"_mean", reservedColor)}
	name := q.Queue
	if name == s.Queues[0].Queue {
		name, use = "Whole cluster", append(use, series("capacity", "maximum_"+resource, maximumColor, page.Dotted))
	} else {
		use = append(use, series("guarantee", "guarantee_"+resource, guaranteeColor, page.Dashed), series("maximum", "maximum_"+resource, maximumColor, page.Dotted))
	}
	use = slices.DeleteFunc(use, func(series page.Series) bool { return series.Y == nil })
	return []page.Chart{
		page.Lines{Title: name + ": use", Clock: new(clock(s)), Y: resourceAxis(resource), Series: use},
		page.Lines{Title: name + ": backlog", Clock: new(clock(s)), Y: resourceAxis(resource),
			Series: []page.Series{stepped("asked for, and not yet granted", "pending_"+resource+"_mean", backlogColor)}},
	}
}

// causeBars stacks the causes of waiting of some sets of applications.
func causeBars(title string, names []string, sets []*results.AppStats) page.Chart {
	bars := page.Bars{Title: title, Value: page.Axis{Name: "total wait", Unit: page.Duration}, Categories: names, Stacked: true}
	for cause := model.RMUnavailable; cause <= model.Heartbeat; cause++ {
		lengths := make([]float64, len(sets))
		for i, set := range sets {
			for _, total := range set.Waits {
				if total.Cause == cause.String() {
					lengths[i] += float64(total.Length)
				}
			}
		}
		if slices.ContainsFunc(lengths, func(length float64) bool { return length > 0 }) {
			bars.Series = append(bars.Series, page.Series{Name: cause.String(), Color: causes[cause.String()].color, Y: lengths})
		}
	}
	return bars
}

func causesByQueue(s *results.Summary) page.Chart {
	queues := busyQueues(s)
	slices.SortStableFunc(queues, longestWaitFirst)
	var names []string
	var sets []*results.AppStats
	for _, q := range first(queues, queuesInBars) {
		names, sets = append(names, q.Queue), append(sets, &q.AppStats)
	}
	if len(queues) > queuesInBars {
		return causeBars(fmt.Sprintf("Causes in the %d queues that waited longest", queuesInBars), names, sets)
	}
	return causeBars("Causes by queue", names, sets)
}

func distributionsByQueue(r *results.Result) []page.Chart {
	queues := busyQueues(&r.Summary)
	slices.SortStableFunc(queues, func(a, b *results.QueueSummary) int { return b.Apps - a.Apps })
	var names []string
	var sets [][]*results.App
	if len(queues) > queuesInCurves {
		names, sets = []string{"all queues"}, [][]*results.App{r.Select(nil)}
	}
	for _, q := range first(queues, queuesInCurves) {
		names, sets = append(names, q.Queue), append(sets, r.Select(func(a *results.App) bool { return a.Queue == q.Queue }))
	}
	return distributions(names, sets)
}

// distributions draws how soon some sets of applications started and finished.
func distributions(names []string, sets [][]*results.App) []page.Chart {
	var charts []page.Chart
	for _, of := range []struct {
		measure results.Measure
		title   string
	}{{results.Start, "Started within"}, {results.Duration, "Finished within"}} {
		chart := page.Lines{Title: of.title, X: page.Axis{Name: "time since submission (log scale)", Unit: page.Duration, Log: true},
			Y: page.Axis{Name: "share of applications", Unit: page.Percent, Max: 1}}
		for i, apps := range sets {
			chart.Series = append(chart.Series, cumulative(names[i], of.measure, apps))
		}
		charts = append(charts, chart)
	}
	return charts
}

// cumulative stops short of 100% by the share of applications that never got there.
func cumulative(name string, measure results.Measure, apps []*results.App) page.Series {
	const least = 100 // milliseconds; a log scale has no 0
	sorted, missing := measure.Values(apps)
	series, all := page.Series{Name: name}, float64(len(sorted)+missing)
	points, below := min(len(sorted), curvePoints), 0.0
	for point := 1; point <= points; point++ {
		rank := point * len(sorted) / points
		x, share := max(least, sorted[rank-1]), float64(rank)/all
		series.X, series.Y, below = append(series.X, x, x), append(series.Y, below, share), share
	}
	return series
}

func timeline(s *results.Summary, waiters []*results.App) page.Chart {
	chart := page.Spans{Title: "Each application from submission to finish, coloured by what it waited for most", Clock: clock(s)}
	if len(waiters) > timelineApps {
		chart.Title = fmt.Sprintf("The %s applications that waited longest, coloured by what for", human.Count(timelineApps))
	}
	var byCause [model.Heartbeat + 1][]page.Span
	for _, a := range first(waiters, timelineApps) {
		if a.Submitted < 0 {
			continue
		}
		end, cause := s.End, mainCause(a)
		if a.Ended() {
			end = a.Finished
		}
		byCause[cause] = append(byCause[cause], page.Span{FromMs: int64(a.Submitted), ToMs: int64(end),
			Label: fmt.Sprintf("%s in %s\nwaited %s of %s", label(a), a.Queue, human.Duration(a.Waited()), human.Duration(end-a.Submitted))})
	}
	for cause, spans := range byCause {
		kind := page.SpanKind{Name: "no wait", Color: "#dfe4ea", Spans: spans}
		if name := model.Cause(cause).String(); name != "" {
			kind.Name, kind.Color = name, causes[name].color
		}
		if len(spans) > 0 {
			chart.Kinds = append(chart.Kinds, kind)
		}
	}
	return chart
}

func nodeHeat(r *results.Result) page.Chart {
	merged := max(1, (r.Timeline.Intervals+heatColumns-1)/heatColumns)
	chart := page.HeatMap{Title: "Share of memory in use", Clock: clock(&r.Summary), StepMs: int64(r.Summary.Interval) * int64(merged)}
	for groups := range slices.Chunk(r.Timeline.Nodes, max(1, (len(r.Timeline.Nodes)+heatRows-1)/heatRows)) {
		name := groups[0].First
		if len(groups) > 1 || groups[0].Nodes > 1 {
			name += " to " + groups[len(groups)-1].Last
		}
		var shares []float64
		for from := 0; from < r.Timeline.Intervals; from += merged {
			shares = append(shares, meanUse(groups, from, min(from+merged, r.Timeline.Intervals)))
		}
		chart.Rows = append(chart.Rows, name)
		chart.Shares = append(chart.Shares, shares)
	}
	return chart
}

// meanUse is the mean utilisation of the groups over some intervals. It leaves out those in which a group
// had no active node, and is NaN if there are no others.
func meanUse(groups []results.NodeSeries, from, to int) float64 {
	var sum, count float64
	for _, group := range groups {
		for _, share := range group.Utilisation[from:to] {
			if !math.IsNaN(share) {
				sum += share
				count++
			}
		}
	}
	return sum / count
}
