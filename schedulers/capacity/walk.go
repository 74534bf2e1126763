package capacity

import (
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/capacity/internal/conf"
)

// A walk offers one node to the tree, until a request proposes to take it or all have passed.
type walk struct {
	node *schedulers.Node
	// lent is set when a non-exclusive node is offered to the requests of the default partition.
	lent bool
	// rest says which other nodes could fare differently, if nothing is proposed.
	rest rest
	proposal
}

// A proposal is a grant or a reservation that has yet to be checked against the limits once more.
type proposal struct {
	request *schedulers.Request
	level   model.Locality
	reserve bool
	trade   *schedulers.Container // a reservation to give up for the grant
}

// An outcome is how a queue or an attempt answers an offer.
type outcome uint8

const (
	passed   outcome = iota
	proposed         // the walk has a proposal
	blocked          // a request is above its queue's headroom, which is then withheld from later queues
)

// fill makes up to most grants on a node without a reservation, or reserves it.
func (s *scheduler) fill(n *schedulers.Node, most int) {
	var masters []*schedulers.Attempt
	w := &s.walk
	for proposals, offSwitch := 1, 0; s.isOpen(n) && s.propose(n); proposals++ {
		committed := s.commit()
		if committed && w.request.ForAM && !w.reserve {
			masters = append(masters, w.request.Attempt)
		}
		if w.level == model.OffSwitch {
			offSwitch++
		}
		if w.reserve || proposals >= most || offSwitch >= s.config.OffSwitchPerHeartbeat || !committed && most == conf.Unlimited {
			break
		}
	}
	for _, attempt := range masters {
		s.Headroom(attempt) // the ResourceManager fetches an AM's container as an AM would, which renews the user limit
	}
}

func (s *scheduler) isOpen(n *schedulers.Node) bool {
	return n.Reservation == nil && s.Fits(s.step, n.Free)
}

// propose reports whether some request wants the node.
func (s *scheduler) propose(n *schedulers.Node) bool {
	w, partition, ordinary := &s.walk, n.Partition, s.root.parts[0]
	if s.rests[partition.Index].excludes(s, n) && !s.cluster.EveryHeartbeat {
		return false
	}
	w.node, w.lent, w.rest = n, false, rest{changes: s.cluster.Changes, until: forever}
	top := s.root.parts[partition.Index]
	if top.requests > 0 {
		if result, _ := s.offerParent(top, partition.Total); result == proposed {
			return true
		}
	}
	if w.lent = !partition.Exclusive && ordinary.requests > 0; w.lent {
		if result, _ := s.offerParent(top, ordinary.partition.Total); result == proposed {
			return true
		}
	}
	// Heartbeats sleep until an event wakes them, so only passes can rest until a time.
	w.rest.restless = w.rest.restless || w.rest.until < forever && !s.passes.on
	s.rests[partition.Index] = w.rest
	return false
}

// ceiling returns the most that a queue may hold in this walk, given what its ancestors allow.
func (s *scheduler) ceiling(p *part, limit resource) resource {
	if s.walk.lent {
		return p.partition.Total
	}
	return s.Min(s.cluster.Total, p.maximum, limit)
}

// underAfterTrade reports whether a queue at its ceiling would be below it without some reservations.
func (s *scheduler) underAfterTrade(p *part, reserved, ceiling resource) bool {
	return s.config.KeepLooking && !reserved.IsZero() && s.Less(s.cluster.Total, p.used.Minus(reserved), ceiling)
}

// offerParent offers the node to a parent's children, the least served first. If one is blocked,
// it also returns the headroom that is withheld.
func (s *scheduler) offerParent(p *part, limit resource) (result outcome, withheld resource) {
	total := s.cluster.Total
	if ceiling := s.ceiling(p, limit); !s.Less(total, p.used, ceiling) {
		reserved := p.queue.parts[0].reserved
		if !s.underAfterTrade(p, resource{Memory: reserved.Memory, VCores: reserved.VCores}, ceiling) {
			return passed, withheld
		}
	}
	children := p.asking
	if s.walk.lent {
		children = slices.DeleteFunc(p.children(), func(child *part) bool { return child.queue.parts[0].requests == 0 })
		slices.SortFunc(children, byRank)
	}
	spare := s.Min(total, limit, p.maximum).Minus(p.used)
	for _, child := range children {
		var answer outcome
		var headroom resource
		if limit := s.RoundDown(spare.Plus(child.used), s.step); child.queue.IsLeaf() {
			answer, headroom = s.offerLeaf(child, limit)
		} else {
			answer, headroom = s.offerParent(child, limit)
		}
		switch answer {
		case proposed:
			return proposed, withheld
		case blocked:
			headroom = s.Max(total, headroom, resource{})
			result, withheld, spare = blocked, withheld.Plus(headroom), spare.Minus(headroom)
		default:
		}
	}
	return result, withheld
}

