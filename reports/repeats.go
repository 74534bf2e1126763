package reports

import (
	"yarnsim/internal/text/human"
	"yarnsim/results"
)

// Intervals says what the means and intervals of an answer cover, which has so many runs of each case.
// Seeds only move heartbeats and arrivals, so their intervals must not pass for how real days differ.
func Intervals(runs int, areDays bool) string {
	if areDays {
		return meansOver(runs, "drawn day")
	}
	return "Means of " + human.Plural(runs, "seed") + ", with 95% intervals that cover timing only, and not how days differ."
}

func intervalsOf(runs *results.Runs) string {
	if runs.IsOverTraces() {
		return meansOver(len(runs.Summaries), "trace")
	}
	return Intervals(len(runs.Summaries), runs.IsOverDays())
}

func meansOver(workloads int, noun string) string {
	return "Means of " + human.Plural(workloads, noun) + ", with the 95% interval of each mean."
}
