package fair

import "yarnsim/model"

// A line holds those of a leaf's asking applications that the same checks let through, so that a
// backlog behind the AM share is passed over at once.
type line struct {
	lineKey
	apps ranking[app]
	need need
	gate amGate // for a line of applications without an AM
	next int    // the position of a walk
}

type lineKey struct {
	forAM  bool
	amSize model.Resource
	level  int32 // the priority, under absolute priority
}

func (s *scheduler) lineFor(a *app) *line {
	// An application is passed over while its demand equals its usage, so a new request waits for an update.
	if !a.isRunnable || len(a.Requests) == 0 || a.demand == a.Used {
		return nil
	}
	key := lineKey{level: a.App.Priority}
	if !a.hasAM {
		key.forAM, key.amSize = true, a.Requests[0].Size
	}
	for _, l := range a.queue.lines {
		if l.lineKey == key {
			return l
		}
	}
	l := &line{lineKey: key, need: needsNothing}
	if key.forAM {
		l.gate = s.amGateOf(a.queue, key.amSize)
	}
	a.queue.lines = append(a.queue.lines, l)
	return l
}

// refile brings an application's place and need up to date, and then those of its queues.
func (s *scheduler) refile(a *app) {
	s.recountWanted(a)
	l := s.lineFor(a)
	if old := a.line; old != l {
		if old != nil {
			old.apps.remove(&a.seat)
			s.levels.count(old.level, -1)
			if len(old.apps) == 0 {
				old.need = needsNothing
			}
		}
		if a.line = l; l != nil {
			s.levels.count(l.level, 1)
		}
	}
	s.reseat(a)
	s.refileLeaf(a.queue)
}

// reseat brings an application's place within its line up to date, and the line's need.
func (s *scheduler) reseat(a *app) {
	if l := a.line; l != nil {
		l.apps.put(&a.seat, s.standingOfApp(a))
		s.includeApp(&l.need, a)
	}
	if s.site.Preemption {
		a.fileAsDue()
	}
}

func (s *scheduler) includeApp(n *need, a *app) {
	for _, request := range a.Requests {
		n.size = n.size.Min(request.Size)
		if !n.busySize.FitsIn(request.Size) && (s.countsOffers(request) || s.mayReserveSomewhere(a, request)) {
			n.busySize = n.busySize.Min(request.Size)
		}
		if request.Size.FitsIn(a.queue.sureRoom) && !s.isDelayed(request) {
			return // it decides on every node, so the later ones are never tried
		}
	}
}

// refileLeaf brings the places and needs of a leaf and its ancestors up to date.
func (s *scheduler) refileLeaf(leaf *queue) {
	isAsking := leaf.sumLines(s.unused.VCores)
	for q := leaf; q.parent != nil; q = q.parent {
		parent := q.parent
		if isAsking {
			parent.asking.put(&q.seat, s.standingOfQueue(q))
			parent.need.includeQueue(q)
		} else if q.seat.isTaken {
			if parent.asking.remove(&q.seat); len(parent.asking) == 0 {
				parent.need = needsNothing
			}
		}
		isAsking = len(parent.asking) > 0
	}
	s.pass.Wake()
}

// sumLines sets a leaf's need from its lines, and reports whether anybody is in them.
func (q *queue) sumLines(unusedVCores int64) (isAsking bool) {
	q.need = needsNothing
	for _, l := range q.lines {
		if len(l.apps) == 0 {
			continue
		}
		isAsking = true
		switch least := l.gate.unused.VCores; {
		case l.gate.isShut:
		case least > unusedVCores:
			q.need.reopensAt = min(q.need.reopensAt, least)
		default:
			q.need.include(&l.need)
		}
	}
	return isAsking
}
