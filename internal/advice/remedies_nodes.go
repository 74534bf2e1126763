package advice

import (
	"slices"

	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/traces"
)

const diskChecker = nodeManager + "disk-health-checker."

var afterFullDisk = afterFault("disk-full")

// nodeRemedies are for tokens, and for what a node keeps on its disks.
var nodeRemedies = slices.Concat([]remedy{
	{setting: manager + "proxy-user-privileges.enabled", calledBy: named, values: on},
	{setting: traces.HDFSAccessKey, calledBy: named, values: "keytab", changes: setForEach},
	{setting: model.TokenLifetimeKey, calledBy: named, values: up},
	{setting: model.TokenRenewalKey, calledBy: named, values: up},
	{setting: nodeManager + "localizer.cache.target-size-mb", hintedAt: slowLaunch, values: "x2 x4 x10", applies: hasCachedFiles},
	{setting: nodeManager + "localizer.fetch.thread-count", hintedAt: slowLaunch, values: "8 16", applies: hasCachedFiles},
	{setting: nodeManager + "localizer.cache.target-size-mb", calledBy: lostWork, values: down, applies: afterFullDisk},
	{setting: nodeManager + "delete.debug-delay-sec", calledBy: lostWork | lacksRoom | failed, values: "0", applies: afterFullDisk},
	{setting: nodeManager + "log.retain-seconds", calledBy: lostWork, values: down, applies: afterFullDisk},
	{setting: nodeManager + "log-aggregation.roll-monitoring-interval-seconds", calledBy: lostWork, values: "3600",
		onlyIf: "yarn.log-aggregation-enable=true", applies: afterFullDisk},
	{setting: diskChecker + "max-disk-utilization-per-disk-percentage", calledBy: lostWork, hintedAt: lacksRoom, values: "90 95 98", applies: afterFullDisk},
},
	atDefaultAfter(failed, mapReduceAM, "job.client.port-range", "webapp.port-range"),
	atDefaultAfter(failed, "tez.am.", "client.am.port-range", "task.am.port-range"),
	atDefault(lostWork, nodeManager, "localizer.cache.cleanup.interval-ms", "delete.thread-count", "logaggregation.threadpool-size-max",
		"log-aggregation.roll-monitoring-interval-seconds.min"),
	atDefault(lostWork, "yarn.", "log-aggregation.enable-local-cleanup"),
	atDefault(lostWork, diskChecker, "disk-utilization-watermark-low-per-disk-percentage", "min-free-space-per-disk-mb",
		"min-free-space-per-disk-watermark-high-mb"),
)

// setForEach gives the applications in the evidence a value of their own, or sets it for all if they have many names.
func setForEach(c *Case, found *clue, value string) (changes []results.Change) {
	const mostNames = 10
	for _, a := range found.apps {
		scope := ScopeOf(a)
		if slices.ContainsFunc(changes, func(change results.Change) bool { return change.Scope == scope }) {
			continue
		}
		if len(changes) == mostNames {
			return c.set(found, value)
		}
		changes = append(changes, within(scope, c.knobOf(found.setting, []*results.App{a}).Change(value)))
	}
	return changes
}

// hasCachedFiles reports whether any application names files for the nodes' caches.
func hasCachedFiles(c *Case, _ string) bool {
	keys := []string{traces.PublicFilesKey, traces.PrivateFilesKey}
	return slices.ContainsFunc(keys, func(key string) bool {
		names := func(app traces.App) bool { return app.Conf[key] != "" }
		return c.knobOf(key, nil).Value != "" || c.Workload != nil && slices.ContainsFunc(c.Workload.Apps, names)
	})
}
