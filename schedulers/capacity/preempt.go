package capacity

import (
	"cmp"
	"maps"
	"slices"

	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/capacity/internal/ideal"
	"yarnsim/sim"
)

// A round is one run of the preemption monitor. It works on a snapshot, and acts only at its end.
type round struct {
	*scheduler
	rules  *capacityconf.Preemption
	total  resource
	budget resource // what may still be chosen
	// partitions has the default one last.
	partitions []*schedulers.Partition
	leaves     []*queue
	standings  map[*part]*standing
	// wanting holds the queues that want more than they first get, in the order in which that was found.
	wanting []*standing

	victims  []victim
	chosen   map[*schedulers.Container]bool
	wait     sim.Time                // for the victims that are being chosen now
	released []*schedulers.Container // reservations, which go without warning
	timed    bool                    // time alone could change the choice
}

// A standing is a queue's figures in one partition, and what is to be taken from it.
type standing struct {
	ideal.Queue
	part    *part
	take    resource
	wanting bool
	claims  []*claim // of its attempts, the least deserving first
	users   map[*user]*userClaim
}

type victim struct {
	*schedulers.Container
	wait sim.Time
}

// A quota says how much is still to be taken from one queue, by partition.
type quota map[*schedulers.Partition]resource

func (s *scheduler) preempt() {
	m := &s.monitors
	if s.root.apps == 0 {
		clear(m.warned)
		return
	}
	m.preemption.Wake()
	if m.settled == s.cluster.Changes && !s.cluster.EveryHeartbeat {
		return
	}
	r := s.snapshot()
	rules := r.rules
	if rules.ForPriority {
		r.choose(rules.Wait, r.clearForPriority)
	}
	if rules.ForReservations {
		r.choose(rules.Wait, r.clearForReservations)
	}
	r.choose(rules.Wait, func() { r.takeExcess(rules.CountReserved, false) })
	if rules.Balance {
		r.choose(rules.BalanceWait, func() { r.takeExcess(false, true) })
	}
	if rules.IntraQueue.Enabled {
		r.choose(rules.Wait, r.takeInside)
	}
	if len(r.victims)+len(r.released)+len(m.warned) == 0 && !r.timed || rules.ObserveOnly {
		m.settled = s.cluster.Changes
		return
	}
	r.act()
}

func (s *scheduler) snapshot() *round {
	all := s.cluster.Partitions
	r := &round{scheduler: s, rules: &s.config.Monitors.Preemption, total: s.cluster.Total, partitions: slices.Concat(all[1:], all[:1]),
		standings: map[*part]*standing{}, chosen: map[*schedulers.Container]bool{}}
	r.budget = s.Scale(r.total, float64(r.rules.PerRound))
	for _, top := range s.root.parts {
		r.stand(top)
	}
	s.root.each(func(q *queue) {
		if q.IsLeaf() {
			r.leaves = append(r.leaves, q)
		}
	})
	return r
}

func (r *round) stand(p *part) *standing {
	q := p.queue
	st := &standing{part: p, Queue: ideal.Queue{Guarantee: p.guarantee, Maximum: p.maximum, Share: p.share.AbsoluteCapacity, PreemptionDisabled: q.PreemptionDisabled, Used: p.used}}
	st.Owner, r.standings[p] = st, st
	if p.maximum.IsZero() && !p.partition.Exclusive {
		st.Maximum = p.partition.Total
	}
	if q.parent != nil && q.parent.ByPriority {
		st.Priority = q.Priority
	}
	if len(q.active) > 0 {
		st.Pending, st.Unmet = r.pendingWithinLimits(p, false), r.pendingWithinLimits(p, true)
	}
	for _, child := range q.children {
		below := r.stand(child.parts[p.partition.Index])
		st.Children = append(st.Children, &below.Queue)
		st.Pending, st.Unmet = st.Pending.Plus(below.Pending), st.Unmet.Plus(below.Unmet)
	}
	return st
}

