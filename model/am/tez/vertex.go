package tez

import (
	"cmp"
	"slices"

	"yarnsim/model"
	"yarnsim/model/am/internal/work"
	"yarnsim/sim"
)

// A vertex is a stage of the trace while its DAG runs: Tez's VertexImpl.
type vertex struct {
	*vertexPlan
	dag                        *dag
	inputs, outputs            []edge    // the outputs in order of their sinks
	pairedSources, pairedSinks []*vertex // by one-to-one edges
	manager                    vertexManager
	sources                    *work.Sources // of what its tasks fetch; nil if they copy nothing while they wait
	readers                    []*vertex     // the sinks whose sources it is among

	awaited        int // the inputs that keep it from starting
	starting       sim.Timer
	started, ended bool // it has ended once it has started and has been complete

	tasks     []task // made when the first is needed
	done      int    // tasks whose output is there
	completed int    // tasks that have ever been done
	working   int
	fetching  work.SortedIndex[container] // by the index of their task, which waits for input
	// These count the sources that it needs whole, and the sinks that read it, which have tasks that are not done.
	incompleteSources, incompleteSinks int

	concurrency     int     // attempts that the task scheduler has been given
	pendingAttempts []*task // those that the limit on concurrency holds back

	// What the task scheduler keeps.
	signature *signature
	requests  [2]*priorityStats           // at its usual priority, and at the higher one
	assigned  work.SortedIndex[container] // in the order in which they got their tasks

	blocking blockedNode
	watchers slowStartIndex
}

func (v *vertex) isComplete() bool { return v.done == v.Tasks }

// hasYetToFetch reports whether a task still needs input. One that works has fetched it.
func (v *vertex) hasYetToFetch() bool { return v.done+v.working < v.Tasks }

func (v *vertex) task(index int) *task {
	if v.tasks == nil {
		v.tasks = make([]task, 0, v.Tasks)
		for _, row := range v.Rows {
			var hint *places
			if len(row.Hosts) > 0 {
				hosts, racks := v.dag.master.Env.Places(row)
				hint = &places{hosts, racks}
			}
			for range row.Count {
				v.tasks = append(v.tasks, task{vertex: v, row: row, hint: hint, index: int32(len(v.tasks))})
			}
		}
	}
	return &v.tasks[index]
}

func (v *vertex) startAfterDelay() {
	m := v.dag.master
	delay := v.delay
	if v.done > 0 { // an earlier ApplicationMaster has got past it
		delay = 0
	}
	work.InitTimer(&v.starting, m.Job.ID, sim.Func(v.start))
	m.clock.Set(&v.starting, m.Now()+delay)
}

func (v *vertex) start() {
	v.started = true
	v.manager.onVertexStarted()
	for _, e := range v.outputs {
		if !e.awaitsEnd() {
			e.sink.stopAwaiting()
		}
	}
	v.endIfComplete()
}

func (v *vertex) endIfComplete() {
	if v.ended || !v.isComplete() {
		return
	}
	v.ended = true
	for _, e := range v.outputs {
		if e.awaitsEnd() {
			e.sink.stopAwaiting()
		}
	}
}

func (v *vertex) stopAwaiting() {
	v.awaited--
	if v.awaited == 0 {
		v.startAfterDelay()
	}
}

// scheduleTask is how a vertex manager sets a task off.
func (v *vertex) scheduleTask(t *task) {
	if !t.done {
		v.scheduleAttempt(t)
	}
}

// scheduleAttempt is DAGScheduler's scheduleTaskWithLimit.
func (v *vertex) scheduleAttempt(t *task) {
	if limit := v.dag.maxConcurrency; limit > 0 && v.concurrency >= limit {
		v.pendingAttempts = append(v.pendingAttempts, t)
		v.dag.countHeldBack(+1)
		return
	}
	v.concurrency++
	t.request()
}

// attemptCompleted is DAGScheduler's taskCompleted.
func (v *vertex) attemptCompleted() {
	v.concurrency--
	if len(v.pendingAttempts) > 0 {
		next := v.pendingAttempts[0]
		v.pendingAttempts = v.pendingAttempts[1:]
		v.dag.countHeldBack(-1)
		v.scheduleAttempt(next)
	}
}

// countHeldBack changes how many attempts the limit on concurrency holds back.
func (d *dag) countHeldBack(change int) {
	heldBack := &d.master.heldBack
	*heldBack += change
	if *heldBack > 0 {
		d.master.SetPace(model.HeldBackBy("tez.am.vertex.max-task-concurrency"))
	} else {
		d.master.SetPace(model.Pace{})
	}
}

// countDone adds 1 or -1 to the number of tasks that are done.
func (v *vertex) countDone(by int) {
	wasComplete := v.isComplete()
	v.done += by
	v.dag.outputs.update(v)
	if v.isComplete() == wasComplete {
		return
	}
	v.dag.incomplete -= by
	for _, e := range v.outputs {
		if e.needsWholeSource() {
			e.sink.incompleteSources -= by
		}
	}
	for _, e := range v.inputs {
		if e.carriesData() {
			e.source.incompleteSinks -= by
			v.dag.outputs.update(e.source)
		}
	}
}

// resumeSinks sets the tasks to work that were waiting for the output of one that is done.
func (v *vertex) resumeSinks(t *task) {
	v.resumeReaders()
	if !v.isComplete() {
		for _, sink := range v.pairedSinks {
			if c := sink.fetching.After(int64(t.index) - 1); c != nil && c.task.index == t.index {
				c.run()
			}
		}
		return
	}
	for _, e := range v.outputs {
		if e.sink.incompleteSources == 0 {
			e.sink.resumeFetching()
		}
	}
}

func (v *vertex) resumeFetching() {
	for _, c := range slices.Collect(v.fetching.All()) {
		c.run()
	}
}

// tellSinks passes a task's first success on to the managers that can act on it, in order of their vertices.
func (v *vertex) tellSinks(t *task) {
	sinks := append(v.watchers.takeDue(v.completed), v.pairedSinks...)
	if v.completed == v.Tasks {
		for _, e := range v.outputs {
			if _, counts := e.sink.manager.(*inputReadyVertexManager); counts && e.needsWholeSource() {
				sinks = append(sinks, e.sink)
			}
		}
	}
	slices.SortFunc(sinks, func(a, b *vertex) int { return cmp.Compare(a.id, b.id) })
	for _, sink := range sinks {
		if sink.started {
			sink.manager.onSourceTaskCompleted(t)
		}
	}
}
