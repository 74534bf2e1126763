package sim

import (
	"math"
	"slices"

	"yarnsim/internal/prefetch"
)

// A Listener says which sleeping pulses of a Sweep must run after all. Its answers may change only
// when an event runs, never with time alone, and asking must change nothing.
type Listener interface {
	// Idle reports that no pulse is needed.
	Idle() bool
	// Needs reports whether the pulse with this index must run its next beat.
	Needs(index uint64) bool
}

// A Sweep holds many pulses of one kind and period by phase. Between two events it passes over the
// sleeping ones whose beats fall there, and runs those that its listener needs. So a beat that is not
// needed costs one question, and none while the listener is idle or after a whole period of refusals.
type Sweep struct {
	clock    *Clock
	listener Listener
	records  prefetch.Index // the listener, if it is one
	period   Time
	buckets  [][]member // by time modulo the period, each in order of rank
	occupied ring
	members  int
	glanced  Time // the first millisecond whose members have not been glanced at
	// No member has ever ranked outside these.
	lowest, highest uint64
}

type member struct {
	rank  uint64
	pulse *Pulse
}

// NewSweep gives the clock its one sweep.
func NewSweep(clock *Clock, period Time, listener Listener) *Sweep {
	clock.sweep = &Sweep{clock: clock, listener: listener, period: period, lowest: math.MaxUint64,
		buckets: make([][]member, period), occupied: newRing(int(period))}
	clock.sweep.records, _ = listener.(prefetch.Index)
	return clock.sweep
}

// Add takes in a pulse of the sweep's period, for good. No two may share an index.
func (s *Sweep) Add(p *Pulse) {
	if p.sweep == nil && p.running {
		s.insert(p, p.next)
	}
	p.sweep = s
}

func (s *Sweep) move(p *Pulse, beat Time) {
	if p.running {
		if p.phase == int(beat%s.period) {
			return
		}
		s.remove(p)
	}
	s.insert(p, beat)
}

// after returns the position of a bucket's first member whose rank is higher. Exits put many nodes in one phase.
func after(bucket []member, rank uint64) int {
	const shortStretch = 16 // up to here, walking beats halving
	low, high := 0, len(bucket)
	for high-low > shortStretch {
		if middle := (low + high) / 2; bucket[middle].rank <= rank {
			low = middle + 1
		} else {
			high = middle
		}
	}
	for low < len(bucket) && bucket[low].rank <= rank {
		low++
	}
	return low
}

func (s *Sweep) insert(p *Pulse, beat Time) {
	p.phase = int(beat % s.period)
	bucket, m := s.buckets[p.phase], member{p.timer.at.rank, p}
	s.buckets[p.phase] = slices.Insert(bucket, after(bucket, m.rank), m)
	s.occupied.set(p.phase)
	s.members++
	s.lowest, s.highest = min(s.lowest, m.rank), max(s.highest, m.rank)
}

func (s *Sweep) remove(p *Pulse) {
	bucket := s.buckets[p.phase]
	i := after(bucket, p.timer.at.rank) - 1
	copy(bucket[i:], bucket[i+1:])
	if s.buckets[p.phase] = bucket[:len(bucket)-1]; len(bucket) == 1 {
		s.occupied.clear(p.phase)
	}
	s.members--
}

// glanceAhead is for how many milliseconds the answers of the listener are prefetched.
const glanceAhead = 16

func (s *Sweep) glance(now Time) {
	from := max(s.glanced, now)
	s.glanced = now + glanceAhead
	for phase, left := int(from%s.period), s.glanced-from; left > 0; left-- {
		for _, m := range s.buckets[phase] {
			s.records.Glance(m.rank & indexBits)
		}
		if phase++; phase == len(s.buckets) {
			phase = 0
		}
	}
}

// isBetweenBeats reports, for the price of a few comparisons, that no beat can lie between the clock's moment and a limit.
func (s *Sweep) isBetweenBeats(limit Moment) bool {
	from := s.clock.reached
	return limit.Time == from.Time && (limit.rank <= s.lowest || from.rank >= s.highest)
}

// runBefore runs the first needed beat after the clock's moment and before the limit, if there is one.
func (s *Sweep) runBefore(limit Moment) bool {
	if s.members == 0 || s.isBetweenBeats(limit) || s.listener.Idle() {
		return false
	}
	from := s.clock.reached
	phase := int(from.Time % s.period)
	ahead := s.buckets[phase][after(s.buckets[phase], from.rank):]
	for now, end := from.Time, min(limit.Time, from.Time+s.period); now <= end; ahead = s.buckets[phase] {
		if now+glanceAhead/2 > s.glanced && s.records != nil {
			s.glance(now)
		}
		for _, m := range ahead {
			beat := Moment{now, m.rank}
			if !beat.Before(limit) {
				return false
			}
			if s.listener.Needs(m.rank&indexBits) && !m.pulse.timer.IsSet() && m.pulse.next <= now {
				s.clock.agenda.prefetch.Add((*pulseBeat)(m.pulse))
				s.clock.agenda.prefetch.Drain()
				m.pulse.catchUp()
				s.clock.reached = beat
				(*pulseBeat)(m.pulse).Fire()
				return true
			}
		}
		step := s.occupied.distance(phase)
		now += Time(step)
		if phase += step; phase >= int(s.period) {
			phase -= int(s.period)
		}
	}
	return false
}
