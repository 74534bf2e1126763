package scenario

import (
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
		manager, err := s.managerNamed(event.Target)
		if err != nil {
			return nil, err
		}
		return outage(event, manager.Admin.Restart), nil
	}}
	actions["rm-failover"] = action{does: model.Breaks, undone: true, prepare: func(s *script, event *config.Event) (effect, error) {
		manager, err := s.managerNamed(event.Target)
		if err != nil {
			return nil, err
		}
		if err := manager.Admin.CanFailOver(outageLength(event)); err != nil {
			return nil, err
		}
		return outage(event, manager.Admin.Failover), nil
	}}
}

// outage returns an effect that leaves its undoing to the ResourceManager.
func outage(event *config.Event, begin func(length sim.Time)) effect {
	return func(int) func() {
		begin(outageLength(event))
		return nil
	}
}

func outageLength(event *config.Event) sim.Time {
	if event.Lasts > 0 {
		return event.Lasts
	}
	return sim.Never
}
