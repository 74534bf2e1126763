// Package human writes amounts as people read them.
package human

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// Duration writes milliseconds in their two largest units, such as 4m12s.
func Duration[T ~int64 | ~float64](ms T) string {
	n := int64(math.Round(float64(ms)))
	seconds, minutes, hours := (n+500)/1000, (n+30_000)/60_000, (n+1_800_000)/3_600_000
	switch {
	case n < 0:
		return "-" + Duration(-n)
	case n == 0:
		return "0s"
	case n < 1000:
		return fmt.Sprintf("%dms", n)
	case n < 59_950:
		return decimals(float64(n)/1000, 1) + "s"
	case seconds < 3600:
		return twoUnits(seconds/60, "m", seconds%60, "s")
	case minutes < 48*60:
		return twoUnits(minutes/60, "h", minutes%60, "m")
	default:
		return twoUnits(hours/24, "d", hours%24, "h")
	}
}

func twoUnits(large int64, largeUnit string, small int64, smallUnit string) string {
	if small == 0 {
		return Count(large) + largeUnit
	}
	return fmt.Sprintf("%s%s%d%s", Count(large), largeUnit, small, smallUnit)
}

// Memory writes megabytes in the largest unit that they fill, such as 2.5 GiB.
func Memory[T ~int64 | ~float64](mb T) string {
	amount, units := float64(mb), []string{"MiB", "GiB", "TiB", "PiB"}
	for math.Abs(amount) >= 1024 && len(units) > 1 {
		amount, units = amount/1024, units[1:]
	}
	return decimals(amount, 2) + " " + units[0]
}

// Count writes a whole number with commas between its thousands.
func Count[T ~int | ~int64](n T) string { return humanize.Comma(int64(n)) }

// Plural writes a count with its noun, such as "1 node" or "3,000 nodes".
func Plural[T ~int | ~int64](n T, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Count(n) + " " + noun + "s"
}

// Number writes about three significant digits, and every digit before the point.
func Number(x float64) string {
	switch size := math.Abs(x); {
	case size >= 100:
		return Count(int64(math.Round(x)))
	case size >= 10:
		return decimals(x, 1)
	default:
		return decimals(x, 2)
	}
}

// Percent writes a share of 1. It never rounds something to nothing, or a part to the whole.
func Percent(share float64) string {
	switch percent := 100 * share; {
	case percent > 0 && percent < 0.1:
		return "<0.1%"
	case percent > 99.9 && percent < 100:
		return ">99.9%"
	case math.Abs(percent) < 10 || percent > 99 && percent < 100:
		return decimals(percent, 1) + "%"
	default:
		return decimals(percent, 0) + "%"
	}
}

func decimals(x float64, places int) string {
	text := strconv.FormatFloat(x, 'f', places, 64)
	if places > 0 {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text
}

var safeWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Command writes words as a line that a POSIX shell splits into the same words.
func Command(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if !safeWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// List writes words as "a, b and c".
func List(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}

// Range writes two amounts as "a to b", or as one if they read the same.
func Range(least, most string) string {
	if least == most {
		return most
	}
	return least + " to " + most
}

// Scheduler writes a scheduler's name as prose has it, such as "FIFO scheduler".
func Scheduler(name string) string {
	known := map[string]string{"fifo": "FIFO", "capacity": "Capacity", "fair": "Fair"}
	return cmp.Or(known[name], name) + " scheduler"
}
