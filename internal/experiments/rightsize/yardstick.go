package rightsize

import (
	"slices"

	"yarnsim/results"
)

// isGoodEnough is the one yardstick for every cluster, with and without the new sizes. Today is the replay of today's sizes on today's cluster.
func isGoodEnough(today, other *results.Runs) bool {
	shifts := queueShifts(today, other)
	if slices.ContainsFunc(shifts, func(s results.Shift) bool { return s.Lost > 0 }) {
		return false
	}
	if len(other.Result.Summary.Targets) > 0 {
		return other.TargetsMet()
	}
	isSlower := slices.ContainsFunc(shifts, func(s results.Shift) bool { return s.Gain() < 0 })
	return !isSlower && !missesNewDeadline(today.Result, other.Result)
}

func queueShifts(before, after *results.Runs) []results.Shift {
	return results.Shifts(before, after, func(a *results.App) string { return a.Queue })
}

// missesNewDeadline takes two results with the same applications.
func missesNewDeadline(before, after *results.Result) bool {
	for i := range before.Apps {
		if !before.Apps[i].WarmUp && isOnTime(&before.Apps[i]) && !isOnTime(&after.Apps[i]) {
			return true
		}
	}
	return false
}

func isOnTime(a *results.App) bool {
	lateness, has := results.Lateness.Of(a)
	return has && lateness <= 0
}
