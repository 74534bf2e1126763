package check

import (
	"errors"

	"yarnsim/internal/hadoopconf/sparkconf"
	"yarnsim/model"
	"yarnsim/model/am"
	_ "yarnsim/model/am/mapreduce" // each registers its framework
	_ "yarnsim/model/am/spark"
	_ "yarnsim/model/am/tez"
	"yarnsim/sim"
	"yarnsim/traces"
)

// reviewFrameworks has MapReduce, Spark and Tez read the settings for an application that sets nothing itself.
// What they refuse is only a warning, since the ResourceManager starts all the same.
func reviewFrameworks(hadoop *model.Config) []model.Finding {
	var warnings []model.Finding
	for _, appType := range []string{traces.MapReduce, traces.Spark, traces.Tez} {
		env := &am.Env{Clock: &sim.Clock{}, Config: hadoop, Settings: model.NewSettings(hadoop.Site)}
		app := traces.App{ID: appType, Type: appType, AMMemoryMB: sparkconf.UnstatedMB, AMVCores: 1}
		err := env.Load(&traces.Workload{Apps: []traces.App{app}})
		warnings = append(warnings, env.Settings.Warnings()...)
		if err == nil {
			continue
		}
		finding, ok := errors.AsType[model.Finding](err)
		if !ok {
			finding.Message = err.Error()
		}
		finding.Message += " (this stops a run that reads it)"
		warnings = append(warnings, finding)
	}
	return warnings
}
