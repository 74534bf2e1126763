package migrate

import (
	"maps"
	"math"
	"slices"

	"yarnsim/internal/hadoopconf"
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/model"
)

// convertSite writes the settings that belong to no queue.
func (c *conversion) convertSite() {
	c.set(hadoopconf.ClassKey, hadoopconf.Classes["capacity"])
	// Whatever its policy, Fair grants only what fits a node in every resource.
	c.set(capacityconf.CalculatorKey, capacityconf.DominantCalculator)
	// Fair turns no application away for their number.
	c.set(capacityconf.Prefix+"maximum-applications", 1_000_000)
	c.set(capacityconf.Prefix+"global-queue-max-application", 1_000_000)
	if c.file.UserMaxAppsDefault != fairconf.UnlimitedApps {
		c.set(capacityconf.UserParallelKey(""), c.file.UserMaxAppsDefault)
	}
	for _, user := range slices.Sorted(maps.Keys(c.file.UserMaxApps)) {
		c.set(capacityconf.UserParallelKey(user), c.file.UserMaxApps[user])
	}
	c.convertPace()
	c.convertPreemption()
	if minimum := model.NewSettings(c.scenario.Hadoop.Site).Int(minimumKey, 1024); minimum != c.fair.Increment.Memory {
		if minimum < c.fair.Increment.Memory {
			c.set(minimumKey, c.fair.Increment.Memory)
		} else {
			c.lose("Capacity rounds containers up to a multiple of the minimum allocation, and has no increment of its own.")
		}
	}
	if minimum := model.NewSettings(c.scenario.Hadoop.Site).Int("yarn.scheduler.minimum-allocation-vcores", 1); max(minimum, 1) != c.fair.Increment.VCores {
		c.lose("Capacity rounds vcores up to a multiple of the minimum allocation, and not of Fair's increment.")
	}
	if slices.ContainsFunc(c.scenario.Nodes, func(n model.NodeSpec) bool { return n.Label != "" }) {
		c.lose("Fair ignores node labels and Capacity does not. No queue is given a share of the labelled nodes.")
	}
}

func (c *conversion) convertPace() {
	perHeartbeat := 1
	switch {
	case !c.fair.AssignMultiple:
	case !c.fair.DynamicMaxAssign && c.fair.MaxAssign > 0:
		perHeartbeat = c.fair.MaxAssign
	case c.fair.DynamicMaxAssign:
		perHeartbeat = int(max(1, c.cluster.VCores/int64(len(c.scenario.Nodes))/2))
		c.lose("dynamic.max.assign fills half of a node's room in a heartbeat. Capacity takes a number of containers.")
	default:
		perHeartbeat = 100
	}
	c.set(assignments, perHeartbeat)
	c.set(offSwitch, perHeartbeat)
	if c.fair.Continuous {
		c.set(capacityconf.Prefix+"schedule-asynchronously.enable", true)
		c.lose("Continuous scheduling becomes asynchronous scheduling. yarnsim approximates both.")
	}
	offers := func(share float32) int {
		if !c.fair.DelaysScheduling() {
			return 0
		}
		return int(math.Ceil(float64(min(max(share, 0), 1)) * float64(len(c.scenario.Nodes))))
	}
	c.set(capacityconf.Prefix+"node-locality-delay", offers(c.fair.NodeThreshold))
	c.set(capacityconf.Prefix+"rack-locality-additional-delay", offers(c.fair.RackThreshold))
}

// preempts reports whether Fair would ever preempt.
func (c *conversion) preempts() (ever bool) {
	hasTimeout := func(s *fairconf.Settings) bool {
		return s.MinShareTimeout != fairconf.NoTimeout || s.FairShareTimeout != fairconf.NoTimeout
	}
	c.file.Root.Walk(func(q *fairconf.Queue) { ever = ever || hasTimeout(&q.Settings) })
	return ever && c.fair.Preemption
}

func (c *conversion) convertPreemption() {
	if c.preempts() {
		c.set(hadoopconf.MonitorKey, true)
		c.set(capacityconf.PreemptionPrefix+"max_wait_before_kill", int64(c.fair.WaitBeforeKill))
		c.lose("Preemption has no timeout or threshold for each queue. Capacity's monitor takes back what is over a queue's share, a little at a time.")
	} else if model.NewSettings(c.scenario.Hadoop.Site).Bool(hadoopconf.MonitorKey, false) {
		c.set(hadoopconf.MonitorKey, false) // it did nothing under Fair
	}
}
