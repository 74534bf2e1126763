package calibrate

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/sim"
	"yarnsim/traces"
	"yarnsim/traces/formats/collected"
)

// maxPoints bounds a curve. The errors are of all readings.
const maxPoints = 600

// A QueueUse is the queues' use over time in a run, beside what was recorded.
type QueueUse struct {
	// Readings counts the moments that are compared.
	Readings int `json:"readings"`
	// Held and Pending pool the queues, so that one's excess makes up for no other's lack.
	Held    Fit `json:"held"`
	Pending Fit `json:"pending"`
	// TimesMs, from the start of the trace, are those of the curves' points. Each is the mean of some readings.
	TimesMs []float64     `json:"times_ms"`
	Queues  []QueueCurves `json:"queues"`
}

// QueueCurves are those of one leaf queue.
type QueueCurves struct {
	Queue   string `json:"queue"`
	Held    Curves `json:"held"`
	Pending Curves `json:"pending"`
}

// Curves are one amount of memory over time.
type Curves struct {
	Fit
	RecordedMB  []float64 `json:"recorded_mb"`
	SimulatedMB []float64 `json:"simulated_mb"`
}

// A Fit says how far a simulated amount is from the recorded one, at the moments of the readings.
type Fit struct {
	RecordedMeanMB  float64 `json:"recorded_mean_mb"`
	SimulatedMeanMB float64 `json:"simulated_mean_mb"`
	// Error is the mean distance, as a share of the recorded mean. Bias keeps the sign: it is above 0 if the
	// simulation has more. Both are nil if nothing was recorded.
	Error *float64 `json:"error"`
	Bias  *float64 `json:"bias"`

	distanceMB float64
}

func (f *Fit) add(other Fit) {
	f.RecordedMeanMB += other.RecordedMeanMB
	f.SimulatedMeanMB += other.SimulatedMeanMB
	f.distanceMB += other.distanceMB
}

func (f *Fit) judge() {
	if f.RecordedMeanMB > 0 {
		f.Error, f.Bias = new(f.distanceMB/f.RecordedMeanMB), new(f.SimulatedMeanMB/f.RecordedMeanMB-1)
	}
}

// readingsDuring returns those from the time of which the workload has a record. It is an error if there are none.
func readingsDuring(w *traces.Workload, readings []Reading) ([]Reading, error) {
	if len(readings) == 0 {
		return nil, nil
	}
	if w.OriginMs == 0 {
		return nil, errors.New("the trace has no dates, so the queues' metrics cannot be set beside it; import it from the cluster's history")
	}
	var endMs int64
	for i := range w.Apps {
		if app := &w.Apps[i]; w.Counts(app) && app.Recorded != nil && app.Recorded.FinishMs != nil {
			endMs = max(endMs, *app.Recorded.FinishMs)
		}
	}
	if w.MeasureToMs > 0 {
		endMs = min(endMs, w.MeasureToMs)
	}
	fromMs, toMs := w.OriginMs+w.MeasureFromMs, w.OriginMs+endMs
	during := slices.DeleteFunc(slices.Clone(readings), func(r Reading) bool { return r.AtMs < fromMs || r.AtMs > toMs })
	if len(during) == 0 {
		return nil, fmt.Errorf("the queues' metrics are from %s to %s, and none is within the trace, which is from %s to %s",
			collected.Moment(readings[0].AtMs), collected.Moment(readings[len(readings)-1].AtMs), collected.Moment(fromMs), collected.Moment(toMs))
	}
	return during, nil
}

// A sampler reads a run's queues at the moments at which the cluster's were read.
type sampler struct {
	model.NopObserver
	due     []Reading
	origin  int64
	paths   map[model.QueueID]string
	current map[string]Use
	taken   []map[string]Use
}

func newSampler(w *traces.Workload, readings []Reading) *sampler {
	return &sampler{due: readings, origin: w.OriginMs, paths: map[model.QueueID]string{}, current: map[string]Use{}}
}

func (s *sampler) QueueDefined(_ sim.Time, queue *model.QueueReport) { s.paths[queue.ID] = queue.Path }

