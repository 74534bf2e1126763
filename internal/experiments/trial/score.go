package trial

import (
	"cmp"
	"math"

	"yarnsim/internal/experiments"
	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/sim"
)

// These are the shares of the best gain that a smaller change must get to be preferred: one with fewer settings, and a smaller value.
const (
	withFewerSettings = 0.87
	withSmallerValue  = 0.98
)

// A score is how a state fares. Its counts come before its time.
type score struct {
	incomplete, missed, late int // over all seeds
	// time is the mean duration of the applications to help. One that is named counts from when it was due.
	// While a target or a deadline is missed, the mean of the urgent ones is added: they weigh as much as all the rest.
	time results.Estimate
	// everybody is the mean duration of all, which decides between changes that are as good for those.
	everybody float64
}

func (a score) compareCounts(b score) int {
	return cmp.Or(cmp.Compare(a.incomplete, b.incomplete), cmp.Compare(a.missed, b.missed), cmp.Compare(a.late, b.late))
}

func (a score) compare(b score) int {
	return cmp.Or(a.compareCounts(b), cmp.Compare(a.time.Mean, b.time.Mean))
}

func (s *search) isFocused(a *results.App) bool {
	return s.focused[a.ID] || s.focused == nil && !a.WarmUp
}

func (s *search) judge(st *state, runs results.Runs) {
	st.outcome, st.runs = judged, runs
	for _, summary := range runs.Summaries {
		st.score.incomplete += summary.Totals.Incomplete()
		for _, verdict := range summary.Targets {
			if !verdict.Met {
				st.score.missed++
			}
		}
	}
	r := runs.Result
	for i := range r.Apps {
		if late, has := results.Lateness.Of(&r.Apps[i]); has && late > 0 && s.isFocused(&r.Apps[i]) {
			st.score.late++
		}
	}
	st.score.time = meanTime(&runs, s.isFocused, s.Apps != nil)
	if st.score.missed+st.score.late > 0 {
		urgent := meanTime(&runs, func(a *results.App) bool { return s.urgent[a.ID] }, true)
		st.score.time.Mean += urgent.Mean
		st.score.time.Margin += urgent.Margin
	}
	st.score.everybody = runs.Estimate(func(s *results.Summary) float64 { return s.Totals.Duration.Mean }).Mean
}

// meanTime returns the mean duration of some applications. With fromDue it
// includes their wait for their upstream, which only the first seed records.
func meanTime(runs *results.Runs, counts func(*results.App) bool, fromDue bool) results.Estimate {
	r := runs.Result
	workflows := r.Workflows()
	var means []float64
	for _, durations := range append([][]float64{r.Durations()}, runs.Repeats...) {
		var sum, count float64
		for i, duration := range durations {
			a := &r.Apps[i]
			if math.IsNaN(duration) || !counts(a) {
				continue
			}
			if fromDue {
				duration += float64(a.Submitted - workflows.Due(a))
			}
			sum, count = sum+duration, count+1
		}
		means = append(means, sum/max(1, count))
	}
	return results.EstimateOf(means)
}

// effectOf returns how the applications to help fare, against the start.
func (s *search) effectOf(st *state) (effect results.Shift) {
	name := func(a *results.App) string {
		if s.isFocused(a) {
			return cmp.Or(s.Focus, "all")
		}
		return ""
	}
	if shifts := results.Shifts(&s.start.runs, &st.runs, name); len(shifts) > 0 {
		effect = shifts[0]
	}
	if s.Apps != nil && effect.Freed+effect.Lost == 0 {
		effect.Before, effect.After = s.start.score.time, st.score.time
	}
	return effect
}

func (s *search) helps(st *state) bool {
	if st.outcome != judged {
		return false
	}
	saved := results.Shift{Apps: 1, Before: s.start.score.time, After: st.score.time}
	return cmp.Or(s.start.score.compareCounts(st.score), cmp.Compare(saved.Gain(), 0)) > 0
}

// gets reports whether a state gets some share of what a better one does.
func (s *search) gets(share float64, st, best *state) bool {
	if !s.helps(st) || st.score.compareCounts(best.score) > 0 {
		return false
	}
	gain := math.Abs(s.start.score.time.Mean - best.score.time.Mean)
	if best.score.compareCounts(s.start.score) < 0 { // the start's time is of other applications
		gain = best.score.time.Mean
	}
	return st.score.time.Mean <= best.score.time.Mean+(1-share)*gain
}

// A watch stops a run that can no longer help: more applications have failed than at the start, or
// the time that those to help have taken already is more than all that they took then.
type watch struct {
	model.NopObserver
	search     *search
	ended      []bool
	incomplete int
	taken      float64 // by those that have ended
}

func (s *search) newWatch() experiments.Watch {
	return &watch{search: s, ended: make([]bool, len(s.start.runs.Result.Apps))}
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
	start := &s.start.score
	if w.incomplete > start.incomplete {
		return true
	}
	if start.compareCounts(score{}) > 0 {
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
	return taken > margin*start.time.Mean*float64(count)
}
