package source_test

import (
	"testing"
	"time"

	"yarnsim/traces/source"
)

func TestATimeOfDayIsTheFirstAtOrAfterTheOrigin(t *testing.T) {
	origin := time.Date(2026, 3, 9, 22, 0, 0, 0, time.UTC).UnixMilli()
	for text, want := range map[string]time.Duration{
		"22:00": 0, "01:00": 3 * time.Hour, "01:00+02:00": time.Hour, "21:59": 24*time.Hour - time.Minute, "1h": time.Hour,
	} {
		if got, err := source.Moment("--from", text, origin, -1); err != nil || got != want.Milliseconds() {
			t.Errorf("%s is %d (%v), want %v", text, got, err, want)
		}
	}
	if _, err := source.Moment("--from", "01:00", 0, 0); err == nil {
		t.Error("a trace without dates has a time of day")
	}
}
