package spark

import "yarnsim/sim"

// Spark 3.4 and later spare a long task that gets through its data at a good rate, until it is far over.
const (
	efficientRate = 0.75 // spark.speculation.efficiency.processRateMultiplier
	farOverFactor = 2    // spark.speculation.efficiency.longRunTaskFactor
)

// stragglers is the part of a TaskSetManager that gives slow tasks a second attempt.
type stragglers struct {
	durations medianIndex // of the successes
	// took and expected sum up how long those took, and how long each would have by itself.
	took, expected sim.Time
	marked         int       // tasks that are speculatable
	timer          sim.Timer // the next look that can find one
}

func (set *taskSet) noteSuccess(a *attempt) {
	took := set.driver.clock.Now() - a.started
	set.stragglers.durations.add(took)
	set.stragglers.took += took
	set.stragglers.expected += a.expected
	set.checkStragglersSoon()
}

func (set *taskSet) checkStragglersSoon() {
	d := set.driver
	enough := max(1, int(d.speculation.quantile*float64(len(set.tasks))))
	if set.stragglers.durations.len() >= enough && len(set.tasks) > 1 && !set.zombie && !set.stage.Plan.Barrier {
		d.tickAt(&set.stragglers.timer, 0, d.speculation.interval)
	}
}

// checkStragglers marks the tasks that have run for too long, and sets the timer for the next one
// that will have (checkSpeculatableTasks).
func (set *taskSet) checkStragglers() {
	if set.zombie {
		return
	}
	d := set.driver
	threshold := max(d.speculation.multiplier*float64(set.stragglers.durations.median()), float64(d.speculation.leastRuntime))
	next := sim.EndOfTime
	for s := range set.running.All() {
		t := s.task
		if t.successful || t.copies != 1 || t.speculatable {
			continue
		}
		limit := s.started + sim.Time(threshold)
		if d.speculation.sparesEfficient && s.isEfficient() {
			limit = s.started + sim.Time(farOverFactor*threshold)
		}
		if d.clock.Now() > limit {
			set.markStraggler(t)
		} else {
			next = min(next, limit+1)
		}
	}
	if next != sim.EndOfTime {
		d.tickAt(&set.stragglers.timer, next, d.speculation.interval)
	}
}

// isEfficient reports whether an attempt is long by its own work, and not because something slows it more than its peers.
func (s *slot) isEfficient() bool {
	if s.expected == 0 || s.executor.dead {
		return false
	}
	stretch := s.executor.container.Shell.Stretch(&s.running)
	peers := &s.task.set.stragglers
	usualStretch := float64(max(1, peers.took)) / float64(max(1, peers.expected))
	return float64(s.work)*usualStretch >= efficientRate*float64(s.expected)*stretch
}

func (set *taskSet) markStraggler(t *task) {
	t.speculatable = true
	set.stragglers.marked++
	set.addPendingTask(t, &set.speculative)
	d := set.driver
	d.manager.speculativeTaskSubmitted(t)
	d.clock.Set(&d.backend.copiesTimer, d.clock.Now())
}

func (set *taskSet) unmarkStraggler(t *task) {
	if t.speculatable {
		t.speculatable = false
		set.stragglers.marked--
	}
}
