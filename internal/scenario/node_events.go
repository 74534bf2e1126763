package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"yarnsim/config"
	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/model/nm"
	"yarnsim/sim"
)

const (
	mostAdded = 100_000 // by one node-add
	mostNodes = 1_000_000
)

func init() {
	maps.Copy(actions, map[string]action{
		"node-down": stopping(0, crash),
		"node-reboot": stopping(3*sim.Minute, func(s *script, _ *config.Event, id model.NodeID) bool {
			return s.nodeManagers.Crash(id, model.FaultReboot)
		}),
		"node-shutdown": stopping(0, func(s *script, _ *config.Event, id model.NodeID) bool {
			return s.nodeManagers.ShutDown(id, model.FaultShutdown)
		}),
		"nm-restart":     stopping(30*sim.Second, stopManager),
		"node-up":        once(bringUp),
		"node-desync":    once(func(s *script, _ *config.Event, id model.NodeID) { s.nodeManagers.Desync(id) }),
		"node-partition": switching(partitioned, (*nm.NodeManagers).Partition, true),
		"node-heal":      switching(partitioned, (*nm.NodeManagers).Partition, false),
		"node-unhealthy": switching(unhealthy, (*nm.NodeManagers).FailHealthCheck, true),
		"node-healthy":   switching(unhealthy, (*nm.NodeManagers).FailHealthCheck, false),
		"disk-failure":   switching(diskFailed, (*nm.NodeManagers).FailDisks, true),
		"disk-repair":    switching(diskFailed, (*nm.NodeManagers).FailDisks, false),
		"recommission":   administered(once(recommission)),
		"node-slow":      {on: onNodes, undone: true, does: model.Slows, takesValue: true, prepare: prepareSlow},
		"decommission":   {on: onNodes, administered: true, undone: true, does: model.Breaks, takesValue: true, prepare: prepareDecommission},
		"node-resize":    {on: onNodes, administered: true, undone: true, does: model.Breaks, takesValue: true, prepare: prepareResize},
		"node-add":       {undone: true, does: model.Grows, takesValue: true, prepare: prepareAdd},
		"refresh-nodes":  {takesValue: true, prepare: prepareRefreshNodes},
	})
}

// once makes an action that nothing undoes.
func once(act func(*script, *config.Event, model.NodeID)) action {
	return action{on: onNodes, prepare: func(s *script, event *config.Event) (effect, error) {
		return func(id int) func() {
			act(s, event, model.NodeID(id))
			return nil
		}, nil
	}}
}

// stopping makes an action that is undone by starting the node, if it was running or another such action has stopped it.
func stopping(usually sim.Time, stop func(*script, *config.Event, model.NodeID) bool) action {
	return action{on: onNodes, undone: true, does: model.Breaks, usually: usually, prepare: func(s *script, event *config.Event) (effect, error) {
		return func(id int) func() {
			down := condition{stopped, model.NodeID(id)}
			wasRunning := stop(s, event, down.node)
			if !wasRunning && !s.holds.has(down) {
				return nil
			}
			return s.holds.impose(down, func() {}, func() { s.nodeManagers.Start(down.node, 0) })
		}, nil
	}}
}

// switching makes an action that begins or ends a fault.
func switching(kind conditionKind, set func(*nm.NodeManagers, model.NodeID, bool), failing bool) action {
	does := model.Changes
	if failing {
		does = model.Breaks
	}
	return action{on: onNodes, undone: failing, does: does, prepare: func(s *script, _ *config.Event) (effect, error) {
		return func(id int) func() {
			fault := condition{kind, model.NodeID(id)}
			end := func() { set(s.nodeManagers, fault.node, false) }
			if failing {
				return s.holds.impose(fault, func() { set(s.nodeManagers, fault.node, true) }, end)
			}
			delete(s.holds, fault)
			end()
			return nil
		}, nil
	}}
}

func bringUp(s *script, event *config.Event, id model.NodeID) {
	delete(s.holds, condition{stopped, id})
	s.nodeManagers.Start(id, 0)
	if s.holds.has(condition{excluded, id}) && s.cloud.rented[id] == nil {
		s.warnIdle(event, "a node that is decommissioned is turned away; put a recommission before it")
	}
}

