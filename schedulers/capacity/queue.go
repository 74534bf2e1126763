package capacity

import (
	"cmp"
	"math"
	"slices"

	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// A queue is a queue's settings and what goes on in it.
type queue struct {
	*capacityconf.Queue
	book     *schedulers.Queue
	parent   *queue
	children []*queue
	parts    []*part // by partition
	apps     int     // here and below
	runnable int     // attempts here and below that the limits on parallel applications let through
	// parallelKey names the setting behind MaxParallelApps.
	parallelKey   string
	lastSubmitted sim.Time
	seenIdle      bool // at the last look for queues to remove
	leaf
}

// A part is a queue within one partition.
type part struct {
	// rank orders it among its siblings: the lowest is offered a node first.
	rank      uint64
	queue     *queue
	parent    *part
	partition *schedulers.Partition
	// asking holds the children that may use the partition and have requests in it, in order of rank.
	asking             []*part
	requests           int      // here and below, with a count above 0
	used               resource // reservations included, as in Hadoop
	reserved           resource
	guarantee, maximum resource
	basis              resource // what its use is measured against, for its rank
	limit              resource // what its ancestors allow it in the walk under way
	usable             bool
	share              *capacityconf.Share
	maximumKey         string
	// blocker is the latest request below that was above its headroom, and so held up all after it.
	blocker *schedulers.Request
	leafPart
}

// The fields of a rank, from the least significant up.
const (
	loadShift     = 16 // below it, the place among siblings of equal load
	priorityShift = loadShift + 31
	fullBit       = 1 << 61
	noShareBit    = 1 << 62
	noAccessBit   = 1 << 63
	loadBits      = fullBit | (1<<priorityShift - 1<<loadShift)
)

func byRank(a, b *part) int { return cmp.Compare(a.rank, b.rank) }

func (q *queue) each(visit func(*queue)) {
	visit(q)
	for _, child := range q.children {
		child.each(visit)
	}
}

// bind finds or makes the queues for a subtree of settings.
func (s *scheduler) bind(settings *capacityconf.Queue, parent *queue) *queue {
	q := s.queues[settings.Path]
	if q == nil {
		q = &queue{parent: parent, lastSubmitted: s.cluster.Clock.Now()}
		var above *schedulers.Queue
		if parent != nil {
			above = parent.book
		}
		q.book = s.cluster.NewQueue(above, settings.Path)
		q.book.Data, s.queues[settings.Path] = q, q
	}
	q.Queue, q.parallelKey = settings, settings.Key("max-parallel-apps")
	q.children = q.children[:0]
	for _, child := range settings.Children {
		q.children = append(q.children, s.bind(child, q))
	}
	for _, p := range q.parts {
		p.share = nil
	}
	s.addParts(q)
	return q
}

func (s *scheduler) addParts(q *queue) {
	if q.parent != nil {
		s.addParts(q.parent)
	}
	for _, partition := range s.cluster.Partitions[len(q.parts):] {
		p := &part{queue: q, partition: partition}
		if q.parent != nil {
			p.parent = q.parent.parts[partition.Index]
		}
		q.parts = append(q.parts, p)
	}
}

// addPartitions catches up with the cluster's partitions, and reports whether there were new ones.
func (s *scheduler) addPartitions() bool {
	fresh := s.cluster.Partitions[len(s.rests):]
	for _, partition := range fresh {
		s.rests = append(s.rests, rest{})
		s.lenders = s.lenders || !partition.Exclusive
	}
	if len(fresh) > 0 {
		s.root.each(s.addParts)
	}
	return len(fresh) > 0
}

func (s *scheduler) sizes() capacityconf.Sizes {
	return capacityconf.Sizes{Cluster: s.cluster.Total, Partition: func(label string) resource {
		if partition := s.partition(label); partition != nil {
			return partition.Total
		}
		return resource{}
	}}
}

// partition returns the partition with a label, or nil.
func (s *scheduler) partition(label string) *schedulers.Partition {
	for _, partition := range s.cluster.Partitions {
		if partition.Name == label {
			return partition
		}
	}
	return nil
}

// resize works out the shares below a parent afresh, and lets start what then can.
func (s *scheduler) resize(top *queue) {
	s.config.Resize(top.Queue, s.sizes())
	s.takeShares(top)
	s.spread(top, s.cluster.Total)
	s.stir()
}

func (s *scheduler) takeShares(q *queue) {
	var guarantee, maximum resource
	for _, p := range q.parts {
		label := p.partition.Name
		if p.share == nil {
			p.share, p.usable, p.maximumKey = q.Share(label), q.MayUse(label), q.LabelKey(label, "maximum-capacity")
			p.amKey = q.LabelKey(label, "maximum-am-resource-percent")
		}
		p.guarantee, p.maximum, p.basis = p.share.Guarantee, p.share.Maximum, p.partition.Total
		if p.share.AbsoluteCapacity > 0 {
			p.basis = s.Max(p.partition.Total, p.guarantee, s.step)
		}
		if p.usable {
			guarantee, maximum = guarantee.Plus(p.guarantee), maximum.Plus(p.maximum)
		}
	}
	s.cluster.SetBounds(q.book, guarantee, maximum)
}

// spread hands the new shares down the tree. The limit is what q's ancestors allow it of the default partition.
func (s *scheduler) spread(q *queue, limit resource) {
	if q.IsLeaf() {
		s.resizeLeaf(q, limit)
		return
	}
	own := q.parts[0]
	limit = s.Min(s.cluster.Total, limit, own.maximum)
	for _, child := range q.children {
		s.takeShares(child)
		s.spread(child, s.RoundDown(limit.Minus(own.used).Plus(child.parts[0].used), s.step))
	}
	for _, p := range q.parts {
		s.rankChildren(p)
	}
}

// rankChildren sets the whole rank of each child. Those with access come first, then those with a
// share, then by priority unless only one of two has reached its guarantee, then the least loaded,
// and last the largest.
func (s *scheduler) rankChildren(p *part) {
	children, priorities := p.children(), []int{}
	for _, child := range children {
		priorities = append(priorities, -child.queue.Priority)
	}
	slices.Sort(priorities)
	priorities = slices.Compact(priorities)
	slices.SortStableFunc(children, func(a, b *part) int {
		if x, y := a.share.ConfiguredMinimum, b.share.ConfiguredMinimum; !x.IsZero() && !y.IsZero() {
			return cmp.Or(cmp.Compare(y.Memory, x.Memory), cmp.Compare(y.VCores, x.VCores))
		}
		return cmp.Compare(b.share.AbsoluteCapacity, a.share.AbsoluteCapacity)
	})
	p.asking = p.asking[:0]
	for i, child := range children {
		child.rank = uint64(i) | s.loadRank(child)
		if p.queue.ByPriority {
			child.rank |= uint64(slices.Index(priorities, -child.queue.Priority)) << priorityShift
		}
		if child.share.AbsoluteCapacity == 0 {
			child.rank |= noShareBit
		}
		if !child.usable {
			child.rank |= noAccessBit
		} else if child.requests > 0 {
			p.asking = append(p.asking, child)
		}
	}
	slices.SortFunc(p.asking, byRank)
}

func (p *part) children() []*part {
	children := make([]*part, len(p.queue.children))
	for i, child := range p.queue.children {
		children[i] = child.parts[p.partition.Index]
	}
	return children
}

// load returns how much of its guarantee a queue uses; of the partition, if it has none.
func (s *scheduler) load(p *part) float32 {
	if p.partition.Total.Memory == 0 {
		return 0
	}
	return s.divide(&p.partition.Total, &p.used, &p.basis)
}

func (s *scheduler) loadRank(p *part) uint64 {
	load := s.load(p)
	rank := uint64(math.Float32bits(load)) << loadShift // floats that are not negative order as their bits do
	if load >= 1 {
		rank |= fullBit
	}
	return rank
}

// addUse changes what a leaf and its ancestors hold, and moves each to its new place among its siblings.
func (s *scheduler) addUse(p *part, change resource) {
	for ; p.parent != nil; p = p.parent {
		p.used = p.used.Plus(change)
		p.rank = p.rank&^loadBits | s.loadRank(p)
		if p.requests > 0 && p.usable {
			p.parent.settle(slices.Index(p.parent.asking, p))
		}
	}
	p.used = p.used.Plus(change)
}

// settle moves one of the asking children to where its rank belongs.
func (p *part) settle(i int) {
	list := p.asking
	moved := list[i]
	for ; i > 0 && list[i-1].rank > moved.rank; i-- {
		list[i] = list[i-1]
	}
	for ; i+1 < len(list) && list[i+1].rank < moved.rank; i++ {
		list[i] = list[i+1]
	}
	list[i] = moved
}

// addRequests counts a request in or out of a leaf and its ancestors.
func (p *part) addRequests(change int) {
	for ; p != nil; p = p.parent {
		p.requests += change
		switch above := p.parent; {
		case above == nil || !p.usable:
		case p.requests == 0:
			above.asking = without(above.asking, p)
		case p.requests == change:
			above.asking = append(above.asking, p)
			above.settle(len(above.asking) - 1)
		}
	}
}

// without removes an item from a list, if it is there.
func without[T comparable](list []T, item T) []T {
	if i := slices.Index(list, item); i >= 0 {
		return slices.Delete(list, i, i+1)
	}
	return list
}
