package tez

import "math"

// slowStart schedules a vertex's tasks while its sources still run: from none to all, as the least
// advanced source goes from one fraction of its tasks to the other (ShuffleVertexManagerBase).
type slowStart struct{ from, to float32 }

// tasksToSchedule returns how many of a vertex's tasks should have been scheduled.
func (r slowStart) tasksToSchedule(v *vertex) int {
	tasks := v.Tasks
	for _, source := range v.sources {
		tasks = min(tasks, r.allowedBy(source, source.done, v))
	}
	return tasks
}

// allowedBy returns how many of a sink's tasks one source allows, when so many of its own are done.
func (r slowStart) allowedBy(source *vertex, done int, sink *vertex) int {
	fraction := float32(done) / float32(source.Tasks)
	share := float32(1)
	if r.to > r.from {
		share = min(1, max(0, (fraction-r.from)/(r.to-r.from)))
	} else if fraction < r.from {
		share = 0
	}
	return int(math.Ceil(float64(share * float32(sink.Tasks))))
}
