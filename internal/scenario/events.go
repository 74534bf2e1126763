package scenario

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"yarnsim/config"
	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/sim"
)

// A script plays a scenario's timed events and random faults. Each is checked before the run starts.
type script struct {
	*world
	steps     []func()
	processes []*process
	nodes     map[string]model.NodeID // those that exist so far
	planned   []model.NodeSpec        // the cluster's, and those that events will add
	names     map[string]int          // in planned
	numbered  map[string]int          // the last number given to a new node, by its prefix
	apps      map[string]model.AppID
	holds     holds
	played    int // how many of the timed events have come
}

// An action is something that an event or a random process can do.
type action struct {
	on subject
	// undone says that it may be given a time to last, after which it is undone. usually is that time if none is given.
	undone  bool
	usually sim.Time
	// does is what it may do to those that it hits.
	does model.Effect
	// administered says that it is done with yarn rmadmin, through the ResourceManager of the node that it hits.
	administered bool
	// takesValue says that it reads the event's value.
	takesValue bool
	// prepare checks an event, other than its target if that names nodes or an application.
	prepare func(*script, *config.Event) (effect, error)
}

// A subject is what an action's target names.
type subject uint8

const (
	onCluster subject = iota // nothing, or something that the action reads for itself
	onNodes                  // a node, a rack or a pattern: the effect is for each node
	onApp
)

// An effect acts on the node or application with an id, and returns what undoes that, or nil.
type effect func(id int) (undo func())

// actions holds every action by name. Each file adds its own.
var actions = map[string]action{
	"refresh-queues": {prepare: func(s *script, event *config.Event) (effect, error) {
		return func(int) func() {
			s.refreshQueues(event)
			return nil
		}, nil
	}},
}

// An Action describes what an event or a random fault can do, for whoever writes one.
type Action struct {
	Name       string `json:"name"`
	Target     string `json:"target"` // "nodes", "application" or "other"
	TakesValue bool   `json:"takes_value"`
	CanLast    bool   `json:"can_last"`
}

// Actions returns them all, by name.
func Actions() (all []Action) {
	targets := [...]string{onCluster: "other", onNodes: "nodes", onApp: "application"}
	for _, name := range slices.Sorted(maps.Keys(actions)) {
		a := actions[name]
		all = append(all, Action{Name: name, Target: targets[a.on], TakesValue: a.takesValue, CanLast: a.undone})
	}
	return all
}

func (s *script) init() error {
	s.nodes, s.names, s.numbered = map[string]model.NodeID{}, map[string]int{}, map[string]int{}
	s.holds = holds{}
	for _, spec := range s.scenario.Nodes {
		s.plan(spec)
	}
	for i := range s.scenario.Events {
		event := &s.scenario.Events[i]
		step, err := s.prepareEvent(event, uint64(i))
		if err != nil {
			return model.Finding{Source: event.Source, Message: err.Error()}
		}
		s.steps = append(s.steps, step)
	}
	s.warnOfUnknownAttribute()
	return s.prepareProcesses()
}

func (s *script) plan(spec model.NodeSpec) {
	s.names[spec.Name], s.planned = len(s.planned), append(s.planned, spec)
	s.masters.Topology.Add(spec)
}

func (s *script) start() error {
	for i, step := range s.steps {
		s.clock.At(s.scenario.Events[i].At, model.ScriptedEvent, uint64(i), func() {
			s.played++
			step()
		})
	}
	s.startProcesses()
	return nil
}

// stop tells of the events that came too late, unless the run was cut short on request.
func (s *script) stop() {
	events := s.scenario.Events
	if s.played == len(events) || s.scenario.Until > 0 || s.workload.MeasureToMs > 0 {
		return
	}
	first := &events[s.played]
	s.warn(first, "the run was over before %s at %s, so neither that nor any later event is played", first.Action, human.Duration(first.At))
}

// addNode makes a node, which registers now and first heartbeats after a delay. Its name must be new.
// From then on events can name it, and random faults strike it.
func (s *script) addNode(spec model.NodeSpec, delay sim.Time) model.NodeID {
	id := s.nodeManagers.Add(spec, s.managerFor(spec).Tracker)
	s.nodes[spec.Name] = id
	if s.federation != nil {
		s.federation.AddNode(&spec)
	}
	s.nodeManagers.Start(id, delay)
	for _, p := range s.processes {
		p.nodeAdded(id, spec)
	}
	return id
}

// prepareAction returns an event's action, and a function that applies it to an id and sees to its undoing.
func (s *script) prepareAction(event *config.Event, rank uint64) (action, func(id int), error) {
	a, known := actions[event.Action]
	if !known {
		names := slices.Sorted(maps.Keys(actions))
		if nearest := catalog.Closest(event.Action, names); nearest != "" {
			return a, nil, fmt.Errorf("there is no action %q; did you mean %s?", event.Action, nearest)
		}
		return a, nil, fmt.Errorf("there is no action %q: use one of %s", event.Action, strings.Join(names, ", "))
	}
	act, err := a.prepare(s, event)
	switch {
	case event.Lasts > 0 && !a.undone:
		err = errors.New("nothing undoes it, so it cannot be given a time to last")
	case event.Value != "" && !a.takesValue:
		err = errors.New("it takes no value; how long it lasts goes under lasts, or lasts_ms in an events file")
	}
	if err != nil {
		return a, nil, fmt.Errorf("%s: %w", event.Action, err)
	}
	lasts := a.lasts(event)
	return a, func(id int) {
		if a.on != onNodes || !s.cloud.isGone(model.NodeID(id)) {
			s.tell(s.strikeOf(event, a, id))
		}
		s.perform(event, id, func() {
			if undo := act(id); undo != nil && lasts > 0 {
				s.clock.At(s.clock.Now()+lasts, model.ScriptedEvent, rank, func() { s.perform(event, id, undo) })
			}
		})
	}, nil
}

