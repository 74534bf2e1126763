package spark

import (
	"slices"

	"yarnsim/internal/hadoopconf/sparkconf"
	"yarnsim/traces"
)

// clusterDefaults are the properties of spark-defaults.conf. Those that size or place a container are
// kept apart, since they give way to the trace's columns too.
type clusterDefaults struct {
	general, executorMemory, executorCores, masterSize map[string]string
	executorLabel, masterLabel                         string
}

func splitDefaults(all map[string]string) clusterDefaults {
	take := func(keys ...string) map[string]string {
		taken := map[string]string{}
		for _, key := range keys {
			if value := sparkconf.FromMap(all).String(key); value != "" {
				taken[key] = value
			}
			delete(all, key)
			delete(all, sparkconf.OtherName(key))
		}
		return taken
	}
	return clusterDefaults{
		general:        all,
		executorMemory: take(slices.Concat(sparkconf.ExecutorMemoryKeys, []string{"spark.yarn.isPython"})...),
		executorCores:  take("spark.executor.cores"),
		masterSize:     take(sparkconf.MasterSizeKeys...),
		executorLabel:  take(sparkconf.ExecutorLabelKey)[sparkconf.ExecutorLabelKey],
		masterLabel:    take(sparkconf.MasterLabelKey)[sparkconf.MasterLabelKey],
	}
}

// under lays the defaults that hold for an application under its properties.
func (d clusterDefaults) under(conf *sparkconf.Conf, app *traces.App) *sparkconf.Conf {
	conf = conf.Over(d.general)
	own := sparkconf.FromMap(app.Conf)
	statesCores := slices.ContainsFunc(app.Tasks, func(t traces.Tasks) bool { return t.VCores > 1 })
	if !app.StatesMemory() || own.HasAny(sparkconf.ExecutorMemoryKeys) {
		conf = conf.Over(d.executorMemory)
		if !statesCores {
			conf = conf.Over(d.executorCores)
		}
	}
	if app.AMMemoryMB == sparkconf.UnstatedMB && app.AMVCores == 1 {
		conf = conf.Over(d.masterSize)
	}
	return conf
}
