package fair

import (
	"slices"

	"yarnsim/model"
)

// An fsParentQueue has other queues below it.
type fsParentQueue struct {
	fsQueue
	skipChildren parentSkipping
	children     []*fsQueue // in order of creation
}

// assignContainer offers a node to the children in the policy's order, until one takes it or reserves it.
func (p *fsParentQueue) assignContainer(o *offer) bool {
	for child := range p.childrenToOffer(o) {
		if child.assignContainer(o) {
			return true
		}
	}
	return false
}

// sortedActiveChildren lists the children that run applications, in the policy's order.
func (p *fsParentQueue) sortedActiveChildren() []*fsQueue {
	active := slices.DeleteFunc(slices.Clone(p.children), func(q *fsQueue) bool { return !q.isActive() })
	return sortByPolicy(active)
}

// recomputeShares divides the fair share among the active children, and gives the others 0.
// Of a type that the policy does not divide, each keeps the share that it had.
func (p *fsParentQueue) recomputeShares() {
	var active []*fsQueue
	for _, child := range p.childrenToShareAmong() {
		if child.isActive() {
			active = append(active, child)
		} else {
			child.setFairShare(p.withDividedTypes(child.fairShare, model.Resource{}))
		}
	}
	for i, share := range p.divide(p.fairShare, active) {
		active[i].setFairShare(p.withDividedTypes(active[i].fairShare, share))
	}
}

// recomputeSteadyShares divides the steady fair share among all children, and so on down. Only reports use it.
func (p *fsParentQueue) recomputeSteadyShares() {
	for i, share := range p.divide(p.steadyFairShare, p.children) {
		child := p.children[i]
		child.setSteadyFairShare(p.withDividedTypes(child.steadyFairShare, share))
	}
}

func (q *fsQueue) setSteadyFairShare(share model.Resource) {
	q.steadyFairShare = share
	q.scheduler.cluster.SetBounds(q.Queue, share, q.effectiveMaxShare())
	if !q.isLeaf() {
		q.asParent.recomputeSteadyShares()
	}
}

// divide returns the share of each of some children, in the types that the policy divides.
func (p *fsParentQueue) divide(total model.Resource, children []*fsQueue) []model.Resource {
	shares := make([]model.Resource, len(children))
	for t := range p.policy.dividedTypes() {
		var sharers []sharer
		for _, child := range children {
			sharers = appendSharer(sharers, child.sharer(t))
		}
		ratio := computeShares(total.Amount(t), sharers)
		for i, child := range children {
			shares[i] = shares[i].With(t, child.sharer(t).shareAt(ratio))
		}
	}
	return shares
}

// sharer is how the queue takes part in the division of one type.
func (q *fsQueue) sharer(resourceType int) sharer {
	return newSharer(q.Weight, q.Min.Amount(resourceType), q.maxShare.Amount(resourceType))
}

// withDividedTypes returns a child's old share, with the new amounts of the types that the policy divides.
func (p *fsParentQueue) withDividedTypes(old, divided model.Resource) model.Resource {
	for t := range p.policy.dividedTypes() {
		old = old.With(t, divided.Amount(t))
	}
	return old
}
