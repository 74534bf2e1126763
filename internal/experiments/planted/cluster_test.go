package planted

import "fmt"

const (
	gpu           = "yarn.io/gpu"
	elasticNodes  = 8
	linuxExecutor = "org.apache.hadoop.yarn.server.nodemanager.LinuxContainerExecutor"
)

// configureCluster sets what holds under either scheduler.
func (w *world) configureCluster(d dice) {
	w.set("yarn.scheduler.minimum-allocation-mb", oneOf(d, 512, 1024))
	w.set("yarn.scheduler.maximum-allocation-mb", w.nodeMB)
	w.set("yarn.scheduler.maximum-allocation-vcores", w.nodeVcores())
	w.set("yarn.nodemanager.aux-services", "mapreduce_shuffle,spark_shuffle")
	if w.has[acls] {
		w.set("yarn.acl.enable", true)
	}
	if w.has[gpus] {
		w.set("yarn.resource-types", gpu)
	}
	if w.has[cgroups] {
		w.set("yarn.nodemanager.container-executor.class", linuxExecutor)
		w.set("yarn.nodemanager.resource.cpu.enabled", true)
	}
	if w.has[autoscaler] {
		w.set(autoscalerPrefix+"min", oneOf(d, 0, 2))
		w.set(autoscalerPrefix+"max", elasticNodes)
		w.set(autoscalerPrefix+"cooldown", "30s")
		w.set(autoscalerPrefix+"boot", "30s")
		w.set(autoscalerPrefix+"wait_for_drain", false)
	}
	if w.has[stragglers] {
		w.set("yarnsim.task.straggler-probability", 0.04)
		w.set("yarnsim.task.straggler-factor", oneOf(d, 5, 10))
	}
	if w.has[failingTasks] {
		w.set("yarnsim.task.failure-probability", 0.03)
		w.set("yarnsim.task.hang-probability", 0.01)
		w.set("mapreduce.task.timeout", 60*second)
	}
	w.prepareForFaults()
}

// prepareForFaults sets what an operator would who expects the world's faults.
func (w *world) prepareForFaults() {
	if w.has[nodeLoss] || w.has[nodeTrouble] {
		w.set("yarn.nm.liveness-monitor.expiry-interval-ms", 90*second)
	}
	if w.has[nodeTrouble] {
		w.set("yarn.nodemanager.recovery.enabled", true)
		w.set("yarn.nodemanager.recovery.supervised", true)
		w.set("yarn.nodemanager.health-checker.interval-ms", 30*second)
	}
	if w.has[rmRestart] || w.has[nodeTrouble] {
		w.set("yarn.resourcemanager.recovery.enabled", true)
		w.set("yarn.resourcemanager.connect.retry-interval.ms", 5*second)
	}
	if w.has[standbyRM] {
		w.set("yarn.resourcemanager.ha.enabled", true)
		w.set("yarn.resourcemanager.ha.rm-ids", "rm1,rm2")
	}
}

func (w *world) configureFrameworks(d dice) {
	w.set("mapreduce.job.reduce.slowstart.completedmaps", oneOf(d, 0.5, 0.8, 0.95))
	w.set("spark.executor.memory", "3g")
	w.set("spark.executor.cores", oneOf(d, 2, 4))
	w.set("spark.dynamicAllocation.enabled", true)
	w.set("spark.dynamicAllocation.executorIdleTimeout", oneOf(d, "20s", "60s"))
	w.set("spark.shuffle.service.enabled", !w.has[noShuffleService])
	w.set("tez.task.resource.memory.mb", 2*gigabyte)
	if w.has[noShuffleService] {
		w.set("spark.dynamicAllocation.shuffleTracking.timeout", "60s")
	}
	if w.has[sparkCaches] {
		w.set("spark.dynamicAllocation.cachedExecutorIdleTimeout", "60s")
	}
	if w.has[stragglers] {
		w.set("spark.speculation", true)
	}
	if w.has[sparkExclusion] {
		w.set("spark.excludeOnFailure.enabled", true)
	}
	if w.has[tezSessions] {
		w.set("tez.am.mode.session", true)
		w.set("tez.session.am.dag.submit.timeout.secs", oneOf(d, 30, 60))
	}
	if w.has[sessionPool] {
		w.set("hive.server2.tez.initialize.default.sessions", true)
		w.set("hive.server2.tez.default.queues", shortName(w.leaves()[0]))
		w.set("hive.server2.tez.sessions.per.default.queue", 5)
		w.set("hive.server2.enable.doAs", false)
	}
}

// drawEvents strikes while applications arrive, which they do for span milliseconds.
func (w *world) drawEvents(d dice, span int) {
	add := func(at int, what string) {
		w.events = append(w.events, fmt.Sprintf("{at: %dms, action: %s}", at, what))
	}
	someTime := func() int { return 30*second + d.between(span/4, span*3/4) }
	if w.has[nodeLoss] {
		add(someTime(), "node-down, target: "+oneOf(d, w.nodes...).name)
	}
	if w.has[nodeTrouble] {
		action := oneOf(d, "nm-restart", "node-partition", "node-unhealthy", "disk-failure", "decommission")
		target := oneOf(d, w.nodes...).name
		if action == "nm-restart" || action == "node-partition" {
			target = "'n*'"
		}
		add(someTime(), action+", lasts: 40s, target: "+target)
	}
	if w.has[standbyRM] {
		add(someTime(), "rm-failover")
	} else if w.has[rmRestart] {
		add(someTime(), "rm-restart, lasts: 20s")
	}
	if w.has[amCrash] {
		for i := 0; i < len(w.apps); i += 2 {
			victim := w.apps[i]
			add(victim.submitted+d.between(20, 60)*second, "am-crash, target: "+victim.columns["app_id"])
		}
	}
}
