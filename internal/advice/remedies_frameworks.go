package advice

import "slices"

const (
	dynamic        = "spark.dynamicAllocation."
	isDynamic      = dynamic + "enabled=true"
	shuffleService = "spark.shuffle.service.enabled=true"
	overheads      = "512 768 1024 1536 2048 3072 4096 8192 16384"
	caps           = "0.75 0.5 0.35 0.25 0.1"
	moreTries      = "x2 x3 x5"
)

var sparkRemedies = slices.Concat([]remedy{
	// Too few executors.
	{setting: dynamic + "maxExecutors", calledBy: named, values: up, unset: "10 20 50 100 200 500"},
	{setting: "spark.executor.instances", calledBy: named, values: up, hasNoNorm: true},
	{setting: dynamic + "executorAllocationRatio", calledBy: named, values: "0.25 0.5 0.75 1"},
	{setting: dynamic + "schedulerBacklogTimeout", calledBy: named, values: "10s 5s 1s"},
	{setting: dynamic + "sustainedSchedulerBacklogTimeout", calledBy: named, values: "10s 5s 1s"},
	{setting: "spark.locality.wait", calledBy: named, values: "3s 1s 0s"},

	// Too few tasks in each.
	{setting: "spark.executor.cores", hintedAt: heldBack | lacksRoom, values: "2 4", applies: isSetTo("1")},
	{setting: "spark.task.resource.gpu.amount", hintedAt: heldBack | lacksRoom, values: "0.5 0.25 0.125", applies: isSetTo(""), hasNoNorm: true},

	// Too many, or idle ones.
	{setting: dynamic + "enabled", calledBy: idle, hintedAt: holder, values: on, with: []string{shuffleService}},
	{setting: "spark.shuffle.service.enabled", calledBy: named | idle, values: on, onlyIf: isDynamic},
	{setting: dynamic + "executorIdleTimeout", calledBy: idle, values: "120s 60s 30s 15s", onlyIf: isDynamic},
	{setting: dynamic + "cachedExecutorIdleTimeout", calledBy: named, hintedAt: idle, values: "1800s 600s 300s 60s", onlyIf: isDynamic},
	{setting: dynamic + "shuffleTracking.timeout", hintedAt: idle, values: "1800s 600s 300s 60s", onlyIf: isDynamic},
	{setting: dynamic + "minExecutors", calledBy: idle, values: "x0.5 x0.25 0", onlyIf: isDynamic},
	{setting: dynamic + "maxExecutors", calledBy: holder, values: caps, changes: capContainers, onlyIf: isDynamic},
	{setting: "spark.executor.instances", hintedAt: holder, values: down, hasNoNorm: true},

	// Failures and stragglers.
	{setting: "spark.executor.memoryOverhead", calledBy: named | memoryKill, values: overheads},
	{setting: "spark.executor.memory", calledBy: tooLarge, values: "fit", changes: fitNode},
	{setting: "spark.executor.cores", calledBy: tooLarge, values: "fit", changes: fitNode},
	{setting: "spark.driver.memory", calledBy: tooLarge, values: "fit default", changes: fitNode},
	{setting: "spark.driver.cores", calledBy: tooLarge, values: "fit default", changes: fitNode},
	{setting: "spark.task.maxFailures", calledBy: named, values: moreTries},
	{setting: "spark.executor.maxNumFailures", calledBy: named, values: up, unset: "10 30 100"},
	{setting: "spark.stage.maxConsecutiveAttempts", calledBy: named, values: moreTries},
	{setting: "spark.yarn.maxAppAttempts", calledBy: named, values: "2 3 4"},
	{setting: "spark.excludeOnFailure.enabled", calledBy: named, values: off},
	{setting: "spark.network.timeout", hintedAt: lostWork, values: "120s 60s"},
	{setting: "spark.decommission.enabled", hintedAt: lostWork, values: on, with: []string{"spark.storage.decommission.enabled=true"}},
	{setting: "spark.speculation", hintedAt: working, values: on},
},
	atDefault(slowLaunch|pauses|heartbeats, "spark.", "yarn.scheduler.heartbeat.interval-ms", "yarn.scheduler.initial-allocation.interval",
		"scheduler.mode", "scheduler.revive.interval", "scheduler.minRegisteredResourcesRatio", "scheduler.maxRegisteredResourcesWaitingTime",
		"scheduler.barrier.maxConcurrentTasksCheck.interval", "scheduler.barrier.maxConcurrentTasksCheck.maxFailures"),
	atDefault(named, "spark.", "locality.wait.process", "locality.wait.node", "locality.wait.rack", "locality.wait.legacyResetOnTaskLaunch", "shuffle.reduceLocality.enabled"),
	atDefault(idle|holder, "spark.", "dynamicAllocation.initialExecutors", "dynamicAllocation.shuffleTracking.enabled", "cleaner.periodicGC.interval"),
	atDefaultAfter(idlePartition|failed, "spark.", "yarn.executor.nodeLabelExpression"),
	atDefault(lacksRoom|failed, "spark.", "yarn.am.nodeLabelExpression"),
	atDefault(heldBack|lacksRoom, "spark.", "task.cpus"),
	atDefaultAfter(heartbeats|failed, "spark.", "yarn.exclude.nodes"),
	asTraced("spark.executor.", "memory", "cores", "memoryOverhead", "memoryOverheadFactor", "minMemoryOverhead"),
	asTraced("spark.driver.", "memory", "cores", "memoryOverhead", "memoryOverheadFactor", "minMemoryOverhead"),
	asTraced("spark.", "yarn.am.memory", "yarn.am.cores", "yarn.am.memoryOverhead", "executor.pyspark.memory", "memory.offHeap.size"),
	atDefault(working, "spark.speculation.", "interval", "quantile", "multiplier", "minTaskRuntime", "efficiency.enabled"),
	atDefault(lostWork|failed, "spark.", "shuffle.io.maxRetries", "shuffle.io.retryWait", "files.fetchFailure.unRegisterOutputOnHost",
		"stage.ignoreDecommissionFetchFailure", "yarn.am.attemptFailuresValidityInterval", "storage.decommission.enabled",
		"storage.decommission.shuffleBlocks.enabled", "storage.decommission.rddBlocks.enabled", "scheduler.excludeOnFailure.unschedulableTaskSetTimeout"),
	atDefault(lostWork|failed, "spark.excludeOnFailure.", "application.enabled", "taskAndStage.enabled", "timeout", "killExcludedExecutors",
		"task.maxTaskAttemptsPerExecutor", "task.maxTaskAttemptsPerNode", "stage.maxFailedTasksPerExecutor", "stage.maxFailedExecutorsPerNode",
		"application.maxFailedTasksPerExecutor", "application.maxFailedExecutorsPerNode", "application.fetchFailure.enabled"),
)

