package capacity

import (
	"math"

	"yarnsim/schedulers"
	"yarnsim/sim"
)

const forever sim.Time = math.MaxInt64

// A rest records that a node of a partition was offered to everyone in vain. Until the books change,
// the same would happen on its other nodes, apart from those that the rest names.
type rest struct {
	changes uint64 // Cluster.Changes at the time
	// restless is set if some request counts its offers, or might take another node.
	restless bool
	// until is the time at which some request might reserve one more node, if nothing else changes.
	until sim.Time
	// room, unless it is zero, is the least that a node must have free to be of use.
	room resource
}

func (r *rest) wakeWithRoomFor(size resource) {
	if r.room.IsZero() {
		r.room = size
	}
	r.room = r.room.Min(size)
}

func (r *rest) holds(s *scheduler) bool {
	return r.changes == s.cluster.Changes && !r.restless && s.cluster.Clock.Now() < r.until
}

// excludes reports whether an offer of the node would change nothing.
func (r *rest) excludes(s *scheduler, n *schedulers.Node) bool {
	return r.holds(s) && (r.room.IsZero() || !s.Fits(r.room, n.Free))
}

// stir ends all rests, after a change that the cluster's books do not show.
func (s *scheduler) stir() {
	clear(s.rests)
	s.monitors.settled = 0
	s.passes.wake()
}

// wanted reports whether anybody asks for the nodes of the partition with an index.
func (s *scheduler) wanted(partition int) bool {
	top := s.root.parts[partition]
	return top.requests > 0 || !top.partition.Exclusive && s.root.parts[0].requests > 0
}

func (s *scheduler) resting() bool {
	for i := range s.rests {
		if r := &s.rests[i]; s.wanted(i) && (!r.holds(s) || !r.room.IsZero()) {
			return false
		}
	}
	return true
}

func (s *scheduler) Idle() bool { return s.passes.on || s.resting() }

func (s *scheduler) Needs(n *schedulers.Node) bool {
	i := n.Partition.Index
	return s.isOpen(n) && s.wanted(i) && !s.rests[i].excludes(s, n) && !s.passes.on
}
