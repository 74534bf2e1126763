package reports

import "yarnsim/internal/text/human"

// Intervals says what the means and intervals of an answer cover, which has so many runs of each case.
// Seeds only move heartbeats and arrivals, so their intervals must not pass for how real days differ.
func Intervals(runs int, areDays bool) string {
	if areDays {
		return "Means of " + human.Plural(runs, "drawn day") + ", with the 95% interval of each mean."
	}
	return "Means of " + human.Plural(runs, "seed") + ", with 95% intervals that cover timing only, and not how days differ."
}
