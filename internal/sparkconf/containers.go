package sparkconf

import (
	"math"
	"slices"
)

const (
	defaultHeapMiB   = 1024
	leastOverheadMiB = 384
)

// ExecutorMemoryKeys are the properties that ExecutorMiB reads.
var ExecutorMemoryKeys = []string{
	"spark.executor.memory", "spark.executor.memoryOverhead", "spark.executor.memoryOverheadFactor",
	"spark.executor.pyspark.memory", "spark.memory.offHeap.enabled", "spark.memory.offHeap.size",
}

// Keys are all the properties that bear on a simulation, which are those that a trace keeps.
var Keys = slices.Concat(ExecutorMemoryKeys, []string{
	"spark.submit.deployMode", "spark.yarn.isPython", "spark.yarn.maxAppAttempts", "spark.yarn.am.attemptFailuresValidityInterval",
	"spark.driver.memory", "spark.driver.memoryOverhead", "spark.driver.memoryOverheadFactor", "spark.driver.cores",
	"spark.yarn.am.memory", "spark.yarn.am.memoryOverhead", "spark.yarn.am.cores",
	"spark.executor.instances", "spark.executor.cores", "spark.executor.maxNumFailures",
	"spark.task.cpus", "spark.task.resource.gpu.amount", "spark.task.maxFailures",
	"spark.scheduler.minRegisteredResourcesRatio", "spark.scheduler.maxRegisteredResourcesWaitingTime",
	"spark.yarn.scheduler.heartbeat.interval-ms", "spark.yarn.scheduler.initial-allocation.interval",
	"spark.shuffle.service.enabled",
	"spark.dynamicAllocation.enabled", "spark.dynamicAllocation.initialExecutors",
	"spark.dynamicAllocation.minExecutors", "spark.dynamicAllocation.maxExecutors",
	"spark.dynamicAllocation.executorAllocationRatio", "spark.dynamicAllocation.executorIdleTimeout",
	"spark.dynamicAllocation.schedulerBacklogTimeout", "spark.dynamicAllocation.sustainedSchedulerBacklogTimeout",
	"spark.speculation", "spark.speculation.interval", "spark.speculation.multiplier",
	"spark.speculation.quantile", "spark.speculation.minTaskRuntime",
})

// The names that mean something in a trace's stage column.
const (
	// DriverStage is time that the driver spends alone. It takes no executor.
	DriverStage = "driver"
	// ResultPrefix starts the name of a stage that leaves no shuffle output.
	ResultPrefix = "result"
)

// ClusterMode reports whether the driver runs in the application master.
func (c *Conf) ClusterMode() bool {
	const key = "spark.submit.deployMode"
	return read(c, key, true, "client or cluster", func(text string) (bool, bool) {
		return text == "cluster", text == "cluster" || text == "client"
	})
}

// ExecutorMiB returns the memory of an executor's container (ResourceProfile.getResourcesForClusterManager).
func (c *Conf) ExecutorMiB() int64 {
	total := c.withOverhead("spark.executor", defaultHeapMiB, c.Float("spark.executor.memoryOverheadFactor", 0.1, 100))
	if c.Bool("spark.memory.offHeap.enabled", false) {
		total += c.MiB("spark.memory.offHeap.size", 0, "b")
	}
	if c.Bool("spark.yarn.isPython", false) {
		total += c.MiB("spark.executor.pyspark.memory", 0, "m")
	}
	return min(total, math.MaxInt32)
}

// MasterPrefix starts the names of the properties that size the application master.
func (c *Conf) MasterPrefix() string {
	if c.ClusterMode() {
		return "spark.driver"
	}
	return "spark.yarn.am"
}

// MasterMiB returns the memory of the application master's container (yarn.Client).
func (c *Conf) MasterMiB() int64 {
	if c.ClusterMode() {
		return c.withOverhead("spark.driver", defaultHeapMiB, c.Float("spark.driver.memoryOverheadFactor", 0.1, 100))
	}
	return c.withOverhead("spark.yarn.am", 512, 0.1)
}

func (c *Conf) withOverhead(prefix string, defaultHeap int64, factor float64) int64 {
	heap := c.MiB(prefix+".memory", defaultHeap, "m")
	overhead := c.MiB(prefix+".memoryOverhead", max(int64(factor*float64(heap)), leastOverheadMiB), "m")
	return min(heap+overhead, math.MaxInt32)
}

// InitialExecutors returns how many executors are asked for at the start (SchedulerBackendUtils).
func (c *Conf) InitialExecutors(dynamic bool) int {
	if !dynamic {
		return c.Int("spark.executor.instances", 2, 0)
	}
	return max(c.Int("spark.executor.instances", 0, 0),
		c.Int("spark.dynamicAllocation.minExecutors", 0, 0),
		c.Int("spark.dynamicAllocation.initialExecutors", 0, 0))
}

// StartGate returns how many of the initial executors the driver waits for before it runs the
// program, and for how long at most (YarnSchedulerBackend, CoarseGrainedSchedulerBackend.isReady).
func (c *Conf) StartGate(initial int) (executors int, timeoutMs int64) {
	ratio := min(1, c.Float("spark.scheduler.minRegisteredResourcesRatio", 0.8, 100))
	return int(math.Ceil(float64(initial) * ratio)), c.Millis("spark.scheduler.maxRegisteredResourcesWaitingTime", 30_000, "ms")
}
