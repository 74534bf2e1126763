package yarnsim

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"yarnsim/config"
	"yarnsim/model"
)

// A script plays a scenario's timed events. Each is checked before the run starts.
type script struct {
	*world
	steps []func()
	nodes map[string]model.NodeID
	apps  map[string]model.AppID
}

// actions maps each action to a function that checks an event, and returns what to do at its time.
var actions = map[string]func(*script, *config.Event) (func(), error){
	"node-down": onNode(func(w *world, id model.NodeID) { w.fleet.Crash(id) }),
	"node-up":   onNode(func(w *world, id model.NodeID) { w.fleet.Start(id, 0) }),
	"kill-app": func(s *script, event *config.Event) (func(), error) {
		id, known := s.apps[event.Target]
		if !known {
			return nil, fmt.Errorf("the trace has no application with the app_id %q", event.Target)
		}
		return func() { s.users.kill(id) }, nil
	},
	"refresh-queues": func(s *script, event *config.Event) (func(), error) {
		return func() {
			if err := s.manager.RefreshQueues(event.Hadoop); err != nil {
				s.warn(event, "the refresh at %d ms was refused, and changed nothing: %v", event.At, err)
			}
		}, nil
	},
}

func onNode(act func(*world, model.NodeID)) func(*script, *config.Event) (func(), error) {
	return func(s *script, event *config.Event) (func(), error) {
		id, known := s.nodes[event.Target]
		if !known {
			return nil, fmt.Errorf("the cluster has no node %q", event.Target)
		}
		return func() { act(s.world, id) }, nil
	}
}

func (s *script) init() error {
	if len(s.scenario.Events) == 0 {
		return nil
	}
	s.nodes, s.apps = map[string]model.NodeID{}, map[string]model.AppID{}
	for id, node := range s.scenario.Nodes {
		s.nodes[node.Name] = model.NodeID(id)
	}
	for id := range s.workload.Apps {
		s.apps[s.workload.Apps[id].ID] = model.AppID(id)
	}
	for i := range s.scenario.Events {
		event := &s.scenario.Events[i]
		prepare, known := actions[event.Action]
		if !known {
			return model.Finding{Source: event.Source, Message: fmt.Sprintf("there is no action %q: use one of %s",
				event.Action, strings.Join(slices.Sorted(maps.Keys(actions)), ", "))}
		}
		step, err := prepare(s, event)
		if err != nil {
			return model.Finding{Source: event.Source, Message: fmt.Sprintf("%s: %v", event.Action, err)}
		}
		s.steps = append(s.steps, step)
	}
	return nil
}

func (s *script) start() error {
	for i, step := range s.steps {
		s.clock.At(s.scenario.Events[i].At, model.ScriptedEvent, uint64(i), step)
	}
	return nil
}

func (s *script) warn(event *config.Event, format string, args ...any) {
	s.warnings = append(s.warnings, model.Finding{Source: event.Source, Message: fmt.Sprintf(format, args...)})
}
