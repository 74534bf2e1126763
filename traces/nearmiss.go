package traces

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/internal/hadoopconf/sparkconf"
)

// otherNames are what people call our columns, as stemOf leaves them.
var otherNames = map[string][]string{
	"app_id":          {"id", "app", "appid", "job", "jobid"},
	"submit_ms":       {"submitted", "submission", "arrival"},
	"duration_ms":     {"runtime", "elapsed"},
	"app_type":        {"type", "framework", "jobtype"},
	"name":            {"appname", "jobname"},
	"queue":           {"queuename", "queuepath", "yarnqueue", "pool"},
	"user":            {"username"},
	"priority":        {"prio", "apppriority"},
	"after_apps":      {"dependsonapps"},
	"parent_app":      {"parent", "parentappid", "parentid"},
	"killed_ms":       {"kill"},
	"after":           {"dependson", "depends", "deps", "dependencies", "afterstage"},
	"stage":           {"stagename", "stageid", "phase"},
	"count":           {"tasks", "taskcount", "containers", "containercount", "instances", "cnt", "countstar", "len"},
	"memory_mb":       {"executormemory", "allocatedmb", "allocatedmemory"},
	"vcores":          {"executorvcores", "allocatedvcores"},
	"am_memory_mb":    {"drivermemory"},
	"am_vcores":       {"drivervcores"},
	"shuffle_mb":      {"shuffleread", "shufflefetched", "reduceshuffle"},
	"hosts":           {"preferredhosts"},
	"label":           {"nodelabel", "nodelabelexpression"},
	"constraint":      {"constraints", "placementconstraint", "placementspec"},
	"caches":          {"cache"},
	"barrier":         {"barriers"},
	"resource.<type>": {"gpu", "gpus", "fpga", "fpgas", "yarniogpu", "yarniofpga"},

	"peak_memory_mb":         {"maxmemory", "usedmemory", "memoryused", "maxrss", "peakrss"},
	"peak_virtual_memory_mb": {"virtualmemory", "vmem", "peakvmem"},
}

var (
	wordBreak = regexp.MustCompile(`[^a-z0-9]+`)
	// fillers are units, and words that leave a name's meaning as it is.
	fillers = strings.Fields("ms msec millis milliseconds s sec secs seconds min mins minutes h hours us ns time at" +
		" mb mib gb gib kb kib bytes size n num number no of per task container requested")
	sameWords = map[string]string{
		"mem": "memory", "ram": "memory", "application": "app",
		"core": "vcores", "cores": "vcores", "cpu": "vcores", "cpus": "vcores", "vcpu": "vcores", "vcpus": "vcores",
	}
	camelHump    = regexp.MustCompile(`([a-z])([A-Z])`)
	confLike     = regexp.MustCompile(`^(conf|config|configuration|property)([.:]|_(spark|mapreduce|tez|yarn))|^(spark|mapreduce|tez|yarnsim)\.`)
	resourceLike = regexp.MustCompile(`^resources?([.:]|_(yarn|gpu|fpga))`)
)

// timeWords end the name of a length of time. A lone s needs its underscore, since cpus are no time.
const timeWords = `(_?(time|ms|msec|millis|milliseconds|secs?|seconds|minutes|hours|ns|us)|_s)+`

// These match a name whose words are joined by underscores. Its stem would not do, since that has lost the unit.
var (
	cpuTimeLike     = regexp.MustCompile(`^(task|executor|total)?_?cpu` + timeWords + `$`)
	estimateLike    = regexp.MustCompile(`^estimated` + timeWords + `$`)
	shuffleTimeOrID = regexp.MustCompile(`^(task|reduce)?_?shuffle(_?read)?(_?id|` + timeWords + `)$`)
)

// stemOf takes from a column's name its unit, its punctuation, and the choice between words that mean the same.
func stemOf(name string) string {
	var words []string
	for _, word := range wordBreak.Split(strings.ToLower(camelHump.ReplaceAllString(name, "${1}_$2")), -1) {
		if !slices.Contains(fillers, word) {
			words = append(words, cmp.Or(sameWords[word], word))
		}
	}
	return strings.Join(slices.Compact(words), "")
}

// meantColumn returns the column of a trace that an unknown one seems meant as, or "".
func meantColumn(spelling string) string {
	name := strings.ToLower(spelling)
	words := strings.Trim(wordBreak.ReplaceAllString(name, "_"), "_")
	switch {
	case len(name) > 200, name == "state": // a common column of exports, one letter from stage
		return ""
	case shuffleTimeOrID.MatchString(words):
		return ""
	case cpuTimeLike.MatchString(words):
		return "cpu_ms"
	case estimateLike.MatchString(words): // its stem is that of estimated
		return "estimate_ms"
	case confLike.MatchString(name):
		return confPrefix + "<property>"
	case resourceLike.MatchString(name):
		return resourcePrefix + "<type>"
	}
	known := []string{"app_id", "edges", "uncaches"}
	for _, c := range taskColumns {
		if c.Name != "cpu_ms" { // its stem is that of vcores
			known = append(known, c.Name)
		}
	}
	for _, c := range appColumns {
		known = append(known, c.Name)
	}
	stem, letters := stemOf(spelling), wordBreak.ReplaceAllString(name, "")
	// One letter from caches and barrier lie common words, such as cached and carrier, so they take no slip.
	for _, column := range append(known, resourcePrefix+"<type>", "caches", "barrier") {
		if stem == stemOf(column) || slices.Contains(otherNames[column], stem) || slices.Contains(otherNames[column], letters) {
			return column
		}
	}
	for _, column := range known {
		if isSlip(letters, wordBreak.ReplaceAllString(column, "")) {
			return column
		}
	}
	for _, column := range known { // only now, since the unit tells estimate_ms from estimated
		if isSlip(stem, stemOf(column)) {
			return column
		}
	}
	return ""
}

// isSlip allows a short word one wrong letter, since two make another word of it.
func isSlip(typed, word string) bool {
	if len(word) < 8 {
		return catalog.Distance(typed, word) <= 1
	}
	return catalog.Distance(typed, word) <= 2
}

// meantProperty returns the modelled property that an unknown one is a slip for, or "".
func meantProperty(key string) string {
	if strings.HasPrefix(key, sparkconf.PoolPrefix) {
		return sparkconf.MeantPoolKey(key)
	}
	if _, known := catalog.Lookup(key); known || len(key) > 200 || catalog.IsReal(key) || sparkconf.Knows(key) {
		return ""
	}
	nearest := catalog.NearestReal(key, 2)
	if entry, known := catalog.Lookup(nearest); !known || entry.Status == catalog.NoEffect {
		return ""
	}
	return nearest
}
