package reports

import (
	"cmp"
	"fmt"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/results"
)

// moveSentences say when an application went from one queue to another, by an operator's hand or at the end of its booking.
func moveSentences(a *results.App, s *results.Summary) (lines []string) {
	const mostMoves = 5
	former := slices.DeleteFunc(slices.Clone(a.Holdings), func(h model.Holding) bool { return h.FormerQueue == "" })
	slices.SortStableFunc(former, func(a, b model.Holding) int { return cmp.Compare(a.To, b.To) })
	for i, h := range former {
		next := a.Queue
		if i+1 < len(former) {
			next = former[i+1].FormerQueue
		}
		if next != h.FormerQueue {
			lines = append(lines, fmt.Sprintf("It was moved from %s to %s at %s.", h.FormerQueue, next, moment(h.To, s)))
		}
	}
	if more := len(lines) - mostMoves; more > 0 {
		return append(lines[:mostMoves], "It was moved "+human.Plural(more, "more time")+".")
	}
	return lines
}
