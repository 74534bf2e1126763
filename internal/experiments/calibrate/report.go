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
)

const queuesSection = "By queue"

// Page returns the answer for a terminal.
func (c *Calibration) Page() *reports.Page { return c.page(appsInText) }

func (c *Calibration) page(mostApps int) *page.Page {
	p := &page.Page{Title: "Simulated against recorded"}
	reports.Begin(p, c.Basis)
	p.Findings(c.findings()...)
	p.Charts(c.plots()...)
	if len(c.Measured) > 0 {
		p.Heading("Latencies in the applications' own history")
		p.Table(c.measuredTable())
	}
	if len(c.Latencies) > 0 {
		p.Heading("Latencies")
		p.Table(c.latencyTable())
	}
	p.Heading(queuesSection)
	p.Table(c.queueTable())
	if c.Use != nil {
		c.Use.addTo(p)
	}
	if len(c.Apps) > mostApps {
		p.Heading(fmt.Sprintf("The %s applications that are furthest off", human.Count(mostApps)))
	} else {
		p.Heading("By application")
	}
	p.Table(c.appTable(mostApps))
	reports.AddAssumptions(p, c.Assumptions)
	return p
}

func (c *Calibration) findings() []page.Note {
	verdict := page.Note{Tone: page.Good, Link: page.Link{Section: queuesSection}, Text: fmt.Sprintf("The median error in duration is %s, over %s.",
		human.Percent(c.Error.MedianDuration), human.Plural(c.Error.Apps, "application"))}
	if memory := c.Error.MemorySeconds; memory != nil {
		verdict.Text += fmt.Sprintf(" In memory-seconds it is %s, over %s.", human.Percent(memory.Median), human.Plural(memory.Apps, "application"))
	}
	if c.Diagnosis != "" {
		verdict.Tone = page.Bad
		verdict.Text += " " + c.Diagnosis
	}
	notes := []page.Note{verdict}
	if c.Use != nil {
		notes = append(notes, c.Use.finding())
	}
	add := func(format string, args ...any) { notes = append(notes, page.Note{Text: fmt.Sprintf(format, args...)}) }
	if c.Before.MedianDuration != c.Error.MedianDuration {
		add("Before the latencies were fitted, the error in duration was %s.", human.Percent(c.Before.MedianDuration))
	}
	if slices.ContainsFunc(c.Latencies, func(l Latency) bool { return l.Source == sourceInferred }) {
		add("An inferred latency is a delay that all applications of a type share, and may hold more than the AM's launch. " +
			"Their job history or event logs, imported with REST, measure it.")
	}
	if len(c.SeedMedians) > 1 {
		add("Over %d seeds the error in duration ranges from %s to %s.", len(c.SeedMedians), human.Percent(slices.Min(c.SeedMedians)), human.Percent(slices.Max(c.SeedMedians)))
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
		add("The tasks of %s were estimated from recorded run times and totals, which flatters the match.", human.Plural(estimated, "application"))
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
		t.Add(latency.Setting, latency.Ms, latency.Source, meaningOf(latency.Setting))
	}
	return t
}

