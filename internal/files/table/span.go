package table

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// spanText is a length of time as pandas ("0 days 00:00:01.5") and DuckDB ("1 day", "00:00:01.5") write it in CSV.
	spanText = regexp.MustCompile(`^(?:(\d{1,6}) days? ?|(\d{1,6}) )?(?:(\d{1,7}):([0-5]\d):([0-5]\d(?:\.\d+)?))?$`)
	// intervalText is one as Spark writes it: "INTERVAL '90' SECOND", or "INTERVAL '0 00:00:01.5' DAY TO SECOND".
	intervalText = regexp.MustCompile(`^INTERVAL '(\d{1,9}(?:[ :]\d\d){0,3}(?:\.\d+)?)' (DAY|HOUR|MINUTE|SECOND)(?: TO (?:HOUR|MINUTE|SECOND))?$`)

	intervalUnits = []string{"DAY", "HOUR", "MINUTE", "SECOND"}
	unitsMs       = []float64{dayMs, 3_600_000, 60_000, 1000}
)

func parseSpan(text string) (ms int64, ok bool) {
	if match := intervalText.FindStringSubmatch(text); match != nil {
		amounts := strings.Fields(strings.ReplaceAll(match[1], ":", " "))
		return sumSpan(amounts, unitsMs[slices.Index(intervalUnits, match[2]):])
	}
	if match := spanText.FindStringSubmatch(text); match != nil {
		return sumSpan([]string{match[1] + match[2], match[3], match[4], match[5]}, unitsMs)
	}
	return 0, false
}

func sumSpan(amounts []string, unitsMs []float64) (ms int64, ok bool) {
	if len(amounts) > len(unitsMs) {
		return 0, false
	}
	var sum float64
	for i, amount := range amounts {
		number, _ := strconv.ParseFloat(amount, 64) // a part that is missing is 0
		sum += float64(number * unitsMs[i])
	}
	return int64(math.Round(sum)), true
}

// Span is Int for a length of time in milliseconds, which may also be a duration with a unit of its own.
func (r *Reader) Span(column int) (ms int64, ok bool) {
	if ms, ok := r.cell(column).span(); ok {
		return ms, true
	}
	return r.Int(column)
}

// RoundedSpan is Span for a time that people compute, so it takes a fraction of a millisecond too.
func (r *Reader) RoundedSpan(column int) (ms int64, ok bool) {
	if ms, ok := r.cell(column).span(); ok {
		return ms, true
	}
	number, ok := r.Float(column)
	if math.Abs(number) > 1<<53 {
		r.Reject(column, "that is too large")
		return 0, false
	}
	return int64(math.Round(number)), ok
}

// span returns the length of a cell that has a unit of its own.
func (c *cell) span() (ms int64, ok bool) {
	if c.kind == textCell && strings.ContainsAny(c.text, ":d'") {
		return parseSpan(c.text)
	}
	return c.whole, c.kind == spanCell
}
