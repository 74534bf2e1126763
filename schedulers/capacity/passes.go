package capacity

import (
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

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
