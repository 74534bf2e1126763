package config

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"yarnsim/model"
)

// maxTime is the latest moment that an input may name: a century, in milliseconds.
const maxTime = 100 * 365 * 24 * 3_600_000

// A Count is a whole number, not below 0, written in decimal.
type Count int64

// Megabytes is an amount of memory, written with a unit such as 64GiB. As in Hadoop, a GB is 1024 MB.
type Megabytes int64

// A Span is a number of milliseconds, written with units such as 1h30m.
type Span int64

var (
	amountWithUnit = regexp.MustCompile(`^(\d+(?:\.\d+)?|\.\d+) *([a-z]*) *`)
	memoryUnits    = map[string]float64{
		"": 1, "m": 1, "mb": 1, "mi": 1, "mib": 1,
		"g": 1 << 10, "gb": 1 << 10, "gi": 1 << 10, "gib": 1 << 10,
		"t": 1 << 20, "tb": 1 << 20, "ti": 1 << 20, "tib": 1 << 20,
	}
	timeUnits = map[string]float64{"ms": 1, "s": 1e3, "m": 60e3, "min": 60e3, "h": 3600e3, "d": 24 * 3600e3}
)

// sumOfUnits adds up text such as "1h 30m".
func sumOfUnits(text string, units map[string]float64) (sum float64, terms int) {
	for text = strings.ToLower(strings.TrimSpace(text)); text != ""; terms++ {
		match := amountWithUnit.FindStringSubmatch(text)
		if match == nil || units[match[2]] == 0 {
			return 0, 0
		}
		amount, _ := strconv.ParseFloat(match[1], 64) // too many digits give +Inf, which no caller takes
		sum, text = sum+amount*units[match[2]], text[len(match[0]):]
	}
	return math.Round(sum), terms
}

// Set reads a flag's text.
func (c *Count) Set(text string) error {
	n, err := strconv.ParseUint(strings.TrimSpace(text), 10, 63)
	if err != nil {
		return fmt.Errorf("%q is not a count; write a whole number of at least 0, in digits alone", text)
	}
	*c = Count(n)
	return nil
}

// Set reads a flag's text. A bare number is in MiB, unless it is so small that GiB may be meant.
func (m *Megabytes) Set(text string) error {
	mb, terms := sumOfUnits(text, memoryUnits)
	_, notBare := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if terms != 1 || mb < 1 || mb > math.MaxInt32 || notBare == nil && mb < 1024 {
		return fmt.Errorf("%q is not an amount of memory; write one with its unit, such as 64GiB or 1536MiB", text)
	}
	*m = Megabytes(mb)
	return nil
}

// Set reads a flag's text.
func (s *Span) Set(text string) error {
	ms, terms := sumOfUnits(text, timeUnits)
	if terms == 0 && text != "0" || ms > maxTime {
		return fmt.Errorf("%q is not a time of up to 100 years; write one with its unit, such as 90s, 1h30m or 7d", text)
	}
	*s = Span(ms)
	return nil
}

func (c Count) String() string     { return strconv.FormatInt(int64(c), 10) }
func (m Megabytes) String() string { return withUnit(int64(m), "MiB") }
func (s Span) String() string      { return withUnit(int64(s), "ms") }

func withUnit(n int64, unit string) string {
	if n == 0 {
		return "0"
	}
	return strconv.FormatInt(n, 10) + unit
}

// Type names the value in a flag's help.
func (Count) Type() string { return "N" }

// Type names the value in a flag's help.
func (Megabytes) Type() string { return "SIZE" }

// Type names the value in a flag's help.
func (Span) Type() string { return "TIME" }

// UnmarshalYAML reads the same text as Set.
func (c *Count) UnmarshalYAML(node *yaml.Node) error { return atLine(node, c.Set(node.Value)) }

// UnmarshalYAML reads the same text as Set.
func (m *Megabytes) UnmarshalYAML(node *yaml.Node) error { return atLine(node, m.Set(node.Value)) }

// UnmarshalYAML reads the same text as Set.
func (s *Span) UnmarshalYAML(node *yaml.Node) error { return atLine(node, s.Set(node.Value)) }

func atLine(node *yaml.Node, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("line %d: %w", node.Line, err)
}

// A vendor's release, such as 2.6.0-cdh5.16.2 or 2.7.3.2.6.5.0-292, starts with Apache's.
var releasePattern = regexp.MustCompile(`^([23])(?:\.(\d{1,2})(?:\.(\d{1,2}))?)?(?:$|[.-])`)

func parseRelease(text string) (release model.Release, err error) {
	if text == "" {
		return release, nil
	}
	match := releasePattern.FindStringSubmatch(text)
	if match == nil {
		return release, fmt.Errorf("%q is not a release of Hadoop with YARN; write one such as 2.7.3 or 3.1", text)
	}
	for i := range release {
		release[i], _ = strconv.Atoi(match[i+1]) // a part left out is 0
	}
	return release, nil
}
