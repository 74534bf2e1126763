package tez

import (
	"slices"
	"testing"

	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/sim"
	"yarnsim/traces"
)

func planOf(rule slowStart, rows ...traces.Tasks) *plan {
	env := &am.Env{Clock: sim.NewClock(), Config: &model.Config{}}
	return newPlan(env, &am.Job{App: &traces.App{Tasks: rows}}, rule)
}

func rowOf(stage string, count int32, after ...string) traces.Tasks {
	return traces.Tasks{Stage: stage, Count: count, After: after}
}

func TestPriorityFollowsDepthWithinADAGAndThenNumber(t *testing.T) {
	p := planOf(slowStart{}, rowOf("q1/reduce", 1, "q1/map"), rowOf("q1/map", 1), rowOf("q2/map", 1, "q1/reduce"))
	var names []string
	for _, v := range p.byPriority {
		names = append(names, v.Name)
	}
	if want := []string{"q1/map", "q2/map", "q1/reduce"}; !slices.Equal(names, want) {
		t.Errorf("the order is %v, want %v", names, want)
	}
}

func TestVerticesShareContainersOnlyIfSizeAndLabelAreEqual(t *testing.T) {
	p := planOf(slowStart{},
		traces.Tasks{Stage: "first", Count: 1, MemoryMB: 1024},
		traces.Tasks{Stage: "larger", Count: 1, MemoryMB: 2048},
		traces.Tasks{Stage: "labelled", Count: 1, MemoryMB: 1024, Label: "gpu"},
		traces.Tasks{Stage: "alike", Count: 5, MemoryMB: 1024})
	for _, v := range p.vertices[1:] {
		if shares := v.shape == p.vertices[0].shape; shares != (v.Name == "alike") {
			t.Errorf("whether %s shares with the first is %t", v.Name, shares)
		}
	}
}

func TestAVertexLacksInputAgainWhileASourceRedoesATask(t *testing.T) {
	p := planOf(slowStart{}, rowOf("left", 1), rowOf("right", 1), rowOf("join", 1, "left", "right"))
	left, right, join := p.vertices[0], p.vertices[1], p.vertices[2]
	join.due = true
	for i, step := range []struct {
		source   *vertex
		by       int
		hasInput bool
	}{{left, 1, false}, {right, 1, true}, {left, -1, false}, {left, 1, true}} {
		p.countDone(step.source, step.by)
		if join.hasInput() != step.hasInput {
			t.Errorf("after step %d hasInput is %t", i, join.hasInput())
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
	} {
		p := planOf(c.rule, rowOf("left", 100), rowOf("right", 8), rowOf("join", 10, "left", "right"))
		p.vertices[0].done = c.left
		p.vertices[1].done = c.right
		if got := c.rule.tasksToSchedule(p.vertices[2]); got != c.want {
			t.Errorf("%s: %d tasks are scheduled, want %d", c.name, got, c.want)
		}
	}
}
