package policytest

import (
	"fmt"

	"yarnsim/config"
	"yarnsim/sim"
	"yarnsim/traces"
)

const nodes = 4

type testCase struct {
	name     string
	inputs   config.Inputs
	workload *traces.Workload
}

// cases returns the simplest first, so that the first failure is the easiest to follow.
func cases() []testCase {
	cluster := config.Inputs{Nodes: nodes, Racks: 2, NodeMemory: 16 << 10, NodeVCores: 16}.
		With("yarn.nm.liveness-monitor.expiry-interval-ms", "20000").
		With("yarn.resourcemanager.recovery.enabled", "true")
	var all []testCase
	add := func(name string, apps []traces.App, steps ...config.Step) {
		workload, err := traces.New(apps)
		if err != nil {
			panic(err) // the applications are this file's own
		}
		inputs := cluster
		inputs.Timeline = steps
		all = append(all, testCase{name, inputs, workload})
	}
	for _, appType := range []string{traces.Generic, traces.MapReduce, traces.Spark, traces.Tez, traces.Service, traces.Gang, traces.Malleable} {
		add("one "+appType+" application on an idle cluster", []traces.App{{ID: "alone", Type: appType, Tasks: []traces.Tasks{{Count: 3, DurationMs: 10_000}}}})
	}
	add("a task as large as a node", []traces.App{{ID: "large", Tasks: []traces.Tasks{{Count: 2, DurationMs: 10_000, MemoryMB: 16 << 10}}}})
	add("more tasks than fit, which all prefer one node", []traces.App{{ID: "picky", Tasks: []traces.Tasks{{Count: 40, DurationMs: 10_000, MemoryMB: 2048, Hosts: []string{"n2"}}}}})
	add("a burst of applications", burst(1))
	add("a second burst", burst(2))
	step := func(seconds config.Span, action, target, value string) config.Step {
		return config.Step{At: 1000 * seconds, Action: action, Target: target, Value: value}
	}
	add("nodes that die, return and shrink", burst(3), step(25, "node-down", "n1", ""), step(40, "node-resize", "n2", "memory=8GiB"), step(90, "node-up", "n1", ""))
	add("applications that are killed or crash", burst(4), step(20, "kill-app", "app0", ""), step(25, "am-crash", "app1", ""), step(40, "kill-app", "app7", ""))
	add("a restart of the ResourceManager", burst(5), step(35, "rm-restart", "", ""))
	return all
}

// burst draws applications that ask for several times the cluster, within half a minute.
func burst(seed uint64) []traces.App {
	random := sim.Stream(seed, "policytest")
	row := func(stage string) traces.Tasks {
		t := traces.Tasks{Stage: stage, Count: 1 + random.Int32N(8), DurationMs: 2000 + random.Int64N(30_000),
			MemoryMB: 1024 << random.IntN(3), VCores: 1 + random.Int32N(2)}
		if stage == "map" && random.IntN(2) == 0 {
			t.Hosts = []string{fmt.Sprint("n", 1+random.IntN(nodes))}
		}
		return t
	}
	apps := make([]traces.App, 8)
	for i := range apps {
		apps[i] = traces.App{ID: fmt.Sprint("app", i), SubmitMs: 4000*int64(i) + random.Int64N(2)*500,
			Type: []string{traces.MapReduce, traces.Generic, traces.Spark}[i%3], Queue: []string{"a", "b"}[random.IntN(2)],
			User: fmt.Sprint("user", random.IntN(3)), Priority: new(random.Int64N(3)), Tasks: []traces.Tasks{row("map"), row("reduce")}}
		if apps[i].Type != traces.MapReduce {
			apps[i].Tasks[1].After = []string{"map"}
		}
	}
	return apps
}
