package results

import (
	"cmp"
	"slices"

	"yarnsim/sim"
)

// Missing returns those of some applications that miss a target or their deadline.
func (r *Result) Missing(apps []*App) []*App {
	misses := map[*App]bool{}
	for _, verdict := range r.Summary.Targets {
		if target, err := parseTarget(verdict.Target); err == nil && !verdict.Met && !verdict.isMissedOnlyInBursts() {
			for _, a := range target.Missing(r) {
				misses[a] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(apps), func(a *App) bool {
		late, _ := Lateness.Of(a)
		return !misses[a] && late <= 0
	})
}

// HasFailed reports whether an application did not complete, other than because the run was cut short.
func (r *Result) HasFailed(a *App) bool { return !a.Completed() && (a.Ended() || r.Summary.Stuck) }

// BySuffering orders some applications from the one that suffered most in a period: those that failed, those that
// miss a target or a deadline, and then by the time that they lost, other than by filling the cluster themselves.
func (r *Result) BySuffering(apps []*App, period Period) []*App {
	type suffering struct {
		app  *App
		rank int
		lost sim.Time
	}
	misses := map[*App]bool{}
	for _, a := range r.Missing(apps) {
		misses[a] = true
	}
	ranked := make([]suffering, len(apps))
	for i, a := range apps {
		failed := r.HasFailed(a) && a.Submitted != sim.Never && (!a.Ended() || a.Finished < period.To)
		ranked[i] = suffering{a, slices.Index([]bool{failed, misses[a], true}, true), r.lostToOthers(Stretch{a, period})}
	}
	slices.SortStableFunc(ranked, func(a, b suffering) int { return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(b.lost, a.lost)) })
	ordered := make([]*App, len(apps))
	for i := range ranked {
		ordered[i] = ranked[i].app
	}
	return ordered
}

// lostToOthers leaves out as much of a wait for room as the application held of the cluster itself.
func (r *Result) lostToOthers(stretch Stretch) sim.Time {
	ownShare := r.OwnShare(stretch.App)
	lost := stretch.Lost()
	for span := range stretch.Spans() {
		if span.Cause.IsLackOfRoom() {
			lost -= sim.Time(ownShare * float64(span.Length))
		}
	}
	return lost
}

// OwnShare returns the share of the cluster that an application held over its life.
func (r *Result) OwnShare(a *App) float64 {
	life := r.Summary.orEnd(a.Finished) - a.Submitted
	return min(1, ratio(float64(a.MemoryMBMs), float64(life)*float64(r.Summary.Cluster.MemoryMB)))
}

// WorstOff returns the first of BySuffering, or nil if there are no applications.
func (r *Result) WorstOff(apps []*App, period Period) *App {
	if len(apps) == 0 {
		return nil
	}
	return r.BySuffering(apps, period)[0]
}
