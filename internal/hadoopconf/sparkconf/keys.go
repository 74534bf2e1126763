package sparkconf

import (
	"slices"
	"strings"
)

// KeytabKey names the keytab with which an application outlives its delegation tokens.
const KeytabKey = "spark.kerberos.keytab"

// KeytabKeys are its present name and its older one.
var KeytabKeys = []string{KeytabKey, OtherName(KeytabKey)}

// AnyKeytab stands in outputs for a keytab's path, of which nothing is read but that there is one.
const AnyKeytab = "keytab"

// Keys are all of Spark's properties that bear on a simulation.
var Keys = slices.Concat(ExecutorMemoryKeys, MasterSizeKeys, []string{
	"spark.yarn.isPython", "spark.yarn.maxAppAttempts", "spark.yarn.am.attemptFailuresValidityInterval",
	ExecutorLabelKey, MasterLabelKey, "spark.yarn.exclude.nodes", KeytabKey,
	"spark.yarn.scheduler.heartbeat.interval-ms", "spark.yarn.scheduler.initial-allocation.interval",
	"spark.executor.instances", "spark.executor.cores", "spark.executor.maxNumFailures", "spark.network.timeout",
	"spark.task.cpus", "spark.task.resource.gpu.amount", "spark.task.maxFailures",
	"spark.stage.maxConsecutiveAttempts", "spark.stage.ignoreDecommissionFetchFailure",

	"spark.scheduler.minRegisteredResourcesRatio", "spark.scheduler.maxRegisteredResourcesWaitingTime",
	"spark.scheduler.mode", "spark.scheduler.revive.interval",
	"spark.scheduler.barrier.maxConcurrentTasksCheck.interval", "spark.scheduler.barrier.maxConcurrentTasksCheck.maxFailures",

	"spark.locality.wait", "spark.locality.wait.process", "spark.locality.wait.node", "spark.locality.wait.rack",
	"spark.locality.wait.legacyResetOnTaskLaunch", "spark.shuffle.reduceLocality.enabled",

	"spark.shuffle.service.enabled", "spark.shuffle.io.maxRetries", "spark.shuffle.io.retryWait",
	"spark.files.fetchFailure.unRegisterOutputOnHost", "spark.cleaner.periodicGC.interval",

	"spark.dynamicAllocation.enabled", "spark.dynamicAllocation.initialExecutors",
	"spark.dynamicAllocation.minExecutors", "spark.dynamicAllocation.maxExecutors", "spark.dynamicAllocation.executorAllocationRatio",
	"spark.dynamicAllocation.executorIdleTimeout", "spark.dynamicAllocation.cachedExecutorIdleTimeout",
	"spark.dynamicAllocation.schedulerBacklogTimeout", "spark.dynamicAllocation.sustainedSchedulerBacklogTimeout",
	"spark.dynamicAllocation.shuffleTracking.enabled", "spark.dynamicAllocation.shuffleTracking.timeout",

	"spark.speculation", "spark.speculation.interval", "spark.speculation.multiplier",
	"spark.speculation.quantile", "spark.speculation.minTaskRuntime", "spark.speculation.efficiency.enabled",

	"spark.excludeOnFailure.enabled", "spark.excludeOnFailure.application.enabled", "spark.excludeOnFailure.taskAndStage.enabled",
	"spark.excludeOnFailure.timeout", "spark.excludeOnFailure.killExcludedExecutors",
	"spark.excludeOnFailure.task.maxTaskAttemptsPerExecutor", "spark.excludeOnFailure.task.maxTaskAttemptsPerNode",
	"spark.excludeOnFailure.stage.maxFailedTasksPerExecutor", "spark.excludeOnFailure.stage.maxFailedExecutorsPerNode",
	"spark.excludeOnFailure.application.maxFailedTasksPerExecutor", "spark.excludeOnFailure.application.maxFailedExecutorsPerNode",
	"spark.excludeOnFailure.application.fetchFailure.enabled", "spark.scheduler.excludeOnFailure.unschedulableTaskSetTimeout",

	"spark.decommission.enabled", "spark.storage.decommission.enabled",
	"spark.storage.decommission.shuffleBlocks.enabled", "spark.storage.decommission.rddBlocks.enabled",
})

// otherNames are those of older releases, which Spark still honours, and EMR's name for the factor.
var otherNames = withBlacklistNames(map[string]string{
	"spark.executor.memoryOverheadFactor":          "spark.yarn.executor.memoryOverheadFactor",
	"spark.executor.memoryOverhead":                "spark.yarn.executor.memoryOverhead",
	"spark.driver.memoryOverhead":                  "spark.yarn.driver.memoryOverhead",
	KeytabKey:                                      "spark.yarn.keytab",
	"spark.executor.maxNumFailures":                "spark.yarn.max.executor.failures",
	"spark.excludeOnFailure.killExcludedExecutors": "spark.blacklist.killBlacklistedExecutors",
})

// withBlacklistNames adds the names that exclusion had before Spark 3.1. Its two switches of Spark 4 had none.
func withBlacklistNames(names map[string]string) map[string]string {
	for _, key := range Keys {
		if strings.Contains(key, ".excludeOnFailure.") && names[key] == "" && honouredFrom[key] == 0 {
			names[key] = strings.Replace(key, "excludeOnFailure", "blacklist", 1)
		}
	}
	return names
}

// OtherName returns the other name of a property, or "".
func OtherName(key string) string { return otherNames[key] }

// Knows reports whether a property bears on a simulation, under its present name or another.
func Knows(key string) bool {
	return slices.ContainsFunc(Keys, func(known string) bool { return key == known || key == otherNames[known] })
}
