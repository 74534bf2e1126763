package spark

import "yarnsim/model"

// This file is how the allocation manager counts tasks (ExecutorAllocationListener). It hears only of starts
// and ends, so its counts are not always the scheduler's: a task that another attempt has done stays pending.

// setDemand is what it counts of one attempt at a stage.
type setDemand struct {
	live                     bool // the attempt has not completed
	pending, copies, running int
	unschedulable            bool
}

// taskDemand says whether a task is counted as pending, and whether a copy of it is.
type taskDemand struct{ pending, copy bool }

func (m *allocationManager) stageSubmitted(set *taskSet) {
	p := set.stage.profile
	m.initializing = false
	m.stages++
	set.demand.live = true
	for i := range set.tasks {
		m.countPending(&set.tasks[i], true)
	}
	m.onSchedulerBacklogged()
	if m.dynamicSettings != nil {
		p.hints.add(set, +1)
	}
	if !p.inUse {
		m.use(p)
		if p.target > 0 && m.driver.allocator != nil {
			m.driver.allocator.requestTotalExecutors(false)
		}
	}
}

func (m *allocationManager) stageCompleted(set *taskSet) {
	if !set.demand.live {
		return
	}
	p := set.stage.profile
	m.setUnschedulable(set, false)
	m.pendingTasks -= set.demand.pending + set.demand.copies
	p.pending -= set.demand.pending
	p.copies -= set.demand.copies
	set.demand = setDemand{running: set.demand.running}
	if m.dynamicSettings != nil {
		p.hints.add(set, -1)
	}
	m.stages--
	if m.stages == 0 {
		m.onSchedulerQueueEmpty()
	}
}

func (m *allocationManager) taskStarted(a *attempt) {
	set := a.task.set
	set.demand.running++
	set.stage.profile.running++
	if a.speculative {
		m.countCopy(a.task, false)
	} else {
		m.countPending(a.task, false)
	}
	if m.pendingTasks == 0 {
		m.onSchedulerQueueEmpty()
	}
	m.updateRunningTasks(a.executor, +1)
}

// taskEnded takes one off the running tasks even for one that is resubmitted, as Spark does.
func (m *allocationManager) taskEnded(a *attempt, how outcome) {
	set := a.task.set
	if set.demand.running > 0 {
		set.demand.running--
		set.stage.profile.running--
	}
	switch how {
	case succeeded:
		m.countCopy(a.task, false)
	case killed:
	default:
		if m.pendingTasks == 0 {
			m.onSchedulerBacklogged()
		}
		if !a.speculative {
			m.countPending(a.task, true)
		}
	}
	m.updateRunningTasks(a.executor, -1)
}

func (m *allocationManager) speculativeTaskSubmitted(t *task) {
	m.countCopy(t, true)
	m.onSchedulerBacklogged()
}

func (m *allocationManager) setUnschedulable(set *taskSet, unschedulable bool) {
	set.stage.profile.unschedulable += model.Flip(&set.demand.unschedulable, unschedulable)
	if unschedulable {
		m.onSchedulerBacklogged()
	}
}

func (m *allocationManager) countPending(t *task, pending bool) {
	if set := t.set; set.demand.live {
		change := model.Flip(&t.demand.pending, pending)
		set.demand.pending += change
		set.stage.profile.pending += change
		m.pendingTasks += change
	}
}

func (m *allocationManager) countCopy(t *task, pending bool) {
	if set := t.set; set.demand.live {
		change := model.Flip(&t.demand.copy, pending)
		set.demand.copies += change
		set.stage.profile.copies += change
		m.pendingTasks += change
	}
}
