package livecluster

import (
	"slices"

	"yarnsim/internal/hadoopconf"
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/queuepath"
)

const (
	preemptionSetting = "disable_preemption"
	intraQueueSetting = "intra-queue-preemption.disable_preemption"
	intraQueueKey     = capacityconf.PreemptionPrefix + "intra-queue-preemption.enabled"
)

// inheritedDefaults has the settings that a leaf takes from the key for all queues, with Hadoop's defaults.
var inheritedDefaults = map[string]string{"maximum-am-resource-percent": "0.1", "user-limit-factor": "1", "minimum-user-limit-percent": "100"}

// leaveToDefaults takes out of the leaves what they only inherit. The scheduler shows each leaf's value in effect,
// and if that were saved as the leaf's own, a change of the setting for all queues would change nothing.
func (q capacityQueue) leaveToDefaults(settings, site properties) {
	leaves := q.leafPaths("root")
	values := func(setting string) []string {
		var all []string
		for _, leaf := range leaves {
			all = append(all, settings[capacityconf.QueueKey(leaf, setting)])
		}
		return all
	}
	remove := func(setting, value string) {
		for _, leaf := range leaves {
			if settings[capacityconf.QueueKey(leaf, setting)] == value {
				delete(settings, capacityconf.QueueKey(leaf, setting))
			}
		}
	}
	for setting, usual := range inheritedDefaults {
		if distinct := slices.Compact(values(setting)); len(distinct) == 1 && distinct[0] != "" {
			usual = distinct[0]
			settings[capacityconf.Prefix+setting] = usual
		}
		remove(setting, usual)
	}
	// A leaf without preemption has none inside it either.
	for _, leaf := range leaves {
		if settings[capacityconf.QueueKey(leaf, preemptionSetting)] == "true" {
			delete(settings, capacityconf.QueueKey(leaf, intraQueueSetting))
		}
	}
	// While a kind of preemption is off, every leaf shows it as disabled.
	for setting, key := range map[string]string{preemptionSetting: hadoopconf.MonitorKey, intraQueueSetting: intraQueueKey} {
		if slices.Contains(values(setting), "false") {
			site[key] = "true"
		}
		remove(setting, "false")
		if site[key] != "true" {
			remove(setting, "true")
		}
	}
}

// leafPaths returns the paths of the leaves at or below the queue.
func (q capacityQueue) leafPaths(path string) []string {
	if len(q.Queues.Queue) == 0 {
		return []string{path}
	}
	var paths []string
	for _, child := range q.Queues.Queue {
		paths = append(paths, child.leafPaths(path+"."+queuepath.Name(child.QueueName))...)
	}
	return paths
}
