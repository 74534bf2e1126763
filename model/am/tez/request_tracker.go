package tez

import (
	"yarnsim/model"
	"yarnsim/model/am/internal/work"
	"yarnsim/sim"
)

// A taskRequest is an attempt that waits for a container.
type taskRequest struct {
	task     *task
	stats    *priorityStats
	places   *places    // nil if it prefers no host
	affinity *container // nil unless it prefers one
	removed  bool
}

// priorityStats holds the requests of one priority, which are all of one vertex. It is Tez's
// RequestPriorityStats, together with that priority's part of the table in YARN's AMRMClient.
type priorityStats struct {
	vertex        *vertex
	priority      int32
	localityCount int // the requests that name hosts
	anywhere      line
	lines         map[model.ResourceName]*line // of hosts and racks
	changed       []*line                      // since the last heartbeat
}

// A line holds the requests for one place in order. One that is removed is dropped when it comes to the front.
type line struct {
	place    model.ResourceName
	count    int32
	changed  bool
	requests []*taskRequest
}

// statsFor returns the requests at a vertex's usual priority, or at its higher one.
func (v *vertex) statsFor(higher bool) *priorityStats {
	step := 0
	if higher {
		step = 1
	}
	if v.requests[step] == nil {
		v.requests[step] = &priorityStats{vertex: v, priority: int32(v.priorityLowLimit() - 1 - step)}
	}
	return v.requests[step]
}

// isBlocked is isRequestBlocked: an ancestor of the vertex has requests.
func (v *vertex) isBlocked() bool { return v.dag.blocked.has(v) }

func (s *priorityStats) lineAt(place model.ResourceName) *line {
	if place == model.Anywhere {
		return &s.anywhere
	}
	return s.lines[place]
}

// first returns the oldest request for a place, or nil.
func (s *priorityStats) first(place model.ResourceName) *taskRequest {
	l := s.lineAt(place)
	if l == nil || l.count == 0 {
		return nil
	}
	for l.requests[0].removed {
		l.requests = l.requests[1:]
	}
	return l.requests[0]
}

// A requestTracker holds all requests. Like AMRMClient, it sends each count that was touched since the last heartbeat.
type requestTracker struct {
	clock      *sim.Clock
	wake       func()
	priorities work.SortedIndex[priorityStats] // those with requests
	// highestSince is when the first of them became so.
	highestSince sim.Time
	changed      []*priorityStats
}

func (t *requestTracker) isEmpty() bool { return t.priorities.Len() == 0 }

// at returns the requests of a priority, or nil if it has none.
func (t *requestTracker) at(priority int32) *priorityStats {
	if s := t.priorities.After(int64(priority) - 1); s != nil && s.priority == priority {
		return s
	}
	return nil
}

func (t *requestTracker) add(r *taskRequest) { t.count(r, 1) }

func (t *requestTracker) remove(r *taskRequest) {
	r.removed = true
	t.count(r, -1)
}

func (t *requestTracker) count(r *taskRequest, by int32) {
	s := r.stats
	if len(s.changed) == 0 {
		t.changed = append(t.changed, s)
		t.wake()
	}
	hadRequests, hadNoPreference := s.anywhere.count > 0, s.hasNoPreference()
	s.countAt(&s.anywhere, r, by)
	if r.places != nil {
		s.localityCount += int(by)
		s.countAtEach(r.places.hosts, r, by)
		s.countAtEach(r.places.racks, r, by)
	}
	if s.hasNoPreference() != hadNoPreference {
		s.vertex.signature.asking.file(noPreference, int64(s.priority), s, !hadNoPreference)
	}
	s.vertex.dag.blocked.countRequests(s.vertex, int(by))
	if (s.anywhere.count > 0) != hadRequests {
		t.file(s)
	}
}

// file adds a priority that has got its first request, or drops one that has lost its last.
func (t *requestTracker) file(s *priorityStats) {
	highest := t.priorities.First()
	if s.anywhere.count > 0 {
		t.priorities.Put(int64(s.priority), s)
	} else {
		t.priorities.Remove(int64(s.priority))
	}
	if t.priorities.First() != highest {
		t.highestSince = t.clock.Now()
	}
}

func (s *priorityStats) hasNoPreference() bool { return s.anywhere.count > 0 && s.localityCount == 0 }

func (s *priorityStats) countAtEach(places []model.ResourceName, r *taskRequest, by int32) {
	if s.lines == nil {
		s.lines = map[model.ResourceName]*line{}
	}
	for _, place := range places {
		if s.lines[place] == nil {
			s.lines[place] = &line{place: place}
		}
		s.countAt(s.lines[place], r, by)
	}
}

func (s *priorityStats) countAt(l *line, r *taskRequest, by int32) {
	wasEmpty := l.count == 0
	l.count += by
	if by > 0 {
		l.requests = append(l.requests, r)
	} else if l.count == 0 {
		l.requests = nil
	}
	if wasEmpty || l.count == 0 {
		s.vertex.signature.asking.file(l.place, int64(s.priority), s, wasEmpty)
	}
	if !l.changed {
		l.changed = true
		s.changed = append(s.changed, l)
	}
}

// appendAsks adds the counts that were touched to a heartbeat.
func (t *requestTracker) appendAsks(asks []model.Ask) []model.Ask {
	for _, s := range t.changed {
		for _, l := range s.changed {
			l.changed = false
			asks = append(asks, model.Ask{Priority: s.priority, Name: l.place, Count: l.count, Size: s.vertex.size, Label: s.vertex.label(), Stage: s.vertex.Name})
		}
		s.changed = s.changed[:0]
	}
	clear(t.changed)
	t.changed = t.changed[:0]
	return asks
}
