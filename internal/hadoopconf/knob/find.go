package knob

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"yarnsim/config"
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/model"
	"yarnsim/results"
)

// Values are the values in force in one configuration.
type Values struct {
	settings map[string]string
	hadoop   model.Config
	capacity *capacityconf.Config // nil if it has no queues that the Capacity scheduler takes
}

// Read returns the values of a configuration.
func Read(hadoop model.Config) Values {
	settings := fairconf.Values(hadoop.Allocations)
	for _, properties := range []model.Properties{hadoop.Site, hadoop.Capacity} {
		for key, property := range properties {
			settings[key] = strings.TrimSpace(property.Value)
		}
	}
	capacity, _ := capacityconf.Read(hadoop) // under another scheduler there are none
	return Values{settings, hadoop, capacity}
}

// Of returns the values of a result.
func Of(r *results.Result) Values {
	hadoop := r.Hadoop()
	capacity, _ := capacityconf.Read(hadoop)
	return Values{r.Settings(), hadoop, capacity}
}

// Lacks reports whether a setting is one that only later releases read.
func (v Values) Lacks(setting string) bool { return config.Ignores(v.hadoop.Release, setting) }

// Default returns the value that a setting has in this release if nothing sets it.
func (v Values) Default(setting string) string {
	entry, _ := Entry(setting)
	return cmp.Or(catalog.OtherDefaults(v.hadoop.Release)[entry.Pattern], entry.Default)
}

// LeaveLowMaximum reports whether some changes put a queue's maximum below its capacity, on a release that would not start then.
func (v Values) LeaveLowMaximum(changes []results.Change) bool {
	isOfCapacity := func(c results.Change) bool { return strings.HasSuffix(c.Setting, "capacity") }
	if v.capacity == nil || v.hadoop.Release.Has(model.CapacityAllowsLowMaximum) || !slices.ContainsFunc(changes, isOfCapacity) {
		return false
	}
	changed := v.hadoop
	changed.Capacity = maps.Clone(changed.Capacity)
	for _, change := range changes {
		changed.Capacity[change.Setting] = model.Property{Value: change.To}
	}
	_, err := capacityconf.Read(changed)
	return err != nil
}

// Find returns the setting with the value in force, and whether it has one that can be scaled.
// If a template binds a queue, the setting is the template's, since the queue's own would change nothing.
func (v Values) Find(setting string) (Knob, bool) {
	origin := v.originOf(setting)
	if origin.Binding {
		setting = origin.Key
	}
	value := cmp.Or(v.Written(setting), v.Written(origin.Key), origin.Value, v.Default(setting), v.Default(origin.Key))
	if value == "" {
		return Knob{Setting: setting}, false
	}
	return Knob{setting, value}, amount.MatchString(value) || isSwitch(value)
}

// Inherited returns the wider setting from which one takes its value, or "" if it has a value of its own.
func (v Values) Inherited(setting string) string {
	if v.Written(setting) != "" {
		return ""
	}
	return v.originOf(setting).Key
}

// Set returns the change that gives a setting a value.
func (v Values) Set(setting, value string) results.Change {
	k, _ := v.Find(setting)
	return k.Change(value)
}

func (v Values) originOf(setting string) capacityconf.Origin {
	if element, ok := fairconf.ParseSetting(setting); ok {
		return capacityconf.Origin{Key: element.Fallback()}
	}
	if key, ok := capacityconf.ParseKey(setting); ok && v.capacity != nil {
		return v.capacity.OriginOf(key)
	}
	return capacityconf.Origin{}
}

// Written returns the value that the files or flags give a setting itself, or "".
func (v Values) Written(setting string) string {
	if element, ok := fairconf.ParseSetting(setting); ok {
		return v.settings[element.String()]
	}
	return cmp.Or(v.settings[setting], v.settings[model.DefaultPrefix+setting])
}

// Entry returns what the catalogue has of a setting. That of a template is the queue's.
func Entry(setting string) (catalog.Entry, bool) {
	if element, ok := fairconf.ParseSetting(setting); ok {
		setting = element.CatalogName()
	} else if key, ok := capacityconf.ParseKey(setting); ok {
		key.Template = ""
		setting = key.String()
	}
	return catalog.Lookup(setting)
}

// Same reports whether two names are of one setting, which for an element of the Fair scheduler's file has two spellings.
func Same(a, b string) bool {
	first, isElement := fairconf.ParseSetting(a)
	second, _ := fairconf.ParseSetting(b)
	return a == b || isElement && first == second
}

// QueueOf returns the queue that a setting belongs to, or "".
func QueueOf(setting string) string {
	if element, ok := fairconf.ParseSetting(setting); ok && element.OwnerKind() == "queue" {
		return element.Owner
	}
	key, _ := capacityconf.ParseKey(setting)
	return key.Queue
}
