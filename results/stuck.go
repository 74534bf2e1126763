package results

import (
	"fmt"
	"slices"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/model"
)

// FilledByAMs returns the queue in which the most ApplicationMasters wait for ever for room for a first
// task, if a stuck run has several. They hold that room themselves, so fewer of them would get on.
func (r *Result) FilledByAMs() (queue string) {
	idle, all := map[string]int{}, 0
	for i := range r.Apps {
		a := &r.Apps[i]
		wait := a.OpenWait()
		if wait != nil && a.Parent != "" {
			return "" // a launcher holds its room for this one, whatever the number of AMs
		}
		if wait == nil || !wait.Cause.IsLackOfRoom() && wait.Cause != model.QueueMaximum && wait.Cause != model.UserLimit || a.Left == nil || a.Left.Held.IsZero() || a.Left.Tasks > 0 {
			continue
		}
		all++
		idle[a.Queue]++
		if idle[a.Queue] > idle[queue] {
			queue = a.Queue
		}
	}
	if !r.Summary.Stuck || all < 2 {
		return ""
	}
	return queue
}

// Obstacle returns what an application's own framework says that keeps it from going on, or "".
func (a *App) Obstacle() string {
	if a.Left == nil || a.Left.Tasks == 0 {
		return ""
	}
	return a.Diagnostics
}

// stuckReason says in brief who holds what, and what the most applications wait for.
func stuckReason(r *Result) string {
	var holders, tasks, heldMB int64
	for i := range r.Apps {
		if left := r.Apps[i].Left; left != nil && !left.Held.IsZero() {
			holders++
			tasks += left.Tasks
			heldMB += left.Held.Memory
		}
	}
	reason := human.Plural(r.Summary.Totals.Unfinished, "application") + " can never finish."
	if holders > 0 {
		what := human.Plural(holders, "AM") + " and no task"
		if tasks > 0 {
			what = human.Plural(holders, "AM") + " and " + human.Plural(tasks, "task container")
		}
		reason += fmt.Sprintf(" %s of the cluster's %s is held, by %s.", human.Memory(heldMB), human.Memory(r.Summary.Cluster.MemoryMB), what)
	}
	reason += stuckLaunchers(r)
	if at := slices.IndexFunc(r.Apps, func(a App) bool { return a.Obstacle() != "" }); at >= 0 {
		reason += fmt.Sprintf(" In %s, %s.", r.Apps[at].ID, r.Apps[at].Obstacle())
	}
	var causes []string
	for _, wait := range r.Summary.Totals.Waits {
		if wait.Forever > 0 && len(causes) < 3 {
			cause := fmt.Sprintf("%s for %s", human.Count(wait.Forever), wait.Cause)
			if wait.Queue != "" {
				cause += " in " + wait.Queue
			}
			causes = append(causes, cause)
		}
	}
	if len(causes) > 0 {
		reason += " Waiting: " + strings.Join(causes, ", ") + "."
	}
	return reason
}
