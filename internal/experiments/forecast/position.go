package forecast

// This file finds how far along an earlier run's shape a live application has got.

// A position is a point in some phases.
type position struct {
	phase  int     // the number of phases, once they are over
	doneMs float64 // of that phase's own time
	// held is the megabyte-milliseconds of containers that it took to get there.
	held float64
}

// walk follows phases for some time, with no more than capMB of containers.
func walk(phases []phase, capMB, ms float64) position {
	var at position
	for ; at.phase < len(phases); at.phase++ {
		p, pace := phases[at.phase], 1.0
		if p.busyMB > capMB {
			pace = capMB / p.busyMB
		}
		if ms*pace < p.ms {
			at.doneMs = ms * pace
			at.held += min(capMB, p.heldMB()) * ms
			break
		}
		at.held += min(capMB, p.heldMB()) * p.ms / pace
		ms -= p.ms / pace
	}
	return at
}

// retrace follows phases for some time at the pace of their replay, waits and all.
func retrace(phases []phase, ms float64) position {
	var at position
	for ; at.phase < len(phases); at.phase++ {
		p := phases[at.phase]
		share := min(1, ms/(p.ms+p.waitedMs))
		at.held += share * (p.heldMB()*p.ms + p.idleMB*p.waitedMs)
		if share < 1 {
			at.doneMs = share * p.ms
			break
		}
		ms -= p.ms + p.waitedMs
	}
	return at
}

// locate returns the position of an application that has run for some time, and has held so much. If that is less
// than the phases want, it is taken to have been kept to one size all along.
func locate(phases []phase, ranMs, held float64) position {
	const halvings = 12
	low, high := 0.0, peakMB(phases)
	found := walk(phases, high, ranMs)
	if found.held <= held {
		return found
	}
	for range halvings {
		middle := (low + high) / 2
		if at := walk(phases, middle, ranMs); at.held < held {
			low = middle
		} else {
			high, found = middle, at
		}
	}
	return found
}

// ahead returns what is left of the phases.
func (at position) ahead(phases []phase) []phase {
	rest := append([]phase(nil), phases[at.phase:]...)
	if len(rest) > 0 {
		rest[0].ms -= at.doneMs
	}
	return rest
}

// around returns the least that the phases put to work, and the most that they hold, within some time of the position.
func (at position) around(phases []phase, ms float64) (leastMB, mostMB float64) {
	here := phases[at.phase]
	leastMB, mostMB = here.busyMB, here.heldMB()
	for i, away := at.phase-1, at.doneMs; i >= 0 && away < ms; i-- {
		leastMB, mostMB, away = min(leastMB, phases[i].busyMB), max(mostMB, phases[i].heldMB()), away+phases[i].ms
	}
	for i, away := at.phase+1, here.ms-at.doneMs; i < len(phases) && away < ms; i++ {
		leastMB, mostMB, away = min(leastMB, phases[i].busyMB), max(mostMB, phases[i].heldMB()), away+phases[i].ms
	}
	return leastMB, mostMB
}

// scaled returns phases that are longer by one factor, and wider by another.
func scaled(phases []phase, longer, wider float64) []phase {
	changed := make([]phase, len(phases))
	for i, p := range phases {
		changed[i] = phase{p.busyMB * wider, p.idleMB * wider, p.ms * longer, p.waitedMs * longer, p.size}
	}
	// A launch does not grow with the work. If it did, those in line would ask in a random order.
	if len(phases) > 1 && phases[0].heldMB() == 0 && phases[0].ms < minuteMs {
		changed[0] = phases[0]
	}
	return changed
}
