package fair

import (
	"math"

	"yarnsim/model"
	"yarnsim/schedulers"
)

// A need is the least that a node must offer before a heartbeat can change anything in a part of
// the tree. It may be too low, but never too high: every change lowers it at once, up to the root,
// and a walk that finds nothing raises it again on its way back.
type need struct {
	// size is at most every size that is asked for.
	size model.Resource
	// busySize is at most every size that acts on a node without room: it may reserve, or it counts its offers.
	busySize model.Resource
	// The sizes leave out AMs whose share goes by the cluster's unused vcores, and waits for more of
	// them. So they hold only while fewer than reopensAt are unused.
	reopensAt int64
}

var needsNothing = need{model.Unbounded(), model.Unbounded(), math.MaxInt64}

func (n *need) include(o *need) {
	n.size = n.size.Min(o.size)
	n.busySize = n.busySize.Min(o.busySize)
	n.reopensAt = min(n.reopensAt, o.reopensAt)
}

func (n *need) includeQueue(q *queue) { n.includeWithin(&q.need, q) }

// includeWithin includes as much of another need as a queue's maximum leaves.
func (n *need) includeWithin(o *need, q *queue) {
	if !q.capped {
		n.include(o)
		return
	}
	room, left := q.max.Minus(q.Used), *o
	if !left.busySize.FitsIn(room) {
		left.busySize = model.Unbounded()
	}
	if !left.size.FitsIn(room) {
		left.size = model.Unbounded()
	}
	n.include(&left)
}

// isMetBy reports whether a node is worth offering, when maxima allow containers of up to room.
func (n *need) isMetBy(node *schedulers.Node, room model.Resource, unusedVCores int64) bool {
	return n.size.FitsIn(node.Free) && n.size.FitsIn(room) || n.busySize.FitsIn(room) || unusedVCores >= n.reopensAt
}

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

// Idle reports that nothing is asked for that the limits let through, and that no node is spoken for.
func (s *scheduler) Idle() bool {
	root := s.root
	return !s.resized && s.claimedNodes == 0 && s.wantedReservations == 0 &&
		s.unusedVCores() < root.need.reopensAt && !root.need.size.FitsIn(root.within(s.total))
}

// Needs reports whether a heartbeat could grant, reserve or give up something on a node, or count as an offer.
func (s *scheduler) Needs(node *schedulers.Node) bool {
	if s.resized || s.claimedNodes > 0 && len(claimsOn(node).claims) > 0 {
		return true
	}
	if reservation := node.Reservation; reservation != nil {
		return reservation.Size.FitsIn(node.Free) || !s.isValid(reservation, s.unusedNow())
	}
	return s.root.need.isMetBy(node, s.root.within(node.Total), s.unusedVCores())
}

func (s *scheduler) unusedVCores() int64 { return max(s.total.VCores-s.root.Used.VCores, 0) }
