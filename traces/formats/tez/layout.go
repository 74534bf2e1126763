package tez

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"yarnsim/traces"
)

// A layout is the rows of an application's DAGs, laid end to end as a session runs them.
type layout struct {
	shape traces.Tasks // the size of all tasks
	rows  []traces.Tasks
	last  []string // the stages that end the latest DAG
	end   int64    // when they did; at first, when the AM had started

	lacksPlan bool
}

// A vertex is one that ran tasks.
type vertex struct {
	key
	name, stage  string
	attempts     []attempt
	created, end int64 // of the first and the last of those
}

func (h *history) layOut(shape traces.Tasks) *layout {
	l := &layout{shape: shape, end: h.started}
	for vertices := h.vertices(); len(vertices) > 0; {
		number, n := vertices[0].dag, 1
		for n < len(vertices) && vertices[n].dag == number {
			n++
		}
		l.addDAG(h.dags[number], vertices[:n])
		vertices = vertices[n:]
	}
	return l
}

// vertices returns those of all DAGs, in order. Each keeps one success for each task, and the attempts
// that threw an exception, since those would throw anywhere.
func (h *history) vertices() (vertices []*vertex) {
	var v *vertex
	doneTask, taken := -1, map[string]bool{}
	for _, k := range slices.SortedFunc(maps.Keys(h.attempts), compareKeys) {
		a, place := h.attempts[k], key{dag: k.dag, vertex: k.vertex}
		if !a.succeeded && !a.threw {
			continue
		}
		if v == nil || v.key != place {
			v, doneTask = &vertex{key: place, name: h.vertexNames[place]}, -1
			// Stages are listed with spaces between them, so they hold none.
			v.stage = fmt.Sprintf("dag%d/%s", k.dag, cmp.Or(strings.Join(strings.Fields(v.name), "_"), "vertex"))
			for taken[v.stage] {
				v.stage += fmt.Sprintf("_%d", k.vertex)
			}
			vertices, taken[v.stage] = append(vertices, v), true
		}
		if k.task != doneTask {
			v.attempts, v.created, v.end = append(v.attempts, a), earlier(v.created, a.created), max(v.end, a.end)
		}
		if a.succeeded {
			doneTask = k.task
		}
	}
	return vertices
}

func compareKeys(a, b key) int {
	return cmp.Or(a.dag-b.dag, a.vertex-b.vertex, a.task-b.task, a.try-b.try)
}

func (l *layout) addDAG(d dag, vertices []*vertex) {
	l.lacksPlan = l.lacksPlan || d.plan == nil
	g, read := newGraph(d.plan, vertices), map[*vertex]bool{}
	free := cmp.Or(l.end, d.submitted) // the AM had nothing to do from then on
	for _, v := range vertices {
		row, inputAt := l.shape, int64(0)
		row.Stage, row.Count = v.stage, 1
		for _, source := range g.sources(v) {
			row.After, inputAt, read[source] = append(row.After, source.stage), max(inputAt, source.end), true
		}
		if row.After == nil {
			// This holds the client's pause, and the time to initialise the vertex and work out its splits.
			row.After, row.DelayMs = l.last, max(0, v.created-cmp.Or(free, v.created))
		}
		for _, a := range v.attempts {
			// A task that started early only waited until its input was complete, if it needed all of that.
			row.DurationMs = a.end - a.start
			if a.start < inputAt && inputAt <= a.end {
				row.DurationMs = a.end - inputAt
			}
			l.rows = append(l.rows, row)
		}
	}
	l.last = nil
	for _, v := range vertices {
		l.end = max(l.end, v.end)
		if !read[v] {
			l.last = append(l.last, v.stage)
		}
	}
}

// A graph is the edges of a DAG, by the names of its vertices.
type graph struct {
	inputs map[string][]string
	ran    map[string]*vertex
}

func newGraph(p *plan, vertices []*vertex) graph {
	g := graph{map[string][]string{}, map[string]*vertex{}}
	for _, v := range vertices {
		g.ran[v.name] = v
	}
	for _, edge := range cmp.Or(p, &plan{}).Edges {
		g.inputs[edge.OutputVertexName] = append(g.inputs[edge.OutputVertexName], edge.InputVertexName)
	}
	return g
}

// sources returns the vertices that one reads from. It looks through those that had no tasks.
func (g graph) sources(v *vertex) (found []*vertex) {
	seen := map[string]bool{v.name: true}
	for open := slices.Clone(g.inputs[v.name]); len(open) > 0; open = open[1:] {
		switch name := open[0]; {
		case seen[name]:
		case g.ran[name] != nil:
			seen[name], found = true, append(found, g.ran[name])
		default:
			seen[name], open = true, append(open, g.inputs[name]...)
		}
	}
	slices.SortFunc(found, func(a, b *vertex) int { return compareKeys(a.key, b.key) })
	return found
}
