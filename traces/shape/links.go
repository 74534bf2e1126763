package shape

import (
	"cmp"
	"slices"

	"yarnsim/traces"
	"yarnsim/traces/workflow"
)

// turns returns the submit_ms of each linked application, raised to those of the applications that it needs.
// A run ignores a follower's submit_ms, so a trace may hold a mere 0 there; but windows and copies go by it.
func turns(apps []traces.App, graph workflow.Graph) map[int]int64 {
	turnMs := map[int]int64{}
	for _, i := range graph.InOrder() {
		turnMs[i] = apps[i].SubmitMs
		if parent := graph[i].Parent; parent >= 0 { // siblings move together, to keep their spacing
			turnMs[i] += max(0, turnMs[parent]-apps[graph[parent].Children[0]].SubmitMs)
		}
		for _, earlier := range graph[i].After {
			turnMs[i] = max(turnMs[i], turnMs[earlier])
		}
	}
	return turnMs
}

// inTurn returns the workload with each submit_ms raised to its turn.
func inTurn(w *traces.Workload) *traces.Workload {
	graph := workflow.Of(w.Apps)
	if len(graph) == 0 {
		return w
	}
	raised := *w
	raised.Apps = slices.Clone(w.Apps)
	for i, ms := range turns(w.Apps, graph) {
		raised.Apps[i].SubmitMs = ms
	}
	slices.SortStableFunc(raised.Apps, func(a, b traces.App) int { return cmp.Compare(a.SubmitMs, b.SubmitMs) })
	return &raised
}

// sequels returns the linked applications that count with those inside a window: a launcher's children,
// whose time is not in its own work, and the followers that lead to a deadline. Other followers do
// not, since a chain of them may go on for days.
func sequels(apps []traces.App, graph workflow.Graph, inside func(position int) bool) map[int]bool {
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
	counts := func(i int) bool { return i >= 0 && (inside(i) || added[i]) }
	for _, i := range order {
		added[i] = counts(graph[i].Parent) || due[i] && slices.ContainsFunc(graph[i].After, counts)
	}
	return added
}
