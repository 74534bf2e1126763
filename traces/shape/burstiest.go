package shape

import (
	"cmp"
	"maps"
	"slices"

	"yarnsim/internal/hadoopconf/sparkconf"
	"yarnsim/traces"
)

const (
	// peakOverMean is how much wider than on average an application is taken to have been. Totals set no bound,
	// but most recorded Spark and MapReduce jobs stay below this.
	peakOverMean = 4
	// shortestPeakMs keeps the launch of a container a small part of its life.
	shortestPeakMs = 15_000
	// longestPromptStartMs is the longest wait for an AM that heartbeats explain. A longer one shows a queue without room.
	longestPromptStartMs = 5000
)

// Burstiest returns the burstiest workload that fits the totals from which w's are spread evenly.
//
// Each application with totals only asks for all its work at its launch, four times as wide as its average, and then
// needs no containers for the rest of its recorded run, less the part in which its queue is known to have been full.
// One that was submitted just after another of its user's had ended is taken to have waited for it.
//
// Each keeps its memory-seconds, and services stay flat. No application of the result is marked as having totals only.
func Burstiest(w *traces.Workload) *traces.Workload {
	bursty, _, _ := InferWorkflows(w)
	full := fullIntervals(w)
	for i := range bursty.Apps {
		app, smooth := &bursty.Apps[i], &w.Apps[i]
		if !smooth.HasTotalsOnly() {
			*app = *smooth // without a guessed link
			continue
		}
		app.Recorded = new(*app.Recorded)
		app.Recorded.TotalsOnly = false
		if isSpread(app) {
			concentrate(app, full[app.Queue].shareOf(runOf(app)))
		}
	}
	return bursty
}

// isSpread is false of a service, and of rows that somebody has given a shape of their own.
func isSpread(app *traces.App) bool {
	if len(app.Tasks) == 0 || !slices.Contains([]string{traces.Generic, traces.MapReduce, traces.Spark, traces.Tez}, app.Type) {
		return false
	}
	return !slices.ContainsFunc(app.Tasks, func(row traces.Tasks) bool { return row.Stage != app.Tasks[0].Stage || row.Plan != nil })
}

// concentrate puts an application's work into one peak. While its queue was full it may have been starved rather than idle,
// and a run has that wait anew, so that share of the time is left out of the pause.
func concentrate(app *traces.App, fullShare float64) {
	longestMs := slices.MaxFunc(app.Tasks, func(a, b traces.Tasks) int { return cmp.Compare(a.DurationMs, b.DurationMs) }).DurationMs
	factor := min(peakOverMean, longestMs/shortestPeakMs)
	if factor < 2 {
		return
	}
	runMs := app.CriticalPathMs()
	app.Tasks = slices.Clone(app.Tasks)
	for i := range app.Tasks {
		row := &app.Tasks[i]
		row.Count *= int32(factor)
		row.DelayMs = 0
		shorten(row, 1/float64(factor))
	}
	addPause(app, int64(float64(runMs-app.CriticalPathMs())*(1-fullShare)))
}

// promptRelease has each framework give its containers back when their tasks end, since the totals hold the idle time too.
var promptRelease = map[string]map[string]string{
	traces.Spark: {"spark.dynamicAllocation.executorIdleTimeout": "1s"},
	traces.Tez: {
		"tez.am.container.idle.release-timeout-min.millis": "250",
		"tez.am.container.idle.release-timeout-max.millis": "250",
	},
}

// addPause has the AM go on alone for a time after its tasks. A MapReduce AM can do so only before them.
func addPause(app *traces.App, pauseMs int64) {
	if app.Type == traces.MapReduce {
		app.Tasks[0].DelayMs = pauseMs
		return
	}
	if conf := maps.Clone(promptRelease[app.Type]); conf != nil {
		maps.Copy(conf, app.Conf)
		app.Conf = conf
	}
	const peakStage = "result" // under which name a stage of Spark leaves no output that would keep its executors
	for i := range app.Tasks {
		app.Tasks[i].Stage = peakStage
	}
	peak := app.Tasks[0]
	end := traces.Tasks{Stage: "end", After: []string{peakStage}, DelayMs: pauseMs, Count: 1, MemoryMB: peak.MemoryMB, VCores: peak.VCores,
		Label: peak.Label, Resources: peak.Resources}
	if app.Type == traces.Spark {
		end.Stage = sparkconf.DriverStage
	}
	if pauseMs > 0 {
		app.Tasks = append(app.Tasks, end)
	}
}

// An interval runs from fromMs until before toMs.
type interval struct{ fromMs, toMs int64 }

// intervals are in order, and do not overlap.
type intervals []interval

func runOf(app *traces.App) interval {
	startMs := *cmp.Or(app.Recorded.StartMs, &app.SubmitMs)
	return interval{startMs, startMs + app.CriticalPathMs()}
}

// fullIntervals returns, by queue, when the record shows an application waiting for its AM.
func fullIntervals(w *traces.Workload) map[string]intervals {
	full := map[string]intervals{}
	for i := range w.Apps {
		app := &w.Apps[i]
		if !app.HasTotalsOnly() || app.Recorded.StartMs == nil || *app.Recorded.StartMs-app.SubmitMs <= longestPromptStartMs {
			continue
		}
		full[app.Queue] = full[app.Queue].with(interval{app.SubmitMs, *app.Recorded.StartMs})
	}
	return full
}

// with adds an interval that begins no earlier than any of them.
func (all intervals) with(next interval) intervals {
	if n := len(all); n > 0 && next.fromMs <= all[n-1].toMs {
		all[n-1].toMs = max(all[n-1].toMs, next.toMs)
		return all
	}
	return append(all, next)
}

// shareOf returns how much of an interval they cover, from 0 to 1.
func (all intervals) shareOf(whole interval) float64 {
	at, _ := slices.BinarySearchFunc(all, whole.fromMs, func(p interval, ms int64) int { return cmp.Compare(p.toMs, ms) })
	var coveredMs int64
	for ; at < len(all) && all[at].fromMs < whole.toMs; at++ {
		coveredMs += min(all[at].toMs, whole.toMs) - max(all[at].fromMs, whole.fromMs)
	}
	return float64(coveredMs) / float64(max(1, whole.toMs-whole.fromMs))
}
