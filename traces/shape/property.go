package shape

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/internal/hadoopconf/sparkconf"
	"yarnsim/traces"
)

// ownProperties are those that an application can set for itself. Each has the type that reads it, or "" for all.
var ownProperties = sync.OnceValue(func() map[string]string {
	types := map[string]string{sparkconf.VersionKey: traces.Spark, "yarnsim.spark.warm-up-ms": traces.Spark}
	for _, key := range sparkconf.Keys {
		types[key] = traces.Spark
	}
	for _, key := range traces.LaunchKeys {
		types[key] = ""
	}
	for _, latency := range []traces.Latency{traces.AMLaunch, traces.ContainerLaunch, traces.AMFinish, traces.AMExit} {
		types[string(latency)] = ""
	}
	for _, topic := range catalog.Topics() {
		appType := strings.ToLower(topic.Title)
		if appType != traces.MapReduce && appType != traces.Tez {
			continue
		}
		for _, entry := range topic.Entries {
			if entry.IsModelled() && !strings.HasPrefix(entry.Pattern, "hive.server2.") { // those are the server's
				types[entry.Pattern] = appType
			}
		}
	}
	return types
})

func parseProperty(key, value string) (change, error) {
	key = presentName(strings.TrimPrefix(key, "conf."))
	appType, known := ownProperties()[key]
	if sparkconf.IsPoolKey(key) {
		appType, known = traces.Spark, true
	}
	if !known {
		return change{}, fmt.Errorf("%.200s is not a property that one application can set; %s", key, insteadOf(key))
	}
	return editing(appType, func(app traces.App) (traces.App, error) { return app.WithProperty(key, value) }), nil
}

// presentName returns the name that Spark now has for a property.
func presentName(key string) string {
	for _, present := range sparkconf.Keys {
		if sparkconf.OtherName(present) == key {
			return present
		}
	}
	return key
}

// insteadOf says what to write for a property that no application reads.
func insteadOf(key string) string {
	entry, known := catalog.Lookup(key)
	meant := catalog.Closest(key, slices.Sorted(maps.Keys(ownProperties())))
	switch {
	case key == "mapreduce.map.memory.mb" || key == "mapreduce.reduce.memory.mb":
		return "write memory=SIZE"
	case strings.HasPrefix(key, sparkconf.PoolPrefix) && sparkconf.MeantPoolKey(key) != "":
		return fmt.Sprintf("did you mean %s?", sparkconf.MeantPoolKey(key))
	case known && (entry.Status == catalog.Ignored || entry.Status == catalog.NoEffect):
		return "it changes nothing in yarnsim"
	case known:
		return "set it for the whole cluster with -D"
	case meant != "":
		return fmt.Sprintf("did you mean %s?", meant)
	}
	return "docs/configuration.md lists those of MapReduce, Spark and Tez"
}
