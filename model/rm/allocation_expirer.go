package rm

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// The allocationExpirer is Hadoop's ContainerAllocationExpirer. It takes back a container that its
// ApplicationMaster has acquired, and that no node has reported running within the interval.
type allocationExpirer struct {
	rm       *rmContext
	schedule lookSchedule
	// acquisitions are in order of time. They are numbered from 1, and those before the first have been dropped.
	acquisitions []acquisition
	dropped      uint64
}

type acquisition struct {
	container *container // nil once it has been launched or has ended; never so in the first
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
	for len(e.acquisitions) > 0 && e.acquisitions[0].container == nil {
		e.acquisitions = e.acquisitions[1:]
		e.dropped++
	}
	if len(e.acquisitions) == 0 {
		e.schedule.cancelLook()
	}
}

// Fire is one look.
func (e *allocationExpirer) Fire() {
	for len(e.acquisitions) > 0 && e.schedule.hasExpired(e.acquisitions[0].at) {
		c := e.acquisitions[0].container
		e.unregister(c)
		e.rm.events.post(containerExpiredEvent{c})
	}
	if len(e.acquisitions) > 0 {
		e.schedule.planLook(e.acquisitions[0].at)
	}
}

type containerExpiredEvent struct{ container *container }

func (e containerExpiredEvent) Fire() {
	e.container.attempt.rm.scheduler.Revoke(&e.container.Container, model.Expired)
}
