package calibrate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	"yarnsim/internal/files/outdir"
	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/reports"
)

const (
	// The applications with the largest errors that a terminal and the HTML page list.
	appsInText, appsInHTML = 15, 5000
	// closeEnough is the median error in duration up to which a replay counts as faithful.
	closeEnough = 0.10
)

// Page returns the answer for a terminal.
func (c *Calibration) Page() *reports.Page { return c.page(appsInText) }

func (c *Calibration) page(mostApps int) *page.Page {
	p := &page.Page{Title: "Simulated against recorded"}
	reports.Begin(p, c.Basis)
	p.Findings(c.findings()...)
	p.Charts(c.plot("Duration", func(a *App) Pair { return a.Duration }), c.plot("Start", func(a *App) Pair { return a.Start }))
	if len(c.Latencies) > 0 {
		p.Heading("Latencies")
		p.Table(c.latencyTable())
	}
	p.Heading("By queue")
	p.Table(c.queueTable())
	if len(c.Apps) > mostApps {
		p.Heading(fmt.Sprintf("The %s applications that are furthest off", human.Count(mostApps)))
	} else {
		p.Heading("By application")
	}
	p.Table(c.appTable(mostApps))
	if len(c.Assumptions) > 0 {
		p.Heading("Assumed")
		p.List(c.Assumptions...)
	}
	return p
}

func (c *Calibration) findings() []page.Note {
	verdict := page.Note{Tone: page.Good, Text: fmt.Sprintf("The median error in duration is %s, over %s.",
		human.Percent(c.Error.MedianDuration), human.Plural(c.Error.Apps, "application"))}
	if c.Error.MedianDuration > closeEnough {
		verdict.Tone = page.Bad
		verdict.Text += " That is far: check that the settings and nodes are those of the time, and that the trace holds all of the load."
	}
	notes := []page.Note{verdict}
	add := func(format string, args ...any) { notes = append(notes, page.Note{Text: fmt.Sprintf(format, args...)}) }
	if slices.ContainsFunc(c.Latencies, func(l Latency) bool { return l.Fitted }) {
		add("Before the latencies were fitted it was %s.", human.Percent(c.Before.MedianDuration))
	}
	if len(c.SeedMedians) > 1 {
		add("Over %d seeds it ranges from %s to %s.", len(c.SeedMedians), human.Percent(slices.Min(c.SeedMedians)), human.Percent(slices.Max(c.SeedMedians)))
	}
	if c.Error.Unfinished > 0 {
		add("The simulation did not finish %s, counted as 100%% off; 'yarnsim run' says why.", human.Plural(c.Error.Unfinished, "application"))
	}
	estimated, leftOut := 0, map[string]int{}
	for i := range c.Apps {
		if app := &c.Apps[i]; app.LeftOut != "" {
			leftOut[app.LeftOut]++
		} else if app.Estimated {
			estimated++
		}
	}
	if estimated > 0 {
		add("The tasks of %s were estimated from recorded run times, which flatters the match.", human.Plural(estimated, "application"))
	}
	var reasons []string
	for _, reason := range slices.Sorted(maps.Keys(leftOut)) {
		reasons = append(reasons, fmt.Sprintf("%s (%s)", human.Plural(leftOut[reason], "application"), reason))
	}
	if reasons != nil {
		add("Replayed, but left out of the errors: %s.", strings.Join(reasons, ", "))
	}
	return notes
}

func (c *Calibration) latencyTable() page.Table {
	t := page.Table{Columns: []page.Column{page.Col("setting", page.Words), page.Col("ms", page.Count), page.Col("source", page.Words), page.Col("meaning", page.Words)}}
	for _, latency := range c.Latencies {
		source := "given"
		if latency.Fitted {
			source = "fitted"
		}
		t.Add(latency.Setting, latency.Ms, source, knobs[slices.IndexFunc(knobs, func(k knob) bool { return k.setting == latency.Setting })].meaning)
	}
	return t
}

func cell(value *float64) any {
	if value == nil {
		return nil
	}
	return *value
}

