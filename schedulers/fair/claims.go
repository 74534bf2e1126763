package fair

import (
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
)

// nodeClaims is a node's Data while preemption is on.
type nodeClaims struct {
	claims []claim // oldest first
	// barrenAt is the last update in which nothing on the node could be preempted. That holds to the update's end.
	barrenAt int64
}

// A claim is what was preempted on a node for an application, and has not been granted to it yet.
type claim struct {
	app    *app
	amount model.Resource
}

func claimsOn(node *schedulers.Node) *nodeClaims { return node.Data.(*nodeClaims) }

func (n *nodeClaims) indexOf(a *app) int {
	return slices.IndexFunc(n.claims, func(c claim) bool { return c.app == a })
}

func (s *scheduler) hasClaim(node *schedulers.Node, a *app) bool {
	return s.claimedNodes > 0 && claimsOn(node).indexOf(a) >= 0
}

// unclaimed returns the room on a node that is neither reserved nor claimed.
func unclaimed(node *schedulers.Node) model.Resource {
	var taken model.Resource
	if node.Reservation != nil {
		taken = node.Reservation.Size
	}
	for _, c := range claimsOn(node).claims {
		taken = taken.Plus(c.amount)
	}
	return lessOrZero(node.Free, taken)
}

func (s *scheduler) addClaim(node *schedulers.Node, a *app, amount model.Resource) {
	n := claimsOn(node)
	if i := n.indexOf(a); i >= 0 {
		n.claims[i].amount = n.claims[i].amount.Plus(amount)
		return
	}
	if len(n.claims) == 0 {
		s.claimedNodes++
	}
	n.claims = append(n.claims, claim{a, amount})
	s.pass.Wake()
}

// settleClaim takes a grant off the application's claim on the node, if it has one.
func (s *scheduler) settleClaim(node *schedulers.Node, a *app, granted model.Resource) {
	n := claimsOn(node)
	if i := n.indexOf(a); i >= 0 {
		n.claims[i].amount = n.claims[i].amount.Minus(granted).Max(model.Resource{})
		s.dropClaims(node, func(c claim) bool { return c.amount.IsZero() })
	}
}

func (s *scheduler) dropClaims(node *schedulers.Node, isOver func(claim) bool) {
	if s.claimedNodes == 0 {
		return
	}
	if n := claimsOn(node); len(n.claims) > 0 {
		if n.claims = slices.DeleteFunc(n.claims, isOver); len(n.claims) == 0 {
			s.claimedNodes--
		}
	}
}

// serveClaims offers a node to those who have claims on it and are still starved, even if it is reserved.
func (s *scheduler) serveClaims(node *schedulers.Node) {
	s.dropClaims(node, func(c claim) bool {
		return c.app.Stopped || !s.isStarved(c.app) || c.app.fairShortfall.IsZero() && c.app.minShortfall.IsZero()
	})
	for _, c := range slices.Clone(claimsOn(node).claims) {
		for left := c.amount; !left.IsZero() && s.passesAMShare(c.app, s.unused); {
			before := node.Free
			if s.offerApp(c.app, node, c.app.queue.roomOn(node)); node.Free == before {
				break
			}
			left = lessOrZero(left, before.Minus(node.Free))
		}
	}
}
