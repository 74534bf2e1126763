package shortlist

import (
	"yarnsim/model"
	"yarnsim/results"
)

const (
	// leastCrowded is the share of the applications' time from which crowding is worth a run.
	leastCrowded = 0.1

	cgroupsKey = "yarn.nodemanager.resource.cpu.enabled"
	strictKey  = "yarn.nodemanager.linux-container-executor.cgroups.strict-resource-usage"
)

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
	if model.NewSettings(s.scenario.Hadoop.Site).Bool(strictKey, false) {
		s.add(strictKey, 1)
	} else {
		s.switchOn(cgroupsKey)
	}
}
