package shape

import (
	"fmt"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/traces"
	"yarnsim/traces/workflow"
)

// Window counts the applications submitted from fromMs until before toMs, or to the end if toMs is 0, within
// any window that w has. All others stay, to take their room. Past the window's end it counts the children
// of its launchers, and the followers that lead to a deadline.
func Window(w *traces.Workload, fromMs, toMs int64) (*traces.Workload, error) {
	window := *w
	window.MeasureFromMs = max(fromMs, w.MeasureFromMs)
	if toMs != 0 && w.InWindow(max(toMs, w.MeasureFromMs)) {
		window.MeasureToMs = toMs
	}
	countLinked(&window)
	if !countsAny(&window) {
		return nil, EmptyWindow(w)
	}
	return &window, nil
}

func countsAny(w *traces.Workload) bool {
	return slices.ContainsFunc(w.Apps, func(app traces.App) bool { return w.Counts(&app) })
}

// EmptyWindow is the error for a window that holds none of the workload's applications.
func EmptyWindow(w *traces.Workload) error {
	return fmt.Errorf("no application is submitted in that window; the trace's submissions run from %s to %s after its start",
		human.Duration(w.Apps[0].SubmitMs), human.Duration(w.Apps[len(w.Apps)-1].SubmitMs))
}

// countLinked fills in CountedByLinks.
func countLinked(w *traces.Workload) {
	w.CountedByLinks = nil
	if w.MeasureFromMs == 0 && w.MeasureToMs == 0 {
		return
	}
	graph := workflow.Of(w.Apps)
	turnMs := turns(w.Apps, graph)
	inside := func(i int) bool { return w.InWindow(turnMs[i]) }
	later := sequels(w.Apps, graph, inside)
	w.CountedByLinks = map[string]bool{}
	for i := range graph {
		counted := inside(i) || later[i]
		if counted != w.InWindow(w.Apps[i].SubmitMs) {
			w.CountedByLinks[w.Apps[i].ID] = counted
		}
	}
}

// CountOnly stops counting the applications that are not wanted, so that a run ends as soon as the others have.
func CountOnly(w *traces.Workload, wanted func(*traces.App) bool) *traces.Workload {
	return withApps(w, slices.Clone(w.Apps), func(i int) bool { return w.Counts(&w.Apps[i]) && wanted(&w.Apps[i]) })
}

// Counted returns only the applications that are counted.
func Counted(w *traces.Workload) *traces.Workload {
	w = inTurn(w)
	return keep(w, func(i int) bool { return w.Counts(&w.Apps[i]) })
}

// WarmUp shortens the run before the window to about lengthMs. It leaves out the workflows that are over
// by then, both by their record and if nothing waits, and says so in LeftOut.
func WarmUp(w *traces.Workload, lengthMs int64) *traces.Workload {
	beginMs := w.MeasureFromMs - lengthMs
	graph := workflow.Of(w.Apps)
	endMs := earliestEnds(w.Apps, graph)
	needed := func(i int) bool { return endMs[i] >= beginMs || w.Counts(&w.Apps[i]) }
	stays := make([]bool, len(w.Apps))
	for _, members := range graph.Workflows(len(w.Apps)) {
		if slices.ContainsFunc(members, needed) {
			for _, i := range members {
				stays[i] = true
			}
		}
	}
	kept := keep(w, func(i int) bool { return stays[i] })
	if gone := len(w.Apps) - len(kept.Apps); gone > 0 {
		leaveOut(kept, "--warm-up leaves out %s that should be over %s before the window. Work that would still be waiting then takes no room.",
			human.Plural(gone, "application"), human.Duration(lengthMs))
	}
	return kept
}

// earliestEnds returns when each application ends if nothing waits, or its recorded finish if that is later.
func earliestEnds(apps []traces.App, graph workflow.Graph) []int64 {
	startMs, endMs := make([]int64, len(apps)), make([]int64, len(apps))
	for i := range apps {
		startMs[i] = apps[i].SubmitMs
		endMs[i] = startMs[i] + apps[i].CriticalPathMs()
	}
	for _, i := range graph.InOrder() {
		if parent := graph[i].Parent; parent >= 0 {
			startMs[i] = max(startMs[i], startMs[parent]+apps[i].ThinkMs)
		}
		for _, earlier := range graph[i].After {
			startMs[i] = max(startMs[i], endMs[earlier]+apps[i].ThinkMs)
		}
		endMs[i] = startMs[i] + apps[i].CriticalPathMs()
	}
	for i := range apps {
		if record := apps[i].Recorded; record != nil && record.FinishMs != nil {
			endMs[i] = max(endMs[i], *record.FinishMs)
		}
	}
	return endMs
}
