package fair

import (
	"math"

	"yarnsim/model"
)

// An amGate says when a leaf's AM share lets one more AM of some size start. The limit is a fraction
// of the queue's fair share. But of a type in which that share is 0, as vcores always are under the fair
// policy, it is a fraction of what the cluster has unused. The zero value is open.
type amGate struct {
	isShut bool           // whatever is unused
	unused model.Resource // the least that must be
}

func (g *amGate) admits(unused model.Resource) bool { return !g.isShut && g.unused.FitsIn(unused) }

func (s *scheduler) amGateOf(leaf *queue, size model.Resource) amGate {
	var gate amGate
	if !leaf.ChecksAMShare() {
		return gate
	}
	wanted := leaf.amUsed.Plus(size)
	for i := range s.types() {
		amount := wanted.Amount(i)
		if share := leaf.share.Amount(i); share != 0 {
			gate.isShut = gate.isShut || amount > leaf.amPartOf(share)
		} else if amount > leaf.amPartOf(min(leaf.max.Amount(i), s.total.Amount(i))) {
			gate.isShut = true
		} else if amount > 0 {
			least := int64(float64(amount-1) / float64(leaf.MaxAMShare))
			for leaf.amPartOf(least) < amount {
				least++
			}
			gate.unused = gate.unused.With(i, least)
		}
	}
	return gate
}

// amPartOf returns the part of an amount that the queue's AMs may hold.
func (q *queue) amPartOf(amount int64) int64 {
	return int64(math.Ceil(float64(amount) * float64(max(q.MaxAMShare, -1))))
}

// amLimit returns what a leaf's AMs may hold when it has the given share.
func (s *scheduler) amLimit(leaf *queue, share, unused model.Resource) model.Resource {
	var limit model.Resource
	for i := range s.types() {
		base := share.Amount(i)
		if base == 0 {
			base = min(unused.Amount(i), leaf.max.Amount(i))
		}
		limit = limit.With(i, leaf.amPartOf(base))
	}
	return limit
}

func (s *scheduler) passesAMShare(a *app, unused model.Resource) bool {
	if a.hasAM || len(a.Requests) == 0 {
		return true
	}
	if a.line != nil {
		return a.line.gate.admits(unused)
	}
	gate := s.amGateOf(a.queue, a.Requests[0].Size)
	return gate.admits(unused)
}

func (s *scheduler) addAM(leaf *queue, size model.Resource) {
	leaf.amUsed = leaf.amUsed.Plus(size)
	s.reviewAMs(leaf)
	s.cluster.ReconsiderQueue(leaf.Queue)
}

// reviewAMs follows a change in what a leaf's AMs hold, or in its share.
func (s *scheduler) reviewAMs(leaf *queue) {
	for _, l := range leaf.lines {
		if l.forAM {
			l.gate = s.amGateOf(leaf, l.amSize)
		}
	}
	s.refileLeaf(leaf)
}

// An amWatch keeps wait causes right for the leaves whose AM share goes by what the cluster has
// unused, which moves with every container. Their verdicts stand while it stays from low to high.
type amWatch struct {
	leaves    []*queue
	low, high model.Resource
}

func (w *amWatch) reset() {
	w.leaves, w.low, w.high = w.leaves[:0], model.Resource{}, model.Unbounded()
}

func (w *amWatch) add(s *scheduler, leaf *queue, gate amGate) {
	if gate.isShut || gate.unused.IsZero() {
		return
	}
	unused := s.unusedNow()
	for i := range s.types() {
		if least := gate.unused.Amount(i); least <= unused.Amount(i) {
			w.low = w.low.With(i, max(w.low.Amount(i), least))
		} else {
			w.high = w.high.With(i, min(w.high.Amount(i), least-1))
		}
	}
	if !leaf.isWatched {
		leaf.isWatched, w.leaves = true, append(w.leaves, leaf)
	}
}

func (w *amWatch) follow(s *scheduler) {
	if len(w.leaves) == 0 {
		return
	}
	if unused := s.unusedNow(); w.low.FitsIn(unused) && unused.FitsIn(w.high) {
		return
	}
	for _, leaf := range w.leaves {
		leaf.isWatched = false
		s.cluster.ReconsiderQueue(leaf.Queue)
	}
	w.reset()
}
