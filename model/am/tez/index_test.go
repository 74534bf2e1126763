package tez

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"yarnsim/traces"
)

// randomPlan returns a small DAG with two shapes of container.
func randomPlan(random *rand.Rand, rule slowStart) *plan {
	var rows []traces.Tasks
	for i := range 10 {
		row := traces.Tasks{Stage: fmt.Sprint(i), Count: 1 + random.Int32N(12), MemoryMB: 1024 << random.IntN(2)}
		for earlier := range i {
			if random.IntN(4) == 0 {
				row.After = append(row.After, fmt.Sprint(earlier))
			}
		}
		rows = append(rows, row)
	}
	random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	return planOf(rule, rows...)
}

func anyOf[T any](random *rand.Rand, values []T) T { return values[random.IntN(len(values))] }

func filter[T any](values []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(values), func(value T) bool { return !keep(value) })
}

func firstOf[T any](values []*T) *T {
	if len(values) == 0 {
		return nil
	}
	return values[0]
}

func TestRequestIndexAgreesWithASearchOfAllAncestors(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 200 {
		p := randomPlan(random, slowStart{})
		index := newRequestIndex(p)
		asks := map[*vertex]bool{}
		var isBlocked func(v *vertex) bool
		isBlocked = func(v *vertex) bool {
			return slices.ContainsFunc(v.sources, func(source *vertex) bool { return asks[source] || isBlocked(source) })
		}
		for range 40 {
			v := anyOf(random, p.vertices)
			asks[v] = random.IntN(3) == 0
			index.setAsking(v, asks[v])

			v = anyOf(random, p.vertices)
			if index.isBlocked(v) != isBlocked(v) {
				t.Fatalf("round %d: isBlocked(%s) is %t", round, v.Name, index.isBlocked(v))
			}
			asking := filter(p.byPriority, func(other *vertex) bool { return asks[other] })
			unblocked := filter(asking, func(other *vertex) bool { return other.shape == v.shape && !isBlocked(other) })
			blocked := filter(p.vertices, func(other *vertex) bool { return index.nodes[other.index].followed && isBlocked(other) })
			if !slices.Equal(slices.Collect(index.asking.All()), asking) || index.firstUnblocked(v.shape) != firstOf(unblocked) || index.blocked != len(blocked) {
				t.Fatalf("round %d: the index differs from the search", round)
			}
		}
	}
}

func TestSlowStartIndexAgreesWithAskingEverySink(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 300 {
		rule := anyOf(random, []slowStart{{0.25, 0.75}, {0, 0}, {0, 1}, {0.5, 0.5}, {1, 1}})
		p := randomPlan(random, rule)
		for range 200 {
			v := anyOf(random, p.vertices)
			if v.isComplete() || v.done > 0 && random.IntN(8) == 0 {
				p.countDone(v, -1)
				continue
			}
			p.countDone(v, 1)
			want := filter(v.sinks, func(sink *vertex) bool { return rule.tasksToSchedule(sink) > sink.wanted })
			var got []*vertex
			p.slowStarters.advance(v, func(sink *vertex) {
				got = append(got, sink)
				sink.wanted = rule.tasksToSchedule(sink)
			})
			if !slices.Equal(got, want) {
				t.Fatalf("round %d: %d sinks of %s go on, want %d", round, len(got), v.Name, len(want))
			}
		}
	}
}

func TestOutputIndexAgreesWithASearchOfAllVertices(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	incomplete := func(v *vertex) bool { return v.done < v.Tasks }
	for round := range 100 {
		p := randomPlan(random, slowStart{})
		for range 200 {
			v := anyOf(random, p.vertices)
			if v.isComplete() {
				p.countDone(v, -1)
			} else {
				p.countDone(v, 1)
			}
			want := filter(p.byPriority, func(v *vertex) bool { return v.done > 0 && slices.ContainsFunc(v.sinks, incomplete) })
			slices.Reverse(want)
			var got []*vertex
			for v := p.outputs.deepest(); v != nil; v = p.outputs.above(v) {
				got = append(got, v)
			}
			if !slices.Equal(got, want) {
				t.Fatalf("round %d: the output of %d vertices is in use, want %d", round, len(got), len(want))
			}
		}
	}
}

func TestContainerIndexAgreesWithASearchOfAllContainers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	p := randomPlan(random, slowStart{})
	index := newContainerIndex(p)
	var arrived, idled []*container
	untimed := map[*container]bool{}
	for step := range 3000 {
		if len(arrived) < 20 {
			c := &container{shape: random.IntN(p.shapes)}
			index.enter(c)
			arrived = append(arrived, c)
		}
		c, v := anyOf(random, arrived), anyOf(random, p.vertices)
		index.leave(c)
		c.state = anyOf(random, []containerState{fetching, working, idle, idle, silent, gone})
		c.task = &task{vertex: v}
		index.enter(c)
		arrived = filter(arrived, func(other *container) bool { return other.state != gone })
		idled = filter(idled, func(other *container) bool { return other != c })
		if c.state == idle {
			idled = append(idled, c)
			untimed[c] = random.IntN(2) == 0
			if untimed[c] {
				index.noteUntimed(c)
			}
		}

		in := func(state containerState) []*container {
			return filter(arrived, func(other *container) bool { return other.state == state && other.task.vertex == v })
		}
		alike := filter(idled, func(other *container) bool { return other.shape == c.shape })
		if !slices.Equal(slices.Collect(index.held.All()), arrived) ||
			!slices.Equal(slices.Collect(index.fetching[v.index].All()), in(fetching)) ||
			index.working[v.index] != len(in(working)) ||
			!slices.Equal(slices.Collect(index.idle.All()), idled) ||
			index.idleByShape[c.shape].First() != firstOf(alike) {
			t.Fatalf("step %d: the index differs from the search", step)
		}
		if step%10 == 0 {
			want := firstOf(filter(idled, func(other *container) bool { return untimed[other] }))
			if index.takeUntimed() != want {
				t.Fatalf("step %d: another container is the first without a timer", step)
			}
			untimed[want] = false
		}
	}
}