// pendingWithinLimits sums what a leaf's attempts ask for, as far as their users' limits allow.
func (r *round) pendingWithinLimits(p *part, lessReserved bool) (sum resource) {
	limit, asked := *r.userLimit(p, ownNodes), map[*user]resource{}
	for _, a := range p.queue.asking {
		pending := a.pendingIn(p.partition)
		if lessReserved {
			pending = pending.Minus(r.reservedBy(a, p.partition.Index)).Max(resource{})
		}
		u := p.queue.join(a.user)
		room := r.Weigh(limit, u.weight, r.step).Minus(u.in(p).used).Max(resource{})
		pending = pending.Min(room.Minus(asked[u]))
		asked[u], sum = asked[u].Plus(pending), sum.Plus(pending)
	}
	return sum
}

func (a *app) pendingIn(partition *schedulers.Partition) (sum resource) {
	for _, r := range a.Requests {
		if r.Partition == partition {
			sum = sum.Plus(r.Size.Times(r.Count))
		}
	}
	return sum
}

// choose runs one way of choosing victims, and groups those that it adds by attempt.
func (r *round) choose(wait sim.Time, selector func()) {
	before := len(r.victims)
	r.wait = wait
	selector()
	groupBy(r.victims[before:], func(v victim) *schedulers.Attempt { return v.Attempt })
}

// groupBy brings the items with the same key together, in the order in which the keys first appear.
func groupBy[T any, K comparable](items []T, key func(T) K) {
	first := map[K]int{}
	for i, item := range slices.Backward(items) {
		first[key(item)] = i
	}
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(first[key(a)], first[key(b)]) })
}

func (r *round) add(c *schedulers.Container) {
	r.chosen[c], r.victims = true, append(r.victims, victim{c, r.wait})
}

// act warns the new victims, and kills those whose time is up. A warning lapses after twice the wait.
func (r *round) act() {
	m, now := &r.monitors, r.cluster.Clock.Now()
	if m.warned == nil {
		m.warned = map[model.ContainerID]sim.Time{}
	}
	doomed := r.released
	for _, v := range r.victims {
		if since, warned := m.warned[v.ID]; !warned {
			m.warned[v.ID] = now
		} else if since+v.wait <= now {
			doomed = append(doomed, v.Container)
			delete(m.warned, v.ID)
		}
	}
	maps.DeleteFunc(m.warned, func(_ model.ContainerID, since sim.Time) bool { return since+2*r.rules.Wait < now })
	for _, c := range doomed {
		r.cluster.Kill(c)
	}
}

// divide works out how much to take from each leaf. With damping it is only a part of the excess,
// since some containers will end by themselves.
func (r *round) divide(countReserved, balance bool) {
	for _, partition := range r.partitions {
		division := ideal.Round{Calculator: r.Calculator, Partition: partition.Total, Budget: r.budget,
			CountReserved: countReserved, Balance: balance, Wanting: r.noteWanting}
		division.Divide(&r.standings[r.root.parts[partition.Index]].Queue)
	}
	for _, q := range r.leaves {
		for _, p := range q.parts {
			st := r.standings[p]
			st.take = resource{}
			if !q.PreemptionDisabled && r.Less(r.total, r.Scale(st.Guarantee, 1+r.rules.MaxIgnoredOverCapacity), st.Used) {
				if st.take = st.Excess; !countReserved && r.Positive(r.total, st.take) {
					st.take = r.ScaleUp(st.take, r.rules.NaturalTerminationFactor, resource{Memory: 1, VCores: 1})
				}
			}
		}
	}
}

func (r *round) noteWanting(q *ideal.Queue) {
	if st := q.Owner.(*standing); !st.wanting {
		st.wanting, r.wanting = true, append(r.wanting, st)
	}
}

func (r *round) standingOf(c *schedulers.Container) *standing {
	return r.standings[appOf(c.Attempt).queue.parts[c.Node.Partition.Index]]
}

// deductChosen counts the victims so far against what is to be taken.
func (r *round) deductChosen() {
	deduct := func(take *resource, c *schedulers.Container) {
		if r.Less(c.Node.Partition.Total, c.Size, *take) {
			*take = take.Minus(c.Size)
		}
	}
	for _, v := range r.victims {
		st := r.standingOf(v.Container)
		deduct(&st.take, v.Container)
		for _, claim := range st.claims {
			deduct(&claim.take, v.Container)
		}
	}
}

