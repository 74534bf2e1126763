package tez

import (
	"cmp"
	"slices"
	"strings"

	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/model/am/internal/work"
	"yarnsim/sim"
)

// A plan is all the DAGs of an application, and how far they have come.
type plan struct {
	vertices   []*vertex // by stage
	byPriority []*vertex
	shapes     int // of container
	progress   *work.Progress

	slowStarters *slowStartIndex
	outputs      outputIndex
}

// A vertex is a stage of the trace. One named "query/Map_1" belongs to the DAG "query".
type vertex struct {
	work.Stage
	index, priority int
	depth           int // from the roots of its DAG
	size            model.Resource
	shape           int // vertices of one size and label share a shape, and containers: Tez compares Java options, which follow the size
	peakMB          int32
	sources, sinks  []*vertex // its parents and children within its DAG
	// slowStarts is set if it has only such parents, and no delay: then it can start before they end.
	slowStarts bool
	due        bool // all its parents have finished
	// These count its sources and its sinks that have tasks which are not done.
	incompleteSources, incompleteSinks int

	tasks     []task  // made when the first is scheduled
	scheduled int     // how many of them have been
	wanted    int     // how many would have been, but for the limit on concurrency
	queue     []*task // those that wait for a container
	done      int
	waitsFrom sim.Time // when its queue last formed or moved
}

type task struct {
	vertex                 *vertex
	work                   sim.Time
	node                   model.NodeID // where its output is, once done
	index, tries, failures int32
	done                   bool
}

func dagOf(stage string) string { return stage[:max(0, strings.IndexByte(stage, '/'))] }

func newPlan(env *am.Env, job *am.Job, rule slowStart) *plan {
	type shape struct {
		size  model.Resource
		label string
	}
	stages := work.Stages(job.App)
	p := &plan{progress: work.NewProgress(env.Clock, job.ID, stages)}
	shapes := map[shape]int{}
	for i, stage := range stages {
		v := &vertex{Stage: stage, index: i, depth: -1}
		for _, row := range stage.Rows {
			v.size = v.size.Max(env.Size(row))
			v.peakMB = max(v.peakMB, row.PeakMemoryMB)
		}
		own := shape{v.size, v.Rows[0].Label}
		if _, known := shapes[own]; !known {
			shapes[own] = len(shapes)
		}
		v.shape = shapes[own]
		p.vertices = append(p.vertices, v)
	}
	p.shapes = len(shapes)
	p.link()
	p.prioritize()
	p.slowStarters = newSlowStartIndex(rule, p.vertices)
	return p
}

// link joins the vertices of each DAG.
func (p *plan) link() {
	for _, v := range p.vertices {
		for _, i := range v.Parents {
			if parent := p.vertices[i]; dagOf(parent.Name) == dagOf(v.Name) {
				v.sources = append(v.sources, parent)
				v.incompleteSources++
				parent.sinks = append(parent.sinks, v)
				parent.incompleteSinks++
			}
		}
		v.slowStarts = len(v.sources) > 0 && len(v.sources) == len(v.Parents) && v.Delay == 0
	}
}

// prioritize orders the vertices by depth and then by number, as DAGScheduler does. Only the order matters.
func (p *plan) prioritize() {
	p.byPriority = slices.SortedStableFunc(slices.Values(p.vertices), func(a, b *vertex) int {
		return cmp.Compare(a.distanceFromRoot(), b.distanceFromRoot())
	})
	for priority, v := range p.byPriority {
		v.priority = priority
	}
}

func (v *vertex) distanceFromRoot() int {
	if v.depth < 0 {
		v.depth = 0
		for _, source := range v.sources {
			v.depth = max(v.depth, source.distanceFromRoot()+1)
		}
	}
	return v.depth
}

// hasInput reports whether the vertex's tasks can do their own work. Until then they only hold a container.
func (v *vertex) hasInput() bool { return v.due && v.incompleteSources == 0 }

func (v *vertex) isComplete() bool { return v.done >= v.Tasks }

// countDone adds 1 or -1 to the number of a vertex's tasks that are done.
func (p *plan) countDone(v *vertex, by int) {
	wasComplete := v.isComplete()
	v.done += by
	p.outputs.update(v)
	if v.isComplete() == wasComplete {
		return
	}
	for _, sink := range v.sinks {
		sink.incompleteSources -= by
	}
	for _, source := range v.sources {
		source.incompleteSinks -= by
		p.outputs.update(source)
	}
}

// take returns the tasks that are to be scheduled for the total to reach n.
func (v *vertex) take(n int) []task {
	if n <= v.scheduled {
		return nil
	}
	if v.tasks == nil {
		v.tasks = make([]task, 0, v.Tasks)
		for _, row := range v.Rows {
			for range row.Count {
				v.tasks = append(v.tasks, task{vertex: v, work: sim.Time(row.DurationMs), index: int32(len(v.tasks))})
			}
		}
	}
	from := v.scheduled
	v.scheduled = min(n, v.Tasks)
	return v.tasks[from:v.scheduled]
}