func (c *Calibration) measuredTable() page.Table {
	t := page.Table{Columns: []page.Column{page.Col("type", page.Words), page.Col("setting", page.Words), page.Col("apps", page.Count),
		page.Col("least ms", page.Count), page.Col("median", page.Count), page.Col("most", page.Count)}}
	for _, m := range c.Measured {
		t.Add(m.AppType, string(m.Setting), m.Apps, m.LeastMs, m.MedianMs, m.MostMs)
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
	if c.Error.MemorySeconds != nil {
		t.Columns = append(t.Columns, page.Col("memory-seconds error p50", page.Percent), page.Col("p90", page.Percent), page.Col("bias", page.Percent))
	}
	for _, q := range append(slices.Clip(c.Queues), QueueError{"all", c.Error}) {
		row := []any{q.Queue, q.Apps, q.MedianDuration, q.P90Duration, q.Bias, cell(q.MedianStartMs), nil, nil, nil}
		if memory := q.MemorySeconds; memory != nil {
			row = append(row[:len(row)-3], memory.Median, memory.P90, memory.Bias)
		}
		t.Add(row[:len(t.Columns)]...)
	}
	return t
}

// inGiB turns megabyte-seconds into gibibyte-seconds.
func inGiB(memorySeconds *float64) *float64 {
	if memorySeconds == nil {
		return nil
	}
	return new(*memorySeconds / 1024)
}

func (c *Calibration) appTable(most int) page.Table {
	t := page.Table{Searchable: true, Columns: []page.Column{page.Col("application", page.Words), page.Col("name", page.Words), page.Col("queue", page.Words),
		page.Col("start", page.Duration), page.Col("simulated", page.Duration),
		page.Col("duration", page.Duration), page.Col("simulated", page.Duration), page.Col("error", page.Percent)}}
	if c.Error.MemorySeconds != nil {
		t.Columns = append(t.Columns, page.Col("GiB-seconds", page.Number), page.Col("simulated", page.Number), page.Col("error", page.Percent))
	}
	size := func(a *App) float64 {
		switch {
		case a.LeftOut != "":
			return -1
		case a.MemorySeconds.Recorded == nil:
			return math.Abs(a.durationError())
		default:
			return max(math.Abs(a.durationError()), math.Abs(a.memoryError()))
		}
	}
	apps := slices.SortedStableFunc(slices.Values(c.Apps), func(a, b App) int { return cmp.Compare(size(&b), size(&a)) })
	for _, a := range apps[:min(most, len(apps))] {
		var verdict any = a.LeftOut
		if a.LeftOut == "" {
			verdict = a.durationError()
		}
		var memoryError any
		if a.LeftOut == "" && a.MemorySeconds.Recorded != nil {
			memoryError = a.memoryError()
		}
		row := []any{a.ID, a.Name, a.Queue, cell(a.Start.RecordedMs), cell(a.Start.SimulatedMs),
			cell(a.Duration.RecordedMs), cell(a.Duration.SimulatedMs), verdict,
			cell(inGiB(a.MemorySeconds.Recorded)), cell(inGiB(a.MemorySeconds.Simulated)), memoryError}
		t.Add(row[:len(t.Columns)]...)
	}
	return t
}

func (c *Calibration) plots() []page.Chart {
	const leastMs, leastGiBSeconds = 100, 1
	charts := []page.Chart{
		c.plot("Duration", page.Duration, leastMs, func(a *App) Amounts { return Amounts{a.Duration.RecordedMs, a.Duration.SimulatedMs} }),
		c.plot("Start", page.Duration, leastMs, func(a *App) Amounts { return Amounts{a.Start.RecordedMs, a.Start.SimulatedMs} }),
	}
	if c.Error.MemorySeconds != nil {
		charts = append(charts, c.plot("Memory held, in GiB-seconds", page.Number, leastGiBSeconds, func(a *App) Amounts {
			return Amounts{inGiB(a.MemorySeconds.Recorded), inGiB(a.MemorySeconds.Simulated)}
		}))
	}
	return charts
}

// plot draws a dot for each application, or for an even sample of them, and the line on which they should lie.
// Values below least are drawn there, since a logarithmic axis has no 0.
func (c *Calibration) plot(title string, unit page.Unit, least float64, amountsOf func(*App) Amounts) page.Chart {
	chart := page.Lines{Title: title, X: page.Axis{Name: "recorded", Unit: unit, Log: true}, Y: page.Axis{Name: "simulated", Unit: unit, Log: true}}
	queues := map[string]*page.Series{}
	low, high := math.Inf(1), least
	for i := 0; i < len(c.Apps); i += 1 + len(c.Apps)/appsInHTML {
		app := &c.Apps[i]
		if amounts := amountsOf(app); app.LeftOut == "" && amounts.Recorded != nil && amounts.Simulated != nil {
			x, y := max(*amounts.Recorded, least), max(*amounts.Simulated, least)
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
		return []byte("# The records show no latency that is not in the trace already.\nproperties: {}\n")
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
