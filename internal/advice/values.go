package advice

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"yarnsim/internal/hadoopconf/knob"
	"yarnsim/internal/text/human"
)

// This file turns a remedy's values into those that are worth trying, beside the one in force.

var firstNumber = regexp.MustCompile(`-?\d*\.?\d+`)

// sizeOf returns what two values of one setting can be compared by: a length of time, an amount of
// memory, or else the first number. It is 0 without one.
func sizeOf(value string) float64 {
	if mb, err := human.ParseMemory(value); err == nil {
		return float64(mb)
	}
	if ms, err := human.ParseDuration(value); err == nil {
		return float64(ms)
	}
	size, _ := strconv.ParseFloat(firstNumber.FindString(value), 64)
	return size
}

func isAmount(value string) bool { return firstNumber.MatchString(value) }

// valuesFor returns the values that change something, from the smallest change to the boldest.
func (r *remedy) valuesFor(k knob.Knob) (values []string) {
	listed := strings.Fields(r.values)
	if r.changes != nil {
		return listed
	}
	if r.unset != "" && sizeOf(k.Value) <= 0 {
		listed = strings.Fields(r.unset)
	}
	for _, value := range listed {
		if factor, scales := strings.CutPrefix(value, "x"); scales {
			value = k.Scaled(sizeOf(factor)).To
		} else if !liesBeyond(value, k.Value, listed) {
			continue
		}
		if !isSame(value, k.Value) && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

func isSame(a, b string) bool {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	return strings.EqualFold(a, b) || errA == nil && errB == nil && x == y
}

// liesBeyond reports whether a value goes on from the one in force, in the direction of its list. A negative one is no limit.
func liesBeyond(value, inForce string, list []string) bool {
	if !isAmount(value) || !isAmount(inForce) {
		return true
	}
	now := sizeOf(inForce)
	if now < 0 {
		now = math.Inf(1)
	}
	if rises(list) {
		return sizeOf(value) > now
	}
	return sizeOf(value) < now
}

// rises reports whether a list of values goes up.
func rises(list []string) bool {
	if strings.HasPrefix(list[0], "x") {
		return sizeOf(list[0]) > 1
	}
	return sizeOf(list[0]) < sizeOf(list[len(list)-1])
}

// Between returns a round value halfway between two plain numbers, or "" if they are close.
func Between(a, b string) string {
	const closest = 1.15
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	if errA != nil || errB != nil || min(x, y) <= 0 || max(x, y) < closest*min(x, y) {
		return ""
	}
	middle, _ := strconv.ParseFloat(strconv.FormatFloat(math.Sqrt(x*y), 'g', 2, 64), 64)
	if x == math.Trunc(x) && y == math.Trunc(y) {
		middle = math.Round(middle)
	}
	if middle == x || middle == y {
		return ""
	}
	return strconv.FormatFloat(middle, 'f', -1, 64)
}
