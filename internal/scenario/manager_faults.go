package scenario

import (
	"fmt"

	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/sim"
)

// The faults of ApplicationMasters and of the ResourceManager.
func init() {
	actions["am-crash"] = action{on: onApp, does: model.Breaks, prepare: func(s *script, event *config.Event) (effect, error) {
		return func(id int) func() {
			if !s.masters.HasMaster(model.AppID(id)) {
				s.warnIdle(event, "its AM is not running")
			}
			s.masters.CrashMaster(model.AppID(id))
			return nil
		}, nil
	}}
	actions["rm-restart"] = action{does: model.Breaks, undone: true, prepare: func(s *script, event *config.Event) (effect, error) {
		return outage(event, s.manager.Admin.Restart)
	}}
	actions["rm-failover"] = action{does: model.Breaks, undone: true, prepare: func(s *script, event *config.Event) (effect, error) {
		if err := s.manager.Admin.CanFailOver(outageLength(event)); err != nil {
			return nil, err
		}
		return outage(event, s.manager.Admin.Failover)
	}}
}

// outage returns an effect that leaves its undoing to the ResourceManager.
func outage(event *config.Event, begin func(length sim.Time)) (effect, error) {
	if event.Target != "" {
		return nil, fmt.Errorf("it strikes the active ResourceManager, so it takes no target: remove %q", event.Target)
	}
	return func(int) func() {
		begin(outageLength(event))
		return nil
	}, nil
}

func outageLength(event *config.Event) sim.Time {
	if event.Lasts > 0 {
		return event.Lasts
	}
	return sim.Never
}