func (s *sampler) QueueUsed(now sim.Time, queue model.QueueID, usage *model.Usage) {
	if len(s.due) == 0 {
		return
	}
	s.takeBefore(int64(now))
	if use := (Use{usage.Used.Memory, usage.Pending.Memory}); use == (Use{}) {
		delete(s.current, s.paths[queue])
	} else {
		s.current[s.paths[queue]] = use
	}
}

func (s *sampler) takeBefore(ms int64) {
	for len(s.due) > 0 && s.due[0].AtMs-s.origin < ms {
		s.taken, s.due = append(s.taken, maps.Clone(s.current)), s.due[1:]
	}
}

// compareUse sets a finished run beside the readings. With onlyRun, it leaves out the queues in which the run had no work.
func compareUse(s *sampler, readings []Reading, summary *results.Summary, onlyRun bool) *QueueUse {
	s.takeBefore(int64(summary.End) + 1)
	// A run that ended early holds nothing from then on.
	simulated := append(s.taken, make([]map[string]Use, len(s.due))...)
	recorded := byPath(readings, summary.Queues)
	use := &QueueUse{Readings: len(readings)}
	use.TimesMs = means(len(readings), func(i int) int64 { return readings[i].AtMs - s.origin })
	for _, queue := range queuesInUse(slices.Concat(recorded, simulated)) {
		hasWork := func(q results.QueueSummary) bool { return q.Queue == queue && q.Apps > 0 }
		if onlyRun && !slices.ContainsFunc(summary.Queues, hasWork) {
			continue
		}
		curves := func(amount func(Use) int64) Curves {
			return curvesOf(len(readings), func(i int) int64 { return amount(recorded[i][queue]) }, func(i int) int64 { return amount(simulated[i][queue]) })
		}
		q := QueueCurves{queue, curves(func(u Use) int64 { return u.HeldMB }), curves(func(u Use) int64 { return u.PendingMB })}
		use.Queues = append(use.Queues, q)
		use.Held.add(q.Held.Fit)
		use.Pending.add(q.Pending.Fit)
	}
	use.Held.judge()
	use.Pending.judge()
	return use
}

// byPath names the recorded queues as the run does. Before Hadoop 3.3 an application gives only its leaf's name.
func byPath(readings []Reading, queues []results.QueueSummary) []map[string]Use {
	paths := map[string]string{}
	for _, q := range queues {
		if q.Leaf {
			paths[queuepath.Name(q.Queue)] = q.Queue
		}
	}
	renamed := make([]map[string]Use, len(readings))
	for i, reading := range readings {
		renamed[i] = map[string]Use{}
		for name, use := range reading.Queues {
			path := cmp.Or(paths[name], queuepath.Full(name))
			renamed[i][path] = renamed[i][path].plus(use)
		}
	}
	return renamed
}

func queuesInUse(moments []map[string]Use) []string {
	used := map[string]bool{}
	for _, queues := range moments {
		for queue, use := range queues {
			if use != (Use{}) {
				used[queue] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(used))
}

func curvesOf(count int, recorded, simulated func(int) int64) Curves {
	c := Curves{RecordedMB: means(count, recorded), SimulatedMB: means(count, simulated)}
	for i := range count {
		c.add(Fit{RecordedMeanMB: float64(recorded(i)), SimulatedMeanMB: float64(simulated(i)), distanceMB: math.Abs(float64(simulated(i) - recorded(i)))})
	}
	n := float64(count)
	c.RecordedMeanMB, c.SimulatedMeanMB, c.distanceMB = c.RecordedMeanMB/n, c.SimulatedMeanMB/n, c.distanceMB/n
	c.judge()
	return c
}

// means returns at most maxPoints values, each the mean of some neighbours.
func means(count int, value func(int) int64) (points []float64) {
	step := (count + maxPoints - 1) / maxPoints
	for from := 0; from < count; from += step {
		to := min(from+step, count)
		var sum int64
		for i := from; i < to; i++ {
			sum += value(i)
		}
		points = append(points, float64(sum/int64(to-from)))
	}
	return points
}
