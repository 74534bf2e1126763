package scenario

import (
	"fmt"

	"yarnsim/schedulers"
)

// An auditor checks the invariants after each step that changed something. A check visits every
// container, so on a large cluster it lets changes gather in proportion.
//
// A wrapper that keeps a call from the scheduler inside gives results that look right. So that is checked
// even when nobody has asked, ever more rarely as the run goes on.
type auditor struct {
	world *world
	on    bool
	next  uint64 // the count of changes at which to check again
}

func newAuditor(w *world) *auditor {
	return &auditor{world: w, on: w.scenario.CheckInvariants || w.wrapped() != ""}
}

func (a *auditor) check(final bool) error {
	w := a.world
	if !a.on || !final && w.changes() < a.next {
		return nil
	}
	a.next = w.changes() + a.gap()
	for _, manager := range w.managers {
		err := manager.CheckInvariants()
		if err == nil && final {
			err = manager.CheckLeaks(w.nodeManagers.Forgot)
		}
		if err != nil {
			return fmt.Errorf("an invariant is broken at %d ms, with seed %d%s: %w", w.clock.Now(), w.scenario.Seed, w.suspect(), err)
		}
	}
	return nil
}

// gap returns how many changes may gather before the next check.
func (a *auditor) gap() uint64 {
	w := a.world
	switch nodes := uint64(len(w.scenario.Nodes)); {
	case !w.scenario.CheckInvariants:
		return 1 + w.changes()/16
	case nodes > 100:
		return 1 + nodes
	default:
		return 1
	}
}

// wrapped names the scheduler of Hadoop's that the policy wraps, if it does.
func (w *world) wrapped() string {
	if inner := schedulers.SettingsOf(w.scenario.Scheduler); inner != w.scenario.Scheduler {
		return inner
	}
	return ""
}

// suspect names the likely cause of a broken run under a wrapper.
func (w *world) suspect() string {
	if w.wrapped() == "" {
		return ""
	}
	return fmt.Sprintf(" (does %s pass every call but Heartbeat and Headroom on to %s?)", w.scenario.Scheduler, w.wrapped())
}