func recommission(s *script, _ *config.Event, id model.NodeID) {
	delete(s.holds, condition{excluded, id})
	s.managerOfNode(id).Admin.Recommission(s.nodeManagers.Spec(id).Name)
}

func crash(s *script, event *config.Event, id model.NodeID) bool {
	if event.PerRack || s.isRack(event.Target, s.nodeManagers.Spec(id)) {
		return s.nodeManagers.Crash(id, model.FaultRack)
	}
	return s.nodeManagers.Crash(id, model.FaultCrash)
}

func stopManager(s *script, event *config.Event, id model.NodeID) bool {
	if !s.nodeManagers.KeepsContainers() {
		s.warn(event, "nm-restart kills the node's containers; to keep them, set yarn.nodemanager.recovery.enabled and yarn.nodemanager.recovery.supervised")
	}
	return s.nodeManagers.StopManager(id)
}

// slowdownOf returns 0 for a value that is no number.
func slowdownOf(event *config.Event) float64 {
	factor, _ := strconv.ParseFloat(strings.TrimSuffix(strings.TrimSpace(event.Value), "x"), 64)
	return factor
}

func prepareSlow(s *script, event *config.Event) (effect, error) {
	factor := slowdownOf(event)
	if !(factor >= 1 && factor <= 1000) {
		return nil, fmt.Errorf("%q is not how many times longer work takes; write a value from 1 to 1000, such as 2.5", event.Value)
	}
	return func(id int) func() {
		node := model.NodeID(id)
		return s.holds.impose(condition{slowed, node}, func() { s.nodeManagers.Slow(node, factor) }, func() { s.nodeManagers.Slow(node, 1) })
	}, nil
}

func parseTimeout(text string, fallback sim.Time) (sim.Time, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	switch text {
	case "":
		return fallback, nil
	case "never", "-1":
		return sim.Never, nil
	}
	ms, err := human.ParseDuration(text)
	return sim.Time(ms), err
}

func prepareDecommission(s *script, event *config.Event) (effect, error) {
	timeout, err := parseTimeout(event.Value, model.DecommissionTimeout(s.settings))
	return func(id int) func() {
		node := model.NodeID(id)
		host, admin := s.nodeManagers.Spec(node).Name, s.managerOfNode(node).Admin
		return s.holds.impose(condition{excluded, node}, func() { admin.Decommission(host, timeout) }, func() {
			if s.cloud.leaving[node] {
				return // the cloud is taking it back
			}
			admin.Recommission(host)
			if !s.holds.has(condition{stopped, node}) {
				s.nodeManagers.Start(node, 0)
			}
		})
	}, err
}

func prepareRefreshNodes(s *script, event *config.Event) (effect, error) {
	graceful, text := event.Value != "", event.Value
	if strings.EqualFold(strings.TrimSpace(text), "graceful") {
		text = ""
	}
	timeout, err := parseTimeout(text, model.DecommissionTimeout(s.settings))
	return func(int) func() {
		for _, manager := range s.managers {
			manager.Admin.Command(func() { manager.Admin.RefreshNodes(*event.Hosts, graceful, timeout) })
		}
		return nil
	}, err
}

// nodeOptions are a value such as "memory=64GiB vcores=16".
type nodeOptions struct {
	memory        config.Megabytes
	vcores, count config.Count
	rack, like    string
	timeout       sim.Time
}

func parseNodeOptions(value string, known ...string) (nodeOptions, error) {
	o := nodeOptions{timeout: sim.Never}
	for field := range strings.FieldsSeq(value) {
		key, text, _ := strings.Cut(field, "=")
		var err error
		switch {
		case !slices.Contains(known, key) || text == "":
			err = fmt.Errorf("cannot read %q; write key=value with blanks between, and the keys %s", field, strings.Join(known, ", "))
		case key == "memory":
			err = o.memory.Set(text)
		case key == "vcores":
			err = setWithin(&o.vcores, key, text, 1<<31-1)
		case key == "count":
			err = setWithin(&o.count, key, text, mostAdded)
		case key == "timeout":
			o.timeout, err = parseTimeout(text, sim.Never)
		case key == "rack":
			o.rack = "/" + strings.TrimPrefix(text, "/")
		default:
			o.like = text
		}
		if err != nil {
			return o, err
		}
	}
	return o, nil
}