// offerLeaf offers the node to a leaf's attempts in their order, and also returns the leaf's headroom.
func (s *scheduler) offerLeaf(p *part, limit resource) (outcome, resource) {
	q := p.queue
	if len(q.moved) > 0 {
		q.reorder()
	}
	ceiling := s.ceiling(p, limit)
	headroom, full := ceiling.Minus(p.used), !s.Less(s.cluster.Total, p.used, ceiling)
	if len(q.active) == 0 || full && !s.underAfterTrade(p, s.reservedBy(q.active[0], 0), ceiling) {
		return passed, headroom
	}
	s.remember(q, limit)
	kind := ownNodes
	if s.walk.lent {
		kind = lentNodes
	}
	userLimit, apps := s.userLimit(p, kind), q.asking
	if full {
		apps = q.active // each in turn must have a reservation to trade, even one that asks for nothing
	} else if p.allOver == q.edits && !s.walk.lent {
		return passed, headroom
	}
	allOver := !full && !s.walk.lent
	for _, a := range apps {
		if full && !s.underAfterTrade(p, s.reservedBy(a, 0), ceiling) {
			break
		}
		excess, within := s.userExcess(a, p, userLimit)
		if !within {
			continue
		}
		if allOver = false; a.asking {
			if result := s.offerApp(a, headroom, excess); result != passed {
				return result, headroom
			}
		}
	}
	if allOver {
		p.allOver = q.edits
	}
	return passed, headroom
}

// remember keeps what a leaf is allowed. Nodes of other partitions may leave another figure, so they must run again.
func (s *scheduler) remember(q *queue, limit resource) {
	if allowed := s.Min(s.cluster.Total, q.ceiling, limit); allowed != q.allowed {
		q.allowed = allowed
		clear(s.rests)
	}
}

// userExcess reports whether an attempt's user is within the limit, or would be without the attempt's
// reservations; if only then, it returns by how much the user is over. One at the limit is still within it.
func (s *scheduler) userExcess(a *app, p *part, limit resource) (excess resource, within bool) {
	u, total := a.user, s.cluster.Total
	used := u.in(p).used
	if limit = s.Weigh(limit, u.weight, s.step); !s.Less(total, limit, used) {
		return excess, u.present
	}
	return used.Minus(limit), s.config.KeepLooking && !s.Less(total, limit, u.parts[0].used.Minus(s.reservedBy(a, 0)))
}

// reservedBy returns what an attempt has reserved in the partition with an index.
func (s *scheduler) reservedBy(a *app, partition int) (sum resource) {
	if len(s.rests) == 1 {
		return a.Reserved
	}
	for _, c := range a.Reservations {
		if c.Node.Partition.Index == partition {
			sum = sum.Plus(c.Size)
		}
	}
	return sum
}

// commit carries out the walk's proposal, unless the node is draining or it would pass the user's limit or some queue's maximum.
func (s *scheduler) commit() bool {
	w := &s.walk
	a, n, size := appOf(w.request.Attempt), w.node, w.request.Size
	if n.Draining {
		return false
	}
	leaf, kind := a.queue.parts[n.Partition.Index], ownNodes
	var released resource
	if w.trade != nil {
		released = w.trade.Size
	}
	if w.lent {
		kind = lentNodes
	}
	if s.Less(s.cluster.Total, s.Weigh(s.userLimit(leaf, kind), a.user.weight, s.step), a.user.in(leaf).used.Minus(released)) {
		return false
	}
	for p, growth := leaf, size.Minus(released); p != nil; p = p.parent {
		maximum := p.maximum
		if w.lent {
			maximum = n.Partition.Total
		}
		if !s.Fits(p.used.Plus(growth), maximum) {
			return false
		}
	}
	if w.reserve {
		s.reserve(n, w.request)
	} else {
		s.granting = true
		s.cluster.Allocate(n, w.request, w.level)
		s.granting = false
	}
	if w.trade != nil {
		s.unreserve(w.trade)
	}
	s.charge(a, n.Partition, size)
	return true
}
