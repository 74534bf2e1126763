package spark

import (
	"cmp"
	"math"
	"slices"

	"yarnsim/internal/sparkconf"
	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

// settings are one application's Spark properties.
type settings struct {
	sizing        // of an executor
	master        sizing
	clusterMode   bool
	maxAttempts   int // 0 leaves it to the cluster
	failureWindow sim.Time

	taskCPUs        int
	taskGPUs        float64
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

// A sizing is what the properties say of a container. Where they say nothing it is 0, and the trace decides.
type sizing struct{ memory, cores int64 }

func (s sizing) resize(size model.Resource) model.Resource {
	size.Memory, size.VCores = cmp.Or(s.memory, size.Memory), cmp.Or(s.cores, size.VCores)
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
		maxAttempts:     c.Int("spark.yarn.maxAppAttempts", 0, 1),
		failureWindow:   sim.Time(c.Millis("spark.yarn.am.attemptFailuresValidityInterval", 0, "ms")),
		taskCPUs:        c.Int("spark.task.cpus", 1, 1),
		taskGPUs:        c.Float("spark.task.resource.gpu.amount", 0, 1024),
		maxTaskFailures: c.Int("spark.task.maxFailures", 4, 1),
		shuffleService:  c.Bool("spark.shuffle.service.enabled", false),
		heartbeat:       span(c, "spark.yarn.scheduler.heartbeat.interval-ms", 3000, "ms"),
		quickHeartbeat:  span(c, "spark.yarn.scheduler.initial-allocation.interval", 200, "ms"),
	}
	s.readSizes(c, app)
	s.readAllocation(c)
	if c.Bool("spark.speculation", false) {
		s.speculation = &speculationSettings{
			interval:     span(c, "spark.speculation.interval", 100, "ms"),
			leastRuntime: sim.Time(c.Millis("spark.speculation.minTaskRuntime", 100, "ms")),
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

func (s *settings) readSizes(c *sparkconf.Conf, app *traces.App) {
	if slices.ContainsFunc(sparkconf.ExecutorMemoryKeys, c.Has) {
		s.memory = c.ExecutorMiB()
	}
	s.cores = int64(c.Int("spark.executor.cores", 0, 1))
	// In the other mode the AM is another program, and the size that the trace records is not its size.
	movedDriver := sparkconf.FromMap(app.Conf).ClusterMode() != s.clusterMode
	prefix := c.MasterPrefix()
	if movedDriver || c.Has(prefix+".memory") || c.Has(prefix+".memoryOverhead") || c.Has(prefix+".memoryOverheadFactor") {
		s.master.memory = c.MasterMiB()
	}
	s.master.cores = int64(c.Int(prefix+".cores", 0, 1))
}

func (s *settings) readAllocation(c *sparkconf.Conf) {
	const prefix = "spark.dynamicAllocation."
	// Spark's own default is two executors, whatever the work. A trace that is silent hardly means that.
	dynamic := c.Bool(prefix+"enabled", !c.Has("spark.executor.instances"))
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
		d.least, s.initialExecutors = min(d.least, d.most), min(s.initialExecutors, d.most)
		s.dynamic, executors = d, d.most
	} else if s.initialExecutors == 0 {
		c.Refuse("spark.executor.instances", "must be at least 1 without dynamic allocation")
	}
	s.maxExecutorFailures = c.Int("spark.executor.maxNumFailures", max(3, 2*executors), 1)
	gateExecutors, gateTimeout := c.StartGate(s.initialExecutors)
	s.gateExecutors, s.gateTimeout = gateExecutors, sim.Time(gateTimeout)
}
