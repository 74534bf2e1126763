package capacity

import (
	"errors"
	"fmt"
	"slices"
)

// checkInvariants recomputes the queues' totals and lists from the attempts and their containers.
func (s *scheduler) checkInvariants() error {
	if s.sizing.IsSet() {
		return nil
	}
	var faults []error
	s.root.each(func(q *queue) {
		check := func(holds bool, what string) {
			if !holds {
				faults = append(faults, fmt.Errorf("capacity: %s: %s is out of step", q.Path, what))
			}
		}
		runnable := len(q.waiting) + len(q.active)
		for _, child := range q.children {
			runnable += child.runnable
		}
		check(runnable == q.runnable, "the count of runnable attempts")
		asking := slices.DeleteFunc(slices.Clone(q.active), func(a *app) bool { return len(a.Requests) == 0 })
		check(slices.Equal(asking, q.asking), "the list of attempts that ask")
		check(slices.IsSortedFunc(q.active, q.order()) && slices.IsSortedFunc(q.waiting, byTurn), "the order of attempts")
		onlyWaiting := slices.DeleteFunc(slices.Clone(q.present), func(u *user) bool { return !u.onlyWaits() })
		check(len(onlyWaiting) == q.onlyWaitingNow, "the count of users who only wait")
		var used resource
		for _, p := range q.parts {
			used = used.Plus(p.used)
			want := recount(p)
			check(p.used == want.used && p.reserved == want.reserved, "what it holds")
			check(p.amUsed == want.amUsed, "what its AMs hold")
			check(p.requests == want.requests, "the count of requests")
			check(slices.Equal(p.asking, want.asking), "the order of its children")
			check(p.parent == nil || p.rank&loadBits == s.loadRank(p), "its load")
		}
		check(used == q.book.Used.Plus(q.book.Reserved), "the sum over its partitions")
	})
	return errors.Join(faults...)
}

func recount(p *part) (sum part) {
	for _, child := range p.children() {
		sum.used, sum.reserved, sum.requests = sum.used.Plus(child.used), sum.reserved.Plus(child.reserved), sum.requests+child.requests
		if child.usable && child.requests > 0 {
			sum.asking = append(sum.asking, child)
		}
	}
	slices.SortFunc(sum.asking, byRank)
	for _, a := range slices.Concat(p.queue.parked, p.queue.waiting, p.queue.active) {
		for _, c := range slices.AppendSeq(slices.Clone(a.Reservations), a.Containers()) {
			if c.Node.Partition == p.partition {
				if sum.used = sum.used.Plus(c.Size); c.Reserved {
					sum.reserved = sum.reserved.Plus(c.Size)
				}
			}
		}
		for _, r := range a.Requests {
			if r.Partition == p.partition {
				sum.requests++
			}
		}
		if a.stage == active && a.amPart() == p {
			sum.amUsed = sum.amUsed.Plus(a.am.Size)
		}
	}
	return sum
}
