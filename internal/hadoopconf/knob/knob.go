// Package knob finds the value in force of a setting that a wait names, turns it up or down, and
// writes the change as the XML that Hadoop takes.
package knob

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"

	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/results"
)

const capacityPrefix = "yarn.scheduler.capacity."

// A Knob is a setting, named as in model.Refusal, and its value.
type Knob struct{ Setting, Value string }

// A kind is what must be known of a setting to scale it.
type kind struct {
	ceiling   float64 // 0 for none
	whole     bool
	inherited string // the setting that applies where it is not set, if that is not the catalogue's default
}

// kinds is by the last word of a setting's name.
var kinds = map[string]kind{
	"maximum-am-resource-percent":    {ceiling: 1, inherited: capacityPrefix + "maximum-am-resource-percent"},
	"maximum-capacity":               {ceiling: 100},
	"user-limit-factor":              {inherited: capacityPrefix + "user-limit-factor"},
	"minimum-user-limit-percent":     {ceiling: 100, whole: true, inherited: capacityPrefix + "minimum-user-limit-percent"},
	"max-parallel-apps":              {whole: true, inherited: capacityPrefix + "max-parallel-apps"},
	"node-locality-delay":            {whole: true},
	"rack-locality-additional-delay": {whole: true},
	"maximum-container-assignments":  {whole: true},
	"maximum-offswitch-assignments":  {whole: true},
	"minimum-allocation-mb":          {whole: true},
	"increment-allocation-mb":        {whole: true},
	"maxAMShare":                     {ceiling: 1, inherited: "queueMaxAMShareDefault"},
	"queueMaxAMShareDefault":         {ceiling: 1},
	"maxResources":                   {inherited: "queueMaxResourcesDefault"},
	"schedulingPolicy":               {inherited: "defaultQueueSchedulingPolicy"},
	"maxRunningApps":                 {whole: true, inherited: "queueMaxAppsDefault"},
	"queueMaxAppsDefault":            {whole: true},
	"userMaxAppsDefault":             {whole: true},
	"node":                           {ceiling: 1}, // locality.threshold.node
	"rack":                           {ceiling: 1},
	"locality-delay-node-ms":         {whole: true},
	"locality-delay-rack-ms":         {whole: true},
	"expiry-interval-ms":             {whole: true},
}

func lastWord(setting string) string { return setting[strings.LastIndexAny(setting, ". ")+1:] }

func isProperty(setting string) bool { return strings.HasPrefix(setting, "yarn") }

// Inherited returns the wider setting from which one takes its value, or "" if it has a value of its own.
func Inherited(config model.Config, setting string) string {
	inherited := kinds[lastWord(setting)].inherited
	if strings.HasPrefix(setting, "user ") {
		inherited = "userMaxAppsDefault"
	}
	if inherited == setting || written(config, setting) != "" {
		return ""
	}
	return inherited
}

// Find returns the setting with the value in force, and whether it has one that can be scaled.
func Find(config model.Config, setting string) (Knob, bool) {
	inherited := Inherited(config, setting)
	for _, value := range []string{written(config, setting), written(config, inherited), defaultOf(setting), defaultOf(inherited)} {
		value = strings.TrimSpace(value)
		if value != "" {
			return Knob{setting, value}, amount.MatchString(value) || isSwitch(value)
		}
	}
	return Knob{}, false
}

func written(config model.Config, setting string) string {
	if isProperty(setting) {
		return cmp.Or(config.Capacity[setting].Value, config.Site[setting].Value)
	}
	at := config.Allocations
	for i, step := range Steps(setting) {
		if next := child(at, step); next != nil || i > 0 || step.name != "root" { // the file may leave root out
			at = next
		}
	}
	if at == nil || setting == "" {
		return ""
	}
	return at.Text
}

// defaultOf returns the catalogue's default, if that is a value rather than a description.
func defaultOf(setting string) string {
	if !isProperty(setting) {
		steps := Steps(setting)
		owner := "allocations"
		if len(steps) > 1 {
			owner = steps[0].element
		}
		setting = owner + "/" + lastWord(setting)
	}
	entry, _ := catalog.Lookup(setting)
	if _, err := strconv.ParseFloat(entry.Default, 64); err != nil && !isSwitch(entry.Default) && entry.Default != "fifo" && entry.Default != "fair" {
		return ""
	}
	return entry.Default
}

// AMLimit returns the setting that bounds the ApplicationMasters of a queue, or "" if the scheduler has none.
func AMLimit(scheduler, queue string) string {
	return map[string]string{"capacity": capacityPrefix + queue + ".maximum-am-resource-percent", "fair": queue + " maxAMShare"}[scheduler]
}

// amount matches each number of a value such as "10240 mb, 4 vcores", "[memory=2048,vcores=2]" or "50%".
var amount = regexp.MustCompile(`(?:^-|\.|\b)\d+(?:\.\d+)?(\s*%)?`)

func isSwitch(value string) bool {
	return strings.EqualFold(value, "true") || strings.EqualFold(value, "false")
}

// Scaled returns the change that multiplies each of the value's numbers by factor, as far as the
// setting allows. A switch is turned the other way.
func (k Knob) Scaled(factor float64) results.Change {
	of := kinds[lastWord(k.Setting)]
	bare, notBare := model.ParseFloat(k.Value, 64)
	to := amount.ReplaceAllStringFunc(k.Value, func(text string) string {
		number, isPercent := strings.CutSuffix(text, "%")
		old, _ := strconv.ParseFloat(strings.TrimSpace(number), 64)
		switch {
		case isPercent:
			return scaled(old, factor, kind{ceiling: 100}) + "%"
		case notBare != nil && !strings.HasSuffix(k.Value, "w"): // amounts are whole, and weights need not be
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
	return k.change(to)
}

// Set returns the change that gives a setting a value.
func Set(config model.Config, setting, value string) results.Change {
	k, _ := Find(config, setting)
	k.Setting = setting
	return k.change(value)
}

// Transfer returns the changes that move a share of one value's amounts to another, if both have the same form.
func Transfer(from, to Knob, share float64) (less, more results.Change, ok bool) {
	given := amount.FindAllString(from.Value, -1)
	if len(given) == 0 || amount.ReplaceAllString(from.Value, "") != amount.ReplaceAllString(to.Value, "") {
		return less, more, false
	}
	shifted := func(k Knob, sign float64) results.Change {
		i := -1
		return k.change(amount.ReplaceAllStringFunc(k.Value, func(text string) string {
			i++
			has, _ := strconv.ParseFloat(strings.TrimRight(text, "% "), 64)
			whole, _ := strconv.ParseFloat(strings.TrimRight(given[i], "% "), 64)
			return strconv.FormatFloat(math.Round((has+sign*math.Floor(share*whole))*1e6)/1e6, 'f', -1, 64) + strings.TrimLeft(text, "-.0123456789")
		}))
	}
	return shifted(from, -1), shifted(to, +1), true
}

func (k Knob) change(to string) results.Change {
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
