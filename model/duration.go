package model

import (
	"strconv"
	"strings"

	"yarnsim/sim"
)

// timeUnits are the endings that Hadoop's getTimeDuration knows, in the order in which it tries them.
var timeUnits = []struct {
	suffix string
	millis float64
}{{"ns", 1e-6}, {"us", 1e-3}, {"ms", 1}, {"s", 1000}, {"m", 60_000}, {"h", 3_600_000}, {"d", 86_400_000}}

// Duration returns a span such as 30s or 5m, which may be negative. A number alone counts in the given unit.
func (s *Settings) Duration(key string, fallback, unit sim.Time) sim.Time {
	text := s.String(key, "")
	if text == "" {
		return fallback
	}
	span, ok := ParseDuration(text, unit)
	if !ok {
		s.Refuse(key, "%q is not a time; write a whole number and one of ms, s, m, h and d, such as 30s", text)
		return fallback
	}
	return span
}

// Seconds returns a span that is given in whole seconds, and may be negative.
func (s *Settings) Seconds(key string, fallback int64) sim.Time {
	return withinCentury(float64(s.Int(key, fallback)) * float64(sim.Second))
}

// ParseDuration reads the value of a Duration.
func ParseDuration(text string, unit sim.Time) (sim.Time, bool) {
	number, millis := strings.ToLower(text), float64(unit)
	for _, known := range timeUnits {
		if rest, found := strings.CutSuffix(number, known.suffix); found {
			number, millis = rest, known.millis
			break
		}
	}
	n, err := strconv.ParseInt(number, 10, 64)
	return withinCentury(float64(n) * millis), err == nil
}

// withinCentury keeps a span far from overflow.
func withinCentury(millis float64) sim.Time {
	const century = float64(100 * 365 * 24 * sim.Hour)
	return sim.Time(max(-century, min(millis, century)))
}