func (r *round) quotaOf(q *queue) (left quota) {
	for _, p := range q.parts {
		if take := r.standings[p].take; r.Positive(r.total, take) {
			if left == nil {
				left = quota{}
			}
			left[p.partition] = take
		}
	}
	return left
}

// takeExcess chooses victims in the queues that hold more than they ought to.
func (r *round) takeExcess(countReserved, balance bool) {
	r.divide(countReserved, balance)
	r.deductChosen()
	for _, q := range r.leaves {
		if q.PreemptionDisabled {
			continue
		}
		q.reorder()
		if left := r.quotaOf(q); left != nil {
			r.takeBorrowed(q, left)
			r.takeFromLeaf(q, left)
		}
	}
}

// takeBorrowed first takes back what a leaf has borrowed from non-exclusive partitions.
func (r *round) takeBorrowed(q *queue, left quota) {
	if !r.lenders {
		return
	}
	var borrowed []*schedulers.Container
	for _, a := range q.active {
		borrowed = append(slices.AppendSeq(borrowed, a.Containers()), a.Reservations...)
	}
	borrowed = slices.DeleteFunc(borrowed, func(c *schedulers.Container) bool { return c.Request.Partition == c.Node.Partition })
	slices.SortFunc(borrowed, newestFirst)
	for _, c := range borrowed {
		r.try(c, left, r.rules.ConservativeDRF)
	}
}

func newestFirst(a, b *schedulers.Container) int {
	return cmp.Or(cmp.Compare(b.Attempt.App.Sequence, a.Attempt.App.Sequence), cmp.Compare(b.ID.Attempt, a.ID.Attempt), cmp.Compare(b.ID.Number, a.ID.Number))
}

// takeFromLeaf goes through a leaf's attempts from the last: reservations, then tasks, and AMs only
// when all else is gone and they hold more than their share.
func (r *round) takeFromLeaf(q *queue, left quota) {
	var masters []*schedulers.Container
	var held resource
	for _, a := range slices.Backward(q.active) {
		reservations := slices.Clone(a.Reservations)
		groupBy(reservations, func(c *schedulers.Container) int32 { return c.Priority })
		for _, c := range reservations {
			if !r.chosen[c] && len(left) > 0 {
				r.try(c, left, r.rules.ConservativeDRF)
				r.released = append(r.released, c)
			}
		}
		if len(left) == 0 {
			return
		}
		for _, c := range leastUrgentFirst(a) {
			if c.IsAM() && !r.chosen[c] {
				masters, held = append(masters, c), held.Plus(c.Size)
			} else {
				r.try(c, left, r.rules.ConservativeDRF)
			}
		}
	}
	share := r.Scale(q.parts[0].guarantee, float64(q.AMShare))
	for _, c := range masters {
		if r.Less(r.total, share, held) && r.try(c, left, r.rules.ConservativeDRF) {
			held = held.Minus(c.Size)
		}
	}
}

func leastUrgentFirst(a *app) []*schedulers.Container {
	return slices.SortedFunc(a.Containers(), func(a, b *schedulers.Container) int {
		return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(b.ID.Number, a.ID.Number))
	})
}

// try chooses a container if that brings a quota nearer and the round can afford it.
func (r *round) try(c *schedulers.Container, left quota, cautious bool) bool {
	partition := c.Node.Partition
	wanted, ok := left[partition]
	if !ok || r.chosen[c] {
		return false
	}
	for i := range r.Types {
		if wanted.Amount(i) == 0 { // a type that is already even must not keep the quota open
			wanted = wanted.With(i, -1)
		}
	}
	left[partition] = wanted
	after := wanted.Minus(c.Size)
	helps := r.AllPositive(wanted)
	if !cautious {
		helps = r.Less(r.total, after.Max(resource{}), wanted.Max(resource{}))
	}
	if !helps || !r.Fits(c.Size, r.budget) {
		return false
	}
	if left[partition] = after; !r.Positive(r.total, after) {
		delete(left, partition)
	}
	r.budget = r.budget.Minus(c.Size)
	r.add(c)
	return true
}
