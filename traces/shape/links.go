package shape

import (
	"cmp"
	"slices"

	"yarnsim/internal/workflow"
	"yarnsim/traces"
)

// inTurn raises each submit_ms to those of the applications that it needs. A run ignores a follower's
// submit_ms, so a trace may hold a mere 0 there; but cutting and copying go by it.
func inTurn(w *traces.Workload) *traces.Workload {
	graph := workflow.Of(w.Apps)
	if len(graph) == 0 {
		return w
	}
	raised := *w
	raised.Apps = slices.Clone(w.Apps)
	for _, i := range graph.InOrder() {
		app := &raised.Apps[i]
		if parent := graph[i].Parent; parent >= 0 { // siblings move together, to keep their spacing
			app.SubmitMs += max(0, raised.Apps[parent].SubmitMs-w.Apps[graph[parent].Children[0]].SubmitMs)
		}
		for _, earlier := range graph[i].After {
			app.SubmitMs = max(app.SubmitMs, raised.Apps[earlier].SubmitMs)
		}
	}
	slices.SortStableFunc(raised.Apps, func(a, b traces.App) int { return cmp.Compare(a.SubmitMs, b.SubmitMs) })
	return &raised
}

// sequels returns the applications that must stay with those that are kept: a launcher's children,
// whose time is not in its own work, and the followers that lead to a deadline. Other followers are left
// out, since a chain of them may go on for days on a cluster that is otherwise empty.
func sequels(apps []traces.App, kept func(position int) bool) map[int]bool {
	graph := workflow.Of(apps)
	order := graph.InOrder()
	due := map[int]bool{} // a deadline depends on it
	for _, i := range slices.Backward(order) {
		if due[i] || apps[i].DeadlineMs != nil {
			due[i] = true
			for _, needed := range graph[i].Needs() {
				due[needed] = true
			}
		}
	}
	added := map[int]bool{}
	stays := func(i int) bool { return i >= 0 && (kept(i) || added[i]) }
	for _, i := range order {
		added[i] = stays(graph[i].Parent) || due[i] && slices.ContainsFunc(graph[i].After, stays)
	}
	return added
}
