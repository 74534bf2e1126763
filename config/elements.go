package config

import (
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/model"
)

// overrideElements changes the Fair scheduler's file by the overrides that name its elements.
func (r *resolver) overrideElements(allocations *model.Element) {
	for _, override := range r.in.overrides() {
		setting, ok := fairconf.ParseSetting(override.key)
		if !ok {
			continue
		}
		if allocations == nil {
			hint := ""
			if setting.OwnerKind() == "queue" && r.settingsOf == capacityScheduler {
				hint = "; Capacity's settings start with " + capacityconf.Prefix
			}
			r.warn(override.source, override.key, "is ignored: it has the form of a Fair scheduler's setting%s", hint)
			continue
		}
		addedQueue := setting.Set(allocations, override.value, override.source)
		if addedQueue {
			r.warn(override.source, override.key, "the file declares no queue %s, so this adds one", setting.Owner)
		}
	}
}

// isElementKey reports whether a key names an element that the Fair scheduler's file can have.
func isElementKey(key string) bool {
	setting, ok := fairconf.ParseSetting(key)
	return ok && fairconf.IsElement(setting.OwnerKind(), setting.Element)
}
