package human

import (
	"fmt"
	"strings"
	"time"
)

const dayMs = 24 * 3_600_000

// ParseClock reads a time of day such as 06:00 or 06:00+02:00, as milliseconds from midnight UTC.
func ParseClock(text string) (int64, error) {
	for _, layout := range []string{"15:04", "15:04Z07:00"} {
		if clock, err := time.Parse(layout, strings.TrimSpace(text)); err == nil {
			return TimeOfDay(clock.UnixMilli()), nil
		}
	}
	return 0, fmt.Errorf("%q is not a time of day, such as 06:00 (UTC) or 06:00+02:00", text)
}

// TimeOfDay returns the milliseconds since the last midnight UTC.
func TimeOfDay(epochMs int64) int64 { return (epochMs%dayMs + dayMs) % dayMs }

// Hours are a part of every day, which may pass midnight. Their end is not within them.
type Hours struct{ from, to int64 }

// ParseHours reads a part of the day such as 09:00..17:00.
func ParseHours(text string) (Hours, error) {
	first, second, _ := strings.Cut(text, "..")
	from, errFrom := ParseClock(first)
	to, errTo := ParseClock(second)
	if errFrom != nil || errTo != nil {
		return Hours{}, fmt.Errorf("%q is not a part of the day, such as 09:00..17:00 (UTC) or 22:00+02:00..06:00+02:00", text)
	}
	return Hours{from, to}, nil
}

// Include reports whether a moment lies within the hours.
func (h Hours) Include(epochMs int64) bool { return TimeOfDay(epochMs-h.from) < TimeOfDay(h.to-h.from) }
