package fair

import (
	"fmt"
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/fair/internal/shares"
	"yarnsim/sim"
)

// maxDepth is how deep a submission may nest the queues that it creates.
const maxDepth = 100

type queue struct {
	*schedulers.Queue
	parent *queue
	isLeaf bool
	// capped says that max is not unbounded.
	capped bool
	max    model.Resource
	need   need
	seat   seat[queue] // in parent.asking

	// wanted is the sum of the demands below, as of the last update, and demand is that within max.
	wanted, demand model.Resource
	// share is the fair share among the queues that run something; steady would hold if all did.
	share, steady model.Resource
	shareIsStale  bool // it must be divided afresh at the next update
	running       int  // runnable applications in and below it

	fairconf.Settings
	blame blame

	// For parents.
	children []*queue // in order of creation
	asking   ranking[queue]

	// For leaves.
	lines    []*line
	accepted int    // applications that AddApp has placed here
	runnable []*app // by the time at which they started
	held     []*app // by a running-applications limit, oldest first
	// sureRoom is what every node's size and every maximum allow, whatever is in use.
	sureRoom model.Resource
	amUsed   model.Resource
	weights  shares.Tally // of the runnable
	// rates give each application's share of each type while sharesByWeight, which is under any policy but fifo.
	rates          [maxTypes]shares.Rate
	sharesByWeight bool
	due            ranking[app] // those in lines that have not just preempted, while preemption is on
	isWatched      bool         // it is in the scheduler's amWatch
	preemptsAMs    bool
	lastAtMin      sim.Time
	shortOfMin     int // applications whose minShortfall is not zero
}

func queueOf(q *schedulers.Queue) *queue { return q.Data.(*queue) }

// walk visits q and the queues below it, parents first.
func (q *queue) walk(visit func(*queue)) {
	visit(q)
	for _, child := range q.children {
		child.walk(visit)
	}
}

// setLimits derives what depends on the size of the nodes. The queue's ancestors must have theirs.
func (s *scheduler) setLimits(q *queue) {
	q.max = q.MaxIn(s.total)
	q.capped, q.sureRoom = q.max != model.Unbounded(), s.smallestNode
	if q.isUnderCap() {
		q.sureRoom = model.Resource{}
	}
}

// within narrows some room to what the queue's own maximum leaves.
func (q *queue) within(room model.Resource) model.Resource {
	if q.capped {
		return room.Min(q.max.Minus(q.Used))
	}
	return room
}

// roomOn returns the largest container that a node's size and the maxima from the queue up allow.
func (q *queue) roomOn(node *schedulers.Node) model.Resource {
	room := node.Total
	for ; q != nil; q = q.parent {
		room = q.within(room)
	}
	return room
}

// isUnderCap reports whether the queue or an ancestor has a maximum.
func (q *queue) isUnderCap() bool { return q != nil && (q.capped || q.parent.isUnderCap()) }

// Find tells the placement rules of a queue.
func (s *scheduler) Find(path string) (declared, leaf bool) {
	q := s.queues[path]
	return q != nil && s.allocations.Queue(path) != nil, q != nil && q.isLeaf
}

// ensureQueue returns the queue with a full path, which is created with its ancestors if need be.
// One that exists is returned whether it is a leaf or not.
func (s *scheduler) ensureQueue(path string, isLeaf bool) (*queue, error) {
	if q := s.queues[path]; q != nil {
		return q, nil
	}
	dot := strings.LastIndexByte(path, '.')
	if name := path[dot+1:]; name == "" || name != strings.TrimSpace(name) || strings.Count(path, ".") > maxDepth {
		return nil, fmt.Errorf("%q cannot name a queue", path)
	}
	parent, err := s.ensureQueue(path[:dot], false)
	if err != nil {
		return nil, err
	}
	switch policy := s.policyOf(path, parent, isLeaf); {
	case parent.isLeaf:
		return nil, fmt.Errorf("%s cannot be created, because %s is a leaf", path, parent.Path)
	case !s.allocations.Nests(parent.Policy, policy):
		return nil, fmt.Errorf("%s cannot be created, because its policy %s is not allowed under %s, whose policy is %s", path, policy, parent.Path, parent.Policy)
	case !isLeaf && policy == fairconf.FIFO:
		return nil, fmt.Errorf("%s cannot be created, because only a leaf can have the policy fifo", path)
	}
	return s.newQueue(parent, path, isLeaf), nil
}

func (s *scheduler) newQueue(parent *queue, path string, isLeaf bool) *queue {
	q := &queue{Queue: s.retired[path], parent: parent, isLeaf: isLeaf, need: needsNothing, lastAtMin: s.now()}
	if parent == nil {
		q.Queue = s.cluster.NewQueue(nil, path)
	} else {
		if q.Queue == nil {
			q.Queue = s.cluster.NewQueue(parent.Queue, path)
		}
		parent.children = append(parent.children, q)
	}
	q.Data, q.seat = q, seat[queue]{owner: q, rank: rank{name: path}}
	s.queues[path] = q
	if isLeaf {
		s.leaves = append(s.leaves, q)
	}
	s.configure(q, s.policyOf(path, parent, isLeaf))
	s.steadyIsStale = true
	s.updates.Wake()
	return q
}

// removeQueue takes an empty queue and all below it out of the tree. Their records stay, for the reports.
func (s *scheduler) removeQueue(top *queue) {
	top.walk(func(q *queue) {
		delete(s.queues, q.Path)
		s.retired[q.Path] = q.Queue
		s.cluster.SetBounds(q.Queue, model.Resource{}, q.max)
	})
	isGone := func(q *queue) bool { return s.queues[q.Path] != q }
	s.leaves = slices.DeleteFunc(s.leaves, isGone)
	top.parent.children = slices.DeleteFunc(top.parent.children, isGone)
}

func (s *scheduler) settingsOf(path string, parent *queue) fairconf.Settings {
	if declared := s.allocations.Queue(path); declared != nil {
		return declared.Settings
	}
	return s.allocations.Undeclared(&parent.Settings)
}

func (s *scheduler) policyOf(path string, parent *queue, isLeaf bool) fairconf.Policy {
	return s.allocations.InForce(s.settingsOf(path, parent).Policy, isLeaf)
}

// configure gives a queue its settings. The policy comes apart, because a refresh may not change it.
func (s *scheduler) configure(q *queue, policy fairconf.Policy) {
	q.Settings = s.settingsOf(q.Path, q.parent)
	q.Policy = policy
	q.preemptsAMs = s.site.PreemptsAMs(q.Path)
	q.blame = s.blameFor(q)
	s.setLimits(q)
}
