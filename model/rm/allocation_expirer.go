package rm

import (
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// The allocationExpirer is Hadoop's ContainerAllocationExpirer. It takes back a container that its
// ApplicationMaster has acquired, and that no node has reported running within the interval.
type allocationExpirer struct {
	rm       *rmContext
	schedule lookSchedule
	// acquisitions are in order of time, and numbered from 1. The list leaves out the first few, which are dropped.
	acquisitions []acquisition
	dropped      uint64
	oldest       int // the position of the first that still waits for its launch
}

type acquisition struct {
	container *container // nil once it has been launched or has ended
	at        sim.Time
}

func (e *allocationExpirer) register(c *container) {
	e.acquisitions = append(e.acquisitions, acquisition{c, e.rm.clock.Now()})
	c.acquisition = e.dropped + uint64(len(e.acquisitions))
	if len(e.acquisitions) == 1 {
		e.schedule.planLook(e.rm.clock.Now())
	}
}

// unregister does nothing to a container that is not registered.
func (e *allocationExpirer) unregister(c *container) {
	if c.acquisition == 0 {
		return
	}
	e.acquisitions[c.acquisition-e.dropped-1].container = nil
	c.acquisition = 0
	for e.oldest < len(e.acquisitions) && e.acquisitions[e.oldest].container == nil {
		e.oldest++
	}
	if 2*e.oldest >= len(e.acquisitions) {
		e.acquisitions = slices.Delete(e.acquisitions, 0, e.oldest)
		e.dropped += uint64(e.oldest)
		e.oldest = 0
	}
	if len(e.acquisitions) == 0 {
		e.schedule.cancelLook()
	}
}

// Fire is one look.
func (e *allocationExpirer) Fire() {
	for len(e.acquisitions) > 0 {
		oldest := e.acquisitions[e.oldest]
		if !e.schedule.hasExpired(oldest.at) {
			e.schedule.planLook(oldest.at)
			return
		}
		e.unregister(oldest.container)
		e.rm.events.post(containerExpiredEvent{oldest.container})
	}
}

type containerExpiredEvent struct{ container *container }

func (e containerExpiredEvent) Fire() {
	e.container.attempt.rm.scheduler.Revoke(&e.container.Container, model.Expired)
}
