package spark

import (
	"cmp"
	"slices"

	"yarnsim/model"
	"yarnsim/model/am/internal/work"
	"yarnsim/sim"
)

// A backend is the driver's end of its connections to the executors (CoarseGrainedSchedulerBackend, YarnSchedulerBackend).
type backend struct {
	driver     *driver
	executors  work.SortedIndex[executor] // starting or registered, by number
	free       work.SortedIndex[executor] // those that get offers and have a free slot
	registered int

	// These messages wait for the end of the event.
	launched     []*slot
	kills        []taskKill
	reviveWanted bool

	copiesTimer   sim.Timer // the offers that follow a look which has found stragglers
	reviveTimer   sim.Timer
	revivedInVain bool // the timer has just fired, and no task has started
}

type taskKill struct {
	slot    *slot
	attempt int64
}

// A lossReason says whether an executor's loss counts against its tasks.
type lossReason bool

const (
	lostByOwnFault  lossReason = true
	lostBlamelessly lossReason = false
)

func (b *backend) init(d *driver) {
	b.driver = d
	d.initTimer(&b.copiesTimer, speculationOffers, b.reviveOffers)
	d.initTimer(&b.reviveTimer, reviveTick, func() {
		before := d.scheduler.launches
		b.makeOffers()
		b.revivedInVain = d.scheduler.launches == before
	})
}

func (b *backend) registerExecutor(e *executor) {
	d := b.driver
	if d.health.excludes(e) {
		e.exit(model.ExitFailure)
		return
	}
	e.makeSlots()
	e.registered = true
	b.registered++
	e.profile.executors++
	d.manager.executorAdded(e)
	d.scheduler.executorAdded(e)
	b.makeOffer(e)
	if !d.program.started && b.registered >= d.gateExecutors {
		d.program.start()
	}
}

// isActive reports whether the driver still gives an executor tasks (isExecutorActive).
func (e *executor) isActive() bool {
	return e.registered && !e.disabled && !e.killed && !e.decommissioning
}

// updateOffer follows a change to an executor's free slots, or to whether they may be used.
func (b *backend) updateOffer(e *executor) {
	offered := 0
	if e.isActive() && !b.driver.health.excludes(e) {
		offered = len(e.free)
	}
	if offered > 0 && e.offered == 0 {
		b.free.Put(e.number, e)
	} else if offered == 0 && e.offered > 0 {
		b.free.Remove(e.number)
	}
	e.profile.freeSlots += offered - e.offered
	e.offered = offered
}

func (b *backend) takeSlot(e *executor, chosen choice) *slot {
	last := len(e.free) - 1
	s := e.free[last]
	e.free = e.free[:last]
	s.attempt = attempt{task: chosen.task, executor: e, speculative: chosen.speculative}
	if e.offered > 0 {
		b.updateOffer(e)
	}
	return s
}

// freeSlot leaves it to the caller to offer the slot.
func (b *backend) freeSlot(s *slot) {
	e := s.executor
	e.container.Shell.EndTask(&s.running)
	s.attempt = attempt{}
	e.free = append(e.free, s)
}

// makeOffer offers the free slots of one executor.
func (b *backend) makeOffer(e *executor) {
	if e.isActive() {
		b.driver.health.applyTimeouts()
	}
	if e.isActive() && !b.driver.health.excludes(e) {
		b.offer(offers{only: e})
	}
	b.updateOffer(e)
}

// makeOffers offers all free slots.
func (b *backend) makeOffers() {
	b.driver.health.applyTimeouts()
	b.offer(b.allOffers())
}

func (b *backend) offer(o offers) {
	b.driver.scheduler.resourceOffers(&o)
	// Tasks go out executor by executor, which orders those that end in the same millisecond.
	if o.only == nil {
		slices.SortStableFunc(b.launched, func(x, y *slot) int { return cmp.Compare(o.position(x.executor), o.position(y.executor)) })
	}
	for _, s := range b.launched {
		s.run()
	}
	b.launched = b.launched[:0]
}

func (b *backend) launchTask(s *slot) { b.launched = append(b.launched, s) }

func (b *backend) killTask(s *slot) { b.kills = append(b.kills, taskKill{s, s.number}) }

func (b *backend) reviveOffers() { b.reviveWanted = true }

// deliverMessages makes the offers and kills that wait. Every event ends with it.
func (b *backend) deliverMessages() {
	for b.driver.failure == "" && (b.reviveWanted || len(b.kills) > 0) {
		if b.reviveWanted {
			b.reviveWanted = false
			b.makeOffers()
		}
		kills := b.kills
		b.kills = nil
		for _, kill := range kills {
			if s := kill.slot; s.number == kill.attempt && !s.executor.dead {
				b.driver.scheduler.statusUpdate(s, killed)
			}
		}
	}
}

// planRevival sets the timer for the next of the periodic offers that can change anything: the first after
// an event, any while tasks wait for locality, and the first after an exclusion has ended.
func (b *backend) planRevival() {
	d := b.driver
	changed := !b.revivedInVain
	b.revivedInVain = false
	switch {
	case d.scheduler.root.busy.Len() == 0:
	case changed && (b.hasOffersForTaskSets() || d.scheduler.mayBeUnschedulable()), !changed && b.hasDelayedTaskSets():
		d.tickAt(&b.reviveTimer, 0, d.reviveInterval)
	}
	if d.health.nextExpiry != sim.EndOfTime {
		d.tickAt(&b.reviveTimer, d.health.nextExpiry+1, d.reviveInterval)
	}
}

func (b *backend) hasOffersForTaskSets() bool {
	return b.free.Len() > 0 && slices.ContainsFunc(b.driver.manager.profiles, func(p *profile) bool { return p.freeSlots > 0 && p.taskSets > 0 })
}

func (b *backend) hasDelayedTaskSets() bool {
	if b.free.Len() == 0 {
		return false
	}
	for set := range b.driver.scheduler.local.All() {
		if set.level != nil && set.delay.isWaiting() && set.delay.lookedAt == b.driver.clock.Now() {
			return true
		}
	}
	return false
}

// disconnected takes the end of an executor's process. Only the AM can say why it ended.
func (b *backend) disconnected(e *executor) {
	b.disable(e)
	b.deliverMessages() // the offers that this revives come before any answer
	b.driver.allocator.askLossReason(e)
}

func (b *backend) disable(e *executor) {
	if !e.disabled {
		e.disabled = true
		b.updateOffer(e)
		b.driver.scheduler.executorDisabled(e)
	}
}

// killExecutor has the AM release an executor's container. The executor stays until it is seen to have ended.
func (b *backend) killExecutor(e *executor) {
	e.killed = true
	b.updateOffer(e)
	b.driver.allocator.killExecutor(e)
}

// expire gives up an executor that has been silent for too long (HeartbeatReceiver).
func (b *backend) expire(e *executor) {
	b.driver.allocator.killExecutor(e)
	b.removeExecutor(e, lostByOwnFault)
}

// removeExecutor forgets an executor, whose process is told to stop if it has not.
func (b *backend) removeExecutor(e *executor, reason lossReason) {
	if e.removed {
		return
	}
	d := b.driver
	e.removed = true
	if e.registered && !e.dead && d.allocator != nil {
		e.exit(model.ExitSuccess)
	}
	e.freeze()
	b.executors.Remove(e.number)
	if !e.registered {
		return
	}
	if e.killed || e.decommissioning {
		reason = lostBlamelessly
	}
	b.registered--
	e.profile.executors--
	b.disable(e)
	d.scheduler.executorLost(e, reason)
	d.manager.executorRemoved(e)
}
