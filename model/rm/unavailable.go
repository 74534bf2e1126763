package rm

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// This file finds the time that an application waits for the ResourceManager itself, which has the cause rm-unavailable.

// reviewWait tells the wait causes whether the application waits for something that the scheduler has not heard of.
func (a *app) reviewWait() {
	var waits bool
	switch t := a.attempt; {
	case a.finished != sim.Never:
	case t == nil:
		waits = a.state == appNew || a.state == appNewSaving
	case t.state == attemptUnmanagedSaving:
		waits = true
	case t.state == attemptScheduled:
		waits = a.rm.restarts.paused || a.rm.restarts.frozen
	case t.state == attemptAllocated:
		waits = t.awaitsLauncher
	case t.state == attemptLaunched || t.state == attemptRunning:
		waits = t.asksUnderWay || t.recovery != nil && asksForAny(t.recovery.asks...) || a.rm.restarts.frozen && asksForAny(t.scheduled.Asks())
	}
	a.reviewOutsideWait()
	a.rm.scheduler.SetUnavailable(&a.scheduled, waits)
}

// asksForAny reports whether some heartbeats, one after another, leave a container wanted.
func asksForAny(heartbeats ...[]model.Ask) bool {
	wanted := map[model.RequestKey]bool{}
	for _, asks := range heartbeats {
		for _, ask := range asks {
			if ask.Name != model.Anywhere {
				continue
			}
			if ask.Count > 0 {
				wanted[ask.Key()] = true
			} else {
				delete(wanted, ask.Key())
			}
		}
	}
	return len(wanted) > 0
}
