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
	// looksPerRuntime is how often, in a phase's mean runtime, the speculator looks for attempts that crowding has slowed.
	looksPerRuntime = 10
)

// runtimes describes the first attempt to succeed at each of a phase's tasks, from launch to success.
type runtimes struct {
	sum, count sim.Time
	// latestEnd is no earlier than the expected end of any attempt that might be given a rival, when that was last seen.
	latestEnd sim.Time
}

func (r *runtimes) add(runtime sim.Time) { r.sum, r.count = r.sum+runtime, r.count+1 }

func (r *runtimes) mean() sim.Time { return r.sum / r.count }

// A speculator starts a second attempt at a task when that is expected to end sooner than the first,
// by the rules of Hadoop's DefaultSpeculator. It sleeps while there can be no such task.
type speculator struct {
	job   *job
	pulse sim.Pulse
	look  sim.Timer // at the pace of attempts that share their nodes, of which no event tells
}

func (s *speculator) start(j *job) {
	s.job = j
	period := j.settings.speculation.afterNone
	s.pulse.Init(j.clock, speculationRound, uint64(j.master.Job.ID), period, false, s)
	j.master.InitTimer(&s.look, sim.Func(s.lookAtPaces))
	s.look.Background = true
	if j.settings.maps.speculative || j.settings.reduces.speculative {
		s.pulse.Start(j.clock.Now() + period)
	}
}

func (s *speculator) stop() {
	s.pulse.Stop()
	s.job.clock.Cancel(&s.look)
}

// review wakes the speculator if it may have something to do. It takes constant time.
func (s *speculator) review() {
	j := s.job
	for _, p := range j.phases() {
		if s.mayGain(p) {
			s.pulse.Wake()
		}
		if p.shares && !s.look.IsSet() && !p.isDone() && s.isOpen(p) && j.master.Alive() {
			j.clock.Set(&s.look, j.clock.Now()+max(s.pulse.Period(), p.runtimes.mean()/looksPerRuntime))
		}
	}
}

func (s *speculator) lookAtPaces() {
	for _, p := range s.job.phases() {
		for a := p.assigned.first; a != nil && p.shares; a = a.next {
			if a.state == attemptRunning {
				p.runtimes.latestEnd = max(p.runtimes.latestEnd, a.run.latestEnd())
			}
		}
	}
	s.review()
}

func (s *speculator) mayGain(p *phase) bool {
	return s.isOpen(p) && p.runtimes.latestEnd > s.job.clock.Now()+p.runtimes.mean()
}

// isOpen reports whether a task of the phase may be given a rival, if it is slow enough.
func (s *speculator) isOpen(p *phase) bool {
	j := s.job
	// While tasks wait for a container, a rival would only join them.
	if !p.speculative || p.scheduled.len > 0 || !p.isMaps() && j.allocator.heldBack.len > 0 || j.state != jobRunning {
		return false
	}
	return p.runtimes.count > 0 && float32(p.completed)/float32(len(p.tasks)) >= leastDoneToSpeculate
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
		if a.task.live() > 1 {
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
