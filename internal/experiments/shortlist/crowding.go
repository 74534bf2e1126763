package shortlist

import (
	"yarnsim/model"
	"yarnsim/model/nm"
	"yarnsim/results"
)

// leastCrowded is the share of the applications' time from which crowding is worth a run.
const leastCrowded = 0.1

func (s *shortlist) isCrowded() bool {
	var crowded, lived float64
	for _, a := range s.apps {
		if duration, ok := results.Duration.Of(a); ok {
			crowded += float64(a.Use.Crowding())
			lived += duration
		}
	}
	return crowded > leastCrowded*lived
}

// addCgroups tries sharing the cores by vcores, which shields tasks from a neighbour with many threads, or else lifts strict limits.
func (s *shortlist) addCgroups() {
	settings := model.NewSettings(s.scenario.Hadoop.Site)
	if !nm.CanHaveCgroups(settings) {
		return // another executor takes work on every node, and not just a setting
	}
	if settings.Bool(nm.StrictCPUKey, false) {
		s.add(nm.StrictCPUKey, 1)
	} else {
		s.switchOn(nm.CPUEnabledKey)
	}
}
