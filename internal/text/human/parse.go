package human

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// MaxTime is the latest moment that an input may name: a century, in milliseconds.
const MaxTime = 100 * 365 * 24 * 3_600_000

var (
	amountWithUnit = regexp.MustCompile(`^(\d+(?:\.\d+)?|\.\d+) *([a-z]*) *`)
	memoryUnits    = map[string]float64{
		"": 1, "m": 1, "mb": 1, "mi": 1, "mib": 1,
		"g": 1 << 10, "gb": 1 << 10, "gi": 1 << 10, "gib": 1 << 10,
		"t": 1 << 20, "tb": 1 << 20, "ti": 1 << 20, "tib": 1 << 20,
	}
	timeUnits = map[string]float64{"ms": 1, "s": 1e3, "m": 60e3, "min": 60e3, "h": 3600e3, "d": 24 * 3600e3}
)

// ParseDuration reads a length of time with its units, such as 1h30m or 7d, as milliseconds.
func ParseDuration(text string) (int64, error) {
	ms, terms := sumOfUnits(text, timeUnits)
	if terms == 0 && text != "0" || ms > MaxTime {
		return 0, fmt.Errorf("%q is not a time of up to 100 years; write one with its unit, such as 90s, 1h30m or 7d", text)
	}
	return int64(ms), nil
}

// ParseMemory reads an amount such as 64GiB as megabytes. As in Hadoop, a GB is 1024 MB.
// A bare number is in MiB, unless it is so small that GiB may be meant.
func ParseMemory(text string) (int64, error) {
	mb, terms := sumOfUnits(text, memoryUnits)
	_, notBare := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if terms != 1 || mb < 1 || mb > math.MaxInt32 || notBare == nil && mb < 1024 {
		return 0, fmt.Errorf("%q is not an amount of memory; write one with its unit, such as 64GiB or 1536MiB", text)
	}
	return int64(mb), nil
}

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
