package mapreduce

import "yarnsim/sim"

// A jobTimer brings an event to a job later, unless the AM's process has ended by then.
type jobTimer struct {
	timer sim.Timer
	job   *job
	event sim.Handler
}

// after posts an event, and returns the timer by which it can be cancelled.
func (j *job) after(span sim.Time, event sim.Handler) *sim.Timer {
	t := &jobTimer{job: j, event: event}
	j.master.InitTimer(&t.timer, t)
	j.clock.Set(&t.timer, j.clock.Now()+span)
	return &t.timer
}

func (t *jobTimer) Fire() {
	if t.job.master.Alive() {
		t.event.Fire()
		t.job.review()
	}
}
