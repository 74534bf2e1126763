package calibrate

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"yarnsim/results"
	"yarnsim/traces"
)

// A Replay is one run set against the record.
type Replay struct {
	Error  Error        `json:"error"`
	Queues []QueueError `json:"queues"`
	Apps   []App        `json:"apps"` // in the order of the workload, without the warm-up
}

// An Error sums up how far some applications are from their record. Errors in duration are shares of
// the recorded duration; those in start are milliseconds, since a start can be next to nothing.
type Error struct {
	Apps int `json:"apps"`
	// Unfinished counts those that the simulation did not finish. Each has an error of 1.
	Unfinished     int     `json:"unfinished"`
	MedianDuration float64 `json:"median_duration_error"`
	P90Duration    float64 `json:"p90_duration_error"`
	// Bias is the median error with its sign: above 0 if the simulation is slower.
	Bias          float64  `json:"duration_bias"`
	MedianStartMs *float64 `json:"median_start_error_ms"` // nil if no start was both recorded and simulated
}

// A QueueError is the error of the applications that ran in one queue.
type QueueError struct {
	Queue string `json:"queue"`
	Error
}

// An App is an application's recorded and simulated times, each from its submission.
type App struct {
	ID        string `json:"app_id"`
	Name      string `json:"name"`
	Queue     string `json:"queue"`
	Estimated bool   `json:"estimated"` // its tasks were
	// LeftOut is why it counts in no error, or empty.
	LeftOut  string `json:"left_out,omitempty"`
	Start    Pair   `json:"start"`
	Duration Pair   `json:"duration"`
}

// A Pair is one span as recorded and as simulated; nil where there is none.
type Pair struct {
	RecordedMs  *float64 `json:"recorded_ms"`
	SimulatedMs *float64 `json:"simulated_ms"`
}

func (p Pair) complete() bool { return p.RecordedMs != nil && p.SimulatedMs != nil }

func (p Pair) difference() float64 { return *p.SimulatedMs - *p.RecordedMs }

// durationError has a sign. It is for applications that are not left out.
func (a *App) durationError() float64 {
	if !a.Duration.complete() {
		return 1
	}
	return a.Duration.difference() / *a.Duration.RecordedMs
}

// reasonToLeaveOut returns why an application's recorded duration says nothing of its work, or "".
func reasonToLeaveOut(app *traces.App) string {
	switch recorded := app.Recorded; {
	case app.KilledMs != nil || recorded != nil && recorded.State == results.Killed:
		return "killed"
	case recorded == nil || recorded.FinishMs == nil || *recorded.FinishMs <= app.SubmitMs:
		return "no recorded finish"
	case recorded.State == results.Failed:
		return "failed"
	default:
		return ""
	}
}

func compare(w *traces.Workload, result *results.Result) Replay {
	var replay Replay
	var counted []*App
	queues := map[string][]*App{}
	replay.Apps = make([]App, 0, len(w.Apps)) // never grows, so pointers into it hold
	for i := range w.Apps {
		if result.Apps[i].WarmUp {
			continue
		}
		replay.Apps = append(replay.Apps, pairUp(&w.Apps[i], &result.Apps[i]))
		if app := &replay.Apps[len(replay.Apps)-1]; app.LeftOut == "" {
			counted = append(counted, app)
			queues[app.Queue] = append(queues[app.Queue], app)
		}
	}
	replay.Error = errorOf(counted)
	for _, queue := range slices.Sorted(maps.Keys(queues)) {
		replay.Queues = append(replay.Queues, QueueError{queue, errorOf(queues[queue])})
	}
	return replay
}

func pairUp(traced *traces.App, run *results.App) App {
	recorded := cmp.Or(traced.Recorded, &traces.Recorded{})
	pair := func(moment *int64, measure results.Measure) (p Pair) {
		if moment != nil {
			p.RecordedMs = new(float64(*moment - traced.SubmitMs))
		}
		if ms, ok := measure.Of(run); ok {
			p.SimulatedMs = &ms
		}
		return p
	}
	return App{traced.ID, traced.Name, cmp.Or(run.Queue, traced.Queue), recorded.Estimated, reasonToLeaveOut(traced),
		pair(recorded.StartMs, results.Start), pair(recorded.FinishMs, results.Duration)}
}

func errorOf(apps []*App) Error {
	e := Error{Apps: len(apps)}
	var signed, sizes, starts []float64
	for _, app := range apps {
		signed = append(signed, app.durationError())
		sizes = append(sizes, math.Abs(app.durationError()))
		if !app.Duration.complete() {
			e.Unfinished++
		}
		if app.Start.complete() {
			starts = append(starts, math.Abs(app.Start.difference()))
		}
	}
	e.MedianDuration, e.Bias = median(sizes), median(signed)
	e.P90Duration = sizes[(9*len(sizes)+9)/10-1] // by nearest rank; median has sorted them
	if starts != nil {
		e.MedianStartMs = new(median(starts))
	}
	return e
}

// median sorts the values, of which there must be some.
func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// loss is what the fit lessens: the mean of the errors in start and in duration, both as shares of the
// recorded duration. Each is capped, so that a few applications that are far off cannot steer the fit.
func (r *Replay) loss() float64 {
	const ceiling = 0.5
	var sum float64
	for i := range r.Apps {
		app := &r.Apps[i]
		if app.LeftOut != "" {
			continue
		}
		sum += min(math.Abs(app.durationError()), ceiling)
		if app.Start.complete() {
			sum += min(math.Abs(app.Start.difference()) / *app.Duration.RecordedMs, ceiling)
		}
	}
	return sum / float64(r.Error.Apps)
}
