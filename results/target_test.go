package results

import (
	"strings"
	"testing"
)

// verdictOf returns "met", "missed" or the error.
func verdictOf(r *Result, text string) string {
	target, err := parseTarget(text)
	if err != nil {
		return err.Error()
	}
	verdict, err := target.judge(r)
	switch {
	case err != nil:
		return err.Error()
	case verdict.Met:
		return "met"
	default:
		return "missed"
	}
}

var targetCases = map[string]string{
	"max(start) < 10s":                       "missed",
	"max(start) <= 10s":                      "met",
	"P50( Start )<1ms":                       "met",
	"root.etl: mean(duration) < 1m":          "met",
	"etl: max(wait) < 9.5s":                  "missed",
	"root: max(slowdown) < 2.1x":             "met",
	"max(bounded_slowdown) < 2x":             "missed",
	"max(bounded_slowdown) <= 2":             "met",
	"name=early: max(start) < 1s":            "met",
	"user=us*, name==cmd*: max(start) < 1s":  "missed",
	"max(lateness) < 0s":                     "missed",
	"max(lateness) < 1d":                     "met",
	"max(finish) < 06:01":                    "missed",
	"max(finish) < 08:01+02:00":              "missed",
	"max(finish) < 06:02":                    "met",
	"submitted=05:00..07:00: p99(start)<11s": "met",

	"submitted=07:00..05:00: max(start) < 1s":              "matches no application",
	"root.et: max(start) < 1s":                             "the queues in use are root.etl",
	"name=early: max(lateness) < 0s":                       "with a deadline_ms",
	"max(gang_wait) < 1s":                                  "only the app_type gang",
	"max(bounded_slowdown) < 5s":                           "bounded_slowdown is a ratio",
	"max(start) < 60":                                      "with its unit",
	"max(start) > 60s":                                     "upper limit",
	"p5(start) < 60s":                                      "not a statistic",
	"max(speed) < 60s":                                     "not a measure",
	"team=a: max(start) < 60s":                             `a scope has no term "team="`,
	"type=generic, id=*: max(start) <= 10s on 95% of days": "met",
	"tag=x: max(start) < 60s":                              "matches no application",
	"max(start) < 60s on 0.95 of days":                     "write odds like",
	"max(start) < 60s on 101% of days":                     "not a share of days",
	"fast":                                                 "write it like",
}

func TestTargets(t *testing.T) {
	r := record(t, 0, nil)
	r.Summary.OriginMs = 1_700_028_000_000 // 06:00 UTC
	for text, want := range targetCases {
		if got := verdictOf(r, text); got != want && (want == "met" || want == "missed" || !strings.Contains(got, want)) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestAnApplicationThatDidNotCompleteMissesEveryTarget(t *testing.T) {
	for _, state := range []string{Failed, Killed, "RUNNING"} {
		r := record(t, 0, nil)
		r.Apps[1].State = state
		if got := verdictOf(r, "p50(duration) < 1d"); got != "missed" {
			t.Errorf("with one %s: %s", state, got)
		}
		if d := Duration.Over(r.Select(nil)); d.Count != 1 || d.Missing != 1 {
			t.Errorf("with one %s, the distribution does not say that it is missing: %+v", state, d)
		}
	}
}

func FuzzTarget(f *testing.F) {
	for text := range targetCases {
		f.Add(text)
	}
	r := record(f, 0, nil)
	r.Summary.OriginMs = 1
	f.Fuzz(func(t *testing.T, text string) {
		if got := verdictOf(r, text); got != "met" && got != "missed" && !strings.HasPrefix(got, "target ") {
			t.Errorf("the refusal does not name the target: %s", got)
		}
	})
}
