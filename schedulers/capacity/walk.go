package capacity

import (
	"slices"

	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/model"
	"yarnsim/schedulers"
)

// A walk offers one node to the tree, until a request proposes to take it or all have passed.
type walk struct {
	node *schedulers.Node
	// lent is set when a non-exclusive node is offered to the requests of the default partition.
	lent bool
	// rest says which other nodes could fare differently, if nothing is proposed.
	rest rest
	// headroom is that of the leaf that has the offer. After a queue is blocked, it is what that withholds.
	headroom resource
	// excess is by how much the user of the attempt that has the offer is over the limit, if at all.
	excess  resource
	weighed resource // room for the result of scheduler.weighed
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
		if w.reserve || proposals >= most || offSwitch >= s.config.OffSwitchPerHeartbeatLimit || !committed && most == capacityconf.Unlimited {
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
	w.node, w.lent = n, false
	w.rest = rest{changes: s.cluster.Changes, until: forever}
	top := s.root.parts[partition.Index]
	if top.requests > 0 && s.offerParent(top, &partition.Total) == proposed {
		return true
	}
	w.lent = !partition.Exclusive && ordinary.requests > 0
	if w.lent && s.offerParent(top, &ordinary.partition.Total) == proposed {
		return true
	}
	// Heartbeats sleep until an event wakes them, so only passes can rest until a time.
	w.rest.restless = w.rest.restless || w.rest.until < forever && !s.passes.on
	s.rests[partition.Index] = w.rest
	return false
}

// ceiling returns the most that a queue may hold in this walk, given what its ancestors allow.
func (s *scheduler) ceiling(p *part, limit *resource) *resource {
	if s.walk.lent {
		return &p.partition.Total
	}
	return s.least(&p.maximum, limit)
}

// underAfterTrade reports whether a queue at its ceiling would be below it without some reservations.
func (s *scheduler) underAfterTrade(p *part, reserved resource, ceiling *resource) bool {
	return s.config.ReservationsContinueLooking && !reserved.IsZero() && s.Less(s.cluster.Total, p.used.Minus(reserved), *ceiling)
}

// offerParent offers the node to a parent's children, the least served first.
func (s *scheduler) offerParent(p *part, limit *resource) (result outcome) {
	if ceiling := s.ceiling(p, limit); !s.below(&p.used, ceiling) {
		reserved := p.queue.parts[0].reserved
		if !s.underAfterTrade(p, resource{Memory: reserved.Memory, VCores: reserved.VCores}, ceiling) {
			return passed
		}
	}
	children := p.asking
	if s.walk.lent {
		children = slices.DeleteFunc(p.children(), func(child *part) bool { return child.queue.parts[0].requests == 0 })
		slices.SortFunc(children, byRank)
	}
	var spare, withheld resource
	s.subtract(&spare, s.least(limit, &p.maximum), &p.used)
	for _, child := range children {
		var answer outcome
		if s.allow(child, &spare); child.queue.IsLeaf() {
			answer = s.offerLeaf(child, &child.limit)
		} else {
			answer = s.offerParent(child, &child.limit)
		}
		switch answer {
		case proposed:
			return proposed
		case blocked:
			headroom := s.Max(s.cluster.Total, s.walk.headroom, resource{})
			result, withheld, spare = blocked, withheld.Plus(headroom), spare.Minus(headroom)
		default:
		}
	}
	s.walk.headroom = withheld
	return result
}

// offerLeaf offers the node to a leaf's attempts in their order.
func (s *scheduler) offerLeaf(p *part, limit *resource) outcome {
	w, q := &s.walk, p.queue
	if len(q.moved) > 0 {
		q.reorder()
	}
	ceiling := s.ceiling(p, limit)
	full := !s.below(&p.used, ceiling)
	if len(q.active) == 0 || full && !s.underAfterTrade(p, s.reservedBy(q.active[0], 0), ceiling) {
		return passed
	}
	s.remember(q, limit)
	userLimit, apps := s.userLimit(p, w.limitKind()), q.asking
	if full {
		apps = q.active // each in turn must have a reservation to trade, even one that asks for nothing
	} else if p.allOver == q.edits && !w.lent {
		return passed
	}
	w.headroom = ceiling.Minus(p.used)
	allOver := !full && !w.lent
	for _, a := range apps {
		if full && !s.underAfterTrade(p, s.reservedBy(a, 0), ceiling) {
			break
		}
		if !s.userIsWithin(a, p, userLimit) {
			continue
		}
		if allOver = false; a.asking {
			if result := s.offerApp(a); result != passed {
				return result
			}
		}
	}
	if allOver {
		p.allOver = q.edits
	}
	return passed
}

func (w *walk) limitKind() limitKind {
	if w.lent {
		return lentNodes
	}
	return ownNodes
}

// remember keeps what a leaf is allowed. Nodes of other partitions may leave another figure, so they must run again.
func (s *scheduler) remember(q *queue, limit *resource) {
	if allowed := s.least(&q.ceiling, limit); *allowed != q.allowed {
		q.allowed = *allowed
		clear(s.rests)
	}
}

// userIsWithin reports whether an attempt's user is within the limit, or would be without the attempt's
// reservations, and sets the walk's excess. One at the limit is still within it.
func (s *scheduler) userIsWithin(a *app, p *part, limit *resource) bool {
	u := a.user
	used := &u.in(p).used
	if limit = s.weighed(limit, u); !s.below(limit, used) {
		s.walk.excess = resource{}
		return u.present
	}
	s.walk.excess = used.Minus(*limit)
	return s.config.ReservationsContinueLooking && !s.Less(s.cluster.Total, *limit, u.parts[0].used.Minus(s.reservedBy(a, 0)))
}

// weighed returns a user's own limit, which holds until the next call.
func (s *scheduler) weighed(limit *resource, u *user) *resource {
	if u.weight == 1 {
		return limit
	}
	s.walk.weighed = s.Weigh(*limit, u.weight, s.step)
	return &s.walk.weighed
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
	if n.Decommissioning {
		return false
	}
	leaf, growth := a.queue.parts[n.Partition.Index], size
	limit, held := s.weighed(s.userLimit(leaf, w.limitKind()), a.user), a.user.in(leaf).used
	if w.trade != nil {
		growth, held = growth.Minus(w.trade.Size), held.Minus(w.trade.Size)
	}
	if s.below(limit, &held) {
		return false
	}
	for p := leaf; p != nil; p = p.parent {
		maximum := &p.maximum
		if w.lent {
			maximum = &n.Partition.Total
		}
		if !s.fitsBeside(&growth, &p.used, maximum) {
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
