package spark

import (
	"fmt"

	"yarnsim/model"
	"yarnsim/model/am/internal/work"
)

// A taskSet is one attempt at a stage: the tasks whose results were missing when it began (TaskSetManager).
type taskSet struct {
	driver   *driver
	stage    *stage
	pool     *pool
	level    *level // in its pool, while it is schedulable
	number   int64  // in order of submission
	priority int64  // by job, and then by stage
	tasks    []task

	pending, speculative pendingTasks
	waiting              int                    // tasks that neither run nor are done
	running              work.SortedIndex[slot] // by launch
	successes            int
	// A zombie launches nothing more, and its running tasks go on. Nobody wants the results of one that is abandoned.
	zombie, abandoned bool
	offeredIn         int // the latest round that had a slot left for it
	countedAsFailed   bool

	delay        *delayScheduling // nil if no task prefers any place
	exclusions   *excludeList     // nil until a task has failed
	stragglers   stragglers
	barrierSlots []*slot // taken in this round of offers, and not yet launched
	demand       setDemand
}

// A task is a partition within one attempt at its stage.
type task struct {
	set       *taskSet
	locations []location
	slots     [2]*slot             // where it runs; a copy takes the second
	triedOn   []model.ResourceName // kept only for speculation
	number    int32                // of its partition
	failures  int32
	copies    int8 // attempts that run or have succeeded

	successful, waiting, speculatable bool
	demand                            taskDemand
}

func (t *task) partition() *partition { return &t.set.stage.partitions[t.number] }

func newTaskSet(d *driver, s *stage, partitions []int) *taskSet {
	set := &taskSet{driver: d, stage: s, priority: work.PairKey(s.servedJob.id, s.index), tasks: make([]task, len(partitions))}
	locator := locator{d, map[[2]*stage][]location{}}
	for i, number := range partitions {
		t := &set.tasks[i]
		*t = task{set: set, number: int32(number), locations: locator.locate(s, number, d.newWalk())}
		t.partition().task = t
		if len(t.locations) > 0 && set.delay == nil {
			set.delay = &delayScheduling{set: set}
		}
	}
	set.addPendingTasks()
	if d.speculation != nil {
		d.initTimer(&set.stragglers.timer, speculationTick, set.checkStragglers)
	}
	return set
}

// isSchedulable reports whether the set wants offers. As in Spark, tasks that have started may still count.
func (set *taskSet) isSchedulable() bool { return !set.zombie && set.hasPendingTasks() }

func (set *taskSet) hasPendingTasks() bool {
	return len(set.pending.all) > 0 || len(set.speculative.all) > 0
}

// hasWork reports whether any offer could start a task.
func (set *taskSet) hasWork() bool { return set.waiting > 0 || set.stragglers.marked > 0 }

// recount follows a change to whether a task runs or is done.
func (t *task) recount() {
	if t.waiting {
		t.set.waiting--
	}
	t.waiting = t.copies == 0 && !t.successful
	if t.waiting {
		t.set.waiting++
	}
}

// hasSlot reports whether the stage's rows let one more task run. Under static allocation, a stage whose
// tasks are wider than the rest shares their executors.
func (set *taskSet) hasSlot() bool {
	s := set.stage
	slots := int(s.Rows[0].Slots)
	return slots == 0 || slots >= s.profile.slots || set.running.Len() < slots*s.profile.executors
}

// resourceOffer picks a task for an executor, no less local than a limit. Without one, it reports whether
// the set has refused the offer in order to wait for a better.
func (set *taskSet) resourceOffer(e *executor, limit locality) (chosen choice, delayed bool) {
	if set.exclusions.excludesFromStage(e) {
		return choice{}, false
	}
	allowed := limit
	if set.delay != nil && limit != noPreference {
		allowed = min(limit, set.delay.allowedLevel())
	}
	chosen = set.dequeueTask(e, allowed)
	if chosen.task == nil {
		return chosen, limit == anyLocality && set.hasPendingTasks()
	}
	if set.delay != nil && set.driver.locality.legacyReset && limit != noPreference {
		set.delay.resetTimer(chosen.locality)
	}
	chosen.task.copies++
	chosen.task.recount()
	return chosen, false
}

