package schedulers

import (
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// A gate is one thing that may refuse a request. Gates form a tree: the pace of heartbeats
// at the root, then the room on the nodes for one size, the queues from the top down, the user,
// and last the application. A gate knows how long a request behind it has spent under each reason. It
// works that out only when it is read or its own verdict changes, from the growth of its parent's
// totals. So a change costs the same whether one application waits behind the gate or a thousand.
type gate struct {
	waiters int     // applications behind it
	refusal *reason // its own verdict now, or nil
	want    Want
	parent  *gate
	reasons reasons
	totals  []timeSpent // only ever appended to
	seen    []sim.Time  // the parent's totals when it last caught up
	synced  sim.Time
}

// A reason is a cause and setting, with the numbers of the latest moment at which it held.
type reason struct{ model.Refusal }

// A ruling is the reason that counts, and a limit that refuses at the same time, if any does.
type ruling struct{ reason, also *reason }

type timeSpent struct {
	ruling
	length sim.Time
}

// reasons holds one for each cause and setting that has been met.
type reasons []*reason

// of returns the reason for a verdict, with its numbers, or nil if that is no refusal. Mostly it is the one from before.
func (all *reasons) of(verdict *model.Refusal, before *reason) *reason {
	if verdict.Cause == model.NoCause {
		return nil
	}
	r := before
	if r == nil || !sameReason(&r.Refusal, verdict) {
		r = all.find(verdict)
	}
	r.Used, r.Limit = verdict.Used, verdict.Limit
	return r
}

func (all *reasons) find(verdict *model.Refusal) *reason {
	if i := slices.IndexFunc(*all, func(r *reason) bool { return sameReason(&r.Refusal, verdict) }); i >= 0 {
		return (*all)[i]
	}
	r := &reason{*verdict}
	*all = append(*all, r)
	return r
}

func sameReason(a, b *model.Refusal) bool {
	return a.Cause == b.Cause && a.Setting == b.Setting && a.Queue == b.Queue
}

// attach puts the gate behind another from now on.
func (g *gate) attach(parent *gate, now sim.Time) {
	parent.catchUp(now)
	g.parent = parent
	g.synced = now
	g.seen = g.seen[:0]
	for _, spent := range parent.totals {
		g.seen = append(g.seen, spent.length)
	}
}

func (g *gate) catchUp(now sim.Time) {
	if g.synced == now {
		return
	}
	if g.parent == nil {
		g.add(ruling{reason: g.refusal}, now-g.synced)
	} else {
		g.parent.catchUp(now)
		g.takeParentsGrowth()
	}
	g.synced = now
}

func (g *gate) takeParentsGrowth() {
	for i, spent := range g.parent.totals {
		if i == len(g.seen) {
			g.seen = append(g.seen, 0)
		}
		if grown := spent.length - g.seen[i]; grown > 0 {
			g.seen[i] = spent.length
			g.add(g.prevailing(spent.ruling), grown)
		}
	}
}

// prevailing joins the gate's own refusal to the ruling of the gates above.
func (g *gate) prevailing(above ruling) ruling {
	switch own := g.refusal; {
	case own == nil:
		return above
	case own.Cause <= above.reason.Cause:
		return ruling{own, firstLimit(own, above.reason, above.also)}
	default:
		return ruling{above.reason, firstLimit(above.reason, own, above.also)}
	}
}

// firstLimit returns the one of two reasons that is a limit and ranks first, unless it is the one that counts.
func firstLimit(counted, a, b *reason) (first *reason) {
	for _, r := range [...]*reason{a, b} {
		if r != nil && r.Cause.IsLimit() && r.Setting != counted.Setting && (first == nil || r.Cause < first.Cause) {
			first = r
		}
	}
	return first
}

// current returns the ruling under which time is passing now.
func (g *gate) current() ruling {
	if g.parent == nil {
		return ruling{reason: g.refusal}
	}
	return g.prevailing(g.parent.current())
}

func (g *gate) add(r ruling, length sim.Time) {
	for i := range g.totals {
		if g.totals[i].ruling == r {
			g.totals[i].length += length
			return
		}
	}
	g.totals = append(g.totals, timeSpent{r, length})
}

// judge sets the gate's own verdict from now on.
func (g *gate) judge(verdict *model.Refusal, now sim.Time) {
	g.refuse(g.reasons.of(verdict, g.refusal), now)
}

// refuse is judge for a reason that several gates share. It takes nil for none.
func (g *gate) refuse(r *reason, now sim.Time) {
	if r != g.refusal {
		g.catchUp(now)
		g.refusal = r
	}
}

// enterGate counts one more application behind the gate for a want, which it finds in a list or makes.
// A gate that nobody waits behind is used again.
func enterGate(gates *[]*gate, want Want, parent *gate, now sim.Time) *gate {
	var idle *gate
	for _, g := range *gates {
		if g.waiters == 0 {
			idle = g
		} else if g.want == want {
			g.waiters++
			return g
		}
	}
	if idle == nil {
		idle = &gate{}
		*gates = append(*gates, idle)
	}
	idle.want = want
	idle.waiters = 1
	idle.totals = idle.totals[:0]
	idle.attach(parent, now)
	return idle
}
