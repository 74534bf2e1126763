package rmapi

import (
	"slices"

	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/sim"
)

// The states of an application that has not ended. The others are in package results.
const (
	accepted = "ACCEPTED"
	running  = "RUNNING"
)

// A snapshot is the cluster at the end of one millisecond. Taking one looks at the containers of live applications alone.
type snapshot struct {
	*Run
	now sim.Time
	// sizes is by partition, and total is their sum.
	sizes []model.Resource
	total model.Resource

	apps   []appView   // those submitted so far
	nodes  []nodeView  // as Run.nodes
	queues []queueView // as Run.queues
}

type appView struct {
	*app
	state  string
	queue  *queue     // nil if none took it
	master *container // its latest AM, or nil
	usage  usages     // nil once it has ended and holds nothing
	work   *work
}

type nodeView struct {
	*node
	*results.NodeState
	partition                 int
	guaranteed, opportunistic usage
	queued                    int64
}

// A queueView counts a queue and those below it.
type queueView struct {
	*queue
	children []*queueView // those that exist by now
	usage    usages
	work     work
	states   map[string]int64 // how many applications are in each
	live     []*appView
	bounds   []bounds // by partition
}

// snapshotAt stops at the end of the run, since nothing is known of what follows.
func (r *Run) snapshotAt(moment sim.Time) *snapshot {
	s := &snapshot{Run: r, now: min(max(moment, 0), r.summary.End)}
	s.viewNodes()
	s.viewApps()
	s.viewQueues()
	s.findBounds()
	return s
}

func (s *snapshot) viewNodes() {
	s.nodes = make([]nodeView, len(s.Run.nodes))
	s.sizes = make([]model.Resource, len(s.partitions))
	for i, n := range s.Run.nodes {
		state := n.stateAt(s.now)
		p := s.partitionNumber(state.Label)
		s.nodes[i] = nodeView{node: n, NodeState: state, partition: p}
		if state.Active {
			s.sizes[p] = s.sizes[p].Plus(state.Capacity)
		}
	}
	if !s.hasNodeStates {
		s.sizes[defaultPartition] = s.mean(s.Run.root(), "maximum_", "", s.intervalAt(s.now))
	}
	for _, size := range s.sizes {
		s.total = s.total.Plus(size)
	}
}

func (s *snapshot) viewApps() {
	submitted := upTo(s.Run.apps, s.now, func(a **app) sim.Time { return (*a).Submitted })
	s.apps = make([]appView, len(submitted))
	for i, a := range submitted {
		view := &s.apps[i]
		*view = appView{app: a, queue: a.queueAt(s.now), master: latest(a.masters, s.now, (*container).allocation), work: &a.final}
		view.state = view.stateAt(s.now)
		if s.now < a.quietFrom {
			view.usage, view.work = make(usages, len(s.partitions)), &work{}
			s.countContainers(view)
			view.countDemands(s.now)
		}
	}
}

func (a *appView) stateAt(now sim.Time) string {
	switch {
	case a.Ended() && hasCome(a.Finished, now):
		return a.State
	case a.master != nil && !hasCome(a.master.released, now):
		return running
	case len(a.masters) == 0 && hasCome(a.AMAllocated, now): // its AM is unmanaged, or a borrowed session's
		return running
	default:
		return accepted
	}
}

func (a *appView) isLive() bool { return a.state == accepted || a.state == running }

func (s *snapshot) countContainers(a *appView) {
	granted := upTo(a.containers, s.now, (*container).allocation)
	for i := range granted {
		c := &granted[i]
		a.work.count(c, s.now)
		switch n := &s.nodes[c.node]; {
		case hasCome(c.released, s.now):
		case !c.opportunistic:
			n.guaranteed.hold(c)
			a.usage[n.partition].hold(c)
		case c.started > s.now:
			n.queued++
		default:
			n.opportunistic.hold(c)
		}
	}
}

func (a *appView) countDemands(now sim.Time) {
	for p, demands := range a.demands {
		if d := latest(demands, now, func(d *demand) sim.Time { return d.since }); d != nil {
			a.usage[p].Demand = d.Demand
		}
	}
}

func (s *snapshot) viewQueues() {
	s.queues = make([]queueView, len(s.Run.queues))
	for i, q := range s.Run.queues {
		s.queues[i] = queueView{queue: q, usage: make(usages, len(s.partitions)), states: map[string]int64{}}
		if q.parent != nil && q.birth <= s.now {
			parent := &s.queues[q.parent.number]
			parent.children = append(parent.children, &s.queues[i])
		}
	}
	for i := range s.apps {
		s.queueOf(&s.apps[i]).add(&s.apps[i])
	}
	for _, q := range slices.Backward(s.Run.queues[1:]) {
		view := &s.queues[q.number]
		if !s.hasDemands && q.isLeaf {
			view.usage[defaultPartition].Pending = s.mean(q, "pending_", "_mean", s.intervalAt(s.now))
			view.usage[defaultPartition].Reserved = s.mean(q, "reserved_", "_mean", s.intervalAt(s.now))
		}
		s.queues[q.parent.number].absorb(view)
	}
}

func (s *snapshot) root() *queueView { return &s.queues[0] }

// queueOf gives the root for an application that no queue took, so that the cluster counts it.
func (s *snapshot) queueOf(a *appView) *queueView {
	if a.queue == nil {
		return s.root()
	}
	return &s.queues[a.queue.number]
}

// existingQueues returns each parent before its children.
func (s *snapshot) existingQueues() (queues []*queueView) {
	for i := range s.queues {
		if s.queues[i].birth <= s.now {
			queues = append(queues, &s.queues[i])
		}
	}
	return queues
}

func (q *queueView) add(a *appView) {
	q.usage.add(a.usage)
	q.work.add(a.work)
	q.states[a.state]++
	if a.usage != nil {
		q.live = append(q.live, a)
	}
}

func (q *queueView) absorb(child *queueView) {
	q.usage.add(child.usage)
	q.work.add(&child.work)
	for state, apps := range child.states {
		q.states[state] += apps
	}
	q.live = append(q.live, child.live...)
}

func (q *queueView) submitted() (apps int64) {
	for _, n := range q.states {
		apps += n
	}
	return apps
}