// taskStarted notes an attempt that has been given a slot.
func (set *taskSet) taskStarted(s *slot) {
	t := s.task
	if t.slots[0] == nil {
		t.slots[0] = s
	} else {
		t.slots[1] = s
	}
	set.running.Put(s.number, s)
	set.pool.running++
	set.driver.manager.taskStarted(&s.attempt)
	if set.driver.speculation != nil {
		t.triedOn = append(t.triedOn, s.executor.container.Host)
		set.checkStragglersSoon()
	}
}

// removeRunningTask notes an attempt that has left its slot.
func (set *taskSet) removeRunningTask(s *slot) {
	t := s.task
	if t.slots[0] == s {
		t.slots[0] = t.slots[1]
	}
	t.slots[1] = nil
	set.running.Remove(s.number)
	set.pool.running--
	set.pool.update(set)
}

func (set *taskSet) handleSuccessfulTask(a *attempt) {
	d, t := set.driver, a.task
	if d.speculation != nil {
		set.noteSuccess(a)
	}
	if other := t.slots[0]; other != nil {
		d.backend.killTask(other)
	}
	set.markSuccessful(t)
	set.maybeFinish()
	d.manager.taskEnded(a, succeeded)
	d.dag.taskSucceeded(a)
}

func (set *taskSet) markSuccessful(t *task) {
	if t.successful {
		return
	}
	t.successful = true
	t.failures = 0
	t.recount()
	set.successes++
	if set.successes == len(set.tasks) {
		set.becomeZombie()
	}
}

// markPartitionCompleted spares a task whose work an earlier attempt at the stage has done after all. If it runs, it runs on.
func (set *taskSet) markPartitionCompleted(t *task) {
	if !set.zombie {
		set.markSuccessful(t)
	}
}

// An outcome is how an attempt ends.
type outcome uint8

const (
	succeeded   outcome = iota
	threw               // or its executor died by the application's fault, which counts against the task too
	fetchFailed         // which counts against the stage
	killed
	interrupted // its executor was lost
	resubmitted // it had succeeded, and its output is lost
)

func (set *taskSet) handleFailedTask(a *attempt, how outcome) {
	d, t := set.driver, a.task
	t.copies--
	t.recount()
	if how == fetchFailed {
		set.markSuccessful(t) // so that it is not tried again in this attempt
		d.health.updateForFetchFailure(a.fetch.holder)
	}
	if how == fetchFailed || set.stage.Plan.Barrier {
		set.becomeZombie()
	}
	if how == threw && !set.zombie {
		set.countFailure(a)
	}
	if !t.successful {
		set.addPendingTask(t, &set.pending)
	}
	if d.speculation != nil {
		set.checkStragglersSoon()
	}
	set.maybeFinish()
	d.manager.taskEnded(a, how)
	switch {
	case how == fetchFailed:
		d.dag.fetchFailed(set, a.fetch)
	case set.stage.Plan.Barrier:
		d.dag.barrierTaskFailed(set)
	}
}

func (set *taskSet) countFailure(a *attempt) {
	d, t := set.driver, a.task
	if d.exclusion != nil {
		set.updateExcludedForFailedTask(a)
	}
	t.failures++
	if int(t.failures) >= d.maxTaskFailures {
		d.fail(fmt.Sprintf("task %d of stage %s failed %d times%s", t.number, set.stage.Name, t.failures, a.executor.limitNote("spark.task.maxFailures")))
	}
}

// resubmit runs a task again whose output has died with its executor, while the rest of the set still runs.
func (set *taskSet) resubmit(t *task, e *executor) {
	d := set.driver
	t.successful = false
	t.copies--
	t.recount()
	set.successes--
	set.addPendingTask(t, &set.pending)
	d.manager.taskEnded(&attempt{task: t, executor: e}, resubmitted)
	d.dag.taskResubmitted(t)
}

func (set *taskSet) killRunningTasks() {
	for s := range set.running.All() {
		set.driver.backend.killTask(s)
	}
}

func (set *taskSet) becomeZombie() {
	set.zombie = true
	set.pool.update(set)
	set.maybeFinish()
}

func (set *taskSet) maybeFinish() {
	if set.zombie && set.running.Len() == 0 {
		set.driver.scheduler.taskSetFinished(set)
	}
}
