package spark

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/sim"
	"yarnsim/traces"
)

// A bench is a driver without YARN. The test gives it executors and takes them away, and it plays the AM and the nodes.
type bench struct {
	*driver
	model.ContainerManager
	t         *testing.T
	outages   []model.Outage
	killed    []int64 // the numbers of the executors that the driver has had released
	exited    []int64 // and of those that have left by themselves
	concluded bool
}

// newBench starts a program. Properties are pairs of a name, less "spark.", and a value. Without any, allocation is static.
func newBench(t *testing.T, properties string, rows ...traces.Tasks) *bench {
	t.Helper()
	conf := map[string]string{"spark.executor.instances": "1", "spark.scheduler.minRegisteredResourcesRatio": "0"}
	for pair := range strings.FieldsSeq(properties) {
		key, value, _ := strings.Cut(pair, "=")
		if !strings.HasPrefix(key, "yarnsim.") {
			key = "spark." + key
		}
		conf[key] = value
	}
	if conf["spark.dynamicAllocation.enabled"] == "true" {
		delete(conf, "spark.executor.instances")
	}
	workload, err := traces.New([]traces.App{{ID: "app", Type: traces.Spark, Conf: conf, Tasks: rows}})
	if err != nil {
		t.Fatal(err)
	}
	app, b := &workload.Apps[0], &bench{t: t}
	topology := model.NewTopology([]model.NodeSpec{{Name: "a", Rack: "/r1"}, {Name: "b", Rack: "/r1"}, {Name: "c", Rack: "/r2"}})
	f := &framework{env: &am.Env{Clock: sim.NewClock(), Config: &model.Config{}, Settings: model.NewSettings(nil), Topology: topology, Nodes: b}}
	if err := f.Check(app); err != nil {
		t.Fatal(err)
	}
	b.driver = newDriver(f, &am.Job{App: app}, readSettings(f.confOf(app), app), 0)
	b.attach(b)
	return b
}

func (b *bench) Outages() []model.Outage    { return b.outages }
func (b *bench) requestTotalExecutors(bool) {}
func (b *bench) killExecutor(e *executor)   { b.killed = append(b.killed, e.number) }
func (b *bench) askLossReason(e *executor)  { b.backend.removeExecutor(e, lostBlamelessly) }
func (b *bench) conclude(string)            { b.concluded = true }

// A machine runs one executor at the usual speed.
type machine struct {
	model.Runner
	bench    *bench
	executor *executor
	down     bool
}

func (m *machine) IsDown() bool { return m.down }

func (m *machine) RunTask(_ sim.RecordID, work model.Work, task *model.Task) {
	m.bench.clock.Set(&task.Done, m.bench.clock.Now()+work.Length)
}

func (m *machine) EndTask(_ sim.RecordID, task *model.Task) { m.bench.clock.Cancel(&task.Done) }
func (m *machine) Estimate(work model.Work) sim.Time        { return work.Length }

func (m *machine) Progress(sim.RecordID, *model.Task) (worked, lost sim.Time) { return 0, 0 }

func (m *machine) ExitAt(sim.RecordID, sim.Time, model.ExitStatus) {
	m.bench.exited = append(m.bench.exited, m.executor.number)
}

// stageOf is a stage of tasks that take 10 s each, in executors with one slot. A parent may be NAME=KIND.
func stageOf(name string, tasks int32, after ...string) traces.Tasks {
	row := traces.Tasks{Stage: name, Count: tasks, DurationMs: 10_000, Plan: &traces.StagePlan{}}
	for _, edge := range after {
		parent, kind, named := strings.Cut(edge, "=")
		row.After = append(row.After, parent)
		if named {
			row.Plan.Edges = append(row.Plan.Edges, traces.Edge{Stage: parent, Kind: traces.EdgeKind(kind)})
		}
	}
	return row
}

func with(row traces.Tasks, change func(*traces.Tasks)) traces.Tasks {
	change(&row)
	return row
}

func delayed(row traces.Tasks, ms int64) traces.Tasks {
	return with(row, func(r *traces.Tasks) { r.DelayMs = ms })
}

func lasting(row traces.Tasks, ms int64) traces.Tasks {
	return with(row, func(r *traces.Tasks) { r.DurationMs = ms })
}

// add registers an executor on a host, which is a, b or c. Only c is in another rack.
func (b *bench) add(host string) *executor {
	topology, m := b.framework.env.Topology, &machine{bench: b}
	c := &model.Container{Node: model.NodeID(host[0]), Host: topology.Host(host), Shell: model.Shell{Runner: m}}
	c.Rack = topology.Rack(c.Host)
	m.executor = b.newExecutor(b.profiles[0], c)
	m.executor.Launched(c)
	b.until(b.clock.Now())
	return m.executor
}

// until plays all events up to and including a time.
func (b *bench) until(end sim.Time) {
	for b.clock.Step(end) {
		continue
	}
	b.clock.SkipTo(end)
}

// preempt kills an executor's process now.
func (b *bench) preempt(e *executor) {
	e.Halted(e.container)
	b.until(b.clock.Now())
}

// powerOff stops the machine of some executors, which are all that it has.
func (b *bench) powerOff(executors ...*executor) {
	b.outages = append(b.outages, model.Outage{Node: executors[0].container.Node, Time: b.clock.Now()})
	for _, e := range executors {
		e.container.Shell.Runner.(*machine).down = true
		e.Halted(e.container)
	}
}

// throw ends the task on an executor with an exception.
func (b *bench) throw(e *executor) {
	b.scheduler.statusUpdate(&e.slots[0], threw)
	b.settle()
}

// expect compares what each executor runs at a time: STAGE.PARTITION, or "-" for nothing.
func (b *bench) expect(at sim.Time, want string, executors ...*executor) {
	b.t.Helper()
	b.until(at)
	var names []string
	for _, e := range executors {
		name := "-"
		if t := e.slots[0].task; t != nil {
			name = fmt.Sprintf("%s.%d", t.set.stage.Name, t.number)
		}
		names = append(names, name)
	}
	if got := strings.Join(names, " "); got != want {
		b.t.Fatalf("at %d ms the executors run %q, want %q", at, got, want)
	}
}

// expectKilled compares the executors that the driver has had released by a time.
func (b *bench) expectKilled(at sim.Time, want ...int64) {
	b.t.Helper()
	b.until(at)
	if !slices.Equal(b.killed, want) {
		b.t.Fatalf("at %d ms the driver has released %v, want %v", at, b.killed, want)
	}
}

// expectEnd checks that the program ends at a time and no sooner, with a failure that has some words, or with none.
func (b *bench) expectEnd(at sim.Time, failure string) {
	b.t.Helper()
	b.until(at - 1)
	early := b.concluded
	b.until(at)
	if early || !b.concluded || !strings.Contains(b.failure, failure) || failure == "" && b.failure != "" {
		b.t.Fatalf("ended before %d ms: %t; by then: %t; with %q, want %q", at, early, b.concluded, b.failure, failure)
	}
}

func (b *bench) UpdateContainer(model.UpdatedContainer) {}
