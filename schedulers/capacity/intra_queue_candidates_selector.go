package capacity

import (
	"cmp"
	"slices"

	"yarnsim/internal/hadoopconf/calc"
	"yarnsim/schedulers"
	"yarnsim/schedulers/internal/ties"
)

// An intraQueueCandidatesSelector selects containers for the sake of other applications in the same queue: those
// of higher priority, and those whose users are below their limit. It includes Hadoop's FifoIntraQueuePreemptionPlugin.
type intraQueueCandidatesSelector struct{ *preemptionRound }

// A tempApp is an application's figures in one partition during a round.
type tempApp struct {
	*app
	tempUser              *tempUser
	used                  resource // with its AM
	amUsed                resource
	idealAssigned         resource // without its AM
	selected              resource
	toBePreemptFromOther  resource // what others must give up for it
	toBePreempted         resource // what it could give up
	actuallyToBePreempted resource // what it is to give up
}

// A tempUser is the same for a user. Its used and userLimit leave out the user's AMs.
type tempUser struct {
	used, userLimit, amUsed resource
	idealAssigned, selected resource
	// donePreemptionForUserLimit is set once all that the user holds above the limit is spoken for.
	donePreemptionForUserLimit bool
}

func (s intraQueueCandidatesSelector) selectCandidates() {
	position := func(q *tempQueue) int { return slices.Index(s.partitions, q.real.partition) }
	slices.SortStableFunc(s.underServed, func(a, b *tempQueue) int { return cmp.Compare(position(a), position(b)) })
	for _, q := range s.underServed {
		p, l := q.real, &q.real.queue.leaf
		usedCapacity := s.cs.Divide(p.partition.Total, p.used, p.queueCapacity())
		if len(l.ordering.all)+len(l.pending.apps) > 1 && usedCapacity >= s.settings.IntraQueue.MinimumThreshold {
			s.computeAppsIdealAllocation(q)
			s.calculateToBePreemptedResourcePerApp(q)
			s.validateOutSameAppPriorityFromDemand(q)
		}
	}
	s.deductSelectedCandidates()
	for _, q := range s.underServed {
		if settings := q.real.queue; !settings.PreemptionDisabled && !settings.IntraQueuePreemptionDisabled {
			s.preemptFromLeastStarvedApps(q)
		}
	}
}

// computeAppsIdealAllocation shares out what the queue is to keep, to the most deserving application first.
func (s intraQueueCandidatesSelector) computeAppsIdealAllocation(q *tempQueue) {
	unassigned := q.used.Minus(q.actuallyToBePreempted).Minus(q.real.ams.used)
	mostDeserving := ties.Heap[*tempApp]{Compare: s.compare}
	leastDeserving := ties.Tree[*tempApp]{Compare: func(a, b *tempApp) int { return s.compare(b, a) }}
	for _, a := range s.createTempApps(q) {
		mostDeserving.Push(a)
	}
	for mostDeserving.Len() > 0 {
		a := mostDeserving.Pop()
		leastDeserving.Add(a)
		if s.cs.positive(unassigned) && (s.cs.AllPositive(unassigned) || !s.settings.IntraQueue.ConservativeDRF) {
			s.assignIdeal(a, q.real.partition, unassigned)
			unassigned = calc.Remainder(unassigned, a.idealAssigned)
		}
	}
	q.apps = leastDeserving.Items()
}

func (s intraQueueCandidatesSelector) createTempApps(q *tempQueue) (apps []*tempApp) {
	p, l := q.real, &q.real.queue.leaf
	q.users = map[*user]*tempUser{}
	for _, a := range l.allApplications() {
		u := a.user
		l.users.addIfAbsent(u)
		if q.users[u] == nil {
			limit, usage := l.users.weigh(l.users.cachedUserLimit(p, forAllUsers), u), u.usage.in(p.partition)
			q.users[u] = &tempUser{used: usage.used.Minus(usage.amUsed), userLimit: limit.Minus(usage.amUsed), amUsed: usage.amUsed}
		}
		temp := &tempApp{app: a, tempUser: q.users[u]}
		for c := range a.Containers() {
			if c.Node.Partition == p.partition {
				temp.used = temp.used.Plus(c.Room())
			}
		}
		if a.AM != nil && a.am.Partition == p.partition {
			temp.amUsed = a.am.Size
		}
		apps = append(apps, temp)
	}
	return apps
}

// compare puts the more deserving first. It is no order: of two users who hold equal shares in unequal
// amounts, such as the same memory with other vcores, each comes after the other.
func (s intraQueueCandidatesSelector) compare(a, b *tempApp) int {
	switch x, y := a.tempUser.used, b.tempUser.used; {
	case !a.leaf.Fair || !s.settings.IntraQueue.UserLimitFirst:
		return compareFifo(a.app, b.app)
	case a.user == b.user:
		return compareFair(a.app, b.app)
	case x == y:
		return cmp.Compare(a.sequence, b.sequence)
	case s.cs.less(x, y):
		return -1
	}
	return 1
}

