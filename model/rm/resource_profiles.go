package rm

import (
	"maps"
	"slices"
	"strings"

	"yarnsim/model"
	"yarnsim/schedulers"
)

// readResourceProfiles is Hadoop's ResourceProfilesManagerImpl. It returns nil unless they are enabled.
func readResourceProfiles(settings *model.Settings, customTypes []string) map[string]model.Resource {
	if !settings.Bool(model.ProfilesKey, false) {
		return nil
	}
	profiles, types := map[string]model.Resource{}, append([]string{"memory-mb", "vcores"}, customTypes...)
	for _, key := range settings.Keys(model.ProfilePrefix) {
		name, resourceType, _ := strings.Cut(key[len(model.ProfilePrefix):], model.ProfileInfix)
		switch i, amount := slices.Index(types, resourceType), settings.Int(key, 0); {
		case name == "minimum" || name == "maximum":
			settings.Refuse(key, "the profile %s is the %[1]s allocation, and may not be defined", name)
		case i < 0:
			settings.Refuse(key, "%q is no resource type: add it to yarn.resource-types", resourceType)
		case amount < 0:
			settings.Refuse(key, "must not be negative")
		default:
			profiles[name] = profiles[name].With(i, amount)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(profiles)) {
		prefix := model.ProfilePrefix + name + model.ProfileInfix
		if !settings.Has(prefix+types[0]) || !settings.Has(prefix+types[1]) {
			settings.Refuse(settings.Keys(prefix)[0], "the profile %s must have both memory-mb and vcores", name)
		}
	}
	if _, found := profiles["default"]; !found {
		settings.Refuse(model.ProfilesKey, "there must be a profile named default")
	}
	rules := schedulers.ReadRules(settings, customTypes)
	profiles["minimum"], profiles["maximum"] = rules.Minimum, rules.Maximum
	return profiles
}
