package tune

import (
	"context"
	"slices"
	"strconv"

	"yarnsim/internal/text/human"
	"yarnsim/results"
	"yarnsim/traces/shape"
)

// This file has the search see only the drawn days that decide. Its answer is judged on them all.

const (
	// daysPerSearch is how many days of each missed target a search takes on.
	daysPerSearch = 2
	// mostSearches is how often it starts again, with the days that its last answer missed on too.
	mostSearches = 3
)

// withDecidingDays returns a part that has the days on which the runs miss and must not, before those that were seen already.
func (t *tuner) withDecidingDays(ctx context.Context, runs *results.Runs, seen []shape.Day) (part, error) {
	var days []shape.Day
	for _, verdicts := range runs.Verdicts() {
		ranked, needed := results.Ranked(verdicts)
		for _, verdict := range slices.Backward(ranked[max(0, needed-daysPerSearch):needed]) {
			if day := t.Days[verdict.Day-1]; !verdict.Met && !slices.Contains(days, day) && !slices.Contains(seen, day) {
				days = append(days, day)
			}
		}
	}
	days = append(days, seen...)
	var numbers []string
	for _, day := range days {
		numbers = append(numbers, strconv.Itoa(day.Number))
	}
	noun := "days "
	if len(days) == 1 {
		noun = "day "
	}
	return t.begin(ctx, noun+human.List(numbers), t.Workload, days)
}

// splitDays is split for drawn days.
func (t *tuner) splitDays(ctx context.Context) (searched, judged part, err error) {
	judged, err = t.begin(ctx, "all "+human.Plural(len(t.Days), "drawn day"), t.Workload, t.Days)
	if err == nil {
		err = results.CheckDays(judged.start.Verdicts())
	}
	if err != nil || judged.start.TargetsMet() {
		return judged, judged, err
	}
	searched, err = t.withDecidingDays(ctx, &judged.start.Runs, nil)
	return searched, judged, err
}
