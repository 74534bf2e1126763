package generic

import (
	"fmt"
	"maps"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/traces"
)

// traceDefault is the size of a row that states none.
var traceDefault = model.Resource{Memory: 1024, VCores: 1}

// checkProfiles refuses a row whose resource profile the ResourceManager has not named, as Hadoop's AMRMClient does.
func checkProfiles(rows []traces.Tasks, profiles map[string]model.Resource) error {
	for i := range rows {
		sizing := rows[i].Sizing
		if sizing == nil || sizing.Profile == "" {
			continue
		}
		if profiles == nil {
			return fmt.Errorf("it asks for the resource profile %q, and %s is false", sizing.Profile, model.ProfilesKey)
		}
		if _, known := profiles[sizing.Profile]; !known {
			return fmt.Errorf("it asks for the resource profile %q, and there are only %s", sizing.Profile, human.List(slices.Sorted(maps.Keys(profiles))))
		}
	}
	return nil
}

// sizeOf lays the amounts that a row states over its resource profile.
func (a *attempt) sizeOf(row *traces.Tasks) model.Resource {
	size := a.master.Env.Size(row)
	if row.Sizing == nil || row.Sizing.Profile == "" {
		return size
	}
	profile := a.profiles[row.Sizing.Profile]
	for i := range 2 + len(a.master.Env.Config.ResourceTypes) {
		if size.Amount(i) == traceDefault.Amount(i) {
			size = size.With(i, profile.Amount(i))
		}
	}
	return size
}
