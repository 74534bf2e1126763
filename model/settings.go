package model

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"yarnsim/sim"
)

// Settings reads typed values from Properties by the rules of Hadoop's Configuration. A value
// that does not parse gives the default and is kept for Err, so a caller reads everything and checks once.
type Settings struct {
	properties Properties
	names      []string // sorted once, since Keys is called for each queue
	err        error
	warnings   []Finding
}

// NewSettings returns a reader of p.
func NewSettings(p Properties) *Settings {
	return &Settings{properties: p}
}

// Raw returns a value as written, and whether it is set.
func (s *Settings) Raw(key string) (string, bool) {
	property, ok := s.properties[key]
	return property.Value, ok
}

// Has reports whether key is set.
func (s *Settings) Has(key string) bool {
	_, ok := s.Raw(key)
	return ok
}

// IsTyped reports whether a flag sets key.
func (s *Settings) IsTyped(key string) bool { return s.properties[key].Source.File == Typed }

// String returns a trimmed value.
func (s *Settings) String(key, fallback string) string {
	if value, ok := s.Raw(key); ok {
		return strings.TrimSpace(value)
	}
	return fallback
}

// List returns the trimmed, non-empty items of a value separated by commas or line ends.
func (s *Settings) List(key string) []string {
	var items []string
	for _, item := range strings.FieldsFunc(s.String(key, ""), func(r rune) bool { return r == ',' || r == '\n' }) {
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

// Int returns a decimal or 0x-prefixed whole number.
func (s *Settings) Int(key string, fallback int64) int64 {
	if !s.Has(key) {
		return fallback
	}
	text, base := s.String(key, ""), 10
	if strings.HasPrefix(strings.ToLower(strings.TrimPrefix(text, "-")), "0x") {
		base = 0
	}
	n, err := strconv.ParseInt(text, base, 64)
	if err != nil {
		s.Refuse(key, "%q is not a whole number", text)
		return fallback
	}
	return n
}

// Threads returns the size of a pool of threads.
func (s *Settings) Threads(key string, fallback int64) int {
	const most = 100_000
	n := s.Int(key, fallback)
	if n < 1 || n > most {
		s.Refuse(key, "must be from 1 to %d, not %d", most, n)
		return 1
	}
	return int(n)
}

// Millis returns a span of milliseconds, which must be no less than least.
func (s *Settings) Millis(key string, fallback, least sim.Time) sim.Time {
	if !s.Has(key) {
		return fallback
	}
	span := sim.Time(s.Int(key, int64(fallback)))
	if span < least {
		s.Refuse(key, "must be at least %d, not %d", least, span)
		return fallback
	}
	const century = 100 * 365 * 24 * sim.Hour
	return min(span, century) // Java's largest long means never, and would overflow the clock
}

// Float returns a number rounded as Java's float.
func (s *Settings) Float(key string, fallback float32) float32 {
	return float32(s.number(key, float64(fallback), 32))
}

// Double returns a number rounded as Java's double.
func (s *Settings) Double(key string, fallback float64) float64 { return s.number(key, fallback, 64) }

func (s *Settings) number(key string, fallback float64, bits int) float64 {
	if !s.Has(key) {
		return fallback
	}
	n, err := ParseFloat(s.String(key, ""), bits)
	if err != nil {
		s.Refuse(key, "%v", err)
		return fallback
	}
	return n
}

// Bool returns true or false in any case. Like Hadoop it takes other text for the default, but it warns.
func (s *Settings) Bool(key string, fallback bool) bool {
	switch text := s.String(key, ""); strings.ToLower(text) {
	case "true":
		return true
	case "false":
		return false
	case "":
	default:
		s.Warn(key, "%q is neither true nor false, so Hadoop takes %t", text, fallback)
	}
	return fallback
}

// Keys returns the names that start with prefix, sorted.
func (s *Settings) Keys(prefix string) []string {
	if len(s.names) != len(s.properties) {
		s.names = slices.Sorted(maps.Keys(s.properties))
	}
	var keys []string
	for i, _ := slices.BinarySearch(s.names, prefix); i < len(s.names) && strings.HasPrefix(s.names[i], prefix); i++ {
		keys = append(keys, s.names[i])
	}
	return keys
}

// Refuse records that key's value cannot be used. Only the first refusal is kept.
func (s *Settings) Refuse(key, format string, args ...any) {
	if s.err == nil {
		s.err = s.finding(key, format, args)
	}
}

// Warn records that key's value loads but is unlikely to be meant.
func (s *Settings) Warn(key, format string, args ...any) {
	if warning := s.finding(key, format, args); !slices.Contains(s.warnings, warning) {
		s.warnings = append(s.warnings, warning)
	}
}

// Err returns the first refusal, as a Finding, or nil.
func (s *Settings) Err() error { return s.err }

// Warnings returns the warnings in the order in which they were recorded.
func (s *Settings) Warnings() []Finding { return s.warnings }

func (s *Settings) finding(key, format string, args []any) Finding {
	return Finding{Source: s.properties[key].Source, Setting: key, Message: fmt.Sprintf(format, args...)}
}

// ParseFloat reads a number as Java does, which allows blanks around it and an f or d after it.
func ParseFloat(text string, bits int) (float64, error) {
	number := strings.TrimSpace(text)
	if last := len(number) - 1; last > 0 && strings.ContainsRune("fFdD", rune(number[last])) {
		number = number[:last]
	}
	n, err := strconv.ParseFloat(number, bits)
	if err != nil || strings.ContainsAny(number, "_nN") {
		return 0, fmt.Errorf("%q is not a number", text)
	}
	return n, nil
}
