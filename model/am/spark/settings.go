package spark

import (
	"cmp"
	"math"
	"strconv"

	"yarnsim/internal/hadoopconf/sparkconf"
	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

// settings are one application's Spark properties.
type settings struct {
	sizing        // of an executor
	master        sizing
	excludedNodes []string
	clusterMode   bool
	maxAttempts   int // 0 leaves it to the cluster
	failureWindow sim.Time

	taskCPUs        int
	slots           func(cores, gpus int64) int
	maxTaskFailures int
	shuffleService  bool

	heartbeat, quickHeartbeat sim.Time
	initialExecutors          int
	maxExecutorFailures       int
	gateExecutors             int
	gateTimeout               sim.Time

	dynamic     *dynamicSettings     // nil with static allocation
	speculation *speculationSettings // nil without it
}

// A sizing is what the properties say of a container. Where they say nothing it is empty, and the trace decides.
type sizing struct {
	memory, cores int64
	label         string
}

func (s sizing) resize(size model.Resource) model.Resource {
	size.Memory = cmp.Or(s.memory, size.Memory)
	size.VCores = cmp.Or(s.cores, size.VCores)
	return size
}

type dynamicSettings struct {
	least, most              int
	ratio                    float64
	backlog, sustained, idle sim.Time
}

type speculationSettings struct {
	interval, leastRuntime sim.Time
	quantile, multiplier   float64
}

const unlimited = math.MaxInt32

func readSettings(c *sparkconf.Conf, app *traces.App) *settings {
	s := &settings{
		clusterMode:     c.ClusterMode(),
		maxAttempts:     max(0, c.Int("spark.yarn.maxAppAttempts", 0, math.MinInt32)),
		excludedNodes:   c.List("spark.yarn.exclude.nodes"),
		failureWindow:   sim.Time(c.MillisOrNone("spark.yarn.am.attemptFailuresValidityInterval", 0, "ms")),
		taskCPUs:        c.Int("spark.task.cpus", 1, 1),
		slots:           c.Slots,
		maxTaskFailures: c.Int("spark.task.maxFailures", 4, 1),
		shuffleService:  c.Bool("spark.shuffle.service.enabled", false),
		heartbeat:       pause(c, "spark.yarn.scheduler.heartbeat.interval-ms", 3000),
		quickHeartbeat:  pause(c, "spark.yarn.scheduler.initial-allocation.interval", 200),
	}
	s.slots(1, 1) // so that c holds any refusal
	s.readSizes(c, app)
	s.readAllocation(c)
	if c.Bool("spark.speculation", false) {
		s.speculation = &speculationSettings{
			interval:     span(c, "spark.speculation.interval", 100, "ms"),
			leastRuntime: sim.Time(c.MillisOrNone("spark.speculation.minTaskRuntime", 100, "ms")),
			quantile:     c.Float("spark.speculation.quantile", 0.75, 1),
			multiplier:   c.Float("spark.speculation.multiplier", 1.5, 1e6),
		}
	}
	return s
}

// span reads a time that must be more than 0.
func span(c *sparkconf.Conf, key string, fallback int64, bareUnit string) sim.Time {
	ms := c.Millis(key, fallback, bareUnit)
	if ms == 0 {
		c.Refuse(key, "must be more than 0")
	}
	return sim.Time(ms)
}

// pause reads the time between heartbeats. Spark takes 0 or less for none at all.
func pause(c *sparkconf.Conf, key string, fallback int64) sim.Time {
	return sim.Time(max(1, c.MillisOrNone(key, fallback, "ms")))
}

func (s *settings) readSizes(c *sparkconf.Conf, app *traces.App) {
	s.cores = int64(c.Int("spark.executor.cores", 0, 1))
	s.label = c.String(sparkconf.ExecutorLabelKey)
	s.master.cores = int64(c.Int(c.MasterCoresKey(), 0, 1))
	s.master.label = c.String(sparkconf.MasterLabelKey)
	executorMB, masterMB := int32(sparkconf.UnstatedMB), cmp.Or(app.AMMemoryMB, sparkconf.UnstatedMB)
	if len(app.Tasks) > 0 {
		executorMB = app.Tasks[len(app.Tasks)-1].MemoryMB
	}
	// In the other mode the AM is another program, and the size that the trace records is not its size.
	movedDriver := sparkconf.FromMap(app.Conf).ClusterMode() != s.clusterMode
	if movedDriver {
		masterMB = sparkconf.UnstatedMB
		s.master.cores = max(1, s.master.cores)
	}
	if c.HasAny(sparkconf.ExecutorMemoryKeys) {
		s.memory = changedMemory(c, app, executorMB, sparkconf.ExecutorMemoryKeys, (*sparkconf.Conf).ExecutorMiB)
	}
	if movedDriver || c.HasAny(c.MasterMemoryKeys()) {
		s.master.memory = changedMemory(c, app, masterMB, c.MasterMemoryKeys(), (*sparkconf.Conf).MasterMiB)
	}
}

// changedMemory returns the memory of a container of which c sets some parts. The others stay as they are in tracedMB.
func changedMemory(c *sparkconf.Conf, app *traces.App, tracedMB int32, keys []string, containerMiB func(*sparkconf.Conf) int64) int64 {
	containerMiB(c) // so that c holds any refusal
	parts, heapKey := sparkconf.WithRecorded(app.Conf), keys[0]
	if !c.Has(heapKey) && tracedMB != sparkconf.UnstatedMB {
		if heap := sparkconf.FromMap(parts).HeapWithin(int64(tracedMB), heapKey, containerMiB); heap > 0 {
			parts[heapKey] = strconv.FormatInt(heap, 10)
		}
	}
	return containerMiB(c.Over(parts))
}

func (s *settings) readAllocation(c *sparkconf.Conf) {
	const prefix = "spark.dynamicAllocation."
	dynamic := c.Dynamic()
	s.initialExecutors = c.InitialExecutors(dynamic)
	executors := c.Int("spark.executor.instances", 0, 0)
	if dynamic {
		d := &dynamicSettings{
			least:   c.Int(prefix+"minExecutors", 0, 0),
			most:    c.Int(prefix+"maxExecutors", unlimited, 1),
			ratio:   c.Float(prefix+"executorAllocationRatio", 1, 1),
			backlog: span(c, prefix+"schedulerBacklogTimeout", 1000, "s"),
			idle:    sim.Time(c.Millis(prefix+"executorIdleTimeout", 60_000, "s")),
		}
		d.sustained = span(c, prefix+"sustainedSchedulerBacklogTimeout", int64(d.backlog), "s")
		if d.ratio == 0 {
			c.Refuse(prefix+"executorAllocationRatio", "must be more than 0")
		}
		// Spark refuses these, but a maximum that is set for all applications is meant to bind them.
		d.least = min(d.least, d.most)
		s.initialExecutors = min(s.initialExecutors, d.most)
		s.dynamic = d
		executors = d.most
	} else if s.initialExecutors == 0 {
		c.Refuse("spark.executor.instances", "must be at least 1 without dynamic allocation")
	}
	s.maxExecutorFailures = max(1, c.Int("spark.executor.maxNumFailures", max(3, 2*executors), math.MinInt32))
	gateExecutors, gateTimeout := c.StartGate(s.initialExecutors)
	s.gateExecutors = gateExecutors
	s.gateTimeout = sim.Time(gateTimeout)
}
