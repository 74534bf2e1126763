package spark

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// Spark 3.4 and later spare a long task that gets through its data at a good rate, until it is far over.
const (
	efficientRate = 0.75 // spark.speculation.efficiency.processRateMultiplier
	farOverFactor = 2    // spark.speculation.efficiency.longRunTaskFactor
)

// noteSuccess records a task's time, and kills its other attempt.
func (d *driver) noteSuccess(t *task, took sim.Time) {
	s := t.stage
	s.durations.add(took)
	s.withdrawCopy(t)
	if t.slot != nil {
		t.slot.vacate()
	}
	d.checkStragglersSoon(s)
}

// askForCopy marks a task as speculatable.
func (s *stage) askForCopy(t *task) {
	t.mark = s.speculatable.Append(t)
	s.profile.backlog.update(s)
}

func (s *stage) withdrawCopy(t *task) {
	if t.mark != 0 {
		s.speculatable.Remove(t.mark)
		t.mark = 0
		s.profile.backlog.update(s)
	}
}

func (d *driver) checkStragglersSoon(s *stage) {
	if s.durations.len() >= max(1, int(d.speculation.quantile*float64(s.Tasks))) {
		d.clock.Set(&s.timer, nextTick(d.clock.Now(), d.speculation.interval))
	}
}

// checkStragglers marks the tasks that have run for too long, and sets the timer for the next one
// that will have (TaskSetManager.checkSpeculatableTasks).
func (d *driver) checkStragglers(s *stage) {
	threshold := max(sim.Time(d.speculation.multiplier*float64(s.durations.median())), d.speculation.leastRuntime)
	now, next := d.clock.Now(), sim.EndOfTime
	for slot := range s.running.All() {
		t := slot.task
		if slot.twin != nil || t.mark != 0 {
			continue
		}
		limit := slot.started + threshold
		if float64(t.work) >= efficientRate*float64(slot.timer.Time()-slot.started) {
			limit = slot.started + farOverFactor*threshold
		}
		if now > limit {
			s.askForCopy(t)
		} else {
			next = min(next, limit+1)
		}
	}
	if next != sim.EndOfTime {
		d.clock.Set(&s.timer, nextTick(next, d.speculation.interval))
	}
}

// launchCopies starts a second attempt at each marked task for which another host has a free slot.
func (d *driver) launchCopies(s *stage) {
	p := s.profile
	t := s.speculatable.First()
	for t != nil && p.offers.Len() > 0 {
		next := s.speculatable.After(t.mark)
		if e := p.offerAwayFrom(t.slot.executor.container.Node); e != nil {
			s.withdrawCopy(t)
			d.launch(t, p.takeSlot(e))
		}
		t = next
	}
}

// offerAwayFrom returns the first executor on offer that is not on a node, or nil.
func (p *profile) offerAwayFrom(node model.NodeID) *executor {
	for e := range p.offers.All() {
		if e.container.Node != node {
			return e
		}
	}
	return nil
}
