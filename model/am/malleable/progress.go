package malleable

import (
	"slices"

	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/model/am/internal/work"
	"yarnsim/sim"
	"yarnsim/traces"
)

// A phase is a stage of the trace, or the delay before one.
type phase struct {
	busy, idle int
	// row and priority are those of its requests. Phases that want the same kind of container share them.
	row      *traces.Tasks
	priority int
	// work is in milliseconds of one busy container, or of the clock if none is busy.
	work     sim.Time
	isRedone bool
}

func (p phase) keeps() int { return p.busy + p.idle }

// pace is the work that some containers do in a millisecond.
func (p phase) pace(containers int) sim.Time {
	if p.busy == 0 {
		return 1
	}
	return sim.Time(min(containers, p.busy))
}

// progress is how far an application has got.
type progress struct {
	ahead []phase  // the first has only the work that is left of it
	at    sim.Time // up to which it is counted
	// allBusyAt is the latest moment at which it had no idle container.
	allBusyAt sim.Time
}

// A kind is what containers must share for one to do another's work.
type kind struct {
	size  model.Resource
	label string
}

func (f framework) kindOf(row *traces.Tasks) kind { return kind{f.env.Size(row), row.Label} }

func (f framework) newProgress(app *traces.App) *progress {
	p, priorities := &progress{}, map[kind]int{}
	for _, stage := range work.Stages(app) {
		wanted := f.kindOf(stage.Rows[0])
		if priorities[wanted] == 0 {
			priorities[wanted] = am.InPlacePriority + len(priorities)
		}
		next := phase{row: stage.Rows[0], priority: priorities[wanted]}
		var idles sim.Time
		for _, row := range stage.Rows {
			if row.IsIdle() {
				next.idle += int(row.Count)
				idles = max(idles, sim.Time(row.DurationMs))
			} else {
				next.busy += int(row.Count)
				next.work += sim.Time(row.Count) * sim.Time(row.DurationMs)
			}
		}
		if next.busy == 0 {
			next.work = idles
		}
		p.ahead = append(p.ahead, phase{row: next.row, priority: next.priority, work: stage.Delay}, next)
	}
	return p
}

func (p *progress) done() bool { return len(p.ahead) == 0 }

// phase returns the present one. After the last it wants nothing.
func (p *progress) phase() phase {
	if p.done() {
		return phase{}
	}
	return p.ahead[0]
}

// advance counts the work of some containers, up to a moment that is not after phaseEnds. It reports whether any was new.
func (p *progress) advance(now sim.Time, containers int) bool {
	isNew := !p.done() && !p.phase().isRedone && now > p.at && p.phase().pace(containers) > 0
	if !p.done() {
		p.ahead[0].work -= p.ahead[0].pace(containers) * (now - p.at)
	}
	if containers <= p.phase().busy {
		p.allBusyAt = now
	}
	p.at = now
	for !p.done() && p.ahead[0].work <= 0 {
		p.ahead = p.ahead[1:]
	}
	return isNew
}

// redo puts lost work before all else. Much of it is many tasks, which can run side by side.
func (p *progress) redo(work sim.Time) {
	present := p.phase()
	if !present.isRedone {
		p.ahead = slices.Insert(p.ahead, 0, phase{row: present.row, priority: present.priority, isRedone: true})
	}
	again := &p.ahead[0]
	again.work += work
	again.busy = max(present.busy, int((again.work+traces.DefaultLossMs-1)/traces.DefaultLossMs))
	again.idle = max(0, present.keeps()-again.busy)
}

// phaseEnds returns when the present phase is over if it keeps some containers, or EndOfTime.
func (p *progress) phaseEnds(containers int) sim.Time {
	pace := p.phase().pace(containers)
	if pace == 0 {
		return sim.EndOfTime
	}
	return p.at + (p.phase().work+pace-1)/pace
}
