package main

import (
	"regexp"
	"strings"
	"testing"

	"yarnsim/internal/files/testfiles"
)

// shows runs a claim under few seeds, which is enough for the large effects.
func shows(t *testing.T, args []string, patterns ...string) {
	var out strings.Builder
	if err := run(t.Context(), &out, 3, args); err != nil {
		t.Fatal(err)
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(out.String()) || strings.Contains(out.String(), "NaN") {
			t.Errorf("no match for %q, or a job that did not finish, in\n%s", pattern, &out)
		}
	}
}

func TestAlibabasRuleSparesTheReduces(t *testing.T) {
	shows(t, []string{"reducers"}, `gives up +\d{3}\.\d ±\S+ +0\.00 ±0\.00 .* lower: holds`, `duration of the large job .* higher: does not hold`,
		`alone.* 768 MB\n.*\n\n.*\nduration of the large job .* higher: (holds|not shown)`)
}

func TestDelayRaisesLocality(t *testing.T) {
	shows(t, []string{"locality"}, `small job \(%\) +\d\.\d+ ±\S+ +9\d\.\d .* higher: holds`)
}

func TestFairBeatsFIFOForSmallJobs(t *testing.T) {
	path := testfiles.Shared(t, "corpus/traces/swim/fb-2009-24h.tsv")
	testfiles.NeedLarge(t)
	shows(t, []string{"small-jobs", path}, `on 50 nodes.*\n.*\n\n.*\nmean duration of a small job .* lower: holds\nmedian .* lower: holds`)
}

func TestSmallJobsTakesASWIMFile(t *testing.T) {
	shows(t, []string{"small-jobs", testfiles.Shared(t, "corpus/traces/swim/fb-2009-first50.tsv")}, `50 jobs on 600 nodes`)
}
