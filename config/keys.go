package config

import (
	"maps"
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/internal/hadoopconf/secret"
	"yarnsim/model"
	"yarnsim/traces"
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
		if plain, isDefault := strings.CutPrefix(key, model.DefaultPrefix); isDefault && r.isTezDefaultInForce(plain, p) {
			key = plain
		}
		entry, known := catalog.Lookup(key)
		_, overridden := r.in.Properties[key]
		switch {
		case key == model.ConfLacksKey:
			r.warn(property.Source, "", "this configuration was imported without %.500s", property.Value)
		case r.isForOtherScheduler(key):
			if overridden {
				r.warn(property.Source, key, "is not read by the %s scheduler", secret.Scheduler(r.Scheduler))
			}
		case !known && overridden:
			r.reviewUnknownOverride(key, property.Source)
		case !known && !catalog.IsReal(key):
			r.reviewUnknown(key, property.Source)
		case entry.Status == catalog.Ignored && strings.TrimSpace(property.Value) != "" && !entry.IsDefault(property.Value):
			r.warn(property.Source, key, "%s", strings.TrimSpace("is not modelled. "+entry.Note))
		}
	}
}

// isTezDefaultInForce reports whether a setting of tez-site.xml or hive-site.xml bears on this run.
func (r *resolver) isTezDefaultInForce(key string, p model.Properties) bool {
	isTez := strings.HasPrefix(key, "tez.") || strings.HasPrefix(key, "hive.")
	return isTez && r.demand.frameworks[traces.Tez] && !isSet(p, key)
}

func (r *resolver) isForOtherScheduler(key string) bool {
	if strings.HasPrefix(key, catalog.ProgramPrefix) {
		return !IsCommand(r.Scheduler)
	}
	return capacityconf.IsKey(key) && r.settingsOf != capacityScheduler || strings.HasPrefix(key, fairconf.Prefix) && r.settingsOf != fairScheduler
}

// reviewUnknown is for a key of the cluster's files, which also hold vendors' and plug-ins' settings. The catalogue
// is complete only for the schedulers and for yarnsim; elsewhere a key must be very near one that has an effect.
func (r *resolver) reviewUnknown(key string, at model.Source) {
	complete := strings.HasPrefix(key, "yarn.scheduler.") || strings.HasPrefix(key, "yarnsim.")
	nearest := ""
	switch {
	case len(key) > maxKeyLength || len(r.Warnings) > maxHints:
	case complete:
		nearest = catalog.Nearest(key, widestSlip(key))
	case catalog.Nearest(key, maxSlip) != "":
		nearest = catalog.NearestReal(key, maxSlip)
	}
	switch {
	case nearest != "" && (complete || hasEffect(nearest)):
		r.warn(at, key, "is not a setting; did you mean %s?", nearest)
	case complete:
		r.warn(at, key, "is not a setting, so it has no effect")
	}
}

// reviewUnknownOverride speaks of the overrides that checkOverrides lets pass.
func (r *resolver) reviewUnknownOverride(key string, at model.Source) {
	if !r.variables[key] && !strings.HasPrefix(key, "spark.") { // the Spark framework warns of its own
		r.warn(at, key, "is not a setting that yarnsim reads, so it has no effect")
	}
}

// widestSlip is for a key that is surely meant as a setting.
func widestSlip(key string) int { return max(maxSlip, len(key)/6) }
