package capacity

import (
	"cmp"
	"slices"

	"yarnsim/schedulers"
)

// A reservedContainerCandidatesSelector clears reserved nodes at the cost of the queues that hold too much, the
// cheapest node first. Containers that are taken wherever they run may never add up to room for a large one.
type reservedContainerCandidatesSelector struct{ *preemptionRound }

func (s reservedContainerCandidatesSelector) selectCandidates() {
	preemptableResourceCalculator{preemptionRound: s.preemptionRound, includeReserved: true}.computeIdealAllocation()
	left := map[*queue]toObtain{}
	for _, l := range s.leaves {
		left[l.queue] = s.toObtainFrom(l)
	}
	for _, reservation := range s.cheapestFirst(left) {
		containers, enough := s.candidatesOnNode(reservation, left, true)
		for _, c := range containers {
			if enough {
				s.addCandidate(c)
			} else {
				ofQueue := left[s.queueOf(c)]
				ofQueue[c.Node.Partition] = ofQueue[c.Node.Partition].Plus(c.Size)
			}
		}
	}
}

// cheapestFirst lists the reservations whose nodes can be cleared, by how much must go for each MB or vcore that is wanted.
func (s reservedContainerCandidatesSelector) cheapestFirst(left map[*queue]toObtain) (reservations []*schedulers.Container) {
	costs := map[*schedulers.Container]float32{}
	for _, reservation := range s.reservedContainers() {
		containers, enough := s.candidatesOnNode(reservation, left, false)
		if !enough {
			continue
		}
		var sum resource
		for _, c := range containers {
			sum = sum.Plus(c.Size)
		}
		costs[reservation] = s.cs.Ratio(sum, reservation.Size)
		reservations = append(reservations, reservation)
	}
	slices.SortStableFunc(reservations, func(a, b *schedulers.Container) int { return cmp.Compare(costs[a], costs[b]) })
	return reservations
}

// candidatesOnNode returns further containers to take from a reserved node, and whether they make room.
// If it is to deduct, it counts them against their queues and against the round.
func (s reservedContainerCandidatesSelector) candidatesOnNode(reservation *schedulers.Container, left map[*queue]toObtain, deduct bool) (containers []*schedulers.Container, enough bool) {
	cs, node := s.cs, reservation.Node
	room := node.Free
	if cs.Fits(reservation.Size, room) {
		return nil, false
	}
	for _, c := range slices.SortedFunc(slices.Values(node.Containers), newestFirst) {
		ofQueue := left[s.queueOf(c)]
		if c.IsAM() || !cs.Fits(c.Size, ofQueue[node.Partition]) || !cs.Fits(c.Size, s.totalPreemptionAllowed) {
			continue
		}
		if deduct {
			ofQueue[node.Partition] = ofQueue[node.Partition].Minus(c.Size)
			s.totalPreemptionAllowed = s.totalPreemptionAllowed.Minus(c.Size)
		}
		if !s.selected[c] {
			containers = append(containers, c)
		}
		room = room.Plus(c.Size)
		if cs.Fits(reservation.Size, room) {
			return containers, true
		}
	}
	return containers, false
}