func (s *script) strikeOf(event *config.Event, a action, id int) model.Strike {
	strike := model.Strike{Action: event.Action, Target: event.Target, Node: -1, App: -1, Effect: a.does, Lasts: a.lasts(event)}
	if a.does == model.Slows && slowdownOf(event) == 1 { // which is a repair
		strike.Effect = model.Changes
	}
	switch a.on {
	case onNodes:
		strike.Node = model.NodeID(id)
		if spec := s.nodeManagers.Spec(strike.Node); event.PerRack {
			strike.Target = spec.Rack
		} else if event.Every > 0 {
			strike.Target = spec.Name
		}
	case onApp:
		strike.App, strike.Target = model.AppID(id), s.workload.Apps[id].ID
	default:
		if a.does == model.Grows {
			options, _ := parseNodeOptions(event.Value, addOptions...) // prepare has checked them
			strike.Nodes = max(1, int(options.count))
		}
	}
	return strike
}

func (w *world) tell(strike model.Strike) {
	if observer, listens := w.observer.(model.FaultObserver); listens {
		observer.FaultStruck(w.clock.Now(), &strike)
	}
}

func (a action) lasts(event *config.Event) sim.Time {
	if event.Lasts > 0 {
		return event.Lasts
	}
	return a.usually
}

func (s *script) prepareEvent(event *config.Event, rank uint64) (func(), error) {
	a, apply, err := s.prepareAction(event, rank)
	switch {
	case err != nil:
		return nil, err
	case a.on == onApp:
		id, err := s.appNamed(event)
		return func() {
			if _, alive := s.masters.Clients.Report(id); !alive && s.users.settled[id] {
				s.warnIdle(event, "it has ended")
				return
			}
			apply(int(id))
		}, err
	case a.on == onNodes:
		return func() { s.eachNode(event, apply) }, s.checkNodes(event)
	default:
		return func() { apply(0) }, nil
	}
}

func (s *script) appNamed(event *config.Event) (model.AppID, error) {
	if s.apps == nil {
		s.apps = map[string]model.AppID{}
		for id := range s.workload.Apps {
			s.apps[s.workload.Apps[id].ID] = model.AppID(id)
		}
	}
	id, known := s.apps[event.Target]
	if !known {
		return 0, fmt.Errorf("%s: the trace has no application with the app_id %q", event.Action, event.Target)
	}
	return id, nil
}

func (s *script) checkNodes(event *config.Event) error {
	if _, known := s.names[event.Target]; known || slices.ContainsFunc(s.planned, func(spec model.NodeSpec) bool { return s.selects(event.Target, spec) }) {
		return nil
	}
	if policy := s.scenario.Scaling; policy != nil {
		for _, pool := range policy.Pools {
			pool.Node.Name += "-1"
			if s.selects(event.Target, pool.Node) {
				return nil // it may have such a node later
			}
		}
	}
	return fmt.Errorf("%s: the cluster has no node or rack %q", event.Action, event.Target)
}

// selects reports whether a target stands for a node: as its name, else as its rack, its group, its sub-cluster or a pattern such as worker-*.
func (s *script) selects(target string, spec model.NodeSpec) bool {
	if _, isNode := s.names[target]; isNode || target == "" {
		return target == spec.Name
	}
	matches, _ := path.Match(target, spec.Name) // a malformed pattern matches nothing
	return matches || target == spec.Group || target == spec.SubCluster || s.isRack(target, spec)
}

func (s *script) isRack(target string, spec model.NodeSpec) bool {
	_, isNode := s.names[target]
	return !isNode && strings.TrimPrefix(target, "/") == strings.TrimPrefix(spec.Rack, "/")
}

func (s *script) eachNode(event *config.Event, apply func(id int)) {
	ids := s.nodesNamed(event.Target)
	if !slices.ContainsFunc(ids, func(id model.NodeID) bool { return !s.cloud.isGone(id) }) {
		s.warnIdle(event, "the cluster has no such node then")
	}
	for _, id := range ids {
		apply(int(id))
	}
}

func (s *script) nodesNamed(target string) (ids []model.NodeID) {
	if id, known := s.nodes[target]; known {
		return []model.NodeID{id}
	}
	for id := range model.NodeID(s.nodeManagers.Len()) {
		if s.selects(target, s.nodeManagers.Spec(id)) {
			ids = append(ids, id)
		}
	}
	return ids
}

// warnIdle tells of a timed event that finds nothing to act on. For a random fault that is no surprise.
func (s *script) warnIdle(event *config.Event, why string) {
	if event.Every == 0 {
		s.warn(event, "%s of %s at %s does nothing: %s", event.Action, event.Target, human.Duration(event.At), why)
	}
}

func (s *script) warn(event *config.Event, format string, args ...any) {
	if warning := (model.Finding{Source: event.Source, Message: fmt.Sprintf(format, args...)}); !slices.Contains(s.warnings, warning) {
		s.warnings = append(s.warnings, warning)
	}
}
