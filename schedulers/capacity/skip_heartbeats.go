package capacity

import (
	"math"
	"slices"

	"yarnsim/schedulers"
	"yarnsim/sim"
)

const never sim.Time = math.MaxInt64

// skipping knows which heartbeats and rounds can change nothing. It learns the rules' reasons in offerAnswered
// and reservationAnswered, and hears of changes in usageChanged, requestChanged, nodeFreed, limitsChanged,
// appAdded and roundEnded. Any other change that matters moves Cluster.Changes.
type skipping struct {
	cs      *scheduler
	refused byPartition[refusedOffer]
	// servedAt is when the rules last answered for a node.
	servedAt sim.Moment
	resize   deferredResize
	reserved nodePositions
}

// A refusedOffer records that nobody took some node of a partition. Until the cluster changes, nobody
// would take its other nodes either, apart from the exceptions here.
type refusedOffer struct {
	changes uint64 // Cluster.Changes at the time
	// everyNode is set if some request counts the nodes that it is offered, or might take a different one.
	everyNode bool
	// until is when some request's re-reservations next rise, which may let it reserve one more node.
	until sim.Time
	// room, unless it is zero, is how much a node must have free for some request to move there from a reserved one.
	room resource
	// unmet holds the requests whose constraint the node has failed, and another may meet.
	unmet []*schedulers.Request
}

// add says, for each reason, which other heartbeats could get a different answer.
func (f *refusedOffer) add(r *request, why reason) {
	if r.IsSchedulingRequest() { // on another node it would get further, or not as far
		f.unmet = append(f.unmet, r.Request)
		f.everyNode = f.everyNode || why != constraintUnmet || r.app.leaf.cs.async.enabled
		return
	}
	switch why {
	case overQueueHeadroom, nodeUnavailable:
		return // none, and the request has not counted the node
	case enoughReserved:
		f.until = min(f.until, r.counts.nextBeat)
		return
	case noRoomAndEnoughNodes:
		f.until = min(f.until, r.counts.nextBeat)
		f.needRoom(r.Size)
	case noRoomAndOverLimit:
		if r.Reservations > 0 {
			f.needRoom(r.Size)
		}
	case nothingToUnreserve: // none
	default: // such as nodeBlacklisted, localityDelay, nodeTooSmall and awaitsOwnPartition
		f.everyNode = true
	}
	if r.countsOpportunities() || r.mayIgnoreExclusivity() {
		f.everyNode = true
	}
}

// countsOpportunities reports whether one more could ever matter to the request.
func (r *request) countsOpportunities() bool {
	cs := r.app.leaf.cs
	return r.counts.schedulingOpportunities(cs.cluster.Clock.Now()) <= cs.longestDelay()
}

// longestDelay is the most nodes that any request passes up: those of the cluster, and a margin for some that may join.
func (cs *scheduler) longestDelay() int64 {
	const margin = 200
	return int64(len(cs.cluster.Nodes) + margin)
}

func (f *refusedOffer) needRoom(size resource) {
	if f.room.IsZero() {
		f.room = size
	}
	f.room = f.room.Min(size)
}

func (s *skipping) init(cs *scheduler) {
	s.cs = cs
	s.resize.init(cs)
}

// offerAnswered reads what the queues and requests have answered to an offer.
func (s *skipping) offerAnswered(o *offer, answer reason) {
	s.servedAt = s.cs.cluster.Clock.Moment()
	refused := refusedOffer{changes: s.cs.cluster.Changes, until: never}
	for _, activity := range o.activities {
		switch activity.reason {
		case queueLimitMoved: // an offer of another partition's node may move it back
			s.forgetRefusals()
		case allUsersOverLimit:
			if !s.cs.cluster.EveryHeartbeat {
				activity.queue.users.allOverSeen = activity.queue.leaf.overLimitMark(activity.mode)
			}
		default:
			if !answer.isProposal() {
				refused.add(activity.request, activity.reason)
			}
		}
	}
	if answer.isProposal() {
		return
	}
	// What a sleeping node is told must not change with time alone.
	if refused.until < never && !s.cs.async.enabled {
		refused.everyNode = true
	}
	*s.refused.in(o.partition) = refused
}

func (s *skipping) forgetRefusals() {
	s.refused.inDefault = refusedOffer{}
	clear(s.refused.labelled)
	if s.cs.multiNode != nil {
		s.cs.multiNode.passes.forget()
	}
}

// reservationAnswered follows the heartbeat of a reserved node. One that stays reserved sleeps until it has room.
func (s *skipping) reservationAnswered(node *schedulers.Node, answer reason) {
	s.servedAt = s.cs.cluster.Clock.Moment()
	switch answer {
	case nodeBlacklisted, constraintUnmet:
		node.Beat.Wake() // its heartbeats move no counter, and one that it slept through would
	case unreserved:
		s.usageChanged()
	default:
	}
}

