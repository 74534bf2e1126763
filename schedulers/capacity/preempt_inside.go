package capacity

import (
	"cmp"
	"slices"

	"yarnsim/internal/hadoopconf/calc"
	"yarnsim/schedulers"
	"yarnsim/schedulers/internal/ties"
)

// A claim is an attempt's standing within its queue and one partition.
type claim struct {
	*app
	userClaim   *userClaim
	used        resource // with its AM
	master      resource
	ideal       resource // without its AM
	chosen      resource
	lacks       resource // what others must give up for it
	spare, take resource // what it could give up, and what it is to
}

// A userClaim is the same for a user. Its amounts leave out the user's AMs.
type userClaim struct {
	used, limit, masters resource
	ideal, chosen        resource
	trimmed              bool // what it holds above its limit is spoken for
}

// takeInside chooses victims for the sake of other attempts in the same queue: those of higher
// priority, and those whose users are below their limit.
func (r *round) takeInside() {
	slices.SortStableFunc(r.wanting, func(a, b *standing) int {
		return cmp.Compare(slices.Index(r.partitions, a.part.partition), slices.Index(r.partitions, b.part.partition))
	})
	for _, st := range r.wanting {
		if q := st.part.queue; len(q.active)+len(q.waiting) > 1 && r.guaranteeUsed(st.part) >= r.rules.IntraQueue.MinimumThreshold {
			r.weighClaims(st)
		}
	}
	r.deductChosen()
	for _, st := range r.wanting {
		if q := st.part.queue; !q.PreemptionDisabled && !q.IntraQueuePreemptionDisabled {
			r.settleClaims(st)
		}
	}
}

func (r *round) guaranteeUsed(p *part) float32 {
	return r.Divide(p.partition.Total, p.used, r.Max(p.partition.Total, p.guarantee, r.step))
}

func (r *round) weighClaims(st *standing) {
	pool := st.Used.Minus(st.take).Minus(st.part.amUsed)
	deserving := ties.Heap[*claim]{Compare: r.compareClaims}
	givers := ties.Tree[*claim]{Compare: func(a, b *claim) int { return r.compareClaims(b, a) }}
	for _, c := range r.listClaims(st) {
		deserving.Push(c)
	}
	for deserving.Len() > 0 {
		c := deserving.Pop()
		if givers.Add(c); r.Positive(r.total, pool) && (r.AllPositive(pool) || !r.rules.IntraQueue.ConservativeDRF) {
			r.assignIdeal(c, st.part.partition, pool)
			pool = calc.Remainder(pool, c.ideal)
		}
	}
	st.claims = givers.Items()

	var limit resource
	if most := r.Scale(st.Guarantee, float64(r.rules.IntraQueue.PerRound)); r.Less(r.total, st.take, most) {
		limit = most.Minus(st.take)
	}
	limit = r.Min(r.total, limit, r.budget)
	for _, c := range st.claims {
		if !r.Positive(r.total, limit) || !r.Positive(r.total, c.used) {
			continue
		}
		spare := calc.Remainder(calc.Remainder(c.used.Minus(c.ideal), c.chosen), c.master)
		if r.rules.IntraQueue.UserLimitFirst {
			spare = calc.Remainder(spare, r.step)
		}
		c.spare = r.Min(r.total, r.Max(r.total, spare, resource{}), limit)
		limit = calc.Remainder(limit, c.spare)
	}
	for _, needy := range slices.Backward(st.claims) {
		if r.Positive(r.total, needy.lacks) {
			for _, giver := range st.claims {
				r.match(needy, giver)
			}
		}
	}
}

// listClaims lists a leaf's attempts.
func (r *round) listClaims(st *standing) (claims []*claim) {
	p, q := st.part, st.part.queue
	st.users = map[*user]*userClaim{}
	for _, a := range slices.Concat(q.waiting, q.active) {
		u := q.join(a.user)
		if st.users[u] == nil {
			h, limit := u.in(p), r.Weigh(*r.userLimit(p, allUsers), u.weight, r.step)
			st.users[u] = &userClaim{used: h.used.Minus(h.amUsed), limit: limit.Minus(h.amUsed), masters: h.amUsed}
		}
		c := &claim{app: a, userClaim: st.users[u]}
		for container := range a.Containers() {
			if container.Node.Partition == p.partition {
				c.used = c.used.Plus(container.Size)
			}
		}
		if a.AM != nil && a.am.Partition == p.partition {
			c.master = a.am.Size
		}
		claims = append(claims, c)
	}
	return claims
}

