package spark

import (
	"slices"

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
	at, _ := slices.BinarySearch(s.durations, took)
	s.durations = slices.Insert(s.durations, at, took)
	s.withdrawCopy(t)
	if t.copies > 0 {
		s.profile.slotOf(t).vacate()
	}
	d.checkStragglersSoon(s)
}

func (s *stage) withdrawCopy(t *task) {
	if at := slices.Index(s.speculatable, t); at >= 0 {
		s.speculatable = slices.Delete(s.speculatable, at, at+1)
	}
}

// slotOf returns where a task with one attempt runs.
func (p *profile) slotOf(t *task) *slot {
	for _, e := range p.executors {
		for i := range e.slots {
			if e.slots[i].task == t {
				return &e.slots[i]
			}
		}
	}
	panic("a running Spark task is in no slot")
}

func (d *driver) checkStragglersSoon(s *stage) {
	if len(s.durations) >= max(1, int(d.speculation.quantile*float64(s.Tasks))) {
		d.clock.Set(&s.timer, nextTick(d.clock.Now(), d.speculation.interval))
	}
}

// checkStragglers marks the tasks that have run for too long, and sets the timer for the next one
// that will have (TaskSetManager.checkSpeculatableTasks).
func (d *driver) checkStragglers(s *stage) {
	median := s.durations[len(s.durations)/2]
	threshold := max(sim.Time(d.speculation.multiplier*float64(median)), d.speculation.leastRuntime)
	now, next := d.clock.Now(), sim.EndOfTime
	for _, e := range s.profile.executors {
		for i := range e.slots {
			slot := &e.slots[i]
			t := slot.task
			if t == nil || t.stage != s || t.copies > 1 || slices.Contains(s.speculatable, t) {
				continue
			}
			limit := slot.started + threshold
			if float64(t.work) >= efficientRate*float64(slot.timer.Time()-slot.started) {
				limit = slot.started + farOverFactor*threshold
			}
			if now > limit {
				s.speculatable = append(s.speculatable, t)
			} else {
				next = min(next, limit+1)
			}
		}
	}
	if next != sim.EndOfTime {
		d.clock.Set(&s.timer, nextTick(next, d.speculation.interval))
	}
}

// launchCopies starts a second attempt at each marked task for which another host has a free slot.
func (d *driver) launchCopies(s *stage) {
	p := s.profile
	s.speculatable = slices.DeleteFunc(s.speculatable, func(t *task) bool {
		if len(p.offers) == 0 {
			return false
		}
		node := p.slotOf(t).executor.container.Node
		place := slices.IndexFunc(p.offers, func(e *executor) bool { return e.container.Node != node })
		if place >= 0 {
			d.launch(t, p.takeSlot(place))
		}
		return place >= 0
	})
}
