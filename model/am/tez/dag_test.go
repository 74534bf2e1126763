package tez

import (
	"slices"
	"strings"
	"testing"

	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/traces"
)

func rowOf(stage string, count int32, after ...string) traces.Tasks {
	row := traces.Tasks{Stage: stage, Count: count, Plan: &traces.StagePlan{}}
	for _, text := range after {
		parent, kind, named := strings.Cut(text, "=")
		row.After = append(row.After, parent)
		if named {
			row.Plan.Edges = append(row.Plan.Edges, traces.Edge{Stage: parent, Kind: traces.EdgeKind(kind)})
		}
	}
	return row
}

func plansOf(rows ...traces.Tasks) ([]*dagPlan, error) {
	return newPlans(&traces.App{Type: traces.Tez, Tasks: rows}, readSettings(model.NewSettings(nil)))
}

// dagOf returns a DAG that runs nowhere. It is at its limit on concurrency, so what is scheduled stays in pendingAttempts.
func dagOf(t *testing.T, rows ...traces.Tasks) *dag {
	t.Helper()
	plans, err := plansOf(rows...)
	if err != nil {
		t.Fatal(err)
	}
	d := newDAG(plans[0], &dagAppMaster{Master: &am.Master{}})
	d.maxConcurrency = 1
	for _, v := range d.vertices {
		v.concurrency = 1
	}
	return d
}

func startAll(d *dag) {
	for _, v := range d.vertices {
		v.started = true
		v.manager.onVertexStarted()
	}
}

func complete(v *vertex, indexes ...int) {
	for _, i := range indexes {
		v.task(i).markDone(0)
		v.tellSinks(v.task(i))
	}
}

func scheduled(v *vertex) (indexes []int32) {
	for _, t := range v.pendingAttempts {
		indexes = append(indexes, t.index)
	}
	return indexes
}

func TestPrioritiesAreThoseOfDAGScheduler(t *testing.T) {
	d := dagOf(t, rowOf("reduce", 1, "map"), rowOf("map", 1), rowOf("other", 1))
	for id, want := range [][2]int32{{17, 16}, {11, 10}, {14, 13}} {
		v := d.vertices[id]
		if got := [2]int32{v.statsFor(false).priority, v.statsFor(true).priority}; got != want {
			t.Errorf("%s has the priorities %v, want %v", v.Name, got, want)
		}
	}
}

func TestDAGsRunAfterThoseThatTheyFollow(t *testing.T) {
	plans, err := plansOf(rowOf("late/map", 1, "early/map"), rowOf("free/map", 1), rowOf("early/map", 1))
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, p := range plans {
		names = append(names, p.name)
	}
	if want := []string{"early", "late", "free"}; !slices.Equal(names, want) {
		t.Errorf("the order is %v, want %v", names, want)
	}
}

func TestDAGsThatWaitForEachOtherAreOne(t *testing.T) {
	plans, err := plansOf(rowOf("after/map", 1, "b/map"), rowOf("first", 1), rowOf("b/map", 1, "first", "before/map"),
		rowOf("c/map", 1, "b/map"), rowOf("last", 1, "c/map"), rowOf("before/map", 1))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, p := range plans {
		var names []string
		for _, v := range p.vertices {
			names = append(names, v.Name)
		}
		got = append(got, strings.Join(names, " "))
	}
	if want := []string{"before/map", "first b/map c/map last", "after/map"}; !slices.Equal(got, want) {
		t.Errorf("the DAGs are %q, want %q", got, want)
	}
}

func TestTheLeastDelayOfTheRootsIsTheClientsPause(t *testing.T) {
	rows := []traces.Tasks{rowOf("slow", 1), rowOf("quick", 1), rowOf("join", 1, "slow", "quick")}
	rows[0].DelayMs = 9000
	rows[1].DelayMs = 7000
	rows[2].DelayMs = 500
	d := dagOf(t, rows...)
	if d.pause != 7000 || d.vertices[0].delay != 2000 || d.vertices[1].delay != 0 || d.vertices[2].delay != 500 {
		t.Errorf("the pause is %d, and the delays are %d, %d and %d", d.pause, d.vertices[0].delay, d.vertices[1].delay, d.vertices[2].delay)
	}
}

func TestATaskLacksInputAgainWhileASourceRedoesATask(t *testing.T) {
	d := dagOf(t, rowOf("small", 1), rowOf("paired", 2), rowOf("earlier", 1), rowOf("join", 2, "small=broadcast", "paired=one-to-one", "earlier=order"))
	small, pair, reader := d.vertices[0].task(0), d.vertices[1].task(1), d.vertices[3].task(1)
	for i, step := range []struct {
		change   func()
		hasInput bool
	}{
		{func() { small.markDone(0) }, false},
		{func() { pair.markDone(0) }, true},
		{small.markLost, false},
		{func() { small.markDone(0) }, true},
		{pair.markLost, false},
	} {
		step.change()
		if reader.hasInput() != step.hasInput {
			t.Errorf("after step %d hasInput is %t", i, reader.hasInput())
		}
	}
}

