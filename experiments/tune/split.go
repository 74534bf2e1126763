package tune

import (
	"context"
	"fmt"
	"math"
	"slices"

	"yarnsim/internal/human"
	"yarnsim/results"
	"yarnsim/sim"
	"yarnsim/traces/shape"
)

const (
	// leastPerHalf is how many of each target's applications a half must hold for its percentiles to mean something.
	leastPerHalf = 50
	warmUp       = 2 * sim.Hour
)

// split returns the halves of the trace: first the one that misses the targets by more, which has the most to teach.
func (t *tuner) split(ctx context.Context) (searched, judged part, err error) {
	whole, err := t.begin(ctx, "the whole trace", t.Workload)
	if err != nil || whole.start.TargetsMet() {
		return whole, whole, err
	}
	middle, enough := t.middle(whole.start.Result)
	if !enough {
		t.answer.Warnings = append(t.answer.Warnings, fmt.Sprintf("the trace is too small to split, with under %d applications for a target in one half; "+
			"it is used whole, so the changes may fit its noise", leastPerHalf))
		return whole, whole, nil
	}
	early, err := shape.Window(t.Workload, t.Workload.MeasureFromMs, middle, t.Workload.MeasureFromMs)
	if err != nil {
		return whole, whole, err
	}
	late, err := shape.Window(t.Workload, middle, math.MaxInt64, int64(warmUp))
	if err == nil {
		searched, err = t.begin(ctx, "the first "+human.Duration(middle), early)
	}
	if err == nil {
		judged, err = t.begin(ctx, "the trace from "+human.Duration(middle)+" on", late)
	}
	if err == nil && judged.start.Score > searched.start.Score {
		searched, judged = judged, searched
	}
	return searched, judged, err
}

// middle returns the median submission of the target with the fewest applications, and whether it leaves every target enough.
func (t *tuner) middle(result *results.Result) (middle int64, enough bool) {
	submitted := map[string]int64{}
	for i := range t.Workload.Apps {
		submitted[t.Workload.Apps[i].ID] = t.Workload.Apps[i].SubmitMs
	}
	times := make([][]int64, len(t.targets))
	for i, target := range t.targets {
		for _, app := range target.Apps(result) {
			times[i] = append(times[i], submitted[app.ID]) // in rising order, as the trace is
		}
	}
	fewest := slices.MinFunc(times, func(a, b []int64) int { return len(a) - len(b) })
	middle = fewest[len(fewest)/2]
	return middle, !slices.ContainsFunc(times, func(times []int64) bool {
		before, _ := slices.BinarySearch(times, middle)
		return min(before, len(times)-before) < leastPerHalf
	})
}
