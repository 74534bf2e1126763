package capacity

import (
	"cmp"
	"slices"

	"yarnsim/schedulers"
)

// The two ways of choosing in this file clear one node for its reservation. The others take containers
// wherever they are, which may never add up to room for a large one.

func (r *round) reservations() (all []*schedulers.Container) {
	for _, n := range r.cluster.Nodes {
		if n.Reservation != nil {
			all = append(all, n.Reservation)
		}
	}
	return all
}

// clearForReservations clears reserved nodes at the cost of the queues that hold too much, the cheapest node first.
func (r *round) clearForReservations() {
	r.divide(true, false)
	quotas := map[*queue]quota{}
	for _, q := range r.leaves {
		quotas[q] = r.quotaOf(q)
	}
	costs := map[*schedulers.Container]float32{}
	reservations := slices.DeleteFunc(r.reservations(), func(c *schedulers.Container) bool {
		victims, enough := r.clearNode(c, quotas, false)
		var sum resource
		for _, v := range victims {
			sum = sum.Plus(v.Size)
		}
		costs[c] = r.Ratio(sum, c.Size)
		return !enough
	})
	slices.SortStableFunc(reservations, func(a, b *schedulers.Container) int { return cmp.Compare(costs[a], costs[b]) })
	for _, c := range reservations {
		victims, enough := r.clearNode(c, quotas, true)
		for _, v := range victims {
			if left := quotas[appOf(v.Attempt).queue]; enough {
				r.add(v)
			} else {
				left[v.Node.Partition] = left[v.Node.Partition].Plus(v.Size)
			}
		}
	}
}

// clearNode returns further containers to take from a reserved node, and whether they make room.
// If it is to spend, it counts them against the quotas and the budget.
func (r *round) clearNode(reservation *schedulers.Container, quotas map[*queue]quota, spend bool) (victims []*schedulers.Container, enough bool) {
	n := reservation.Node
	room := n.Free
	if r.Fits(reservation.Size, room) {
		return nil, false
	}
	for _, c := range slices.SortedFunc(slices.Values(n.Containers), newestFirst) {
		left := quotas[appOf(c.Attempt).queue]
		if c.IsAM() || !r.Fits(c.Size, left[n.Partition]) || !r.Fits(c.Size, r.budget) {
			continue
		}
		if spend {
			left[n.Partition], r.budget = left[n.Partition].Minus(c.Size), r.budget.Minus(c.Size)
		}
		if !r.chosen[c] {
			victims = append(victims, c)
		}
		if room = room.Plus(c.Size); r.Fits(reservation.Size, room) {
			return victims, true
		}
	}
	return victims, false
}

// outranks reports whether one container's queue has a higher priority than another's, where their paths part.
func outranks(a, b *schedulers.Container) bool {
	for x := appOf(a.Attempt).queue; x.parent != nil; x = x.parent {
		for y := appOf(b.Attempt).queue; y.parent != nil; y = y.parent {
			if x.parent == y.parent {
				return x.parent.ByPriority && x.Priority > y.Priority
			}
		}
	}
	return false
}

func byQueuePriority(a, b *schedulers.Container) int {
	switch {
	case outranks(a, b):
		return -1
	case outranks(b, a):
		return 1
	}
	return cmp.Compare(a.Since, b.Since)
}

// clearForPriority clears the nodes that queues below their guarantee have long had reserved, at the
// cost of queues of lower priority.
func (r *round) clearForPriority() {
	reservations, promised := r.reservations(), map[*standing]resource{}
	slices.SortStableFunc(reservations, byQueuePriority)
	for _, c := range reservations {
		if r.cluster.Clock.Now()-c.Since < r.rules.PriorityDelay {
			r.timed = true
			continue
		}
		st := r.standingOf(c)
		if !r.Less(r.total, st.Used.Minus(st.part.reserved).Plus(promised[st]), st.Guarantee) {
			continue
		}
		if victims, enough := r.outrankedOn(c); enough {
			promised[st] = promised[st].Plus(c.Size)
			for _, v := range victims {
				r.budget = r.budget.Minus(v.Size)
				r.add(v)
			}
		}
	}
}

func (r *round) outrankedOn(reservation *schedulers.Container) (victims []*schedulers.Container, enough bool) {
	room, budget := reservation.Node.Free, r.budget
	for _, c := range slices.SortedStableFunc(slices.Values(reservation.Node.Containers), byQueuePriority) {
		if !r.Fits(reservation.Size, room) && !c.IsAM() && outranks(reservation, c) && !r.Less(r.total, budget, c.Size) {
			room, budget, victims = room.Plus(c.Size), budget.Minus(c.Size), append(victims, c)
		}
	}
	return victims, r.Fits(reservation.Size, room)
}