const (
	mapReduceJob = "mapreduce.job."
	mapReduceAM  = "yarn.app.mapreduce.am."
)

var mapReduceRemedies = slices.Concat([]remedy{
	{setting: mapReduceJob + "running.map.limit", calledBy: named, values: up, unset: "10 30 100 1000"},
	{setting: mapReduceJob + "running.reduce.limit", calledBy: named, values: up, unset: "10 30 100 1000"},
	{setting: mapReduceJob + "reduce.slowstart.completedmaps", calledBy: idle, values: "0.5 0.8 0.95 1.0"},
	{setting: mapReduceAM + "job.reduce.rampup.limit", hintedAt: idle, values: "0.5 0.25 0.1"},
	{setting: mapReduceJob + "running.map.limit", hintedAt: holder, values: caps, changes: capContainers},
	{setting: "mapreduce.map.maxattempts", calledBy: named, values: moreTries},
	{setting: "mapreduce.reduce.maxattempts", calledBy: named, values: moreTries},
	{setting: "mapreduce.am.max-attempts", calledBy: named, values: "2 3 4"},
	{setting: "mapreduce.task.timeout", hintedAt: lostWork | pauses, values: "600000 300000 120000"},
	{setting: "mapreduce.map.speculative", hintedAt: working, values: on},
	{setting: "mapreduce.reduce.speculative", hintedAt: working, values: on},
},
	atDefault(slowLaunch|pauses|heartbeats, mapReduceAM, "scheduler.heartbeat.interval-ms"),
	atDefault(idle, "", mapReduceAM+"job.reduce.preemption.limit", mapReduceJob+"reducer.preempt.delay.sec", mapReduceJob+"reducer.unconditional-preempt.delay.sec"),
	atDefaultAfter(idlePartition|failed, "mapreduce.", "map.node-label-expression", "reduce.node-label-expression"),
	atDefault(working, mapReduceJob, "ubertask.enable", "ubertask.maxmaps", "ubertask.maxreduces", "finish-when-all-reducers-done",
		"speculative.speculative-cap-running-tasks", "speculative.speculative-cap-total-tasks", "speculative.minimum-allowed-tasks",
		"speculative.retry-after-no-speculate", "speculative.retry-after-speculate"),
	atDefault(lostWork|failed, mapReduceAM, "job.recovery.enable", "job.node-blacklisting.enable", "job.node-blacklisting.ignore-threshold-node-percent"),
	atDefault(lostWork|failed, "mapreduce.", "task.timeout.check-interval-ms", "job.maxtaskfailures.per.tracker", "reduce.shuffle.connect.timeout",
		"reduce.shuffle.max-fetch-failures-notifications", "reduce.shuffle.max-fetch-failures-fraction"),
)

