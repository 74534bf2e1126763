package shape

import (
	"slices"

	"yarnsim/traces"
	"yarnsim/traces/workflow"
)

// without returns the workload without some applications and those that they launch.
// Their followers go on as if they had ended at once.
func without(w *traces.Workload, positions []int) *traces.Workload {
	r := relinker{apps: slices.Clone(w.Apps), graph: workflow.Of(w.Apps), dropped: map[int]bool{}, startMs: map[int]int64{}, endMs: map[int]int64{}}
	for _, i := range positions {
		r.dropped[i] = true
	}
	for _, i := range r.graph.InOrder() {
		r.visit(i)
	}
	var kept []traces.App
	var counted []bool
	for i, app := range r.apps {
		if !r.dropped[i] {
			kept, counted = append(kept, app), append(counted, w.Counts(&w.Apps[i]))
		}
	}
	return withApps(w, kept, func(i int) bool { return counted[i] })
}

func drop(s selection) (selection, error) {
	var positions []int
	for i := range s.Apps {
		if s.has(&s.Apps[i]) {
			positions = append(positions, i)
		}
	}
	return selection{Workload: without(s.Workload, positions)}, nil
}

// A relinker links the followers of dropped applications to what those followed.
type relinker struct {
	apps           []traces.App
	graph          workflow.Graph
	dropped        map[int]bool
	startMs, endMs map[int]int64 // if nothing waits
}

// visit takes each application after those that it needs.
func (r *relinker) visit(i int) {
	app, node := &r.apps[i], r.graph[i]
	r.dropped[i] = r.dropped[i] || r.dropped[node.Parent]
	r.startMs[i] = app.SubmitMs
	if len(node.Needs()) > 0 {
		r.startMs[i] = r.readyMs(node) + app.ThinkMs
	}
	r.endMs[i] = r.startMs[i]
	if !r.dropped[i] {
		r.endMs[i] += app.CriticalPathMs()
	}
	if slices.ContainsFunc(node.Needs(), func(needed int) bool { return r.dropped[needed] }) {
		r.relink(i)
	}
}

// readyMs returns when the launcher has started and the earlier applications have ended.
func (r *relinker) readyMs(node *workflow.Node) int64 {
	ms := r.startMs[node.Parent]
	for _, earlier := range node.After {
		ms = max(ms, r.endMs[earlier])
	}
	return ms
}

// relink keeps the moment at which the application starts if nothing waits.
func (r *relinker) relink(i int) {
	app, node := &r.apps[i], r.graph[i]
	var after []int
	var turnMs int64
	for _, needed := range node.Needs() {
		switch {
		case r.dropped[needed]:
			after = append(after, r.graph[needed].After...)
			turnMs = max(turnMs, r.apps[needed].SubmitMs)
		case needed != node.Parent:
			after = append(after, needed)
		}
	}
	slices.Sort(after)
	node.After = slices.Compact(after)
	app.AfterApps = nil
	for _, earlier := range node.After {
		app.AfterApps = append(app.AfterApps, r.apps[earlier].ID)
	}
	app.ThinkMs = r.startMs[i] - r.readyMs(node)
	switch {
	case len(node.After) > 0:
	case node.Parent >= 0:
		app.SubmitMs = turnMs // which keeps its place among its launcher's children
	default:
		app.SubmitMs, app.ThinkMs = r.startMs[i], 0
		if app.KilledMs != nil {
			app.KilledMs = new(max(*app.KilledMs, app.SubmitMs))
		}
	}
}
