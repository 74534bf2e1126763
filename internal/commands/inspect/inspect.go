// Package inspect summarises a workload without running it.
package inspect

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"yarnsim/traces"
)

// A Summary is what `yarnsim inspect --json` prints.
type Summary struct {
	Apps  int   `json:"apps"`
	Tasks int64 `json:"tasks"`
	Rows  int   `json:"rows"`
	Users int   `json:"users"`
	// Origin is the moment of millisecond 0, if the trace has a calendar.
	Origin        time.Time `json:"origin,omitzero"`
	FirstSubmitMs int64     `json:"first_submit_ms"`
	LastSubmitMs  int64     `json:"last_submit_ms"`
	// MeanMemoryMB is the memory in use if nothing waits, from the first submission to the last end.
	MeanMemoryMB int64 `json:"mean_memory_mb"`

	TasksPerApp    Spread `json:"tasks_per_app"`
	TaskMs         Spread `json:"task_ms"`
	TaskMemoryMB   Spread `json:"task_memory_mb"`
	CriticalPathMs Spread `json:"critical_path_ms"`

	// MemoryMBMs is the work that --load scales: the memory of the tasks and AMs, times how long they run.
	MemoryMBMs float64 `json:"memory_mb_ms"`

	Use

	Queues []Group `json:"queues"`
	Types  []Group `json:"app_types"`
	// Arrivals counts the submissions in equal parts of their span.
	Arrivals [24]int `json:"arrivals"`

	Linked    int `json:"linked_apps"`
	Deadlines int `json:"apps_with_deadline"`
	Recorded  int `json:"recorded_apps"`
	Estimated int `json:"estimated_apps"`
	// WarmUp counts the applications outside the window, which are in no other figure.
	WarmUp int `json:"warm_up_apps"`
}

// A Spread is the percentiles of something.
type Spread struct {
	P50 float64 `json:"p50"`
	P90 float64 `json:"p90"`
	P99 float64 `json:"p99"`
	Max float64 `json:"max"`
}

// A Group is the applications of one queue or type.
type Group struct {
	Name        string  `json:"name"`
	Apps        int     `json:"apps"`
	Tasks       int64   `json:"tasks"`
	MemoryShare float64 `json:"memory_share"` // of the workload's memory over time
}

// Summarize describes the applications that a run would count, of which there must be one.
func Summarize(whole *traces.Workload) Summary {
	w := *whole
	w.Apps = slices.DeleteFunc(slices.Clone(whole.Apps), func(app traces.App) bool { return !whole.Counts(&app) })
	s := Summary{Apps: len(w.Apps), FirstSubmitMs: w.Apps[0].SubmitMs, LastSubmitMs: w.Apps[len(w.Apps)-1].SubmitMs}
	s.WarmUp = len(whole.Apps) - len(w.Apps)
	if w.OriginMs != 0 {
		s.Origin = time.UnixMilli(w.OriginMs).UTC()
	}
	sizes, paths, lengths, memories := histogram{}, histogram{}, histogram{}, histogram{}
	queues, types, users := groups{}, groups{}, map[string]bool{}
	var work float64
	var endMs int64
	for i := range w.Apps {
		app := &w.Apps[i]
		tasks, pathMs, own := app.TaskCount(), app.CriticalPathMs(), app.MemoryTime()
		s.Tasks, s.Rows, work, endMs = s.Tasks+tasks, s.Rows+max(1, len(app.Tasks)), work+own, max(endMs, app.SubmitMs+pathMs)
		sizes[tasks]++
		paths[pathMs]++
		for _, t := range app.Tasks {
			lengths[t.DurationMs] += int64(t.Count)
			memories[int64(t.MemoryMB)] += int64(t.Count)
		}
		queues.add(app.Queue, tasks, own)
		types.add(app.Type, tasks, own)
		users[app.User] = true
		s.count(app)
	}
	s.Users, s.MeanMemoryMB = len(users), int64(work/float64(max(1, endMs-s.FirstSubmitMs)))
	s.MemoryMBMs = math.Round(work)
	s.Use = useOf(w.Apps)
	s.TasksPerApp, s.CriticalPathMs, s.TaskMs, s.TaskMemoryMB = sizes.spread(), paths.spread(), lengths.spread(), memories.spread()
	s.Queues, s.Types = queues.largestFirst(work), types.largestFirst(work)
	return s
}

func (s *Summary) count(app *traces.App) {
	s.Arrivals[(app.SubmitMs-s.FirstSubmitMs)*int64(len(s.Arrivals))/(s.LastSubmitMs-s.FirstSubmitMs+1)]++
	countIf := func(n *int, holds bool) {
		if holds {
			*n++
		}
	}
	countIf(&s.Linked, len(app.AfterApps) > 0 || app.ParentApp != "")
	countIf(&s.Deadlines, app.DeadlineMs != nil)
	countIf(&s.Recorded, app.Recorded != nil && app.Recorded.FinishMs != nil)
	countIf(&s.Estimated, app.Recorded != nil && app.Recorded.Estimated)
}

// A histogram counts how often each value occurs.
type histogram map[int64]int64

func (h histogram) spread() Spread {
	if len(h) == 0 {
		return Spread{}
	}
	var values, weights []float64
	for _, value := range slices.Sorted(maps.Keys(h)) {
		values, weights = append(values, float64(value)), append(weights, float64(h[value]))
	}
	at := func(share float64) float64 { return stat.Quantile(share, stat.Empirical, values, weights) }
	return Spread{at(0.5), at(0.9), at(0.99), values[len(values)-1]}
}

type groups map[string]Group

func (g groups) add(name string, tasks int64, work float64) {
	g[name] = Group{name, g[name].Apps + 1, g[name].Tasks + tasks, g[name].MemoryShare + work}
}

func (g groups) largestFirst(work float64) []Group {
	sorted := slices.SortedFunc(maps.Values(g), func(a, b Group) int {
		return cmp.Or(cmp.Compare(b.MemoryShare, a.MemoryShare), cmp.Compare(a.Name, b.Name))
	})
	for i := range sorted {
		sorted[i].MemoryShare /= max(1, work)
	}
	return sorted
}
