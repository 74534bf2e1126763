package mapreduce

import (
	"yarnsim/model"
	"yarnsim/sim"
)

const (
	// speculationRound ranks a round after every heartbeat of its millisecond.
	speculationRound = model.MasterStep + 1
	// firstReport is how long a task works before its AM knows its pace.
	firstReport = 3 * sim.Second
	// leastDoneToSpeculate is the share of a phase's tasks that must have ended.
	leastDoneToSpeculate = 0.05
)

// runtimes describes the first attempt to succeed at each of a phase's tasks, from launch to success.
type runtimes struct {
	sum, count sim.Time
	// latestEnd is no earlier than the expected end of any attempt that might be given a rival.
	latestEnd sim.Time
}

func (r *runtimes) add(runtime sim.Time) { r.sum, r.count = r.sum+runtime, r.count+1 }

func (r *runtimes) mean() sim.Time { return r.sum / r.count }

// A speculator starts a second attempt at a task when that is expected to end sooner than the first,
// by the rules of Hadoop's DefaultSpeculator. It sleeps while there can be no such task.
type speculator struct {
	job   *job
	pulse sim.Pulse
}

func (s *speculator) start(j *job) {
	s.job = j
	period := j.settings.speculation.afterNone
	s.pulse.Init(j.clock, speculationRound, uint64(j.master.Job.ID), period, false, s)
	if j.settings.maps.speculative || j.settings.reduces.speculative {
		s.pulse.Start(j.clock.Now() + period)
	}
}

// review wakes the speculator if it may have something to do. It takes constant time.
func (s *speculator) review() {
	if s.mayGain(&s.job.maps) || s.mayGain(&s.job.reduces) {
		s.pulse.Wake()
	}
}

func (s *speculator) mayGain(p *phase) bool {
	j := s.job
	// While tasks wait for a container, a rival would only join them.
	if !p.speculative || p.scheduled.len > 0 || !p.isMaps() && j.allocator.heldBack.len > 0 || j.state != jobRunning {
		return false
	}
	return p.runtimes.count > 0 && float32(p.completed)/float32(len(p.tasks)) >= leastDoneToSpeculate &&
		p.runtimes.latestEnd > j.clock.Now()+p.runtimes.mean()
}

// Fire is one round.
func (s *speculator) Fire() {
	j := s.job
	for _, p := range j.phases() {
		if !s.mayGain(p) {
			continue
		}
		if t := s.choose(p); t != nil {
			t.fire(tAddSpecAttempt)
			s.pulse.Start(j.clock.Now() + j.settings.speculation.afterOne)
		}
	}
	j.review()
}

// choose returns the task that would gain most, if one would and the phase may have another rival.
func (s *speculator) choose(p *phase) *task {
	now := s.job.clock.Now()
	var best *task
	bestEnd := now + p.runtimes.mean()
	running, rivals := 0, 0
	p.runtimes.latestEnd = 0
	for a := p.assigned.first; a != nil; a = a.next {
		if a.state != attemptRunning {
			continue
		}
		if a.task.count(attemptRunning) > 1 {
			rivals++
			continue
		}
		running++
		p.runtimes.latestEnd = max(p.runtimes.latestEnd, a.run.latestEnd())
		if end := a.run.expectedEnd(now); end > bestEnd {
			best, bestEnd = a.task, end
		}
	}
	speculating := rivals / 2
	limits := &s.job.settings.speculation
	if speculating >= max(limits.minimum, int(limits.shareOfAll*float64(len(p.tasks))), int(limits.shareOfRunning*float64(running+speculating))) {
		return nil
	}
	return best
}
