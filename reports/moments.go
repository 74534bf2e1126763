package reports

import (
	"time"

	"yarnsim/internal/text/human"
	"yarnsim/results"
	"yarnsim/sim"
)

func calendar(at sim.Time, s *results.Summary) time.Time {
	return time.UnixMilli(s.OriginMs + int64(at)).UTC()
}

// moment writes a simulated time: on the trace's calendar, if it has one.
func moment(at sim.Time, s *results.Summary) string {
	if s.OriginMs == 0 {
		return human.Duration(at)
	}
	return calendar(at, s).Format(time.DateTime) + " UTC"
}

// shortMoment is moment without the date, where that is the one on which the run began.
func shortMoment(at sim.Time, s *results.Summary) string {
	if s.OriginMs == 0 || !isSameDay(0, at, s) {
		return moment(at, s)
	}
	return calendar(at, s).Format(time.TimeOnly) + " UTC"
}

func isSameDay(a, b sim.Time, s *results.Summary) bool {
	return calendar(a, s).Format(time.DateOnly) == calendar(b, s).Format(time.DateOnly)
}

// between is like "from 2026-03-10 01:01:00 to 01:40:12 UTC".
func between(period results.Period, s *results.Summary) string {
	if s.OriginMs == 0 || !isSameDay(period.From, period.To, s) {
		return "from " + moment(period.From, s) + " to " + moment(period.To, s)
	}
	return "from " + calendar(period.From, s).Format(time.DateTime) + " to " + calendar(period.To, s).Format(time.TimeOnly) + " UTC"
}
