package sim

import "slices"

// A Listener says which sleeping pulses of a Sweep must run after all. Its answers may change only
// when an event runs, never with time alone, and asking must change nothing.
type Listener interface {
	// Idle reports that no pulse is needed.
	Idle() bool
	// Needs reports whether the pulse with this index must run its next beat.
	Needs(index uint32) bool
}

// A Sweep holds many pulses of one kind and period by phase. Between two events it passes over the
// sleeping ones whose beats fall there, and runs those that its listener needs. So a beat that is not
// needed costs one question, and none while the listener is idle or after a whole period of refusals.
type Sweep struct {
	clock    *Clock
	listener Listener
	kind     Kind
	period   Time
	pulses   []*Pulse   // by index
	phases   [][]uint32 // the indexes of those that run, in order, by the time of their beats modulo the period
	occupied ring       // the phases that have any
	running  int
}

// NewSweep adds a sweep to the clock. No two pulses of one kind may share an index, even in different sweeps.
func NewSweep(clock *Clock, kind Kind, period Time, listener Listener) *Sweep {
	s := &Sweep{clock: clock, listener: listener, kind: kind, period: period, phases: make([][]uint32, period), occupied: newRing(int(period))}
	clock.sweeps = append(clock.sweeps, s)
	return s
}

// Add takes in a pulse of the sweep's kind and period, for good.
func (s *Sweep) Add(p *Pulse) {
	if p.sweep != nil {
		return
	}
	p.sweep = s
	for len(s.pulses) <= int(p.index()) {
		s.pulses = append(s.pulses, nil)
	}
	s.pulses[p.index()] = p
	if p.running {
		s.insert(p, p.next)
	}
}

func (s *Sweep) move(p *Pulse, beat Time) {
	if p.running {
		if p.phase == s.phaseOf(beat) {
			return
		}
		s.remove(p)
	}
	s.insert(p, beat)
}

func (s *Sweep) phaseOf(beat Time) int32 { return int32(beat % s.period) }

func (s *Sweep) insert(p *Pulse, beat Time) {
	p.phase = s.phaseOf(beat)
	indexes := s.phases[p.phase]
	i, _ := slices.BinarySearch(indexes, p.index())
	s.phases[p.phase] = slices.Insert(indexes, i, p.index())
	s.occupied.set(int(p.phase))
	s.running++
}

func (s *Sweep) remove(p *Pulse) {
	indexes := s.phases[p.phase]
	i, _ := slices.BinarySearch(indexes, p.index())
	s.phases[p.phase] = slices.Delete(indexes, i, i+1)
	if len(indexes) == 1 {
		s.occupied.clear(int(p.phase))
	}
	s.running--
}

// hasNoBeatBefore reports, for the price of a few comparisons, that no beat lies between the clock's moment and a limit.
func (s *Sweep) hasNoBeatBefore(limit Moment) bool {
	from := s.clock.reached
	return s.running == 0 || limit.Time == from.Time && (limit.kind() < s.kind || from.kind() > s.kind)
}

// stillToCome returns those of the current millisecond's pulses whose beat the clock has yet to reach.
func (s *Sweep) stillToCome(indexes []uint32) []uint32 {
	switch from := s.clock.reached; {
	case from.kind() < s.kind:
		return indexes
	case from.kind() > s.kind:
		return nil
	default:
		i, _ := slices.BinarySearch(indexes, uint32(from.rank&indexBits)+1)
		return indexes[i:]
	}
}

// firstNeeded returns the first needed beat after the clock's moment and before the limit, or nil.
func (s *Sweep) firstNeeded(limit Moment) (*Pulse, Moment) {
	if s.hasNoBeatBefore(limit) || s.listener.Idle() {
		return nil, limit
	}
	now := s.clock.Now()
	phase, end := int(s.phaseOf(now)), min(limit.Time, now+s.period)
	for indexes := s.stillToCome(s.phases[phase]); now <= end; indexes = s.phases[phase] {
		for _, index := range indexes {
			beat := Moment{now, rankOf(s.kind, uint64(index))}
			if !beat.Before(limit) {
				return nil, limit
			}
			if s.listener.Needs(index) && s.pulses[index].sleepsThrough(now) {
				return s.pulses[index], beat
			}
		}
		step := s.occupied.distance(phase)
		now += Time(step)
		phase += step
		if phase >= int(s.period) {
			phase -= int(s.period)
		}
	}
	return nil, limit
}
