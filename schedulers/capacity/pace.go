package capacity

import (
	"math"
	"slices"

	"yarnsim/model"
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

// passes stand for asynchronous scheduling: on a timer, each node with room gets one offer.
type passes struct {
	on    bool
	pulse sim.Pulse
	nodes []*schedulers.Node // those that may have room, the longest without a grant first
}

func (s *scheduler) startPasses(interval sim.Time) {
	if s.passes.on = interval > 0; s.passes.on {
		s.passes.pulse.Init(s.cluster.Clock, model.SchedulerUpdate, 0, interval, false, sim.Func(s.pass))
		s.passes.pulse.Start(s.cluster.Clock.Now() + interval)
	}
}

func (p *passes) wake() {
	if p.on {
		p.pulse.Wake()
	}
}

func (p *passes) offer(n *schedulers.Node) {
	if !p.on {
		return
	}
	if own := nodeOf(n); !own.queued {
		own.queued, p.nodes = true, append(p.nodes, n)
	}
	p.pulse.Wake()
}

func (s *scheduler) pass() {
	p := &s.passes
	visited := 0
	for count := len(p.nodes); visited < count && !s.resting(); visited++ {
		n, changes := p.nodes[visited], s.cluster.Changes
		own := nodeOf(n)
		if !own.removed && n.Beat.Running() {
			s.fill(n, 1)
		}
		switch {
		case own.removed || !s.isOpen(n):
			own.queued, p.nodes[visited] = false, nil
		case changes != s.cluster.Changes:
			p.nodes[visited] = nil
			p.nodes = append(p.nodes, n)
		}
	}
	if visited > 0 {
		kept := slices.DeleteFunc(p.nodes[:visited], func(n *schedulers.Node) bool { return n == nil })
		start := visited - len(kept)
		copy(p.nodes[start:], kept)
		p.nodes = p.nodes[start:]
	}
	for i := range s.rests {
		if len(p.nodes) > 0 && s.wanted(i) && (s.rests[i].restless || s.rests[i].until < forever) {
			p.pulse.Wake()
		}
	}
}
