// Package knob finds the value in force of a setting, turns it up or down, and
// writes the change as the XML that Hadoop takes.
package knob

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"

	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/results"
)

// A Knob is a setting, named as in model.Refusal, and its value.
type Knob struct{ Setting, Value string }

// A kind is what must be known of a setting to scale it.
type kind struct {
	ceiling float64 // 0 for none
	whole   bool
}

// kinds is by the last word of a setting's name. Any other is whole, unless its value has a point.
var kinds = map[string]kind{
	"maximum-am-resource-percent": {ceiling: 1},
	"maximum-capacity":            {ceiling: 100},
	"minimum-user-limit-percent":  {ceiling: 100, whole: true},
	"user-limit-factor":           {},
	"capacity":                    {},
	"weight":                      {},
	"maxAMShare":                  {ceiling: 1},
	"queueMaxAMShareDefault":      {ceiling: 1},
	"node":                        {ceiling: 1}, // locality.threshold.node
	"rack":                        {ceiling: 1},
}

func (k Knob) kind() kind {
	of, known := kinds[lastWord(k.Setting)]
	if !known {
		of.whole = !strings.Contains(k.Value, ".")
	}
	return of
}

func lastWord(setting string) string { return setting[strings.LastIndexAny(setting, ". ")+1:] }

// amount matches each number of a value such as "10240 mb, 4 vcores", "[memory=2048,vcores=2]" or "50%".
var amount = regexp.MustCompile(`(?:^-|\.|\b)\d+(?:\.\d+)?(\s*%)?`)

func isSwitch(value string) bool {
	return strings.EqualFold(value, "true") || strings.EqualFold(value, "false")
}

// Scaled returns the change that multiplies each of the value's numbers by factor, as far as the
// setting allows. A switch is turned the other way.
func (k Knob) Scaled(factor float64) results.Change {
	of := k.kind()
	bare, notBare := model.ParseFloat(k.Value, 64)
	to := amount.ReplaceAllStringFunc(k.Value, func(text string) string {
		number, isPercent := strings.CutSuffix(text, "%")
		old, _ := strconv.ParseFloat(strings.TrimSpace(number), 64)
		switch {
		case isPercent:
			return scaled(old, factor, kind{ceiling: 100}) + "%"
		case notBare != nil && !capacityconf.IsWeight(k.Value): // amounts are whole, and weights need not be
			return scaled(old, factor, kind{whole: true})
		default:
			return scaled(old, factor, of)
		}
	})
	if isSwitch(k.Value) {
		to = strconv.FormatBool(strings.EqualFold(k.Value, "false"))
	}
	if now, _ := model.ParseFloat(to, 64); notBare == nil && now == bare {
		to = k.Value // 1 is no change from 1.0
	}
	return k.Change(to)
}

// Transfer returns the changes that move a share of one value's amounts to another, if both have the same form.
func Transfer(from, to Knob, share float64) (less, more results.Change, ok bool) {
	given := amount.FindAllString(from.Value, -1)
	if len(given) == 0 || from.Setting == to.Setting || amount.ReplaceAllString(from.Value, "") != amount.ReplaceAllString(to.Value, "") {
		return less, more, false
	}
	shifted := func(k Knob, sign float64) results.Change {
		i := -1
		return k.Change(amount.ReplaceAllStringFunc(k.Value, func(text string) string {
			i++
			has, _ := strconv.ParseFloat(strings.TrimRight(text, "% "), 64)
			whole, _ := strconv.ParseFloat(strings.TrimRight(given[i], "% "), 64)
			return strconv.FormatFloat(math.Round((has+sign*math.Floor(share*whole))*1e6)/1e6, 'f', -1, 64) + strings.TrimLeft(text, "-.0123456789")
		}))
	}
	return shifted(from, -1), shifted(to, +1), true
}

// Change returns the change that gives the setting a value.
func (k Knob) Change(to string) results.Change {
	file, xml := XML(k.Setting, to)
	return results.Change{Setting: k.Setting, From: k.Value, To: to, Flags: human.Command([]string{"-D", k.Setting + "=" + to}), File: file, XML: xml}
}

func scaled(old, factor float64, of kind) string {
	value := old * factor
	switch {
	case old < 0 && (factor >= 1 || of.ceiling == 0): // -1 is no limit, which cannot be raised
		value = old
	case old < 0:
		value = of.ceiling * factor
	case old == 0 && factor > 1: // a closed door opens a little
		value = factor * cmp.Or(of.ceiling/10, 1)
	}
	if of.ceiling > 0 {
		value = min(value, of.ceiling)
	}
	if of.whole {
		value = math.Ceil(value)
	}
	digits := 1e3
	if value < 1 {
		digits = 1e6
	}
	return strconv.FormatFloat(math.Round(value*digits)/digits, 'f', -1, 64)
}
