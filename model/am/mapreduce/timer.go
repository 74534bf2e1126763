package mapreduce

import "yarnsim/sim"

// after posts an event, and returns the timer by which it can be cancelled.
func (j *job) after(span sim.Time, event sim.Handler) *sim.Timer {
	return j.master.Post(span, reviewedEvent{j, event})
}

// A reviewedEvent is one after which the job looks at what it has changed.
type reviewedEvent struct {
	job   *job
	event sim.Handler
}

func (e reviewedEvent) Fire() {
	e.event.Fire()
	e.job.review()
}
