package work

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// Progress says when each stage is due: its delay after the last of its parents has finished.
// It can outlive an attempt.
type Progress struct {
	clock      *sim.Clock
	stages     []Stage
	gates      []gate
	unfinished int
	begun      bool
	due        func(stage int)
}

type gate struct {
	parentsLeft int
	dueAt       sim.Time // Never unless the delay is running
	finished    bool
	timer       sim.Timer
}

// NewProgress returns the progress of an application that has not begun.
func NewProgress(clock *sim.Clock, app model.AppID, stages []Stage) *Progress {
	p := &Progress{clock: clock, stages: stages, gates: make([]gate, len(stages)), unfinished: len(stages)}
	for i := range p.gates {
		g := &p.gates[i]
		g.parentsLeft = len(stages[i].Parents)
		g.dueAt = sim.Never
		InitTimer(&g.timer, app, sim.Func(func() {
			g.dueAt = sim.Never
			p.due(i)
		}))
	}
	return p
}

// Run begins, or goes on after Pause. Over all calls, each stage is reported as due once.
func (p *Progress) Run(due func(stage int)) {
	p.due = due
	for i := range p.gates {
		if g := &p.gates[i]; !p.begun && g.parentsLeft == 0 {
			p.startDelay(i)
		} else if g.dueAt != sim.Never {
			p.clock.Set(&g.timer, max(g.dueAt, p.clock.Now()))
		}
	}
	p.begun = true
}

// Pause cancels the timers. The delays go on passing.
func (p *Progress) Pause() {
	for i := range p.gates {
		p.clock.Cancel(&p.gates[i].timer)
	}
}

func (p *Progress) startDelay(stage int) {
	g := &p.gates[stage]
	g.dueAt = p.clock.Now() + p.stages[stage].Delay
	p.clock.Set(&g.timer, g.dueAt)
}

// Finished reports whether a stage has ever been complete.
func (p *Progress) Finished(stage int) bool { return p.gates[stage].finished }

// Finish notes that a stage is complete. Only the first call counts.
func (p *Progress) Finish(stage int) {
	if p.gates[stage].finished {
		return
	}
	p.gates[stage].finished = true
	p.unfinished--
	for _, child := range p.stages[stage].Children {
		p.gates[child].parentsLeft--
		if p.gates[child].parentsLeft == 0 {
			p.startDelay(child)
		}
	}
}

// Begun reports whether Run has been called.
func (p *Progress) Begun() bool { return p.begun }

// Done reports whether every stage has finished.
func (p *Progress) Done() bool { return p.unfinished == 0 }