func (c *Calibration) queueTable() page.Table {
	t := page.Table{Columns: []page.Column{page.Col("queue", page.Words), page.Col("apps", page.Count), page.Col("duration error p50", page.Percent),
		page.Col("p90", page.Percent), page.Col("bias", page.Percent), page.Col("start error p50", page.Duration)}}
	for _, q := range append(slices.Clip(c.Queues), QueueError{"all", c.Error}) {
		t.Add(q.Queue, q.Apps, q.MedianDuration, q.P90Duration, q.Bias, cell(q.MedianStartMs))
	}
	return t
}

func (c *Calibration) appTable(most int) page.Table {
	t := page.Table{Searchable: true, Columns: []page.Column{page.Col("application", page.Words), page.Col("name", page.Words), page.Col("queue", page.Words),
		page.Col("start", page.Duration), page.Col("simulated", page.Duration),
		page.Col("duration", page.Duration), page.Col("simulated", page.Duration), page.Col("error", page.Percent)}}
	size := func(a *App) float64 {
		if a.LeftOut != "" {
			return -1
		}
		return math.Abs(a.durationError())
	}
	apps := slices.SortedStableFunc(slices.Values(c.Apps), func(a, b App) int { return cmp.Compare(size(&b), size(&a)) })
	for _, a := range apps[:min(most, len(apps))] {
		var verdict any = a.LeftOut
		if a.LeftOut == "" {
			verdict = a.durationError()
		}
		t.Add(a.ID, a.Name, a.Queue, cell(a.Start.RecordedMs), cell(a.Start.SimulatedMs), cell(a.Duration.RecordedMs), cell(a.Duration.SimulatedMs), verdict)
	}
	return t
}

// plot draws a dot for each application, or for an even sample of them, and the line on which they should lie.
func (c *Calibration) plot(title string, pair func(*App) Pair) page.Chart {
	const leastMs = 100 // a logarithmic axis has no 0
	chart := page.Lines{Title: title, X: page.Axis{Name: "recorded", Unit: page.Duration, Log: true}, Y: page.Axis{Name: "simulated", Unit: page.Duration, Log: true}}
	queues := map[string]*page.Series{}
	low, high := math.Inf(1), float64(leastMs)
	for i := 0; i < len(c.Apps); i += 1 + len(c.Apps)/appsInHTML {
		app := &c.Apps[i]
		if p := pair(app); app.LeftOut == "" && p.complete() {
			x, y := max(*p.RecordedMs, leastMs), max(*p.SimulatedMs, leastMs)
			series := cmp.Or(queues[app.Queue], &page.Series{Name: app.Queue, Style: page.Points})
			series.X = append(series.X, x)
			series.Y = append(series.Y, y)
			queues[app.Queue] = series
			low, high = min(low, x, y), max(high, x, y)
		}
	}
	for _, queue := range slices.Sorted(maps.Keys(queues)) {
		chart.Series = append(chart.Series, *queues[queue])
	}
	ends := []float64{min(low, high), high}
	chart.Series = append(chart.Series, page.Series{Name: "no error", Color: "#999999", Style: page.Dashed, X: ends, Y: ends})
	return chart
}

// scenario returns a scenario file with the latencies and nothing else, so that it suits any cluster and configuration.
func (c *Calibration) scenario() []byte {
	if len(c.Latencies) == 0 {
		return []byte("# No latency did better than its default.\nproperties: {}\n")
	}
	text := []byte("properties:\n")
	for _, latency := range c.Latencies {
		text = fmt.Appendf(text, "  %s: %d\n", latency.Setting, latency.Ms)
	}
	return text
}

// write puts scenario.yaml, report.html and calibration.json in a folder that is being written.
func (c *Calibration) write(dir *outdir.Dir) error {
	html, err := c.page(appsInHTML).HTML()
	if err != nil {
		return err
	}
	data, err := json.MarshalIndent(c, "", "  ")
	if err != nil {
		return err
	}
	for name, content := range map[string][]byte{"scenario.yaml": c.scenario(), "report.html": html, "calibration.json": append(data, '\n')} {
		if err := os.WriteFile(dir.Path(name), content, 0o666); err != nil {
			return err
		}
	}
	return dir.Commit()
}
