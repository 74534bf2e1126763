package nm

import (
	"math"

	"yarnsim/model"
	"yarnsim/sim"
)

// A processor is a node's cores. When its tasks want more than it has, it shares them as Linux does: no task gets
// more than it wants, and the busy threads split the rest equally. A task moves at the share of its wants that it gets.
//
// A task that has never been slowed ends by its owner's timer. So while there are cores for all, one comes and
// goes without a look at the others. On a crowded node each change costs a few passes over its tasks.
type processor struct {
	node    *node
	clock   *sim.Clock
	shares  []share
	wanted  float64   // by all of them
	crowded bool      // some share is less than its task wants
	since   sim.Time  // when their progress was last counted
	timer   sim.Timer // the first end among the tasks that have been slowed
}

// A share is a task's claim on the processor.
type share struct {
	wants, weight float64
	length        float64 // infinite for endless work
	worked        float64 // of that, up to the processor's since
	pace          float64 // 1 while it gets all that it wants
	task          *task
	slowed        bool // at any time, so the processor says when it is done
}

func (p *processor) init(n *node) {
	p.node, p.clock = n, n.all.clock
	p.timer.Init(sharingStep, n.rank(processorRank), p)
}

func (p *processor) add(t *task) {
	p.node.advanceBusy()
	p.wanted += t.cores
	mayCrowd := p.crowded || p.wanted > p.node.cores || p.node.all.cgroups.strict
	if mayCrowd {
		p.advance()
	}
	threads := max(1, t.cores)
	t.share = len(p.shares)
	ahead := float64(p.clock.Now() - p.since) // which the next advance will count as done
	p.shares = append(p.shares, share{wants: t.cores, weight: threads, pace: 1, task: t, length: t.work(), worked: -ahead})
	if mayCrowd {
		p.divide()
	}
	if !p.shares[t.share].slowed && t.length != model.Endless {
		p.clock.Set(t.done, p.clock.Now()+t.length)
	}
}

// remove takes a task out, whether it is done or not, and returns how much of its length it has done.
func (p *processor) remove(t *task) (worked float64) {
	p.node.advanceBusy()
	worked = p.worked(t)
	affectsOthers := p.crowded || p.shares[t.share].slowed
	p.drop(t.share)
	if affectsOthers {
		p.advance()
		p.divide()
	}
	return worked
}

// Fire ends the slowed tasks whose work is done.
func (p *processor) Fire() {
	p.node.advanceBusy()
	p.advance()
	for i := 0; i < len(p.shares); {
		if s := &p.shares[i]; !s.slowed || s.length-s.worked > slack*s.pace {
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
	p.wanted -= p.shares[i].wants
	p.shares[i].task.phase = waiting
	if i != last {
		p.shares[i] = p.shares[last]
		p.shares[i].task.share = i
	}
	p.shares = p.shares[:last]
}

// worked changes nothing, so a run is the same whoever asks, and however often.
func (p *processor) worked(t *task) float64 {
	s := &p.shares[t.share]
	return min(s.length, s.worked+float64(s.pace*float64(p.clock.Now()-p.since)))
}

func (p *processor) advance() {
	span := float64(p.clock.Now() - p.since)
	if span == 0 {
		return
	}
	p.since = p.clock.Now()
	for i := range p.shares {
		s := &p.shares[i]
		s.worked += float64(s.pace * span)
	}
}

// divide gives each task its pace, and sets the timer.
func (p *processor) divide() {
	p.crowded = false
	if p.node.all.cgroups.enabled {
		p.divideByContainer()
	} else {
		level := waterLevel(p.shares, p.node.cores)
		for i := range p.shares {
			p.grant(&p.shares[i], level)
		}
	}
	p.setTimer()
}

// grant sets a share's pace from the cores that each unit of weight may have.
func (p *processor) grant(s *share, level float64) {
	most := level * s.weight
	if most >= s.wants*(1-slack*slack) { // cores that just suffice must slow nobody
		s.pace = 1
		return
	}
	s.pace = most / s.wants
	p.crowded = true
	if !s.slowed {
		s.slowed = true
		p.clock.Cancel(s.task.done)
	}
}

func (p *processor) setTimer() {
	first := math.Inf(1)
	for i := range p.shares {
		if s := &p.shares[i]; s.slowed && s.length-s.worked < first*s.pace {
			first = (s.length - s.worked) / s.pace
		}
	}
	if math.IsInf(first, 1) {
		p.clock.Cancel(&p.timer)
	} else if at := p.clock.Now() + roundUp(first); !p.timer.IsSet() || p.timer.Time() != at {
		p.clock.Set(&p.timer, at)
	}
}

// waterLevel returns the cores for each unit of weight at which the shares take just what there is, when none
// takes more than it wants. It is infinite if there is enough for all.
func waterLevel(shares []share, cores float64) float64 {
	for level := 0.0; ; {
		left, weight := cores, 0.0
		for i := range shares {
			if s := &shares[i]; s.wants <= level*s.weight {
				left -= s.wants
			} else {
				weight += s.weight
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
