package rightsize

import (
	"math"
	"slices"

	"yarnsim/config"
	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/internal/hadoopconf/sparkconf"
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/traces"
)

// rules are what a size must keep to on some cluster.
type rules struct {
	headroom float64
	// The scheduler rounds a request up to minimumMB, and then to a multiple of stepMB.
	minimumMB, stepMB int64
	// virtualRatio is how much virtual memory a container may have for its size, or 0 if that is not checked.
	virtualRatio float64
	site         model.Properties
	overrides    map[string]string // as -D gives them
}

func rulesOf(cluster *config.Resolved, in config.Inputs, headroom float64) rules {
	settings := model.NewSettings(cluster.Hadoop.Site)
	r := rules{headroom: headroom, site: cluster.Hadoop.Site, overrides: in.Properties}
	r.minimumMB = schedulers.ReadRules(settings, cluster.Hadoop.ResourceTypes).Minimum.Memory
	r.stepMB = max(1, r.minimumMB)
	if cluster.Scheduler == "fair" {
		r.stepMB = max(1, fairconf.ReadSite(settings, cluster.Hadoop).Increment.Memory)
	}
	if settings.Bool("yarn.nodemanager.vmem-check-enabled", true) {
		r.virtualRatio = float64(settings.Float("yarn.nodemanager.vmem-pmem-ratio", 2.1))
	}
	return r
}

// leastMB is the smallest container that is proposed, since a smaller one leaves a JVM too little heap to start.
const leastMB = 1024

// sizeFor returns the smallest container that the scheduler grants in which a peak has its headroom.
func (r rules) sizeFor(peak model.Peak) int64 {
	need := float64(peak.MB)
	if r.virtualRatio > 0 {
		need = max(need, float64(max(peak.MB, peak.VirtualMB))/r.virtualRatio)
	}
	mb := max(int64(math.Ceil(rounded(need*(1+r.headroom)))), r.minimumMB, leastMB)
	return (mb + r.stepMB - 1) / r.stepMB * r.stepMB
}

// sizingKeys are the properties by which -D overrules the size of every application of a type.
var sizingKeys = map[string][]string{traces.Spark: sparkconf.ExecutorMemoryKeys, traces.Tez: {traces.HiveTaskMemoryKey, traces.TezTaskMemoryKey}}

func (r rules) overrules(app *traces.App) bool {
	return slices.ContainsFunc(sizingKeys[app.Type], func(key string) bool {
		return r.overrides[key] != "" || r.overrides[sparkconf.OtherName(key)] != ""
	})
}
