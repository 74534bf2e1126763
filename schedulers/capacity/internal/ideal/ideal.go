// Package ideal works out what each queue of one partition ought to hold, and so how much
// preemption should take from it.
package ideal

import (
	"cmp"
	"container/heap"
	"math"

	"yarnsim/internal/hadoopconf/calc"
	"yarnsim/model"
)

type resource = model.Resource

// A Queue is one queue's figures in one partition.
type Queue struct {
	Owner              any // the caller's own record
	Children           []*Queue
	Guarantee          resource
	Maximum            resource
	Share              float32  // the guarantee as a fraction of the partition
	Priority           int      // among its siblings; 0 unless the parent orders by priority
	PreemptionDisabled bool     // nothing may be taken from it
	Used               resource // reservations included
	Pending            resource // as far as user limits allow
	Unmet              resource // Pending, less what is reserved for it

	// Ideal is what it ought to hold, and Excess what to take from it in this round. Divide sets them.
	Ideal, Excess resource

	untouchable, takeable resource // the two parts of its use above the guarantee
	weights               [2 + model.MaxCustomTypes]float64
}

// A Round is one division of a partition.
type Round struct {
	calc.Calculator
	Partition resource
	Budget    resource // the most to take in one round
	// CountReserved treats requests that hold a reservation as still unmet.
	CountReserved bool
	// Balance also shares out what lies beyond the guarantees.
	Balance bool
	// Wanting is called for each queue that wants more than it first gets, the neediest first, perhaps repeatedly.
	Wanting func(*Queue)
}

// Divide sets Ideal and Excess in the whole tree.
func (r *Round) Divide(root *Queue) {
	r.splitSurplus(root)
	root.Ideal = root.Guarantee
	r.divideAmongChildren(root)
}

func (r *Round) splitSurplus(q *Queue) {
	surplus := r.Max(r.Partition, q.Used.Minus(q.Guarantee), resource{})
	q.untouchable, q.takeable = resource{}, resource{}
	switch {
	case len(q.Children) > 0:
		var below resource
		for _, child := range q.Children {
			r.splitSurplus(child)
			below = below.Plus(child.takeable)
		}
		if r.Less(r.Partition, below, surplus) {
			q.untouchable = surplus.Minus(below)
		}
		q.takeable = r.Min(r.Partition, below, surplus)
	case q.PreemptionDisabled:
		q.untouchable = surplus
	default:
		q.takeable = surplus
	}
}

func (r *Round) divideAmongChildren(parent *Queue) {
	if len(parent.Children) == 0 {
		return
	}
	whole := parent.Ideal
	var guaranteed, others []*Queue
	for _, q := range parent.Children {
		if r.Positive(whole, q.Guarantee) {
			guaranteed = append(guaranteed, q)
		} else {
			others = append(others, q)
		}
	}
	if left := r.fill(whole, guaranteed, whole, false); len(others) > 0 && r.Positive(whole, left) {
		r.fill(whole, others, left, true)
	}
	r.setExcess(whole, parent.Children)
	for _, q := range parent.Children {
		r.divideAmongChildren(q)
	}
}

// setExcess says how much to take from each queue, scaled down to the budget.
func (r *Round) setExcess(whole resource, queues []*Queue) {
	var needed resource
	for _, q := range queues {
		if r.Less(whole, q.Ideal, q.Used) {
			needed = needed.Plus(q.Used.Minus(q.Ideal))
		}
	}
	scale := float32(1)
	if r.Less(whole, r.Budget, needed) {
		scale = r.Calculator.Divide(whole, r.Budget, needed)
	}
	for _, q := range queues {
		q.Excess = resource{}
		keep := r.Max(whole, r.Min(whole, q.Used.Plus(q.Pending), q.Guarantee), q.Ideal)
		if r.Less(whole, keep, q.Used) {
			q.Excess = r.Scale(q.Used.Minus(keep), float64(scale))
		}
	}
}

