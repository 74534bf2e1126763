package runs

import (
	"regexp"

	"yarnsim/results"
)

// place matches the file and line at the start of a warning.
var place = regexp.MustCompile(`^(-D|assumed|.*?:\d+): `)

// Warnings returns those of all the runs, under all seeds. One that a copy of a file repeats is given once.
func Warnings(all ...*results.Runs) []string {
	warnings, seen := []string{}, map[string]bool{}
	for _, runs := range all {
		for _, summary := range runs.Summaries {
			for _, warning := range summary.Warnings {
				if !seen[place.ReplaceAllString(warning, "")] {
					warnings = append(warnings, warning)
				}
			}
			for _, warning := range summary.Warnings {
				seen[place.ReplaceAllString(warning, "")] = true
			}
		}
	}
	return warnings
}