func setWithin(n *config.Count, key, text string, most config.Count) error {
	if err := n.Set(text); err != nil || *n < 1 || *n > most {
		return fmt.Errorf("%s must be a whole number from 1 to %d, not %q", key, most, text)
	}
	return nil
}

func (o nodeOptions) over(size model.Resource) model.Resource {
	size.Memory, size.VCores = cmp.Or(int64(o.memory), size.Memory), cmp.Or(int64(o.vcores), size.VCores)
	return size
}

func prepareResize(s *script, event *config.Event) (effect, error) {
	o, err := parseNodeOptions(event.Value, "memory", "vcores", "timeout")
	if err == nil && o.memory == 0 && o.vcores == 0 {
		err = errors.New("give the new size as the value, such as memory=32GiB vcores=8")
	}
	return func(id int) func() {
		node := model.NodeID(id)
		own, admin := s.nodeManagers.Spec(node).Capacity, s.managerOfNode(node).Admin
		return s.holds.impose(condition{resized, node},
			func() { admin.ResizeNode(node, o.over(own), o.timeout) }, func() { admin.ResizeNode(node, own, o.timeout) })
	}, err
}

var addOptions = []string{"like", "memory", "vcores", "rack", "count"}

// prepareAdd numbers the names if there is a count, or if the nodes come at random.
func prepareAdd(s *script, event *config.Event) (effect, error) {
	o, err := parseNodeOptions(event.Value, addOptions...)
	if err != nil {
		return nil, err
	}
	if event.Target == "" {
		return nil, errors.New("give the new node's name as the target")
	}
	like, known := s.names[o.like]
	if o.like != "" && !known || len(s.planned) == 0 {
		return nil, fmt.Errorf("the cluster has no node %q to copy", o.like)
	}
	spec, count := s.planned[like], max(int(o.count), 1)
	spec.Rack, spec.Capacity = cmp.Or(o.rack, spec.Rack), o.over(spec.Capacity)
	if event.Every > 0 {
		return func(int) func() {
			if err := s.checkRoomFor(count); err != nil {
				panic(err)
			}
			return s.addNodes(s.planNumbered(spec, event.Target, count))
		}, nil
	}
	if err := s.checkRoomFor(count); err != nil {
		return nil, err
	}
	if o.count > 0 {
		specs := s.planNumbered(spec, event.Target, count)
		return func(int) func() { return s.addNodes(specs) }, nil
	}
	if _, taken := s.names[event.Target]; taken {
		return nil, fmt.Errorf("the cluster has a node %q already; node-up starts it again", event.Target)
	}
	spec.Name = event.Target
	s.plan(spec)
	return func(int) func() { return s.addNodes([]model.NodeSpec{spec}) }, nil
}

// NodesAdded returns how many nodes some timed events add, leaving out those that are written wrongly.
func NodesAdded(events []config.Event) (nodes int) {
	for _, event := range events {
		if event.Action != "node-add" {
			continue
		}
		if o, err := parseNodeOptions(event.Value, addOptions...); err == nil {
			nodes += max(int(o.count), 1)
		}
	}
	return nodes
}

func (s *script) checkRoomFor(count int) error {
	if len(s.planned)+count > mostNodes {
		return fmt.Errorf("a run may have at most %s nodes, with all that are added", human.Count(mostNodes))
	}
	return nil
}

// planNumbered names nodes prefix-1, prefix-2 and so on, without the names that are taken.
func (s *script) planNumbered(spec model.NodeSpec, prefix string, count int) (specs []model.NodeSpec) {
	for len(specs) < count {
		s.numbered[prefix]++
		spec.Name = fmt.Sprintf("%s-%d", prefix, s.numbered[prefix])
		if _, taken := s.names[spec.Name]; !taken {
			s.plan(spec)
			specs = append(specs, spec)
		}
	}
	return specs
}

func (s *script) addNodes(specs []model.NodeSpec) (undo func()) {
	for _, spec := range specs {
		s.managerFor(spec).Admin.Include(spec.Name)
		s.addNode(spec, 0)
	}
	return func() {
		for _, spec := range specs {
			s.managerFor(spec).Admin.Decommission(spec.Name, model.DecommissionTimeout(s.settings))
		}
	}
}

func administered(a action) action {
	a.administered = true
	return a
}