func TestSlowStartFollowsTheLeastAdvancedSource(t *testing.T) {
	for _, c := range []struct {
		name              string
		rule              slowStart
		left, right, want int
	}{
		{"none at the lower fraction", slowStart{0.25, 0.75}, 25, 8, 0},
		{"rounded up just above it", slowStart{0.25, 0.75}, 26, 8, 1},
		{"half in the middle", slowStart{0.25, 0.75}, 100, 4, 5},
		{"all at the upper fraction", slowStart{0.25, 0.75}, 75, 6, 10},
		{"none below equal fractions", slowStart{0.5, 0.5}, 49, 8, 0},
		{"all at equal fractions", slowStart{0.5, 0.5}, 50, 4, 10},
		{"all at the start if both are 0", slowStart{0, 0}, 0, 0, 10},
	} {
		d := dagOf(t, rowOf("left", 100), rowOf("right", 8), rowOf("small", 1), rowOf("join", 10, "left", "right", "small=broadcast"))
		d.slowStart = c.rule
		d.vertices[0].completed = c.left
		d.vertices[1].completed = c.right
		startAll(d)
		if got := len(scheduled(d.vertices[3])); got != c.want {
			t.Errorf("%s: %d tasks are scheduled, want %d", c.name, got, c.want)
		}
	}
}

func TestAVertexWithOnlyBroadcastsIsScheduledAtOnce(t *testing.T) {
	d := dagOf(t, rowOf("small", 2), rowOf("join", 3, "small=broadcast"))
	startAll(d)
	if got := scheduled(d.vertices[1]); !slices.Equal(got, []int32{0, 1, 2}) {
		t.Errorf("the scheduled tasks are %v", got)
	}
}

func TestAOneToOneEdgeTurnsSlowStartOff(t *testing.T) {
	d := dagOf(t, rowOf("shuffled", 4), rowOf("paired", 3), rowOf("join", 3, "shuffled", "paired=one-to-one"))
	shuffled, paired, join := d.vertices[0], d.vertices[1], d.vertices[2]
	startAll(d)
	complete(paired, 2)
	complete(shuffled, 0, 1, 2)
	if got := scheduled(join); got != nil {
		t.Errorf("%v are scheduled before the shuffle is complete", got)
	}
	complete(shuffled, 3)
	complete(paired, 0)
	if got := scheduled(join); !slices.Equal(got, []int32{2, 0}) || join.task(2).pair != paired.task(2) {
		t.Errorf("the scheduled tasks are %v, and task 2 prefers %v", got, join.task(2).pair)
	}
}

func TestTasksThatCannotBePairedWaitForTheWholeSource(t *testing.T) {
	d := dagOf(t, rowOf("source", 2), rowOf("sink", 3, "source=one-to-one"))
	startAll(d)
	complete(d.vertices[0], 0)
	early := scheduled(d.vertices[1])
	complete(d.vertices[0], 1)
	if got := scheduled(d.vertices[1]); early != nil || len(got) != 3 {
		t.Errorf("first %v are scheduled, and then %v", early, got)
	}
}

func TestASessionSpreadsItsContainersOverRacksAndHosts(t *testing.T) {
	var held []*container
	for _, place := range [][2]model.ResourceName{{1, 10}, {1, 10}, {1, 10}, {2, 10}, {3, 10}, {4, 20}, {4, 20}} {
		held = append(held, &container{Container: &model.Container{Host: place[0], Rack: place[1]}})
	}
	for wanted, want := range map[int][]int{1: {2}, 2: {2, 6}, 4: {2, 3, 6, 5}, 9: {2, 3, 4, 6, 1, 5, 0}} {
		var got []int
		for _, c := range spread(held, wanted) {
			got = append(got, slices.Index(held, c))
		}
		if !slices.Equal(got, want) {
			t.Errorf("of %d it keeps %v, want %v", wanted, got, want)
		}
	}
}

func TestPreemptionMakesRoomForAShareOfTheRequestsRoundedUp(t *testing.T) {
	stats := &priorityStats{vertex: &vertex{vertexPlan: &vertexPlan{size: model.Resource{Memory: 1536, VCores: 2}}}}
	for requests, want := range map[int32]int64{1: 1, 10: 1, 11: 2} {
		stats.anywhere.count = requests
		if got := amountToPreempt(stats, 10); got != (model.Resource{Memory: want * 1536, VCores: want * 2}) {
			t.Errorf("for %d requests it is %v", requests, got)
		}
	}
}
