package spark

import (
	"slices"
	"strings"
	"testing"

	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/sim"
	"yarnsim/traces"
)

// A bench is a driver without YARN. The test gives it executors, and starts and ends its tasks.
type bench struct{ *driver }

func newBench(t *testing.T, conf map[string]string, rows ...traces.Tasks) bench {
	t.Helper()
	app := &traces.App{Conf: conf, Tasks: rows}
	f := &framework{env: &am.Env{Clock: sim.NewClock(), Config: &model.Config{}, Settings: model.NewSettings(nil)}}
	if err := f.Check(app); err != nil {
		t.Fatal(err)
	}
	d := newDriver(f, &am.Job{App: app}, readSettings(f.confOf(app), app), 0)
	d.profiles[0].use(0)
	d.allocator = &allocator{driver: d}
	d.gateExecutors = unlimited
	return bench{d}
}

func rowOf(stage string, count int32, after ...string) traces.Tasks {
	return traces.Tasks{Stage: stage, Count: count, After: after, DurationMs: 1000, MemoryMB: 1024, VCores: 1}
}

// addExecutor registers an executor with one slot.
func (b bench) addExecutor(node model.NodeID) *executor {
	e := b.newExecutor(b.profiles[0], &model.Container{Node: node, Shell: model.Shell{Runner: plainNode{clock: b.clock}}})
	e.register()
	return e
}

// plainNode runs work at its own speed.
type plainNode struct {
	model.Runner
	clock *sim.Clock
}

func (s plainNode) RunTask(_ sim.RecordID, work model.Work, done *sim.Timer) {
	s.clock.Set(done, s.clock.Now()+work.Length)
}

func (b bench) beginStages(numbers ...int) {
	for _, i := range numbers {
		b.begin(&b.stages[i])
	}
	b.dispatch()
}

func (b bench) finishOn(executors ...*executor) {
	for _, e := range executors {
		b.taskEnded(&e.slots[0])
	}
	b.dispatch()
}

// expectRunning compares the stage that runs on each executor, or "-" for none.
func expectRunning(t *testing.T, want string, executors ...*executor) {
	t.Helper()
	var names []string
	for _, e := range executors {
		name := "-"
		if task := e.slots[0].task; task != nil {
			name = task.stage.Name
		}
		names = append(names, name)
	}
	if got := strings.Join(names, " "); got != want {
		t.Fatalf("the executors run %q, want %q", got, want)
	}
}

func TestAnEarlierStageGetsSlotsFirst(t *testing.T) {
	b := newBench(t, nil, rowOf("early", 2), rowOf("late", 3))
	one, two := b.addExecutor(1), b.addExecutor(2)
	b.beginStages(1)
	b.beginStages(0)
	expectRunning(t, "late late", one, two)
	b.finishOn(one, two)
	expectRunning(t, "early early", one, two)
	b.finishOn(one, two)
	expectRunning(t, "late -", one, two)
}

func TestLostOutputIsMadeAgainBeforeItsReaderGoesOn(t *testing.T) {
	b := newBench(t, nil, rowOf("map", 2), rowOf("reduce", 4, "map"))
	one, two := b.addExecutor(1), b.addExecutor(2)
	b.beginStages(0)
	b.finishOn(one, two)
	b.beginStages(1)
	b.lose(two, false)
	three := b.addExecutor(3)
	b.dispatch()
	expectRunning(t, "reduce map", one, three)
	b.finishOn(one)
	expectRunning(t, "- map", one, three)
	b.finishOn(three)
	expectRunning(t, "reduce reduce", one, three)
}

func TestOutputThatHasBeenReadIsNotMadeAgain(t *testing.T) {
	b := newBench(t, nil, rowOf("map", 1), rowOf("join", 1, "map"), rowOf("reduce", 2, "join"))
	one, two := b.addExecutor(1), b.addExecutor(2)
	b.beginStages(0)
	b.finishOn(one)
	b.beginStages(1)
	b.finishOn(two)
	b.lose(one, false)
	b.beginStages(2)
	expectRunning(t, "reduce", two)
}

func TestACopyOfAStragglerRunsOnAnotherNodeAndTheLoserIsKilled(t *testing.T) {
	b := newBench(t, map[string]string{"spark.speculation": "true"}, rowOf("work", 2))
	slow, neighbour := b.addExecutor(1), b.addExecutor(1)
	b.beginStages(0)
	b.finishOn(neighbour)
	b.clock.SkipTo(500)
	b.checkStragglers(&b.stages[0])
	b.dispatch()
	expectRunning(t, "work -", slow, neighbour)
	far := b.addExecutor(2)
	b.dispatch()
	expectRunning(t, "work - work", slow, neighbour, far)
	b.finishOn(far)
	expectRunning(t, "- - -", slow, neighbour, far)
}

func TestAnIdleExecutorStaysUntilItsOutputIsRead(t *testing.T) {
	b := newBench(t, map[string]string{"spark.dynamicAllocation.enabled": "true"}, rowOf("map", 1), rowOf("reduce", 1, "map"))
	one, two := b.addExecutor(1), b.addExecutor(2)
	b.beginStages(0)
	b.finishOn(one)
	b.beginStages(1)
	if b.scaler.timeOutExecutors(sim.Hour) {
		t.Fatal("an executor timed out while it worked or held unread output")
	}
	b.finishOn(two)
	b.scaler.timeOutExecutors(sim.Hour)
	if got := slices.Collect(b.profiles[0].idle.timedOut.All()); !slices.Equal(got, []*executor{one, two}) {
		t.Errorf("%d executors timed out, want both in order of arrival", len(got))
	}
}
