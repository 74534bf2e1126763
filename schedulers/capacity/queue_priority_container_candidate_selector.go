package capacity

import (
	"cmp"
	"slices"

	"yarnsim/schedulers"
)

// A queuePriorityCandidateSelector clears the nodes that queues below their guarantee have long had
// reserved, at the cost of queues of lower priority.
type queuePriorityCandidateSelector struct{ *preemptionRound }

func (s queuePriorityCandidateSelector) selectCandidates() {
	reservations := s.reservedContainers()
	slices.SortStableFunc(reservations, s.compare)
	promised := map[*tempQueue]resource{}
	for _, reservation := range reservations {
		if s.cs.cluster.Clock.Now()-reservation.Since < s.settings.PriorityDelay {
			s.awaitsDelay = true
			continue
		}
		q := s.tempQueueOf(reservation)
		if !s.cs.less(q.used.Minus(q.real.reserved).Plus(promised[q]), q.guarantee) {
			continue
		}
		containers, enough := s.candidatesOnNode(reservation)
		if !enough {
			continue
		}
		promised[q] = promised[q].Plus(reservation.Size)
		for _, c := range containers {
			s.totalPreemptionAllowed = s.totalPreemptionAllowed.Minus(c.Size)
			s.addCandidate(c)
		}
	}
}

// candidatesOnNode returns the containers to take from a reserved node, and whether they make room.
func (s queuePriorityCandidateSelector) candidatesOnNode(reservation *schedulers.Container) (containers []*schedulers.Container, enough bool) {
	cs, room, budget := s.cs, reservation.Node.Free, s.totalPreemptionAllowed
	for _, c := range slices.SortedStableFunc(slices.Values(reservation.Node.Containers), s.compare) {
		if cs.Fits(reservation.Size, room) {
			break
		}
		if !c.IsAM() && s.preemptionAllowed(reservation, c) && !cs.less(budget, c.Size) {
			room = room.Plus(c.Size)
			budget = budget.Minus(c.Size)
			containers = append(containers, c)
		}
	}
	return containers, cs.Fits(reservation.Size, room)
}

// preemptionAllowed reports whether one container's queue has a higher priority than another's, where their paths divide.
func (s queuePriorityCandidateSelector) preemptionAllowed(a, b *schedulers.Container) bool {
	for x := s.queueOf(a); x.parent != nil; x = x.parent {
		for y := s.queueOf(b); y.parent != nil; y = y.parent {
			if x.parent == y.parent {
				return x.parent.ByPriority && x.Priority > y.Priority
			}
		}
	}
	return false
}

// compare puts the container of the higher queue first, and then the older one.
func (s queuePriorityCandidateSelector) compare(a, b *schedulers.Container) int {
	switch {
	case s.preemptionAllowed(a, b):
		return -1
	case s.preemptionAllowed(b, a):
		return 1
	}
	return cmp.Compare(a.Since, b.Since)
}
