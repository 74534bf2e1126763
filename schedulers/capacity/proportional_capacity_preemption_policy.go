package capacity

import (
	"cmp"
	"maps"
	"slices"

	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// A preemptionPolicy takes containers from the queues that hold more than they ought to. Each round selects
// containers afresh. One that is selected is marked, and is killed if a round selects it again after the wait.
type preemptionPolicy struct {
	cs                  *scheduler
	markedForPreemption map[model.ContainerID]sim.Time // since when
}

// A preemptionRound works on a snapshot of the queues, which its selectors share. Nothing is killed until its end.
type preemptionRound struct {
	cs       *scheduler
	settings *capacityconf.Preemption
	// totalPreemptionAllowed is how much may still be selected.
	totalPreemptionAllowed resource
	partitions             []*schedulers.Partition // the default one last
	leaves                 []*leafQueue
	queues                 map[*queuePartition]*tempQueue
	// underServed holds the queues that want more than they first get, in the order in which that was found.
	underServed []*tempQueue

	candidates   []candidate
	selected     map[*schedulers.Container]bool
	reservations []*schedulers.Container // to drop, which needs no warning
	// awaitsDelay is set if some reservation is still too young to preempt for.
	awaitsDelay bool
}

// A candidate is a selected container, and how long it must have been marked before it is killed.
type candidate struct {
	*schedulers.Container
	wait sim.Time
	// outdated says that Hadoop has selected the record of its reservation, and killing that does nothing.
	outdated bool
}

// A tempQueue is a queue's figures in one partition during a round: Hadoop's TempQueuePerPartition.
type tempQueue struct {
	real                     *queuePartition
	children                 []*tempQueue
	used, guarantee, maximum resource
	priority                 int      // among its siblings; 0 unless the parent orders by priority
	pending                  resource // as far as the user limits allow
	pendingDeductReserved    resource

	// The preemptableResourceCalculator sets these.
	idealAssigned                      resource // what it ought to hold
	toBePreempted                      resource // its excess, as far as one round may take it
	actuallyToBePreempted              resource // what the selectors are to find
	untouchableExtra, preemptableExtra resource // the two parts of its use above the guarantee
	normalizedGuarantee                [2 + model.MaxCustomTypes]float64
	underServed                        bool

	// The intraQueueCandidatesSelector sets these.
	apps  []*tempApp // the least deserving first
	users map[*user]*tempUser
}

func (policy *preemptionPolicy) editSchedule() editOutcome {
	if policy.cs.queues.root.numApps == 0 {
		clear(policy.markedForPreemption)
		return nothingToWatch
	}
	r := newPreemptionRound(policy.cs)
	settings := r.settings
	if settings.ForPriority {
		r.run(queuePriorityCandidateSelector{r}, settings.Wait)
	}
	if settings.ForReservations {
		r.run(reservedContainerCandidatesSelector{r}, settings.Wait)
	}
	r.run(fifoCandidatesSelector{preemptionRound: r, includeReserved: settings.CountReserved}, settings.Wait)
	if settings.Balance {
		r.run(fifoCandidatesSelector{preemptionRound: r, balance: true}, settings.BalanceWait)
	}
	if settings.IntraQueue.Enabled {
		r.run(intraQueueCandidatesSelector{r}, settings.Wait)
	}
	if settings.ObserveOnly || len(r.candidates)+len(r.reservations)+len(policy.markedForPreemption) == 0 && !r.awaitsDelay {
		return nothingToChange
	}
	policy.preemptOrKillSelectedContainersAfterWait(r)
	return keepWatching
}

// preemptOrKillSelectedContainersAfterWait marks the new candidates, and kills those whose time is up.
// A mark lapses after twice the wait.
func (policy *preemptionPolicy) preemptOrKillSelectedContainersAfterWait(r *preemptionRound) {
	cluster, marked := policy.cs.cluster, policy.markedForPreemption
	now := cluster.Clock.Now()
	toKill := r.reservations
	for _, c := range r.candidates {
		if since, ok := marked[c.ID]; !ok {
			marked[c.ID] = now
		} else if since+c.wait <= now {
			if !c.outdated {
				toKill = append(toKill, c.Container)
			}
			delete(marked, c.ID)
		}
	}
	maps.DeleteFunc(marked, func(_ model.ContainerID, since sim.Time) bool { return since+2*r.settings.Wait < now })
	for _, c := range toKill {
		cluster.Kill(c)
	}
}

func newPreemptionRound(cs *scheduler) *preemptionRound {
	all, settings := cs.cluster.Partitions, &cs.config.Monitors.Preemption
	r := &preemptionRound{
		cs:                     cs,
		settings:               settings,
		totalPreemptionAllowed: cs.Scale(cs.cluster.Total, float64(settings.PerRound)),
		partitions:             slices.Concat(all[1:], all[:1]),
		queues:                 map[*queuePartition]*tempQueue{},
		selected:               map[*schedulers.Container]bool{},
	}
	for _, top := range cs.queues.root.partitions {
		r.cloneQueues(top)
	}
	cs.queues.root.walk(func(q *queue) {
		if q.IsLeaf() {
			r.leaves = append(r.leaves, &q.leaf)
		}
	})
	return r
}

func (r *preemptionRound) cloneQueues(p *queuePartition) *tempQueue {
	q := p.queue
	temp := &tempQueue{real: p, used: p.used, guarantee: p.guarantee, maximum: p.maximum}
	r.queues[p] = temp
	if q.InPlan() {
		temp.guarantee, temp.maximum = p.boundsForPreemption()
	}
	if p.maximum.IsZero() && !p.partition.Exclusive {
		temp.maximum = p.partition.Total
	}
	if q.parent != nil && q.parent.ByPriority {
		temp.priority = q.Priority
	}
	if len(q.leaf.ordering.all) > 0 {
		temp.pending = q.leaf.totalPendingConsideringUserLimit(p, false)
		temp.pendingDeductReserved = q.leaf.totalPendingConsideringUserLimit(p, true)
	}
	for _, child := range q.children {
		below := r.cloneQueues(child.in(p.partition))
		temp.children = append(temp.children, below)
		temp.pending = temp.pending.Plus(below.pending)
		temp.pendingDeductReserved = temp.pendingDeductReserved.Plus(below.pendingDeductReserved)
	}
	return temp
}

// totalPendingConsideringUserLimit sums what a leaf's applications ask for, as far as their users' limits allow.
func (l *leafQueue) totalPendingConsideringUserLimit(p *queuePartition, deductReserved bool) (sum resource) {
	limit, counted := l.users.cachedUserLimit(p, forActiveUsers), map[*user]resource{}
	for _, a := range l.appsWithPending(p) {
		asked, u := a.pendingIn(p.partition), a.user
		if deductReserved {
			asked = asked.Minus(*a.reserved.in(p.partition)).Max(resource{})
		}
		l.users.addIfAbsent(u)
		headroom := l.users.weigh(limit, u).Minus(u.usage.in(p.partition).used).Max(resource{})
		asked = asked.Min(headroom.Minus(counted[u]))
		counted[u] = counted[u].Plus(asked)
		sum = sum.Plus(asked)
	}
	return sum
}

// A candidatesSelector is one way of selecting containers.
type candidatesSelector interface {
	selectCandidates()
}

// run runs a selector, and groups the candidates that it adds by attempt.
func (r *preemptionRound) run(selector candidatesSelector, wait sim.Time) {
	before := len(r.candidates)
	selector.selectCandidates()
	added := r.candidates[before:]
	for i := range added {
		added[i].wait = wait
	}
	groupBy(added, func(c candidate) *schedulers.Attempt { return c.Attempt })
}

// groupBy brings the items with the same key together, in the order in which the keys first appear.
func groupBy[T any, K comparable](items []T, key func(T) K) {
	first := map[K]int{}
	for i, item := range slices.Backward(items) {
		first[key(item)] = i
	}
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(first[key(a)], first[key(b)]) })
}
