package tez

import (
	"cmp"
	"fmt"
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

// A dag is a DAG that runs in one ApplicationMaster: Tez's DAGImpl.
type dag struct {
	*dagPlan
	master     *dagAppMaster
	vertices   []*vertex // by id
	incomplete int       // of them
	over       bool

	blocked blockedIndex
	outputs outputIndex
}

func newDAG(plan *dagPlan, master *dagAppMaster) *dag {
	d := &dag{dagPlan: plan, master: master, incomplete: len(plan.vertices)}
	for _, p := range plan.vertices {
		d.vertices = append(d.vertices, &vertex{vertexPlan: p, dag: d, awaited: len(p.edges)})
	}
	for _, v := range d.vertices {
		for _, e := range v.edges {
			connect(d.vertices[e.source.id], v, e.kind)
		}
		v.prepareSources()
		v.manager = assignVertexManager(v)
	}
	return d
}

// An edge joins two vertices of a DAG.
type edge struct {
	source, sink *vertex
	kind         traces.EdgeKind
}

func connect(source, sink *vertex, kind traces.EdgeKind) {
	if kind == traces.OneToOne && source.Tasks != sink.Tasks {
		kind = traces.Broadcast // the tasks cannot be paired, so each waits for them all
	}
	e := edge{source, sink, kind}
	source.outputs = append(source.outputs, e)
	sink.inputs = append(sink.inputs, e)
	if kind == traces.OneToOne {
		source.pairedSinks = append(source.pairedSinks, sink)
		sink.pairedSources = append(sink.pairedSources, source)
	}
	if e.needsWholeSource() {
		sink.incompleteSources++
	}
	if e.carriesData() {
		source.incompleteSinks++
	}
}

func (e edge) carriesData() bool      { return e.kind != traces.Order }
func (e edge) needsWholeSource() bool { return e.kind == traces.Shuffle || e.kind == traces.Broadcast }

// awaitsEnd reports whether the sink starts only after its source has ended. Otherwise it starts when that has started.
func (e edge) awaitsEnd() bool { return e.kind == traces.Order || e.sink.delay > 0 }

// recover takes over what an earlier ApplicationMaster had recorded of the tasks.
func (d *dag) recover(earlier *dag) {
	for id, v := range d.vertices {
		for i, old := range earlier.vertices[id].tasks {
			t := v.task(i)
			t.failures = old.failures
			if old.done {
				t.markDone(old.node)
			}
		}
	}
}

func (d *dag) start() {
	for _, v := range d.vertices {
		if len(v.inputs) == 0 {
			v.startAfterDelay()
		}
	}
}

// stop cancels the DAG's timers, and makes it pass over whatever it still hears.
func (d *dag) stop() {
	d.over = true
	for _, v := range d.vertices {
		d.master.clock.Cancel(&v.starting)
	}
}

// attemptEnded runs a task again whose attempt was killed or has failed.
func (d *dag) attemptEnded(t *task, failed bool) {
	if d.over {
		return
	}
	t.vertex.attemptCompleted()
	d.reschedule(t, failed)
}

func (d *dag) reschedule(t *task, failed bool) {
	if d.over {
		return
	}
	if failed {
		t.failures++
	}
	if int(t.failures) < d.maxTaskFailures {
		t.vertex.scheduleAttempt(t)
		return
	}
	d.master.dagFinished(fmt.Sprintf("task %d of vertex %s failed %d times%s", t.index, t.vertex.Name, t.failures, d.causeOfFailure(t)))
}

// causeOfFailure ends the message about a task's last attempt. After a kill for memory, more attempts would not help.
func (d *dag) causeOfFailure(t *task) string {
	if t.lastRanIn == nil || !t.lastRanIn.KilledForMemory() {
		return " (tez.am.task.max.failed.attempts)"
	}
	if site := d.master.Env.Settings; site.Int(hiveTaskMemoryKey, 0) > 0 { // it overrules Tez's own
		return t.lastRanIn.MemoryAdvice(hiveTaskMemoryKey)
	}
	return t.lastRanIn.MemoryAdvice(taskMemoryKey)
}

// loseOutputs fails the tasks whose output was on some nodes and has yet to be fetched.
func (d *dag) loseOutputs(nodes []model.NodeID) {
	var lost []*task
	// Deeper vertices come first, since running them again needs their own input.
	for v := d.outputs.deepest(); v != nil; v = d.outputs.above(v) {
		wholeIsNeeded := slices.ContainsFunc(v.outputs, func(e edge) bool { return e.needsWholeSource() && e.sink.hasYetToFetch() })
		for i := range v.tasks {
			t := &v.tasks[i]
			if t.done && slices.Contains(nodes, t.node) && (wholeIsNeeded || t.isNeededByItsPair()) {
				t.markLost()
				d.master.Job.Account.Lose(sim.Time(t.row.DurationMs))
				lost = append(lost, t)
			}
		}
	}
	slices.SortStableFunc(lost, func(a, b *task) int { return cmp.Compare(a.vertex.priorityLowLimit(), b.vertex.priorityLowLimit()) })
	for _, t := range lost {
		d.reschedule(t, true)
	}
}
