package migrate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/results"
)

const (
	// A queue loses if its mean duration grows by muchSlower, or by slower where chance does not explain it.
	slower, muchSlower = 1.1, 1.25
	namedLosers        = 5
)

// losers returns the queues, as they are under Fair, that lose by the conversion, from the worst.
func losers(fair, capacity *results.Runs) []results.Shift {
	shifts := append([]results.Shift{}, results.Shifts(fair, capacity, func(a *results.App) string { return a.Queue })...)
	shifts = slices.DeleteFunc(shifts, func(s results.Shift) bool { return s.Lost == 0 && !isSlower(s) })
	slices.SortStableFunc(shifts, func(a, b results.Shift) int {
		return cmp.Or(cmp.Compare(b.Lost, a.Lost), cmp.Compare(ratio(b), ratio(a)))
	})
	return shifts
}

func ratio(s results.Shift) float64 {
	if s.Apps == 0 || s.Before.Mean == 0 {
		return 1
	}
	return s.After.Mean / s.Before.Mean
}

func isSlower(s results.Shift) bool {
	return ratio(s) >= muchSlower || ratio(s) >= slower && s.Gain() < 0
}

// describeLosers returns a sentence that names the worst of them.
func describeLosers(shifts []results.Shift) string {
	var parts []string
	for _, s := range shifts[:min(len(shifts), namedLosers)] {
		var losses []string
		if s.Lost > 0 {
			losses = append(losses, "leaves "+human.Plural(s.Lost, "application")+" incomplete")
		}
		if isSlower(s) {
			losses = append(losses, fmt.Sprintf("is %.0f%% slower", 100*(ratio(s)-1)))
		}
		parts = append(parts, s.Name+" "+strings.Join(losses, " and "))
	}
	if rest := len(shifts) - namedLosers; rest > 0 {
		parts = append(parts, "and there is a loss in "+human.Plural(rest, "more queue"))
	}
	return "Under Capacity, " + strings.Join(parts, "; ") + "."
}
