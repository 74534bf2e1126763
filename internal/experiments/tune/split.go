package tune

import (
	"context"
	"fmt"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/results"
	"yarnsim/traces/shape"
)

// leastPerHalf is how many of each target's applications a half must hold for its percentiles to mean something.
const leastPerHalf = 50

// split returns the halves of what is counted, each with the other as work that takes its room:
// first the one that misses the targets by more, which has the most to teach.
func (t *tuner) split(ctx context.Context) (searched, judged part, err error) {
	if t.Days != nil {
		return t.splitDays(ctx)
	}
	whole, err := t.begin(ctx, "the whole trace", t.Workload, nil)
	if err != nil || whole.start.TargetsMet() {
		return whole, whole, err
	}
	middle, enough := t.middle(whole.start.Result)
	if !enough {
		t.answer.Warnings = append(t.answer.Warnings, fmt.Sprintf("the trace is too small to split, with under %d applications for a target in one half; "+
			"it is used whole, so the changes may fit its noise", leastPerHalf))
		return whole, whole, nil
	}
	early, err := shape.Window(t.Workload, 0, middle)
	if err != nil {
		return whole, whole, err
	}
	earlyName, lateName := "the first "+human.Duration(middle), "the trace from "+human.Duration(middle)+" on"
	if from := t.Workload.MeasureFromMs; from > 0 {
		earlyName = "the trace from " + human.Duration(from) + " to " + human.Duration(middle)
	}
	if to := t.Workload.MeasureToMs; to > 0 {
		lateName = "the trace from " + human.Duration(middle) + " to " + human.Duration(to)
	}
	late, err := shape.Window(t.Workload, middle, 0)
	if err == nil {
		searched, err = t.begin(ctx, earlyName, early, nil)
	}
	if err == nil {
		judged, err = t.begin(ctx, lateName, late, nil)
	}
	if err == nil && judged.start.Score > searched.start.Score {
		searched, judged = judged, searched
	}
	return searched, judged, err
}

// middle returns the median submission of the target with the fewest applications, and whether it leaves every target enough.
func (t *tuner) middle(result *results.Result) (middle int64, enough bool) {
	submitted := map[string]int64{}
	for _, app := range shape.Counted(t.Workload).Apps {
		submitted[app.ID] = app.SubmitMs
	}
	times := make([][]int64, len(t.targets))
	for i, target := range t.targets {
		for _, app := range target.Apps(result) {
			times[i] = append(times[i], submitted[app.ID])
		}
		slices.Sort(times[i])
	}
	fewest := slices.MinFunc(times, func(a, b []int64) int { return len(a) - len(b) })
	middle = fewest[len(fewest)/2]
	return middle, t.Workload.InWindow(middle) && !slices.ContainsFunc(times, func(times []int64) bool {
		before, _ := slices.BinarySearch(times, middle)
		return min(before, len(times)-before) < leastPerHalf
	})
}
