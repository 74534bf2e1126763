package tez

import (
	"slices"

	"yarnsim/model"
	"yarnsim/traces"
)

// A task is Tez's TaskImpl. It has one attempt at a time.
type task struct {
	vertex *vertex
	row    *traces.Tasks
	hint   *places    // nil if it prefers no host
	pair   *task      // the source task whose container it prefers, in place of the hint
	ranIn  *container // of its success, if a task of a sink may prefer that

	lastRanIn                *model.Container // for the message, if it fails
	node                     model.NodeID     // where its output is, once done
	index, tries, failures   int32
	working, done, completed bool // completed stays set when the output is lost
}

// places are some hosts and their racks.
type places struct{ hosts, racks []model.ResourceName }

// request hands an attempt to the task scheduler (TaskAttemptImpl's ScheduleTaskattemptTransition).
// Only an attempt after a failure counts as rescheduled, and one after a kill does not.
func (t *task) request() {
	d := t.vertex.dag
	rescheduled := t.failures > 0
	r := &taskRequest{task: t, stats: t.vertex.statsFor(rescheduled && d.rescheduleHigherPriority)}
	switch {
	case rescheduled && d.rescheduleRelaxedLocality:
	case t.pair != nil:
		d.master.scheduler.setAffinity(r, t.pair.ranIn)
	default:
		r.places = t.hint
	}
	d.master.scheduler.addTaskRequest(r)
}

// hasInput reports whether the task can do its own work. Until then it only holds a container.
func (t *task) hasInput() bool {
	for _, source := range t.vertex.pairedSources {
		if !source.task(int(t.index)).done {
			return false
		}
	}
	return t.vertex.incompleteSources == 0
}

func (t *task) isNeededByItsPair() bool {
	return slices.ContainsFunc(t.vertex.pairedSinks, func(sink *vertex) bool {
		reader := sink.task(int(t.index))
		return !reader.done && !reader.working
	})
}

// succeeded ends the task. Its container is offered to others before the vertex hears of that, as in Tez.
func (t *task) succeeded(c *container) {
	v := t.vertex
	first := !t.completed
	t.markDone(c.Node)
	if len(v.pairedSinks) > 0 {
		t.ranIn = c
	}
	v.dag.master.clock.Achieve()
	v.dag.master.scheduler.deallocateSucceeded(c)
	v.resumeSinks(t)
	v.attemptCompleted()
	if first {
		v.tellSinks(t)
	}
	v.endIfComplete()
	if v.dag.incomplete == 0 {
		v.dag.master.dagFinished("")
	}
}

func (t *task) markDone(node model.NodeID) {
	if !t.completed {
		t.completed = true
		t.vertex.completed++
	}
	t.done = true
	t.lastRanIn = nil
	t.node = node
	t.vertex.countDone(1)
	for _, reader := range t.vertex.readers {
		reader.sources.Add(node)
	}
}

func (t *task) markLost() {
	t.done = false
	t.ranIn = nil
	t.vertex.countDone(-1)
	for _, reader := range t.vertex.readers {
		reader.sources.Remove(t.node)
	}
}