// fill lets each queue keep what it uses of its guarantee, then offers the rest to the neediest
// until nobody takes more. It returns what is left for the queues that have no guarantee.
func (r *Round) fill(whole resource, queues []*Queue, free resource, evenly bool) resource {
	needy := &byNeed{round: r, whole: whole}
	for _, q := range queues {
		q.Ideal = q.Used
		if r.Less(whole, q.Guarantee, q.Used) {
			q.Ideal = q.Guarantee.Min(q.Used).Plus(q.untouchable)
		}
		free = free.Minus(q.Ideal)
		if r.Less(whole, q.Ideal, q.Used.Plus(q.Pending)) {
			heap.Push(needy, q)
		}
	}
	// Hadoop's caller sees the first offer deducted and none of the later ones.
	left, offered := free, false
	for needy.Len() > 0 && r.Positive(whole, free) {
		r.weigh(needy.queues, evenly)
		pool := free
		for _, q := range needy.popNeediest() {
			if !r.AnyPositive(free) {
				break
			}
			taken := r.offer(whole, q, r.ScaleEachUp(pool, q.weights[:]).Min(free))
			if r.Positive(whole, taken) {
				heap.Push(needy, q)
			}
			free = free.Minus(taken)
			if !offered {
				left, offered = free, true
			}
			free = free.Max(resource{})
		}
	}
	for needy.Len() > 0 {
		r.Wanting(heap.Pop(needy).(*Queue))
	}
	return left
}

// offer adds to q's ideal as much of amount as it can use, and returns that.
func (r *Round) offer(whole resource, q *Queue, amount resource) resource {
	wanted := q.Unmet
	if r.CountReserved {
		wanted = q.Pending
	}
	taken := r.Min(whole, amount, q.Used.Plus(wanted).Minus(q.Ideal)).Min(q.Maximum.Minus(q.Ideal).Max(resource{}))
	if !r.Balance && len(q.Children) == 0 {
		taken = r.Min(whole, taken, r.Max(whole, r.Max(whole, q.Used, q.Guarantee).Minus(q.Ideal), resource{}))
	}
	taken = taken.Max(resource{}).Min(amount)
	q.Ideal = q.Ideal.Plus(taken)
	return taken
}

// weigh gives each queue its part of an offer, type by type: by guarantee where every queue has one in that type.
func (r *Round) weigh(queues []*Queue, evenly bool) {
	var total resource
	var shares float32
	for _, q := range queues {
		total, shares = total.Plus(q.Guarantee), shares+q.Share
	}
	for i := range r.Types {
		byShare := false
		for _, q := range queues {
			byShare = byShare || q.Guarantee.Amount(i) == 0 && q.Share != 0 && total.Amount(i) != 0
		}
		for _, q := range queues {
			switch {
			case byShare && !evenly:
				q.weights[i] = float64(q.Share / shares)
			case evenly || shares == 0 || total.Amount(i) == 0:
				q.weights[i] = float64(1 / float32(len(queues)))
			default:
				q.weights[i] = float64(float32(q.Guarantee.Amount(i)) / float32(total.Amount(i)))
			}
		}
	}
}

// byNeed is a binary heap, like Hadoop's, so that equally needy queues come out in the same order.
type byNeed struct {
	round  *Round
	whole  resource
	queues []*Queue
}

// popNeediest removes the neediest queue and those that tie with it.
func (h *byNeed) popNeediest() []*Queue {
	var neediest []*Queue
	for {
		q := heap.Pop(h).(*Queue)
		neediest = append(neediest, q)
		h.round.Wanting(q)
		if h.Len() == 0 {
			return neediest
		}
		if h.compare(q, h.queues[0]) < 0 {
			h.round.Wanting(h.queues[0])
			return neediest
		}
	}
}

func (h *byNeed) compare(a, b *Queue) int {
	x, y := h.satisfaction(a), h.satisfaction(b)
	if a.Priority != b.Priority && (x < 1) == (y < 1) {
		return cmp.Compare(b.Priority, a.Priority)
	}
	return cmp.Compare(x, y)
}

func (h *byNeed) satisfaction(q *Queue) float32 {
	if !h.round.Positive(h.whole, q.Guarantee) {
		return math.MaxInt32
	}
	return h.round.Calculator.Divide(h.whole, q.Ideal, q.Guarantee)
}

func (h *byNeed) Len() int           { return len(h.queues) }
func (h *byNeed) Less(i, j int) bool { return h.compare(h.queues[i], h.queues[j]) < 0 }
func (h *byNeed) Swap(i, j int)      { h.queues[i], h.queues[j] = h.queues[j], h.queues[i] }
func (h *byNeed) Push(q any)         { h.queues = append(h.queues, q.(*Queue)) }

func (h *byNeed) Pop() any {
	last := h.queues[len(h.queues)-1]
	h.queues = h.queues[:len(h.queues)-1]
	return last
}