const (
	tezIdle    = "tez.am.container.idle.release-timeout-"
	poolQueues = "hive.server2.tez.default.queues"
)

var tezRemedies = slices.Concat([]remedy{
	{setting: "tez.am.vertex.max-task-concurrency", calledBy: named, values: up, unset: "10 30 100 1000"},
	{setting: "hive.server2.tez.sessions.per.default.queue", calledBy: named, values: "x1.5 x2 x3 x5 x10"},
	{setting: "hive.server2.tez.sessions.per.default.queue", hintedAt: masters, values: down, onlyIf: "hive.server2.tez.initialize.default.sessions=true"},
	{setting: poolQueues, hintedAt: slowLaunch | pauses | amLimit, values: "busiest used listed", changes: lendSessions, hasNoNorm: true,
		with: []string{"hive.server2.tez.initialize.default.sessions=true", "hive.server2.enable.doAs=false"}},
	{setting: "tez.am.session.min.held-containers", calledBy: idle, values: "x0.5 x0.25 0"},
	{setting: tezIdle + "max.millis", calledBy: idle, values: "10000", with: []string{tezIdle + "min.millis=5000"}},
	{setting: "tez.shuffle-vertex-manager.min-src-fraction", calledBy: idle, values: "0.5 0.75 1.0", with: []string{"tez.shuffle-vertex-manager.max-src-fraction=1.0"}},
	{setting: "tez.session.am.dag.submit.timeout.secs", hintedAt: masters | amLimit | idle | pauses, values: "300 120 60 30"},
	{setting: "tez.am.task.max.failed.attempts", calledBy: named, values: moreTries},
	{setting: "tez.am.max.app.attempts", calledBy: named, values: "2 3 4"},
	{setting: "tez.task.timeout-ms", hintedAt: lostWork, values: "300000 120000"},
},
	atDefault(slowLaunch|pauses|heartbeats, "tez.am.", "am-rm.heartbeat.interval-ms.max", "sleep.time.before.exit.millis", "container.reuse.enabled",
		"container.reuse.locality.delay-allocation-millis", "container.reuse.rack-fallback.enabled", "container.reuse.non-local-fallback.enabled"),
	atDefault(idle, "tez.", "am.container.idle.release-timeout-min.millis", "shuffle-vertex-manager.max-src-fraction", "am.preemption.percentage",
		"am.preemption.heartbeats-between-preemptions", "am.preemption.max.wait-time-ms"),
	atDefault(runningAppsLimit|masters, "hive.server2.", "tez.initialize.default.sessions"),
	asTraced("tez.", "task.resource.memory.mb", "task.resource.cpu.vcores", "am.resource.memory.mb", "am.resource.cpu.vcores"),
	asTraced("hive.tez.", "container.size", "cpu.vcores"),
	atDefault(lostWork|failed, "tez.", "dag.recovery.enabled", "am.task.reschedule.higher.priority", "am.task.reschedule.relaxed.locality"),
)
