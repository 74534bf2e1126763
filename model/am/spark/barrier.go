package spark

import "fmt"

// This file is barrier stages, whose tasks all start together or not at all.

// admitsBarriers reports whether the executors have a slot for every task of each barrier stage of a job.
// If not, the stage that is due comes again later (checkBarrierStageWithNumSlots).
func (d *driver) admitsBarriers(j *job, due *stage) bool {
	var widest *stage
	for _, s := range j.stages {
		if s.Plan.Barrier && (widest == nil || s.Tasks > widest.Tasks) {
			widest = s
		}
	}
	switch {
	case widest == nil:
		return true
	case d.dynamic != nil:
		d.fail(fmt.Sprintf("Spark does not run the barrier stage %s under spark.dynamicAllocation.enabled", widest.Name))
		return false
	case d.clock.Now() < j.nextCheck:
	case d.activeSlots() >= widest.Tasks:
		return true
	case j.failedChecks == d.barrier.maxChecks:
		d.fail(fmt.Sprintf("the barrier stage %s needs %d slots at once, and its executors have %d (spark.executor.instances)", widest.Name, widest.Tasks, d.activeSlots()))
		return false
	default:
		j.failedChecks++
		j.nextCheck = d.clock.Now() + d.barrier.checkInterval
	}
	d.clock.Set(&due.dueTimer, j.nextCheck)
	return false
}

func (d *driver) activeSlots() (slots int) {
	for e := range d.backend.executors.All() {
		if e.isActive() {
			slots += len(e.slots)
		}
	}
	return slots
}

// launchBarrier starts the tasks that have been given slots, if that is all of them. Otherwise it gives the slots back.
func (set *taskSet) launchBarrier() {
	d, slots := set.driver, set.barrierSlots
	set.barrierSlots = nil
	for _, s := range slots {
		if len(slots) == len(set.tasks) {
			d.scheduler.launch(s)
			continue
		}
		e, t := s.executor, s.task
		d.backend.freeSlot(s)
		d.backend.updateOffer(e)
		t.copies--
		t.recount()
		set.addPendingTask(t, &set.pending)
	}
}
