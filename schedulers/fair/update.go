package fair

import (
	"math"

	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/model"
	"yarnsim/schedulers/fair/internal/shares"
	"yarnsim/sim"
)

// An updater holds what has changed since the last update, which looks at nothing else.
type updater struct {
	updates       sim.Pulse
	updatesRun    int64
	changedApps   []*app
	staleQueues   []*queue
	maximaMoved   bool // the cluster's size or the configuration has changed
	steadyIsStale bool
	bids          []shares.Claim // scratch for dividing shares
}

// noteDemand has the next update take an application's demand afresh.
func (s *scheduler) noteDemand(a *app) {
	if !a.demandIsStale {
		a.demandIsStale, s.changedApps = true, append(s.changedApps, a)
		s.updates.Wake()
	}
}

// reshare has the next update divide a queue's share afresh.
func (s *scheduler) reshare(q *queue) {
	if !q.shareIsStale {
		q.shareIsStale, s.staleQueues = true, append(s.staleQueues, q)
		s.updates.Wake()
	}
}

func (s *scheduler) update() {
	s.followCluster()
	s.updatesRun++
	if s.maximaMoved || s.exhaustive {
		s.maximaMoved = false
		s.capDemand(s.root)
		s.root.walk(s.reshare)
	}
	for _, a := range s.changedApps {
		s.takeDemand(a)
	}
	clear(s.changedApps)
	s.changedApps = s.changedApps[:0]

	s.root.share = s.total
	for _, q := range s.staleQueues {
		if q.shareIsStale {
			s.divide(q)
		}
	}
	s.staleQueues = s.staleQueues[:0]
	if s.steadyIsStale {
		s.divideSteadily()
	}
	if s.looksForStarvation() {
		s.relieveStarvation()
		s.updates.Wake() // time alone can starve an application
	}
}

func (s *scheduler) takeDemand(a *app) {
	a.demandIsStale = false
	demand := a.Used.Plus(a.Pending)
	change := demand.Minus(a.demand)
	if change.IsZero() {
		return
	}
	a.demand = demand
	if s.site.SizeBasedWeight {
		s.reweigh(a)
	}
	for q := a.queue; q != nil; q = q.parent {
		was := q.demand
		q.wanted = q.wanted.Plus(change)
		q.demand = q.wanted.Min(q.max)
		change = q.demand.Minus(was)
	}
	s.refile(a)
}

// capDemand applies a changed maximum to the demand of a queue and those below it.
func (s *scheduler) capDemand(q *queue) {
	if !q.isLeaf {
		q.wanted = model.Resource{}
		for _, child := range q.children {
			s.capDemand(child)
			q.wanted = q.wanted.Plus(child.demand)
		}
	}
	q.demand = q.wanted.Min(q.max)
}

func (s *scheduler) reweigh(a *app) {
	weight := s.weightOf(a)
	if a.isRunnable {
		a.queue.weights.Add(a.weight, -1)
		a.queue.weights.Add(weight, 1)
		s.reshare(a.queue)
	}
	a.weight = weight
}

func (s *scheduler) weightOf(a *app) float32 {
	if s.site.SizeBasedWeight {
		return float32(math.Log1p(float64(a.demand.Memory)) / math.Ln2)
	}
	return 1
}

// sharedTypes returns how many types a policy divides. The others keep the share they had, which is 0.
func (s *scheduler) sharedTypes(policy fairconf.Policy) int {
	if policy == fairconf.DRF {
		return s.types()
	}
	return 1
}

// divide shares out a queue's share, and goes on below wherever that changes something.
func (s *scheduler) divide(q *queue) {
	q.shareIsStale = false
	if q.isLeaf {
		s.divideAmongApps(q)
		return
	}
	s.divideAmongChildren(q, q.share, func(child *queue) bool { return child.running > 0 }, func(child *queue, i int, amount int64) {
		if child.share.Amount(i) != amount {
			child.share, child.shareIsStale = child.share.With(i, amount), true
			s.cluster.ReconsiderQueue(child.Queue)
		}
	})
	for _, child := range q.children {
		if child.shareIsStale {
			s.divide(child)
		}
	}
}

// divideSteadily computes the shares that would hold if every queue ran something. Only reports use them.
func (s *scheduler) divideSteadily() {
	s.steadyIsStale, s.root.steady = false, s.total
	s.root.walk(func(q *queue) {
		s.divideAmongChildren(q, q.steady, func(*queue) bool { return true }, func(child *queue, i int, amount int64) {
			child.steady = child.steady.With(i, amount)
		})
		s.cluster.SetBounds(q.Queue, q.steady, q.reach())
	})
}

// reach returns the most that a queue can hold, under its own maximum and those above.
func (q *queue) reach() model.Resource {
	if q.parent == nil {
		return q.max
	}
	return q.max.Min(q.parent.reach())
}

// divideAmongChildren calls give with each child's amount of each type. Those that take no part get 0.
func (s *scheduler) divideAmongChildren(q *queue, whole model.Resource, takesPart func(*queue) bool, give func(child *queue, i int, amount int64)) {
	for i := range s.sharedTypes(q.Policy) {
		s.bids = s.bids[:0]
		for _, child := range q.children {
			if takesPart(child) {
				s.bids = append(s.bids, shares.Claim{Weight: child.Weight, Min: child.Min.Amount(i), Max: child.max.Amount(i), Count: 1})
			}
		}
		shares.Divide(whole.Amount(i), s.bids)
		bids := s.bids
		for _, child := range q.children {
			var amount int64
			if takesPart(child) {
				amount, bids = bids[0].Share, bids[1:]
			}
			give(child, i, amount)
		}
	}
}

func (s *scheduler) divideAmongApps(leaf *queue) {
	wasByWeight := leaf.sharesByWeight
	leaf.sharesByWeight = leaf.Policy != fairconf.FIFO
	switch {
	case len(leaf.runnable) == 0:
	case leaf.sharesByWeight:
		for i := range s.sharedTypes(leaf.Policy) {
			leaf.rates[i] = shares.Divide(leaf.share.Amount(i), leaf.weights)
		}
	default:
		// The oldest gets all, and the others keep what they had: under an earlier policy too.
		if wasByWeight {
			for _, a := range leaf.runnable {
				if a.joinedAt < s.updatesRun-1 {
					a.ownShare = s.shareByWeight(a)
				}
			}
		}
		leaf.runnable[0].ownShare = leaf.share
	}
	// With a larger share an application may count as starved, and so reserve.
	for _, l := range leaf.lines {
		if !l.forAM || s.isReservable(leaf, l.amSize) {
			l.need.busySize = l.need.size
		}
	}
	s.reviewAMs(leaf)
}

// shareOf returns an application's fair share. It has none until an update has found it runnable.
func (s *scheduler) shareOf(a *app) model.Resource {
	if a.queue.sharesByWeight && a.isRunnable && a.joinedAt < s.updatesRun {
		return s.shareByWeight(a)
	}
	return a.ownShare
}

func (s *scheduler) shareByWeight(a *app) model.Resource {
	rates := &a.queue.rates
	share := model.Resource{Memory: rates[0].For(a.weight), VCores: rates[1].For(a.weight)}
	for i := 2; i < s.types(); i++ {
		share = share.With(i, rates[i].For(a.weight))
	}
	return share
}
