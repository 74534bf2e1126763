package spark

import (
	"math"

	"yarnsim/sim"
)

// scalerTick is how often Spark's manager looks.
const scalerTick = 100

// A scaler is dynamic allocation (ExecutorAllocationManager). It runs only the ticks that can change something.
type scaler struct {
	*dynamicSettings
	driver *driver
	timer  sim.Timer
	// initializing keeps the initial target until the first stage, or the first idle timeout.
	initializing bool
	addAt        sim.Time // when the backlog has lasted long enough; Never without a backlog
	idleAt       sim.Time // no executor can be removed before
}

func (s *scaler) init(d *driver) {
	*s = scaler{dynamicSettings: d.dynamic, driver: d, initializing: true, addAt: sim.Never, idleAt: sim.EndOfTime}
	d.initTimer(&s.timer, s.tick)
}

// noteIdle starts the timeout of an executor that has nothing to do.
func (s *scaler) noteIdle(e *executor) {
	if s.dynamicSettings == nil {
		return
	}
	e.idleSince = s.driver.clock.Now()
	e.profile.idle.add(e)
	s.idleAt = min(s.idleAt, e.idleSince+s.idle)
}

// reconsiderIdle is called when what kept an idle executor may have changed.
func (s *scaler) reconsiderIdle() { s.idleAt = min(s.idleAt, s.driver.clock.Now()) }

// demand returns how many tasks of a profile are pending, and how many executors would run them all.
func (s *scaler) demand(p *profile) (pending, needed int) {
	pending, copies := p.backlog.total.pending, p.backlog.total.copies
	needed = int(math.Ceil(float64(pending+copies+p.busy) * s.ratio / float64(p.slots)))
	if p.slots > 1 && needed == 1 && copies > 0 {
		needed++ // a copy must run on another host
	}
	return pending + copies, needed
}

// review follows the backlog, and sets the timer for the next tick that has something to do.
func (s *scaler) review() {
	if s.dynamicSettings == nil {
		return
	}
	d := s.driver
	now, next := d.clock.Now(), s.idleAt
	backlogged, growing := false, false
	for _, p := range d.profiles {
		pending, needed := s.demand(p)
		backlogged = backlogged || pending > 0
		growing = growing || p.toAdd > 1 || p.target < min(needed, s.most)
		if !s.initializing && p.target > max(needed, s.least) {
			next = now
		}
	}
	if !backlogged {
		s.addAt = sim.Never
		for _, p := range d.profiles {
			p.toAdd = 1
		}
	} else if s.addAt == sim.Never {
		s.addAt = now + s.backlog
	}
	if backlogged && growing {
		next = min(next, s.addAt)
	}
	if next == sim.EndOfTime {
		d.clock.Cancel(&s.timer)
		return
	}
	next = nextTick(max(now, next), scalerTick)
	if !s.timer.IsSet() || next != s.timer.Time() {
		d.clock.Set(&s.timer, next)
	}
}

// nextTick returns the first multiple of period from a time on.
func nextTick(from, period sim.Time) sim.Time { return (from + period - 1) / period * period }

func (s *scaler) tick() {
	d := s.driver
	now := d.clock.Now()
	anyTimedOut := s.timeOutExecutors(now)
	s.initializing = s.initializing && !anyTimedOut
	if s.initializing {
		return
	}
	due := s.addAt != sim.Never && now >= s.addAt
	for _, p := range d.profiles {
		if !p.inUse {
			continue
		}
		before := p.target
		if _, needed := s.demand(p); needed < p.target {
			p.target = max(needed, s.least)
			p.toAdd = 1
		} else if due {
			s.grow(p, needed)
		}
		if p.target > before {
			s.addAt = now + s.sustained
		}
		if p.target != before {
			d.allocator.hurry()
		}
	}
	for _, p := range d.profiles {
		s.removeExecutors(p)
	}
}

// removeExecutors releases those that have timed out, down to the target and the minimum.
func (s *scaler) removeExecutors(p *profile) {
	for p.idle.timedOut.Len() > 0 && p.running > max(s.least, p.target) {
		e := p.idle.timedOut.First()
		s.driver.allocator.master.Release(e.container)
		s.driver.lose(e, false)
	}
}

// grow raises the target by a step, which doubles for as long as all of it is needed (addExecutors).
func (s *scaler) grow(p *profile, needed int) {
	target := max(min(max(p.target, p.running)+p.toAdd, needed, s.most), s.least)
	if target-p.target == p.toAdd {
		p.toAdd *= 2
	} else {
		p.toAdd = 1
	}
	p.target = target
}

// timeOutExecutors reports whether any executor has been idle for too long, and finds the next such time.
// Without a shuffle service, one that holds output that is still to be read stays (ExecutorMonitor).
func (s *scaler) timeOutExecutors(now sim.Time) (found bool) {
	s.idleAt = sim.EndOfTime
	for _, p := range s.driver.profiles {
		next := p.idle.expire(now - s.idle)
		if next != nil {
			s.idleAt = min(s.idleAt, next.idleSince+s.idle)
		}
		found = found || p.idle.timedOut.Len() > 0
	}
	return found
}
