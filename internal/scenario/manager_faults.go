package scenario

import (
	"cmp"
	"errors"
	"slices"

	"yarnsim/config"
	"yarnsim/internal/text/human"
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
	actions[pauseAction] = action{does: model.Breaks, undone: true, prepare: func(s *script, event *config.Event) (effect, error) {
		manager, err := s.managerNamed(event.Target)
		if err = cmp.Or(err, needLength(event)); err != nil {
			return nil, err
		}
		return outage(event, func(length sim.Time) {
			if !manager.Admin.Pause(length) && event.Every == 0 {
				s.warn(event, "%s at %s does nothing: no ResourceManager is active then", event.Action, human.Duration(event.At))
			}
		}), nil
	}}
	actions["zk-outage"] = action{does: model.Breaks, undone: true, prepare: func(s *script, event *config.Event) (effect, error) {
		manager, err := s.managerNamed(event.Target)
		if err != nil {
			return nil, err
		}
		return outage(event, manager.Admin.LoseZooKeeper), cmp.Or(manager.Admin.CanLoseZooKeeper(), needLength(event))
	}}
}

const pauseAction = "rm-pause"

func needLength(event *config.Event) error {
	if event.Lasts == 0 {
		return errors.New("say how long it lasts, under lasts, or lasts_ms in an events file")
	}
	return nil
}

// skipsNothing reports whether every heartbeat must run. One that sleeps is taken to have got through at the usual
// time, which a pause of the ResourceManager's JVM and the scaling of heartbeats both make untrue.
func (w *world) skipsNothing() bool {
	s, isPause := w.scenario, func(event config.Event) bool { return event.Action == pauseAction }
	scales := func(own config.SubCluster) bool {
		return own.Own != nil && model.ReadHeartbeatScaling(model.NewSettings(own.Own.Site)) != nil
	}
	return s.EveryHeartbeat || slices.ContainsFunc(s.Events, isPause) || slices.ContainsFunc(s.Faults, isPause) ||
		model.ReadHeartbeatScaling(w.settings) != nil || slices.ContainsFunc(s.SubClusters, scales)
}

// perform does an action to the subject with an id, or undoes it. What an operator does with yarn rmadmin waits for
// the ResourceManager to take it.
func (s *script) perform(event *config.Event, id int, step func()) {
	if actions[event.Action].administered {
		s.managerOfNode(model.NodeID(id)).Admin.Command(step)
		return
	}
	step()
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
