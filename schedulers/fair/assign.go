package fair

import (
	"yarnsim/model"
	"yarnsim/schedulers"
)

// Heartbeat serves those for whom containers were preempted on the node, then its reservation, and
// only without one the queues.
func (s *scheduler) Heartbeat(node *schedulers.Node) {
	s.followCluster()
	s.unused = s.unusedNow()
	if s.claimedNodes > 0 {
		s.serveClaims(node)
	}
	if node.Reservation != nil && s.serveReservation(node.Reservation) {
		return
	}
	before := node.Free
	for granted := 1; s.offerNode(node) && node.Reservation == nil; granted++ {
		if !s.assignsMore(granted, before.Minus(node.Free), before) {
			return
		}
	}
}

func (s *scheduler) assignsMore(granted int, taken, wasFree model.Resource) bool {
	switch {
	case !s.site.AssignMultiple:
		return false
	case s.site.DynamicMaxAssign:
		return taken.Times(2).FitsIn(wasFree)
	default:
		return s.site.MaxAssign <= 0 || granted < s.site.MaxAssign
	}
}

// The offer functions report whether somebody took or reserved the node. That reorders the
// rankings, so every loop over them ends there.

func (s *scheduler) offerNode(node *schedulers.Node) bool {
	for _, level := range s.levels {
		if s.offerQueue(s.root, node, node.Total, level.priority) {
			return true
		}
	}
	return false
}

func (s *scheduler) offerQueue(q *queue, node *schedulers.Node, room model.Resource, level int32) bool {
	room = q.within(room)
	if !s.exhaustive && !q.need.isMetBy(node, room, s.unused.VCores) {
		return false
	}
	if q.isLeaf {
		return s.offerLeaf(q, node, room, level)
	}
	for _, child := range q.asking {
		if s.offerQueue(child.owner, node, room, level) {
			return true
		}
	}
	q.need = needsNothing
	for _, child := range q.asking {
		q.need.includeQueue(child.owner)
	}
	return false
}

func (s *scheduler) offerLeaf(leaf *queue, node *schedulers.Node, room model.Resource, level int32) bool {
	lines := make([]*line, 0, 8)
	for _, l := range leaf.lines {
		if len(l.apps) > 0 && l.level == level && l.gate.admits(s.unused) && (s.exhaustive || l.need.isMetBy(node, room, s.unused.VCores)) {
			l.next, lines = 0, append(lines, l)
		}
	}
	for a := nextInOrder(lines); a != nil; a = nextInOrder(lines) {
		if !a.Blacklisted(node) && s.offerApp(a, node, room) {
			return true
		}
	}
	for _, l := range lines {
		l.need = needsNothing
		for _, seat := range l.apps {
			s.includeApp(&l.need, seat.owner)
		}
	}
	leaf.sumLines(s.unused.VCores)
	return false
}

// nextInOrder takes one step in merging some lines, or returns nil at their end.
func nextInOrder(lines []*line) *app {
	var first *line
	for _, l := range lines {
		if l.next < len(l.apps) && (first == nil || l.apps[l.next].before(&first.apps[first.next].rank)) {
			first = l
		}
	}
	if first == nil {
		return nil
	}
	first.next++
	return first.apps[first.next-1].owner
}

// offerApp lets the first priority decide that the maxima and its locality allow on the node. If
// that one neither fits nor reserves, the later ones are not tried.
func (s *scheduler) offerApp(a *app, node *schedulers.Node, room model.Resource) bool {
	for _, request := range a.Requests {
		if !request.Size.FitsIn(room) {
			continue
		}
		locality, accepts := s.considerNode(request, node)
		switch {
		case !accepts:
			continue
		case request.Size.FitsIn(node.Free):
			s.noteGrant(a, request, node, request.Size, locality)
			s.cluster.Allocate(node, request, locality)
			return true
		case s.mayReserve(a, request, node, locality):
			s.cluster.Reserve(node, request)
			s.recountWanted(a)
			return true
		}
		return false
	}
	return false
}

// noteGrant comes just before the books record a grant, which files the application afresh.
func (s *scheduler) noteGrant(a *app, request *schedulers.Request, node *schedulers.Node, size model.Resource, locality model.Locality) {
	s.tightenLocality(request, locality)
	if s.claimedNodes > 0 {
		s.settleClaim(node, a, size)
	}
	if !a.hasAM {
		a.hasAM, a.amSize = true, size
		s.addAM(a.queue, size)
	}
}
