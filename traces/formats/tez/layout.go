package tez

import (
	"cmp"
	"maps"
	"slices"

	"yarnsim/traces"
	"yarnsim/traces/internal/usage"
)

// A layout is the rows of an application's DAGs, laid end to end as a session runs them.
type layout struct {
	history  *history
	amStarts []int64 // in order
	rows     []traces.Tasks
	last     []string // the stages that end the latest DAG
	end      int64    // when they did, or 0 before the first DAG

	longestPauseMs int64
	unplanned      []int // the DAGs whose edges no file gives
	unsized        bool  // no file gives the size of some vertex's containers
}

func (h *history) layOut() *layout {
	l := &layout{history: h, amStarts: slices.Sorted(maps.Values(h.amStarts))}
	vertices := h.vertices()
	for _, number := range slices.Sorted(maps.Keys(h.dags)) {
		d := h.dags[number]
		if len(vertices[number]) > 0 {
			l.addDAG(d, vertices[number])
		} else {
			l.passOver(d)
		}
	}
	return l
}

// idleSince returns since when the AM had had nothing to do at some time before a DAG's first task.
// The wait for a new AM is the cluster's, so a pause begins no earlier than the AM that ends it.
func (l *layout) idleSince(d *dag, at int64) int64 {
	return cmp.Or(max(l.end, latestUpTo(l.amStarts, at)), d.submitted, at)
}

// passOver keeps a DAG that was given up before any task had ended out of the next pause, since it spent its time waiting.
func (l *layout) passOver(d *dag) {
	if d.status != "SUCCEEDED" && d.submitted > 0 && d.ended > d.submitted {
		l.end = l.idleSince(d, d.submitted) + d.ended - d.submitted
	}
}

func (l *layout) addDAG(d *dag, vertices []*vertex) {
	sourcesOf := l.sourcesIn(d, vertices)
	pruners := prunersOf(vertices)
	paired := pairedVertices(d)
	read := map[*vertex]bool{}
	for _, v := range vertices {
		sources, prunedAt := withPruner(v, sourcesOf(v), pruners)
		slices.SortFunc(sources, func(a, b source) int { return compareKeys(a.key, b.key) })
		row := l.rowOf(v, sources)
		if len(sources) == 0 {
			// This holds the client's pause, and the time to initialise the vertex and work out its splits.
			asked := cmp.Or(v.created, d.submitted)
			row.After = l.last
			row.DelayMs = max(0, asked-l.idleSince(d, asked))
			l.longestPauseMs = max(l.longestPauseMs, row.DelayMs)
		} else if prunedAt > 0 {
			row.DelayMs = max(0, v.created-lastEnd(sources))
		}
		for _, work := range v.works(sources, paired[v.name], row.VCores) {
			work.Fill(&row)
			l.rows = append(l.rows, row)
			row.Plan = nil
		}
		for _, s := range sources {
			read[s.vertex] = true
		}
	}
	l.last = nil
	for _, v := range vertices {
		l.end = max(l.end, v.end)
		if !read[v] {
			l.last = append(l.last, v.stage)
		}
	}
	if d.status != "SUCCEEDED" { // it went on after the last task that is kept
		l.end = max(l.end, d.ended)
	}
}

func (l *layout) sourcesIn(d *dag, vertices []*vertex) func(*vertex) []source {
	edges, known := d.edges()
	if known {
		return newGraph(edges, vertices).sources
	}
	// The log names the vertex of every attempt, so one that stands alone needs no plan.
	if d.forms&logForm == 0 || len(vertices) > 1 {
		l.unplanned = append(l.unplanned, vertices[0].dag)
	}
	return guessSources(vertices)
}

// rowOf returns a vertex's first row, without its times.
func (l *layout) rowOf(v *vertex, sources []source) traces.Tasks {
	s, known := l.history.sizeOf(v.key)
	l.unsized = l.unsized || !known
	row := traces.Tasks{Stage: v.stage, Count: 1, MemoryMB: s.memoryMB, VCores: s.vcores}
	row.PeakMemoryMB = usage.PeakMB(v.peakBytes(), s.memoryMB)
	var edges []traces.Edge
	for _, s := range sources {
		row.After = append(row.After, s.stage)
		if s.kind != traces.Shuffle {
			edges = append(edges, traces.Edge{Stage: s.stage, Kind: s.kind})
		}
	}
	if edges != nil {
		row.Plan = &traces.StagePlan{Edges: edges}
	}
	return row
}

func lastEnd(sources []source) (end int64) {
	for _, s := range sources {
		end = max(end, s.output.complete)
	}
	return end
}
