package capacity

import (
	"errors"
	"fmt"
	"slices"
)

// checkInvariants recomputes the queues' totals and lists from the attempts and their containers.
func (cs *scheduler) checkInvariants() error {
	if cs.skipping.resize.lags() {
		return nil
	}
	var faults []error
	cs.queues.root.walk(func(q *queue) {
		q.checkInvariants(func(holds bool, what string) {
			if !holds {
				faults = append(faults, fmt.Errorf("capacity: %s: %s is wrong", q.Path, what))
			}
		})
	})
	return errors.Join(faults...)
}

func (q *queue) checkInvariants(check func(holds bool, what string)) {
	l := &q.leaf
	runnable := len(slices.DeleteFunc(l.allApplications(), func(a *app) bool { return !a.runnable }))
	for _, child := range q.children {
		runnable += child.numRunnableApps
	}
	check(runnable+q.miscountedApps == q.numRunnableApps, "the count of runnable attempts")
	asking := slices.DeleteFunc(slices.Clone(l.ordering.all), func(a *app) bool { return len(a.Requests) == 0 })
	check(slices.Equal(asking, l.ordering.asking), "the list of attempts that ask")
	check(slices.IsSortedFunc(l.ordering.all, l.ordering.compare), "the order of active attempts")
	check(slices.IsSortedFunc(l.pending.apps, comparePending), "the order of pending attempts")
	pendingOnly := slices.DeleteFunc(slices.Clone(l.users.knownUsers), func(u *user) bool { return !u.hasOnlyPendingApps() })
	check(len(pendingOnly) == l.users.pendingOnly.actual, "the count of users with only pending applications")
	var used resource
	for _, p := range q.partitions {
		used = used.Plus(p.used)
		want := p.recount()
		check(p.used == want.used && p.reserved == want.reserved, "what it holds")
		check(p.ams.used == want.ams.used.Plus(p.ams.miscounted), "what its AMs hold")
		check(p.requests == want.requests, "the count of requests")
		check(slices.Equal(p.askingChildren.queues, want.askingChildren.queues), "the order of its children")
		check(p.parent == nil || p.order.usedCapacity == p.usedCapacity(), "its used capacity")
	}
	check(used == q.record.Used.Plus(q.record.Reserved), "the sum over its partitions")
}

func (p *queuePartition) recount() (sum queuePartition) {
	for _, child := range p.children() {
		sum.used = sum.used.Plus(child.used)
		sum.reserved = sum.reserved.Plus(child.reserved)
		sum.requests += child.requests
		if child.asks() {
			sum.askingChildren.queues = append(sum.askingChildren.queues, child)
		}
	}
	slices.SortFunc(sum.askingChildren.queues, compareQueues)
	l := &p.queue.leaf
	if l.relabelled != nil {
		sum.used = sum.used.Plus(*l.relabelled.misplaced.in(p.partition))
	}
	others := slices.DeleteFunc(l.allApplications(), func(a *app) bool { return a.nonRunnable })
	for _, a := range slices.Concat(l.nonRunnable, others) {
		for _, c := range slices.AppendSeq(slices.Collect(a.Reservations()), a.Containers()) {
			if c.Node.Partition != p.partition {
				continue
			}
			sum.used = sum.used.Plus(c.Room())
			if c.Reserved {
				sum.reserved = sum.reserved.Plus(c.Size)
			}
		}
		for _, r := range a.Requests {
			if r.Partition == p.partition {
				sum.requests++
			}
		}
		if a.active && a.am.Partition == p.partition {
			sum.ams.used = sum.ams.used.Plus(a.am.Size)
		}
	}
	return sum
}
