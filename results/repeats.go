package results

import (
	"math"
	"path/filepath"
	"slices"

	"yarnsim/internal/files/table"
	"yarnsim/sim"
)

// This file has what is kept of each application in the runs after the first: under further seeds, or on further days or traces.

// Durations returns the duration of each application, or NaN for one that did not complete.
func (r *Result) Durations() []float64 {
	durations := make([]float64, len(r.Apps))
	for i := range r.Apps {
		duration, completed := Duration.Of(&r.Apps[i])
		if !completed {
			duration = math.NaN()
		}
		durations[i] = duration
	}
	return durations
}

// An AppTime is an application of a drawn day, or of one of several traces. Its Duration is NaN if it did not complete.
type AppTime struct {
	ID, Name, Queue, User string
	Duration              float64
	// IsEarlier says that it came before the window, as a service does. Its Duration is then 0, or NaN if it failed or never started.
	IsEarlier bool
}

// AppTimes returns those of the counted and of the earlier applications.
func (r *Result) AppTimes() (times []AppTime) {
	for i, duration := range r.Durations() {
		if a := &r.Apps[i]; !a.WarmUp && (!a.Cancelled || !math.IsNaN(duration)) {
			times = append(times, AppTime{a.ID, a.Name, a.Queue, a.User, duration, false})
		}
	}
	return append(times, r.earlierApps()...)
}

func (r *Result) earlierApps() (earlier []AppTime) {
	for i := range r.Apps {
		a := &r.Apps[i]
		if !a.WarmUp || a.Cancelled || a.Submitted == sim.Never || a.Submitted >= r.Summary.MeasureFrom {
			continue
		}
		time := AppTime{a.ID, a.Name, a.Queue, a.User, 0, true}
		if a.State == Failed || a.AMAllocated == sim.Never {
			time.Duration = math.NaN()
		}
		earlier = append(earlier, time)
	}
	return earlier
}

func (a AppTime) asApp() App { return App{ID: a.ID, Name: a.Name, Queue: a.Queue, User: a.User} }

// A cohort is the same applications under one or more seeds. Each drawn day or trace is one.
type cohort struct {
	apps      []App
	durations [][]float64 // by seed
	earlier   []AppTime
}

func (r *Runs) cohorts() int { return 1 + len(r.LaterApps) }

func (r *Runs) cohort(at int) cohort {
	if at == 0 {
		return cohort{r.Result.Apps, append([][]float64{r.Result.Durations()}, r.Repeats...), r.Result.earlierApps()}
	}
	c := cohort{durations: make([][]float64, 1)}
	for _, a := range r.LaterApps[at-1] {
		if a.IsEarlier {
			c.earlier = append(c.earlier, a)
		} else {
			c.apps, c.durations[0] = append(c.apps, a.asApp()), append(c.durations[0], a.Duration)
		}
	}
	return c
}

// repeat returns the applications and durations of the run at a position, or of the last.
func (r *Runs) repeat(at int) ([]App, []float64) {
	c := r.cohort(min(at, len(r.LaterApps)))
	return c.apps, c.durations[min(at, len(c.durations)-1)]
}

const repeatsFile = "repeats.parquet"

type repeatRow struct {
	run, repeat, app int64 // positions
	AppTime
	// These name the run for a reader, who should not need the positions.
	scenario, trace string
	seed, day       int64
}

// repeatFields begin with the four that a comparison of version 1.0.0 has.
var repeatFields = []field[repeatRow]{
	wholeField("run", func(row *repeatRow) *int64 { return &row.run }),
	wholeField("repeat", func(row *repeatRow) *int64 { return &row.repeat }),
	wholeField("app", func(row *repeatRow) *int64 { return &row.app }),
	{whole("duration_ms"),
		func(w *table.Writer, row *repeatRow) { w.IntIf(int64(row.Duration), !math.IsNaN(row.Duration)) },
		func(r *table.Reader, column int, row *repeatRow) {
			row.Duration = math.NaN()
			if ms, ok := r.Int(column); ok {
				row.Duration = float64(ms)
			}
		}},
	textField("app_id", func(row *repeatRow) *string { return &row.ID }),
	textField("name", func(row *repeatRow) *string { return &row.Name }),
	textField("queue", func(row *repeatRow) *string { return &row.Queue }),
	textField("user", func(row *repeatRow) *string { return &row.User }),
	flagField("warm_up", func(row *repeatRow) *bool { return &row.IsEarlier }),
	textField("scenario", func(row *repeatRow) *string { return &row.scenario }),
	textField("trace", func(row *repeatRow) *string { return &row.trace }),
	wholeField("seed", func(row *repeatRow) *int64 { return &row.seed }),
	{whole("day"), func(w *table.Writer, row *repeatRow) { w.IntIf(row.day, row.day > 0) }, nil},
}

func (c *Comparison) writeRepeats(dir string) error {
	return writeTable(filepath.Join(dir, repeatsFile), repeatFields, func(yield func(*repeatRow)) {
		for run, runs := range c.Runs {
			for repeat, s := range runs.Summaries[1:] {
				row := repeatRow{run: int64(run), repeat: int64(repeat), scenario: runs.Name, trace: runs.Trace(repeat + 1), seed: int64(s.Seed), day: int64(s.Day)}
				for app, time := range runs.timesIn(repeat) {
					row.app, row.AppTime = int64(app), time
					yield(&row)
				}
			}
		}
	})
}

// timesIn returns the applications of a run after the first.
func (r *Runs) timesIn(repeat int) (times []AppTime) {
	if r.IsOverWorkloads() {
		return r.LaterApps[repeat]
	}
	for i, duration := range r.Repeats[repeat] {
		a := &r.Result.Apps[i]
		times = append(times, AppTime{a.ID, a.Name, a.Queue, a.User, duration, a.WarmUp})
	}
	return times
}

// readRepeats comes after each scenario's first result has been read.
func (c *Comparison) readRepeats(dir string) error {
	for i := range c.Runs {
		runs := &c.Runs[i]
		for range runs.Summaries[1:] {
			if runs.IsOverWorkloads() {
				runs.LaterApps = append(runs.LaterApps, nil)
			} else {
				runs.Repeats = append(runs.Repeats, slices.Repeat([]float64{math.NaN()}, len(runs.Result.Apps)))
			}
		}
	}
	return readTable(filepath.Join(dir, repeatsFile), repeatFields, 4, func(reader *table.Reader, row *repeatRow) {
		switch {
		case has(c.Runs, row.run) && has(c.Runs[row.run].LaterApps, row.repeat):
			apps := &c.Runs[row.run].LaterApps[row.repeat]
			*apps = append(*apps, row.AppTime)
		case has(c.Runs, row.run) && has(c.Runs[row.run].Repeats, row.repeat) && has(c.Runs[row.run].Result.Apps, row.app):
			c.Runs[row.run].Repeats[row.repeat][row.app] = row.Duration
		default:
			reader.Failf("it does not belong to this %s", comparisonFile)
		}
	})
}

func has[T any](items []T, index int64) bool { return index >= 0 && index < int64(len(items)) }
