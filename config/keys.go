package config

import (
	"maps"
	"slices"
	"strings"

	"yarnsim/internal/catalog"
	"yarnsim/model"
)

const (
	// maxSlip is how many edits may lie between a key and the one that it is taken to be meant for.
	maxSlip = 2
	// The search for a near key is slow for a long one, and of no use after so many warnings.
	maxKeyLength = 300
	maxHints     = 500
)

// reviewKeys warns of settings that are not modelled, and of keys that nothing reads.
func (r *resolver) reviewKeys(p model.Properties) {
	for _, key := range slices.Sorted(maps.Keys(p)) {
		property := p[key]
		entry, known := catalog.Lookup(key)
		switch {
		case r.isForOtherScheduler(key):
			if _, overridden := r.in.Properties[key]; overridden {
				r.warn(property.Source, key, "is not read by the %s scheduler", r.Scheduler)
			}
		case !known:
			r.reviewUnknown(key, property.Source)
		case entry.Status == catalog.Ignored && !entry.IsDefault(property.Value):
			r.warn(property.Source, key, "%s", strings.TrimSpace("is not modelled. "+entry.Note))
		}
	}
}

func (r *resolver) isForOtherScheduler(key string) bool {
	capacity := strings.HasPrefix(key, capacityPrefix) || strings.HasPrefix(key, "yarn.resourcemanager.monitor.capacity.")
	return capacity && r.Scheduler != capacityScheduler || strings.HasPrefix(key, "yarn.scheduler.fair.") && r.Scheduler != fairScheduler
}

// reviewUnknown keeps quiet about Hadoop's many other settings. The catalogue is complete only
// for the schedulers and for yarnsim; elsewhere a key must be very near a known one.
func (r *resolver) reviewUnknown(key string, at model.Source) {
	_, overridden := r.in.Properties[key]
	complete := strings.HasPrefix(key, "yarn.scheduler.") || strings.HasPrefix(key, "yarnsim.")
	nearest := ""
	switch {
	case len(key) > maxKeyLength || len(r.Warnings) > maxHints:
	case complete || overridden:
		nearest = catalog.Nearest(key, max(maxSlip, len(key)/6))
	default:
		nearest = catalog.Nearest(key, maxSlip)
	}
	entry, _ := catalog.Lookup(nearest)
	switch {
	case nearest != "" && (complete || overridden || entry.Status != catalog.NoEffect):
		r.warn(at, key, "is not a setting; did you mean %s?", nearest)
	case complete:
		r.warn(at, key, "is not a setting, so it has no effect")
	case overridden:
		r.warn(at, key, "is not a setting that yarnsim reads, so it has no effect")
	}
}

// settingSpelled returns the setting that Cloudera Manager spells with underscores for dots and hyphens.
func settingSpelled(name string) (string, bool) {
	underscores := strings.NewReplacer(".", "_", "-", "_")
	for _, topic := range catalog.Topics() {
		for _, entry := range topic.Entries {
			if underscores.Replace(entry.Pattern) == name {
				return entry.Pattern, true
			}
		}
	}
	return "", false
}