// nodeFreed wakes a reserved node that has room at last.
func (s *skipping) nodeFreed(node *schedulers.Node) {
	s.usageChanged()
	if c := node.Reservation; c == nil || !s.cs.Fits(c.Size, node.Free) {
		return
	}
	now := s.cs.cluster.Clock.Moment()
	aboutToBeServed := node.Beat.Last() == now && s.servedAt != now // it is reporting an exit
	if !aboutToBeServed {
		node.Beat.Wake()
	}
}

// requestChanged wakes the nodes that are reserved for a request that wants nothing more.
func (s *skipping) requestChanged(a *app, r *schedulers.Request) {
	s.usageChanged()
	if r.Count == 0 {
		for _, node := range a.request(r).counts.reservedNodes {
			node.beat.Wake()
		}
	}
}

// usageChanged follows a change that Cluster.Changes shows. The nodes notice that by themselves, but a timer must be woken.
func (s *skipping) usageChanged() {
	s.wakeRounds()
	if s.cs.multiNode != nil {
		s.cs.multiNode.passes.usageChanged()
	}
}

func (s *skipping) wakeRounds() {
	if s.cs.async.enabled {
		s.cs.async.pulse.Wake()
	}
}

// limitsChanged follows a change that Cluster.Changes does not show: new shares, a user who becomes known, or one active user fewer.
func (s *skipping) limitsChanged() {
	s.forgetRefusals()
	s.usageChanged()
	s.cs.monitors.wake()
}

func (s *skipping) appAdded() { s.cs.monitors.wake() }

// roundEnded follows a round of asynchronous scheduling. The next runs if it could get other answers.
func (s *skipping) roundEnded(changed bool) {
	if changed {
		s.usageChanged()
		return
	}
	for _, top := range s.cs.queues.root.partitions {
		if refused := s.refused.in(top.partition); s.isWanted(top) && (refused.everyNode || refused.until < never) {
			s.usageChanged()
		}
	}
}

// isWanted reports whether any request may use the nodes of a partition, given the root queue there.
func (s *skipping) isWanted(top *queuePartition) bool {
	return top.hasPending() || !top.partition.Exclusive && top.queue.inDefault().hasPending()
}

// stands reports whether a refusal would be repeated, at least on the nodes without room.
func (s *skipping) stands(refused *refusedOffer) bool {
	cluster := s.cs.cluster
	return refused.changes == cluster.Changes && !refused.everyNode && cluster.Clock.Now() < refused.until
}

// couldChange reports whether an offer of an available node could change anything.
func (s *skipping) couldChange(node *schedulers.Node) bool {
	if !s.isWanted(s.cs.queues.root.in(node.Partition)) {
		return false
	}
	refused := s.refused.in(node.Partition)
	return !s.stands(refused) || !refused.room.IsZero() && s.cs.Fits(refused.room, node.Free) ||
		slices.ContainsFunc(refused.unmet, func(r *schedulers.Request) bool { return s.cs.cluster.Satisfies(node, r) })
}

// isWorthOffering reports whether a lone candidate is available, and the queues may answer anything new.
// Several are offered even if none has room, and skip_passes.go decides when.
func (s *skipping) isWorthOffering(candidates candidateNodeSet) bool {
	if len(candidates.nodes) > 1 {
		return true
	}
	node := candidates.nodes[0]
	return s.cs.isAvailable(node) && (s.cs.cluster.EveryHeartbeat || s.cs.multiNode != nil || s.couldChange(node))
}

// allRefused reports that no offer of any node could change anything.
func (s *skipping) allRefused() bool {
	for _, top := range s.cs.queues.root.partitions {
		if refused := s.refused.in(top.partition); s.isWanted(top) && (!s.stands(refused) || !refused.room.IsZero() || len(refused.unmet) > 0) {
			return false
		}
	}
	return true
}

// Idle implements schedulers.Pacer.
func (cs *scheduler) Idle() bool {
	if cs.multiNode != nil {
		return cs.async.enabled || !cs.multiNode.passes.anyCouldChange()
	}
	return cs.async.enabled || cs.skipping.allRefused()
}

// Needs implements schedulers.Pacer.
func (cs *scheduler) Needs(node *schedulers.Node) bool {
	if cs.multiNode != nil {
		return !cs.async.enabled && cs.multiNode.passes.couldChange(node.Partition)
	}
	return cs.isAvailable(node) && !cs.async.enabled && cs.skipping.couldChange(node)
}