// compareClaims puts the more deserving first. It is no order: of two users who hold equal shares in unequal
// amounts, such as the same memory with other vcores, each comes after the other.
func (r *round) compareClaims(a, b *claim) int {
	switch x, y := a.userClaim.used, b.userClaim.used; {
	case !a.queue.Fair || !r.rules.IntraQueue.UserLimitFirst:
		return byArrival(a.app, b.app)
	case a.user == b.user:
		return byFairness(a.app, b.app)
	case x == y:
		return cmp.Compare(a.App.Sequence, b.App.Sequence)
	case r.Less(r.total, x, y):
		return -1
	default:
		return 1
	}
}

// assignIdeal gives an attempt what it uses and asks for, as far as its user's limit and the pool go.
func (r *round) assignIdeal(c *claim, partition *schedulers.Partition, pool resource) {
	u := c.userClaim
	for _, v := range r.victims {
		if v.Attempt == c.Attempt && v.Request.Partition == partition {
			c.chosen = c.chosen.Plus(v.Size)
		}
	}
	u.chosen = u.chosen.Plus(c.chosen)
	if !r.Less(r.total, u.ideal, u.limit) {
		return
	}
	keeps := c.used.Minus(c.master).Minus(c.chosen)
	c.ideal = r.Min(r.total, pool, r.Min(r.total, keeps.Plus(c.pendingIn(partition)), u.limit.Minus(u.ideal)))
	u.ideal = u.ideal.Plus(c.ideal)
	if r.Less(r.total, keeps, c.ideal) {
		c.lacks = c.ideal.Minus(keeps)
	}
}

// match lets one attempt give up what it can spare for another, if the other has the better right.
func (r *round) match(needy, giver *claim) {
	u, sameUser := giver.userClaim, needy.user == giver.user
	over := r.Less(r.total, u.limit, u.used)
	switch {
	case !r.Positive(r.total, giver.spare), !r.Less(r.total, giver.take, giver.spare), needy.lacks.IsZero():
		return
	case sameUser && giver.App.Priority >= needy.App.Priority:
		return
	case !sameUser && !over && r.rules.IntraQueue.UserLimitFirst:
		return
	}
	offer := giver.spare.Minus(giver.take)
	if !sameUser && over && giver.App.Priority == needy.App.Priority {
		var above resource
		if !u.trimmed {
			above = u.used.Minus(u.chosen).Minus(u.limit)
		}
		if r.Less(r.total, above, offer) {
			offer, u.trimmed = above, true
		}
	}
	if r.Positive(r.total, offer) {
		offer = r.Min(r.total, needy.lacks, offer)
		needy.lacks, giver.take = needy.lacks.Minus(offer), giver.take.Plus(offer)
	}
}

// settleClaims chooses the containers. Where user limits come first, it leaves every user above the limit.
func (r *round) settleClaims(st *standing) {
	var sum resource
	for _, c := range st.claims {
		sum = sum.Plus(c.take)
	}
	left, taken := quota{st.part.partition: sum}, map[*user]resource{}
	for _, c := range st.claims {
		if c.take.IsZero() {
			continue
		}
		for _, container := range leastUrgentFirst(c.app) {
			if r.chosen[container] || container.IsAM() {
				continue
			}
			u, after := r.standingOf(container).users[c.user], c.user.in(st.part).used.Minus(taken[c.user]).Minus(container.Size)
			if r.rules.IntraQueue.UserLimitFirst && u != nil && !r.Less(r.total, u.limit.Plus(u.masters), after) {
				break
			}
			if r.try(container, left, r.rules.IntraQueue.ConservativeDRF) {
				taken[c.user] = taken[c.user].Plus(container.Size)
			}
		}
	}
}
