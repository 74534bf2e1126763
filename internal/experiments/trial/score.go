package trial

import (
	"cmp"
	"math"
	"slices"

	"yarnsim/results"
)

// These are the shares of the best gain that a smaller change must get to be preferred: a return
// towards a default, one with fewer settings, and a smaller value.
const (
	byRestoring       = 0.8
	withFewerSettings = 0.87
	withSmallerValue  = 0.98
)

// A score is how a state fares. Its counts come before its time.
type score struct {
	incomplete, missed, late int // over all seeds
	unbooked                 int // those to help whose reservation was refused or dropped
	// time is the mean duration of the applications to help. One that is named counts from when it was due.
	// While a target or a deadline is missed, the mean of the urgent ones is added: they weigh as much as all the rest.
	time results.Estimate
	// everybody is the mean duration of all, which decides between changes that are as good for those.
	everybody float64
}

func (a score) compareCounts(b score) int {
	return cmp.Or(cmp.Compare(a.incomplete, b.incomplete), cmp.Compare(a.missed, b.missed), cmp.Compare(a.late, b.late), cmp.Compare(a.unbooked, b.unbooked))
}

func (a score) compare(b score) int {
	return cmp.Or(a.compareCounts(b), cmp.Compare(a.time.Mean, b.time.Mean))
}

func (s *search) isFocused(a *results.App) bool {
	return s.focused[a.ID] || s.focused == nil && !a.WarmUp
}

func (s *search) judge(st *state, runs results.Runs) {
	st.outcome, st.runs = judged, runs
	st.score = s.scoreOf(&runs)
}

func (s *search) scoreOf(runs *results.Runs) (sc score) {
	sc.incomplete, sc.missed = failuresIn(runs)
	r := runs.Result
	focused := s.focusedIn(r)
	for _, a := range focused {
		if late, _ := results.Lateness.Of(a); late > 0 {
			sc.late++
		}
	}
	sc.unbooked = countUnbooked(r, focused)
	if s.focused != nil { // the others' failures only count against a change
		incomplete, missed := failuresIn(&s.start.runs)
		sc.incomplete, sc.missed, sc.late = max(sc.incomplete, incomplete), max(sc.missed, missed), len(r.Missing(focused))
		sc.incomplete += len(slices.DeleteFunc(focused, (*results.App).Completed))
	}
	sc.time = meanTime(runs, s.isFocused, s.Apps != nil)
	if sc.missed+sc.late > 0 {
		urgent := meanTime(runs, func(a *results.App) bool { return s.urgent[a.ID] }, true)
		sc.time.Mean += urgent.Mean
		sc.time.Margin += urgent.Margin
	}
	sc.everybody = runs.Estimate(func(s *results.Summary) float64 { return s.Totals.Duration.Mean }).Mean
	return sc
}

func countUnbooked(r *results.Result, apps []*results.App) (count int) {
	isLost := map[string]bool{}
	for _, booking := range r.Summary.LostReservations() {
		for _, id := range booking.Apps {
			isLost[id] = true
		}
	}
	for _, a := range apps {
		if isLost[a.ID] {
			count++
		}
	}
	return count
}

// failuresIn counts, over all seeds, the applications that did not complete and the targets that were missed.
func failuresIn(runs *results.Runs) (incomplete, missed int) {
	for _, summary := range runs.Summaries {
		incomplete += summary.Totals.Incomplete()
		for _, verdict := range summary.Targets {
			if !verdict.Met {
				missed++
			}
		}
	}
	return incomplete, missed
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
		effect.Change = effect.After.Minus(effect.Before)
	}
	return effect
}

func (s *search) helps(st *state) bool {
	if st.outcome != judged {
		return false
	}
	saved := results.UnpairedShift(s.start.score.time, st.score.time)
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
