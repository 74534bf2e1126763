package rightsize

import (
	"fmt"
	"slices"
	"strconv"

	"yarnsim/internal/hadoopconf/sparkconf"
	"yarnsim/model"
	"yarnsim/traces"
)

const (
	// heapShare is the part of a container that MapReduce and Tez give to the heap by default.
	heapShare = 0.8
	// leastSparkHeapMB is what Spark's UnifiedMemoryManager needs to start.
	leastSparkHeapMB = 450
)

// settingsFor returns the properties, as KEY=VALUE, that give an application's tasks containers of just this size.
// It returns none for a type that has no such properties, and false if no setting fits.
func (r rules) settingsFor(app *traces.App, sizeMB int64) ([]string, bool) {
	size, heap := strconv.FormatInt(sizeMB, 10), fmt.Sprintf("-Xmx%dm", int64(heapShare*float64(sizeMB)))
	switch app.Type {
	case traces.Spark:
		return r.sparkSettings(app, sizeMB)
	case traces.MapReduce:
		var settings []string
		for _, phase := range []string{"map", "reduce"} {
			isAbove := func(row traces.Tasks) bool {
				return (row.Stage == "reduce") == (phase == "reduce") && int64(row.MemoryMB) > sizeMB
			}
			if slices.ContainsFunc(app.Tasks, isAbove) {
				settings = append(settings, "mapreduce."+phase+".memory.mb="+size, "mapreduce."+phase+".java.opts="+heap)
			}
		}
		return settings, true
	case traces.Tez:
		return []string{traces.HiveTaskMemoryKey + "=" + size, "hive.tez.java.opts=" + heap, traces.TezTaskMemoryKey + "=" + size}, true
	default:
		return []string{}, true
	}
}

// sparkSettings shrinks the heap. Off-heap memory, Python's, and an overhead that is set as an amount all stay.
func (r rules) sparkSettings(app *traces.App, sizeMB int64) ([]string, bool) {
	const heapKey = "spark.executor.memory"
	defaults := map[string]string{}
	for _, key := range append([]string{"spark.yarn.isPython"}, sparkconf.ExecutorMemoryKeys...) {
		defaults[key] = r.site[model.DefaultPrefix+key].Value
	}
	own := sparkconf.WithRecorded(app.Conf)
	heapMB := sparkconf.FromMap(own).Over(defaults).HeapWithin(sizeMB, heapKey, (*sparkconf.Conf).ExecutorMiB)
	own[heapKey] = fmt.Sprint(heapMB, "m")
	conf := sparkconf.FromMap(own).Over(defaults)
	// The overhead takes what rounding leaves, so that the parts add up.
	overheadMB := conf.ExecutorOverheadMiB() + sizeMB - conf.ExecutorMiB()
	return []string{heapKey + "=" + own[heapKey], fmt.Sprint("spark.executor.memoryOverhead=", overheadMB, "m")}, heapMB >= leastSparkHeapMB
}
