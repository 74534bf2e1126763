package tez

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"yarnsim/model"
	"yarnsim/model/am/internal/work"
	"yarnsim/sim"
	"yarnsim/traces"
)

// A dagPlan is what a client submits. A stage named "query/Map_1" is a vertex of the DAG "query".
type dagPlan struct {
	*settings
	app      model.AppID // its client
	name     string
	vertices []*vertexPlan // by id
	after    []*dagPlan
	// pause is how long its client waits before it submits it: the least delay of its roots.
	pause   sim.Time
	endedAt sim.Time
}

type vertexPlan struct {
	*work.Stage
	stage, id int // its places in the application and in the DAG
	dag       *dagPlan
	edges     []edgePlan // from its own DAG
	delay     sim.Time   // without the DAG's pause
	size      model.Resource
	peak      model.Peak
	computes  bool // its tasks know their cores
	distance  int  // from the roots
}

type edgePlan struct {
	source *vertexPlan
	kind   traces.EdgeKind
}

// newPlans returns an application's DAGs in the order in which they run: each after those that it follows, and else as in the trace.
func newPlans(app *traces.App, s *settings) ([]*dagPlan, error) {
	stages := work.Stages(app)
	vertices := make([]vertexPlan, len(stages))
	byName := map[string]*dagPlan{}
	var plans []*dagPlan
	for i, name := range dagNames(stages) {
		if byName[name] == nil {
			byName[name] = &dagPlan{settings: s, name: name}
			plans = append(plans, byName[name])
		}
		p := byName[name]
		vertices[i] = vertexPlan{Stage: &stages[i], stage: i, id: len(p.vertices), dag: p, delay: stages[i].Delay, distance: -1}
		p.vertices = append(p.vertices, &vertices[i])
	}
	for i := range vertices {
		v := &vertices[i]
		for j, parent := range v.Parents {
			if source := &vertices[parent]; source.dag == v.dag {
				v.edges = append(v.edges, edgePlan{source, v.Edges[j]})
			} else {
				v.dag.after = append(v.dag.after, source.dag)
			}
		}
	}
	for _, p := range plans {
		p.findPause()
		for _, v := range p.vertices {
			if v.priorityLowLimit() > maxInt {
				return nil, fmt.Errorf("the vertex %.80q lies too deep in a DAG of %d for Tez to number its priority; split the DAG", v.Name, len(p.vertices))
			}
		}
	}
	return inRunningOrder(plans), nil
}

// dagNames returns the DAG of each stage. DAGs that wait for each other cannot run in turn, so they are one, with the name of the first.
func dagNames(stages []work.Stage) []string {
	names := make([]string, len(stages))
	firstStage := map[string]simple.Node{}
	for i := range slices.Backward(stages) {
		names[i] = traces.DAGOf(stages[i].Name)
		firstStage[names[i]] = simple.Node(i)
	}
	waits := simple.NewDirectedGraph()
	for i := range stages {
		for _, parent := range stages[i].Parents {
			if names[parent] != names[i] {
				waits.SetEdge(simple.Edge{F: firstStage[names[i]], T: firstStage[names[parent]]})
			}
		}
	}
	merged := map[string]string{}
	for _, circle := range topo.TarjanSCC(waits) {
		first := slices.MinFunc(circle, func(a, b graph.Node) int { return cmp.Compare(a.ID(), b.ID()) })
		for _, member := range circle {
			merged[names[member.ID()]] = names[first.ID()]
		}
	}
	for i, name := range names {
		if into, ok := merged[name]; ok {
			names[i] = into
		}
	}
	return names
}

func (p *dagPlan) findPause() {
	roots := slices.DeleteFunc(slices.Clone(p.vertices), func(v *vertexPlan) bool { return len(v.edges) > 0 })
	p.pause = slices.MinFunc(roots, func(a, b *vertexPlan) int { return cmp.Compare(a.delay, b.delay) }).delay
	for _, v := range roots {
		v.delay -= p.pause
	}
}

func inRunningOrder(plans []*dagPlan) (ordered []*dagPlan) {
	placed := map[*dagPlan]bool{}
	var place func(plans []*dagPlan)
	place = func(plans []*dagPlan) {
		for _, p := range plans {
			if !placed[p] {
				placed[p] = true
				place(p.after)
				ordered = append(ordered, p)
			}
		}
	}
	place(plans)
	return ordered
}

func (v *vertexPlan) distanceFromRoot() int {
	if v.distance < 0 {
		v.distance = 0
		for _, e := range v.edges {
			v.distance = max(v.distance, e.source.distanceFromRoot()+1)
		}
	}
	return v.distance
}

// priorityLowLimit is DAGScheduler's: each vertex has three numbers of its own, and those nearer the roots have the lower.
func (v *vertexPlan) priorityLowLimit() int {
	return (v.distanceFromRoot()+1)*len(v.dag.vertices)*3 + v.id*3
}

func (v *vertexPlan) label() string { return v.Rows[0].Label }

func (v *vertexPlan) hasEdge(kind traces.EdgeKind) bool {
	return slices.ContainsFunc(v.edges, func(e edgePlan) bool { return e.kind == kind })
}
