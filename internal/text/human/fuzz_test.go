package human

import (
	"math"
	"testing"
)

func FuzzUnits(f *testing.F) {
	for _, seed := range []string{"1h 30m", ".5d", "64GiB", "1536", "22:00+02:00..06:00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if ms, err := ParseDuration(text); err == nil && (ms < 0 || ms > MaxTime) {
			t.Errorf("a span of %d ms", ms)
		}
		if mb, err := ParseMemory(text); err == nil && (mb < 1 || mb > math.MaxInt32) {
			t.Errorf("%d MB", mb)
		}
		if hours, err := ParseHours(text); err == nil && hours.Include(hours.to) {
			t.Errorf("%v include their end", hours)
		}
	})
}
