package nm

import (
	"math"

	"yarnsim/model"
	"yarnsim/sim"
)

// A processor is a node's cores. When its tasks want more than it has, it shares them as Linux does: no task gets
// more than it wants, and the busy threads split the rest equally. A task moves at the share of its wants that it gets.
type processor struct {
	node   *node
	shares []share
	wanted float64   // by all of them
	since  sim.Time  // when their progress was last counted
	timer  sim.Timer // the first end
}

// A share is a task's claim on the processor.
type share struct {
	claim
	task   *task
	worked float64 // of its length, up to the processor's since
	length float64
	pace   float64 // 1 while it gets all that it wants
	slowed bool    // its owner's timer has been taken back
}

// A claim is a want of some cores, and the weight with which it competes for them.
type claim struct{ wants, weight float64 }

func (p *processor) init(n *node) {
	p.node = n
	p.timer.Init(sharingStep, n.rank(processorRank), p)
}

func (p *processor) add(t *task) {
	p.advance()
	length := float64(t.length)
	if t.length == model.Endless {
		length = math.Inf(1)
	}
	t.share = len(p.shares)
	threads := max(1, t.cores)
	p.shares = append(p.shares, share{claim: claim{t.cores, threads}, task: t, length: length})
	p.divide()
}

// remove takes a task out before its end, and returns how much of its length it has done.
func (p *processor) remove(t *task) (worked float64) {
	p.advance()
	worked = min(p.shares[t.share].worked, float64(t.length))
	p.drop(t.share)
	p.divide()
	return worked
}

// Fire ends the tasks whose work is done.
func (p *processor) Fire() {
	p.advance()
	for i := 0; i < len(p.shares); {
		if s := &p.shares[i]; s.length-s.worked > slack*s.pace {
			i++
		} else {
			t := s.task
			p.drop(i)
			t.computed()
		}
	}
	p.divide()
}

func (p *processor) drop(i int) {
	last := len(p.shares) - 1
	p.shares[i] = p.shares[last]
	p.shares[i].task.share = i
	p.shares = p.shares[:last]
}

// worked changes nothing, so a run is the same whoever asks, and however often.
func (p *processor) worked(t *task) float64 {
	s := &p.shares[t.share]
	return min(s.length, s.worked+float64(s.pace*float64(t.clock().Now()-p.since)))
}

func (p *processor) advance() {
	p.node.advanceBusy()
	now := p.node.all.clock.Now()
	span := float64(now - p.since)
	p.since = now
	for i := range p.shares {
		s := &p.shares[i]
		s.worked += float64(s.pace * span)
	}
}

// divide gives each task its pace, and sets the timer for the first to end.
func (p *processor) divide() {
	all := p.node.all
	p.wanted = 0
	all.claims = all.claims[:0]
	for i := range p.shares {
		p.wanted += p.shares[i].wants
		all.claims = append(all.claims, p.shares[i].claim)
	}
	if all.cgroups.enabled {
		p.divideByContainer()
	} else {
		level := waterLevel(all.claims, p.node.cores)
		for i := range p.shares {
			p.shares[i].take(level)
		}
	}
	p.setTimer()
}

// take sets the pace from the cores that each unit of weight may have.
func (s *share) take(level float64) {
	most := level * s.weight
	if most >= s.wants*(1-slack*slack) { // cores that just suffice must slow nobody
		s.pace = 1
		return
	}
	s.pace = most / s.wants
	if !s.slowed {
		s.slowed = true
		s.task.clock().Cancel(s.task.done)
	}
}

func (p *processor) setTimer() {
	first := math.Inf(1)
	for i := range p.shares {
		if s := &p.shares[i]; s.length-s.worked < first*s.pace {
			first = (s.length - s.worked) / s.pace
		}
	}
	clock := p.node.all.clock
	if math.IsInf(first, 1) {
		clock.Cancel(&p.timer)
	} else if at := clock.Now() + roundUp(first); !p.timer.IsSet() || p.timer.Time() != at {
		clock.Set(&p.timer, at)
	}
}

// waterLevel returns the cores for each unit of weight at which the claims take just what there is, when none
// takes more than it wants. It is infinite if there is enough for all.
func waterLevel(claims []claim, cores float64) float64 {
	for level := 0.0; ; {
		left, weight := cores, 0.0
		for _, c := range claims {
			if c.wants <= level*c.weight {
				left -= c.wants
			} else {
				weight += c.weight
			}
		}
		if weight == 0 {
			return math.Inf(1)
		}
		if left/weight <= level {
			return level
		}
		level = left / weight
	}
}
