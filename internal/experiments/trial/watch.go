package trial

import (
	"yarnsim/internal/experiments"
	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/sim"
)

// A watch stops a run that can no longer beat another: more applications have failed than in that, or
// the time that those to help have taken already is more than all that they took there.
type watch struct {
	model.NopObserver
	search     *search
	toBeat     score
	ended      []bool
	incomplete int
	taken      float64 // by those that have ended
}

func (s *search) newWatch(toBeat score) experiments.Watch {
	return &watch{search: s, toBeat: toBeat, ended: make([]bool, len(s.start.runs.Result.Apps))}
}

func (w *watch) AppEnded(report *model.AppReport) {
	apps := w.search.start.runs.Result.Apps
	if int(report.ID) >= len(apps) { // a session of a larger pool
		return
	}
	w.ended[report.ID] = true
	before := &apps[report.ID]
	if report.State == results.Failed && !before.WarmUp {
		w.incomplete++
	}
	if w.search.isFocused(before) && report.Finished != sim.Never {
		w.taken += float64(report.Finished - report.Submitted)
	}
}

func (w *watch) IsHopeless(now sim.Time) bool {
	const margin = 1.1 // a change that does nothing by itself may still uncover the next limit
	s := w.search
	if w.incomplete > w.toBeat.incomplete {
		return true
	}
	if w.toBeat.compareCounts(score{}) > 0 {
		return false // it may still mend those, however slowly
	}
	taken, count := w.taken, 0
	for i, ended := range w.ended {
		a := &s.start.runs.Result.Apps[i]
		if !s.isFocused(a) {
			continue
		}
		count++
		if isLinked := len(a.After) > 0 || a.Parent != ""; !ended && !isLinked {
			taken += float64(max(0, now-a.Submitted))
		}
	}
	return taken > margin*w.toBeat.time.Mean*float64(count)
}
