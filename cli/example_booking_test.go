package cli_test

import (
	"encoding/json"
	"strings"
	"testing"

	"yarnsim/results"
)

func TestABookingSavesTheDeadlineAtTheCostOfTheBackfills(t *testing.T) {
	inCopyOfExamples(t)
	run := func(enabled string) (summary results.Summary) {
		text := output(t, "run", "examples/booking/trace.csv", "--scenario", "examples/booking/scenario.yaml", "--json",
			"-D", "yarn.resourcemanager.reservation-system.enable="+enabled)
		if err := json.NewDecoder(strings.NewReader(text)).Decode(&summary); err != nil {
			t.Fatal(err)
		}
		return summary
	}
	with, without := run("true"), run("false")
	if with.Totals.Late != 1 || without.Totals.Late != 3 {
		t.Errorf("%d are late with bookings and %d without; want only the training, and both reports too", with.Totals.Late, without.Totals.Late)
	}
	if with.Totals.Duration.Max <= without.Totals.Duration.Max {
		t.Errorf("the longest backfill takes %.0f ms with bookings and %.0f without", with.Totals.Duration.Max, without.Totals.Duration.Max)
	}
	var states []string
	for _, r := range with.Reservations {
		states = append(states, r.Name+" "+r.State)
	}
	if got := strings.Join(states, ", "); got != "nightly accepted, nightly accepted, training refused" {
		t.Errorf("the bookings are %s", got)
	}
}