// assignIdeal gives an application what it uses and asks for, as far as its user's limit and what is unassigned go.
func (s intraQueueCandidatesSelector) assignIdeal(a *tempApp, partition *schedulers.Partition, unassigned resource) {
	cs, u := s.cs, a.tempUser
	for _, c := range s.candidates {
		if c.Attempt == a.Attempt && c.Request.Partition == partition {
			a.selected = a.selected.Plus(c.Size)
		}
	}
	u.selected = u.selected.Plus(a.selected)
	if !cs.less(u.idealAssigned, u.userLimit) {
		return
	}
	keeps := a.used.Minus(a.amUsed).Minus(a.selected)
	a.idealAssigned = cs.min(unassigned, cs.min(keeps.Plus(a.pendingIn(partition)), u.userLimit.Minus(u.idealAssigned)))
	u.idealAssigned = u.idealAssigned.Plus(a.idealAssigned)
	if cs.less(keeps, a.idealAssigned) {
		a.toBePreemptFromOther = a.idealAssigned.Minus(keeps)
	}
}

// calculateToBePreemptedResourcePerApp says what each application could give up, within what one round may take of the queue.
func (s intraQueueCandidatesSelector) calculateToBePreemptedResourcePerApp(q *tempQueue) {
	cs := s.cs
	var limit resource
	if most := cs.Scale(q.guarantee, float64(s.settings.IntraQueue.PerRound)); cs.less(q.actuallyToBePreempted, most) {
		limit = most.Minus(q.actuallyToBePreempted)
	}
	limit = cs.min(limit, s.totalPreemptionAllowed)
	for _, a := range q.apps {
		if !cs.positive(limit) || !cs.positive(a.used) {
			continue
		}
		spare := calc.Remainder(calc.Remainder(a.used.Minus(a.idealAssigned), a.selected), a.amUsed)
		if s.settings.IntraQueue.UserLimitFirst {
			spare = calc.Remainder(spare, cs.minimumAllocation)
		}
		a.toBePreempted = cs.min(cs.max(spare, resource{}), limit)
		limit = calc.Remainder(limit, a.toBePreempted)
	}
}

// validateOutSameAppPriorityFromDemand matches the applications that lack something with those that could give it up.
func (s intraQueueCandidatesSelector) validateOutSameAppPriorityFromDemand(q *tempQueue) {
	for _, needy := range slices.Backward(q.apps) {
		if !s.cs.positive(needy.toBePreemptFromOther) {
			continue
		}
		for _, giver := range q.apps {
			s.match(needy, giver)
		}
	}
}

// match lets one application give up what it can spare for another, if the other has the better right.
func (s intraQueueCandidatesSelector) match(needy, giver *tempApp) {
	cs, u := s.cs, giver.tempUser
	sameUser, overLimit := needy.user == giver.user, cs.less(u.userLimit, u.used)
	switch {
	case !cs.positive(giver.toBePreempted), !cs.less(giver.actuallyToBePreempted, giver.toBePreempted), needy.toBePreemptFromOther.IsZero():
		return
	case sameUser && giver.priority >= needy.priority:
		return
	case !sameUser && !overLimit && s.settings.IntraQueue.UserLimitFirst:
		return
	}
	amount := giver.toBePreempted.Minus(giver.actuallyToBePreempted)
	if !sameUser && overLimit && giver.priority == needy.priority {
		var aboveLimit resource
		if !u.donePreemptionForUserLimit {
			aboveLimit = u.used.Minus(u.selected).Minus(u.userLimit)
		}
		if cs.less(aboveLimit, amount) {
			amount = aboveLimit
			u.donePreemptionForUserLimit = true
		}
	}
	if cs.positive(amount) {
		amount = cs.min(needy.toBePreemptFromOther, amount)
		needy.toBePreemptFromOther = needy.toBePreemptFromOther.Minus(amount)
		giver.actuallyToBePreempted = giver.actuallyToBePreempted.Plus(amount)
	}
}

// preemptFromLeastStarvedApps selects the containers. It never takes an AM.
func (s intraQueueCandidatesSelector) preemptFromLeastStarvedApps(q *tempQueue) {
	partition := q.real.partition
	var sum resource
	for _, a := range q.apps {
		sum = sum.Plus(a.actuallyToBePreempted)
	}
	left, taken := toObtain{partition: sum}, map[*user]resource{}
	for _, a := range q.apps {
		if a.actuallyToBePreempted.IsZero() {
			continue
		}
		for _, c := range a.leastUrgentFirst() {
			if s.selected[c] || c.IsAM() {
				continue
			}
			if s.wouldReachUserLimit(c, a.user, a.user.usage.in(partition).used.Minus(taken[a.user])) {
				break
			}
			if s.tryPreemptContainer(c, left, s.settings.IntraQueue.ConservativeDRF) {
				taken[a.user] = taken[a.user].Plus(c.Size)
			}
		}
	}
}

// wouldReachUserLimit reports, where user limits come first, that a user would not stay above the limit without a container.
func (s intraQueueCandidatesSelector) wouldReachUserLimit(c *schedulers.Container, of *user, used resource) bool {
	u := s.tempQueueOf(c).users[of]
	return s.settings.IntraQueue.UserLimitFirst && u != nil && !s.cs.less(u.userLimit.Plus(u.amUsed), used.Minus(c.Size))
}
