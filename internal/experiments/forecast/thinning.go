package forecast

import (
	"slices"

	"yarnsim/results"
	"yarnsim/sim"
)

// mostArrivals is about how many applications a future expects besides those that somebody asks about.
const mostArrivals = 1000

// isAskedAbout reports whether an expected application has a deadline, or is one that a target is about.
func (o *outlook) isAskedAbout(a arrival) bool {
	if a.DeadlineMs != nil || len(o.targets) == 0 {
		return a.DeadlineMs != nil
	}
	alone := &results.Result{Summary: results.Summary{OriginMs: o.nowMs}}
	for _, queue := range []string{a.Queue, "root." + a.Queue} { // the history may have only its last part
		alone.Apps = append(alone.Apps, results.App{ID: a.ID, Name: a.Name, User: a.User, Queue: queue, SubmittedQueue: a.Queue, Submitted: sim.Time(max(0, a.atMs()-o.nowMs))})
	}
	return slices.ContainsFunc(o.targets, func(target results.Target) bool { return len(target.Apps(alone)) > 0 })
}

// thinned keeps the work of each queue over time with fewer applications: one small one stands for several before it, and is that much wider.
func (o *outlook) thinned(arrivals []arrival) (kept []arrival) {
	if len(arrivals) <= mostArrivals {
		return arrivals
	}
	var all float64
	for _, a := range arrivals {
		all += a.MemoryTime()
	}
	owed := map[string]float64{} // by queue
	for _, a := range arrivals {
		work, enough := max(1, a.MemoryTime()), all/mostArrivals
		if work >= enough || len(a.followers)+len(a.AfterApps) > 0 || o.isAskedAbout(a) {
			kept = append(kept, a)
			continue
		}
		owed[a.Queue] += work
		if owed[a.Queue] >= enough {
			kept, o.standsFor[a] = append(kept, a), owed[a.Queue]/work
			owed[a.Queue] = 0
		}
	}
	return kept
}
