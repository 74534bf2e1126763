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
	reasons []*reason  // every verdict that it has given
	totals  []share    // only ever appended to
	seen    []sim.Time // the parent's totals when it last caught up
	synced  sim.Time
}

// A reason is a cause and setting, with the numbers of the latest moment at which it held.
type reason struct{ model.Refusal }

type share struct {
	reason *reason
	length sim.Time
}

// attach puts the gate behind another from now on.
func (g *gate) attach(parent *gate, now sim.Time) {
	parent.catchUp(now)
	g.parent, g.synced, g.seen = parent, now, g.seen[:0]
	for _, s := range parent.totals {
		g.seen = append(g.seen, s.length)
	}
}

func (g *gate) catchUp(now sim.Time) {
	if g.synced == now {
		return
	}
	if g.parent == nil {
		g.add(g.refusal, now-g.synced)
	} else {
		g.parent.catchUp(now)
		for i, s := range g.parent.totals {
			if i == len(g.seen) {
				g.seen = append(g.seen, 0)
			}
			if grown := s.length - g.seen[i]; grown > 0 {
				g.seen[i] = s.length
				g.add(g.prevailing(s.reason), grown)
			}
		}
	}
	g.synced = now
}

// prevailing returns the gate's own verdict, unless that of the gates above ranks before it.
func (g *gate) prevailing(above *reason) *reason {
	if g.refusal != nil && g.refusal.Cause <= above.Cause {
		return g.refusal
	}
	return above
}

// current returns the reason under which time is passing now.
func (g *gate) current() *reason {
	if g.parent == nil {
		return g.refusal
	}
	return g.prevailing(g.parent.current())
}

func (g *gate) add(r *reason, length sim.Time) {
	for i := range g.totals {
		if g.totals[i].reason == r {
			g.totals[i].length += length
			return
		}
	}
	g.totals = append(g.totals, share{r, length})
}

// judge sets the gate's own verdict from now on.
func (g *gate) judge(verdict *model.Refusal, now sim.Time) {
	switch {
	case verdict.Cause == model.NoCause:
		if g.refusal != nil {
			g.catchUp(now)
			g.refusal = nil
		}
		return
	case g.refusal == nil || !sameReason(&g.refusal.Refusal, verdict):
		g.catchUp(now)
		i := slices.IndexFunc(g.reasons, func(r *reason) bool { return sameReason(&r.Refusal, verdict) })
		if i < 0 {
			i, g.reasons = len(g.reasons), append(g.reasons, &reason{*verdict})
		}
		g.refusal = g.reasons[i]
	}
	g.refusal.Used, g.refusal.Limit = verdict.Used, verdict.Limit
}

func sameReason(a, b *model.Refusal) bool {
	return a.Cause == b.Cause && a.Setting == b.Setting && a.Queue == b.Queue
}
