package results

import (
	"slices"

	"yarnsim/internal/files/table"
	"yarnsim/model"
	"yarnsim/sim"
)

const (
	// saturatedShare is how busy a part of the ResourceManager must be, for saturationSpan, to count as saturated.
	saturatedShare = 0.95
	saturationSpan = 30 * sim.Second
	// rateScale keeps the fractions of a rate in a gauge's whole numbers.
	rateScale = 1_000_000
)

// ManagerLoad says how hard the ResourceManager worked, in a run that gives its work a cost.
type ManagerLoad struct {
	Parts []PartLoad `json:"parts"`
	// Overflows counts the calls that found their queue full.
	Overflows int64 `json:"overflows"`
	// Saturated says that Limit is the first half minute in which a part was 95% busy. If not, it is the busiest.
	Saturated bool      `json:"saturated"`
	Limit     LoadLimit `json:"limit"`
}

// A PartLoad describes a thread that handles events, or the handlers or readers of an RPC server, over the run.
type PartLoad struct {
	Part      string  `json:"part"`
	Busy      float64 `json:"busy"`
	QueueMean float64 `json:"queue_mean"`
	QueuePeak int64   `json:"queue_peak"`
}

// A LoadLimit is half a minute of the run, and the part that was busiest in it.
type LoadLimit struct {
	At                 sim.Time `json:"at_ms"`
	Part               string   `json:"part"`
	Busy               float64  `json:"busy"`
	Nodes              float64  `json:"nodes"`
	DecisionsPerSecond float64  `json:"decisions_per_s"`
}

// managerRecord follows the reports of a ResourceManager. Its totals are spread over the time between two.
type managerRecord struct {
	last         model.LoadReport
	since        sim.Time
	queued, busy [model.ManagerParts]gauge
	decisions    gauge
	used         [model.ManagerParts]bool
	// The totals leave out the time before from, and the overflows until then.
	from           sim.Time
	earlyOverflows int64
}

var _ model.LoadObserver = (*Recorder)(nil)

// ManagerLoaded implements model.LoadObserver.
func (r *Recorder) ManagerLoaded(now sim.Time, report *model.LoadReport) {
	if r.manager == nil {
		r.manager = &managerRecord{}
	}
	m := r.manager
	if m.from < r.measureFrom && m.since >= r.measureFrom {
		m.endWarmUp()
	}
	for part, queued := range report.Queued {
		m.queued[part].set(now, int64(queued))
		m.used[part] = m.used[part] || queued > 0 || report.BusyMicros[part] > 0
	}
	if now == m.since {
		return
	}
	spread := func(g *gauge, amount int64) {
		g.set(m.since, amount*rateScale/int64(now-m.since))
		g.set(now, 0)
	}
	for part, micros := range report.BusyMicros {
		spread(&m.busy[part], micros-m.last.BusyMicros[part])
	}
	spread(&m.decisions, report.Decisions-m.last.Decisions)
	m.last = *report
	m.since = now
}

// endWarmUp starts the totals at the latest report.
func (m *managerRecord) endWarmUp() {
	m.from = m.since
	m.earlyOverflows = m.last.Overflows
	for part := range model.ManagerParts {
		m.busy[part].discount(m.from)
		m.queued[part].discount(m.from)
	}
}

// usualParts are in every result. The others are only in those in which they had work.
var usualParts = []model.ManagerPart{model.TrackerServer, model.MasterServer, model.ClientServer, model.Dispatcher, model.Scheduler}

func (l *ManagerLoad) columns() []string {
	columns := []string{"nodes", "decisions_per_s"}
	for _, part := range l.Parts {
		columns = append(columns, part.Part+"_busy", part.Part+"_queue_mean", part.Part+"_queue_peak")
	}
	return columns
}

func (m *managerRecord) close(result *Result, nodes curve) {
	s, columns := &result.Summary, map[string][]float64{}
	keep := func(name string, values []float64, scale float64) {
		columns[name] = make([]float64, result.Timeline.Intervals)
		for t, value := range values {
			columns[name][t] = tidy(value * scale)
		}
	}
	keep("nodes", nodes.means(), 1)
	keep("decisions_per_s", m.decisions.close(s.End).means(), float64(sim.Second)/rateScale)
	s.Manager = &ManagerLoad{Overflows: m.last.Overflows - m.earlyOverflows}
	for part := range model.ManagerParts {
		if !m.used[part] && !slices.Contains(usualParts, part) {
			continue
		}
		const microsPerMs = 1000
		name, busy, queued := part.String(), m.busy[part].close(s.End), m.queued[part].close(s.End)
		keep(name+"_busy", busy.means(), 1.0/microsPerMs/rateScale)
		keep(name+"_queue_mean", queued.means(), 1)
		keep(name+"_queue_peak", queued.peaks(), 1)
		s.Manager.Parts = append(s.Manager.Parts, PartLoad{name,
			ratio(busy.area/microsPerMs/rateScale, float64(s.End-m.from)), ratio(queued.area, float64(s.End-m.from)), queued.peak})
	}
	result.Timeline.Manager = columns
	s.Manager.findLimit(result)
}

func (l *ManagerLoad) findLimit(r *Result) {
	width := min(max(1, int(saturationSpan/r.Summary.Interval)), r.Timeline.Intervals)
	for t := int(r.Summary.MeasureFrom / r.Summary.Interval); width > 0 && t+width <= r.Timeline.Intervals && !l.Saturated; t++ {
		mean := func(column string) float64 {
			var sum float64
			for _, value := range r.Timeline.Manager[column][t : t+width] {
				sum += value
			}
			return ratio(sum, float64(width))
		}
		for _, part := range l.Parts {
			if part.Part == model.AdminServer.String() { // only other commands wait for it, however large the cluster is
				continue
			}
			if busy := mean(part.Part + "_busy"); busy > l.Limit.Busy {
				l.Limit = LoadLimit{sim.Time(t) * r.Summary.Interval, part.Part, busy, mean("nodes"), mean("decisions_per_s")}
			}
		}
		l.Saturated = l.Limit.Busy >= saturatedShare
	}
}

func (l *ManagerLoad) fields() []field[seriesRow] {
	fields := []field[seriesRow]{wholeField("time_ms", func(row *seriesRow) *sim.Time { return &row.time })}
	for _, name := range l.columns() {
		fields = append(fields, valueField(name))
	}
	return fields
}

func writeManager(path string, r *Result) error {
	if r.Summary.Manager == nil {
		return nil
	}
	series := []any{r.intervalStarts()}
	for _, name := range r.Summary.Manager.columns() {
		series = append(series, r.Timeline.Manager[name])
	}
	return table.WriteFile(path, columnsOf(r.Summary.Manager.fields()), func(w *table.Writer) { w.Series(r.Timeline.Intervals, series...) })
}

func readManager(path string, r *Result) error {
	if r.Summary.Manager == nil {
		return nil
	}
	columns, zeros := r.Summary.Manager.columns(), make([]float64, r.Timeline.Intervals)
	r.Timeline.Manager = map[string][]float64{}
	for _, name := range columns {
		r.Timeline.Manager[name] = slices.Clone(zeros)
	}
	return readTable(path, r.Summary.Manager.fields(), 1+len(columns), func(reader *table.Reader, row *seriesRow) {
		t, ok := r.intervalAt(reader, row.time)
		if ok {
			for i, value := range row.values {
				r.Timeline.Manager[columns[i]][t] = value
			}
		}
	})
}
