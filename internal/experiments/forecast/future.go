package forecast

import (
	"fmt"

	"yarnsim/traces"
)

// A future is one workload that the present may go on to. Its millisecond 0 is the present.
type future struct {
	// cast has the live applications, in their order, and then the expected ones.
	cast     []role
	workload *traces.Workload
}

// A role is one application of a future.
type role struct {
	id      string
	subject *subject // nil if it is only expected
	// like is what it repeats. A live application has one only if that has followers or a deadline.
	like  arrival
	after []string
}

// deadlineMs returns when it is due, in epoch milliseconds, or nil.
func (r *role) deadlineMs() *int64 {
	if r.subject != nil && r.subject.log != nil && r.subject.log.DeadlineMs != nil {
		return new(r.subject.StartedMs + *r.subject.log.DeadlineMs - r.subject.log.SubmitMs)
	}
	if r.like.run == nil || r.like.DeadlineMs == nil {
		return nil
	}
	return new(r.like.originMs + *r.like.DeadlineMs + r.like.shiftMs)
}

// castFuture chooses who takes part in one of some futures.
func castFuture(subjects []*subject, o *outlook, number, futures int) *future {
	f := &future{}
	shift, isShifted := o.shiftOf(number, futures)
	roles := map[arrival]int{}
	for _, s := range subjects {
		like, found := o.counterpart(s, shift, isShifted)
		if found {
			roles[like] = len(f.cast)
		}
		f.cast = append(f.cast, role{id: s.ID, subject: s, like: like})
	}
	expect := func(a arrival) {
		if _, known := roles[a]; !known {
			roles[a] = len(f.cast)
			f.cast = append(f.cast, role{id: fmt.Sprint("expected-", len(f.cast)-len(subjects)+1), like: a})
		}
	}
	for _, a := range o.periodic {
		expect(a)
	}
	if isShifted {
		for _, a := range o.brings[shift] {
			expect(a)
		}
	}
	// The cast grows in this loop, so that followers bring their own.
	for i := 0; i < len(f.cast) && o.horizonMs > 0; i++ {
		before := f.cast[i]
		if before.like.run == nil {
			continue
		}
		for _, follower := range before.like.followers {
			next := arrival{follower, before.like.shiftMs}
			if _, known := roles[next]; !known && next.hasCome(o.nowMs) {
				continue
			}
			expect(next)
			f.cast[roles[next]].after = append(f.cast[roles[next]].after, before.id)
		}
	}
	return f
}

// submitted returns the application whose name, user and queue the role has.
func (r *role) submitted() *traces.App {
	if r.subject != nil {
		return &r.subject.app
	}
	return r.like.App
}
