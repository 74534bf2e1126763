package config

import (
	"cmp"
	"fmt"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/model"
)

// This file has what tasks really use of a node, and what it has for them: cores, their speed, and a link.

// TaskCoresKey is the setting for how many cores a task without cpu_ms keeps busy.
const TaskCoresKey = "yarnsim.task.cores"

// A hardwareFigure is one of a node's, by its column and by the setting for the nodes that do not give it.
type hardwareFigure struct {
	column, key string
	least, most float64
	of          func(*model.Hardware) *float64
}

var hardwareFigures = []hardwareFigure{
	{"cores", "yarnsim.node.cores", 0.01, 1e6, func(h *model.Hardware) *float64 { return &h.Cores }},
	{"speed", "yarnsim.node.speed", 0.01, 100, func(h *model.Hardware) *float64 { return &h.Speed }},
	{"network_mb_per_s", "yarnsim.node.network-mb-per-s", 0.01, 1e6, func(h *model.Hardware) *float64 { return &h.NetworkMBPerS }},
}

func (f hardwareFigure) check(value float64) error {
	if !(value >= f.least && value <= f.most) {
		return fmt.Errorf("write a number from %g to %s", f.least, human.Count(int64(f.most)))
	}
	return nil
}

// WithHardware returns a copy of in whose nodes have the figures that are not 0, unless they give their own.
func (in Inputs) WithHardware(hardware model.Hardware) Inputs {
	for _, f := range hardwareFigures {
		if value := *f.of(&hardware); value != 0 {
			in = in.With(f.key, fmt.Sprint(value))
		}
	}
	return in
}

// readHardware reads the settings that stand in for what the nodes and the trace do not say.
func (r *resolver) readHardware() error {
	settings := model.NewSettings(r.site)
	for _, f := range hardwareFigures {
		if settings.String(f.key, "") == "" {
			continue
		}
		value := settings.Double(f.key, f.least)
		if err := f.check(value); err != nil {
			settings.Refuse(f.key, "is %g; %v", value, err)
		}
		*f.of(&r.hardware) = value
	}
	switch {
	case settings.String(TaskCoresKey, "") != "":
		r.TaskCores = new(settings.Double(TaskCoresKey, 0))
		if *r.TaskCores < 0 || *r.TaskCores > 128 {
			settings.Refuse(TaskCoresKey, "must be from 0 to 128, not %g", *r.TaskCores)
		}
	case r.in.TasksCompute:
		r.TaskCores = new(1.0)
		r.TaskCoresAssumed = r.demand.lacksCPU
	}
	return settings.Err()
}

// figures returns the group's own, in the order of hardwareFigures.
func (g NodeGroup) figures() []*float64 { return []*float64{g.Cores, g.Speed, g.NetworkMBPerS} }

// hardware returns the group's own figures, laid over the usual ones.
func (g NodeGroup) hardware(usual model.Hardware) (model.Hardware, error) {
	for i, own := range g.figures() {
		if own == nil {
			continue
		}
		f := hardwareFigures[i]
		if err := f.check(*own); err != nil {
			return usual, fmt.Errorf("node %q has %g as its %s; %w", g.Name, *own, f.column, err)
		}
		*f.of(&usual) = *own
	}
	return usual, nil
}

// reviewHardware says what the run takes for the figures that bear on it, and warns of those that cannot.
func (r *resolver) reviewHardware() error {
	d := &r.demand
	anyNode := func(is func(model.NodeSpec) bool) bool { return slices.ContainsFunc(r.Nodes, is) }
	if r.TaskCores != nil && d.lacksCPU {
		r.assume("a task without cpu_ms keeps %g of its node's cores busy (-D %s=%[1]g)", *r.TaskCores, TaskCoresKey)
	}
	computes := d.hasCPU || r.TaskCores != nil && d.lacksCPU
	if computes && anyNode(func(n model.NodeSpec) bool { return n.Cores == 0 }) {
		r.assume("a node without cores has as many as its vcores")
	}
	if d.fetches && anyNode(func(n model.NodeSpec) bool { return n.NetworkMBPerS == 0 }) {
		r.assume("a node without network_mb_per_s has %s, which is 10 Gbit/s", human.Count(model.UsualNetworkMBPerS))
	}
	for i, f := range hardwareFigures {
		usesIt := func(g NodeGroup) bool { return g.figures()[i] == nil }
		if typed := r.site[f.key].Source; typed == overrideSource && len(r.groups) > 0 && !slices.ContainsFunc(r.groups, usesIt) {
			r.warn(typed, f.key, "has no effect, since every node gives its own %s", f.column)
		}
	}
	if r.TaskCores == nil && d.lacksCPU && anyNode(func(n model.NodeSpec) bool { return cmp.Or(n.Speed, 1) != 1 }) {
		r.warn(model.Source{}, "", "the speed of a node changes nothing for tasks without cpu_ms; add that column, or -D %s=1", TaskCoresKey)
	}
	return nil
}
