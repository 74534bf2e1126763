package config

import (
	"maps"
	"slices"

	"yarnsim/model"
)

// Inputs describes a run as its user does: by flags, or by the keys of a scenario file. The zero
// value is valid, and leaves everything to be assumed. To vary a run, copy its Inputs, set a field
// or call With, and Resolve again. Copies share their maps and slices, so replace those whole.
//
// A field with a yaml tag is a key of the scenario file, checked against its type with no more code,
// and its json tag stores it in a result. Resolve carries it into the Scenario.
type Inputs struct {
	Scheduler string `json:"scheduler,omitempty" yaml:"scheduler,omitempty"`
	// AllowCommand lets Scheduler be "exec:COMMAND". It is never stored, so that no file can name a command.
	AllowCommand bool `json:"-" yaml:"-"`
	// OneScheduler says that no other scheduler is tried, so that a flag which only another one reads is a mistake.
	OneScheduler  bool   `json:"-" yaml:"-"`
	Conf          string `json:"conf,omitempty" yaml:"conf,omitempty"`
	HadoopVersion string `json:"hadoop_version,omitempty" yaml:"hadoop_version,omitempty"`
	// Properties are laid over the files. A key may also name an element of the Fair scheduler's
	// file, as model.Refusal's Setting does.
	Properties map[string]string `json:"properties,omitempty" yaml:"properties,omitempty"`

	// Cluster is a file that lists nodes; NodeGroups lists more.
	Cluster    string      `json:"cluster,omitempty" yaml:"cluster,omitempty"`
	NodeGroups []NodeGroup `json:"node_groups,omitempty" yaml:"node_groups,omitempty"`
	// Nodes is the size of the cluster. With a list of nodes, it shrinks or grows that list and keeps its mix.
	Nodes      Count     `json:"nodes,omitempty" yaml:"nodes,omitempty"`
	NodeMemory Megabytes `json:"node_memory_mb,omitempty" yaml:"node_memory,omitempty"`
	NodeVCores Count     `json:"node_vcores,omitempty" yaml:"node_vcores,omitempty"`
	Racks      Count     `json:"racks,omitempty" yaml:"racks,omitempty"`

	// Events is a file of timed events; Timeline lists more.
	Events   string        `json:"events,omitempty" yaml:"events,omitempty"`
	Timeline []Step        `json:"timeline,omitempty" yaml:"timeline,omitempty"`
	Faults   []RandomFault `json:"faults,omitempty" yaml:"faults,omitempty"`

	Autoscaling *Autoscaling `json:"autoscaling,omitempty" yaml:"autoscaling,omitempty"`

	// WhatIf changes the workload, so whoever opens that must take these out of the inputs. A result stores them with its trace.
	WhatIf []string `json:"-" yaml:"what_if,omitempty"`

	Targets         []string `json:"targets,omitempty" yaml:"targets,omitempty"`
	Seed            Count    `json:"seed" yaml:"seed,omitempty"`
	Until           Span     `json:"until_ms,omitempty" yaml:"until,omitempty"`
	Nudge           bool     `json:"nudge,omitempty" yaml:"nudge,omitempty"`
	EveryHeartbeat  bool     `json:"every_heartbeat,omitempty" yaml:"every_heartbeat,omitempty"`
	CheckInvariants bool     `json:"check_invariants,omitempty" yaml:"check_invariants,omitempty"`
	// TasksCompute makes 1 the default of TaskCoresKey, so that no advice rests on computing being free.
	TasksCompute bool `json:"tasks_compute,omitempty" yaml:"-"`

	// sources says where the user typed a property: in a scenario file, or as a flag. A stored result does not say.
	sources map[string]model.Source
	// scenarioVersion is the hadoop_version of the scenario file, over which a flag may have set HadoopVersion.
	scenarioVersion string
	// chosen says how HadoopVersion was found, if that was done for an earlier run.
	chosen *ChosenRelease
}

// A NodeGroup is a number of equal nodes. More than one are named Name-1, Name-2 and so on.
type NodeGroup struct {
	Name       string            `json:"name" yaml:"name,omitempty"`
	Count      *Count            `json:"count,omitempty" yaml:"count,omitempty"` // nil means 1
	Rack       string            `json:"rack,omitempty" yaml:"rack,omitempty"`
	DataCentre string            `json:"data_centre,omitempty" yaml:"data_centre,omitempty"`
	SubCluster string            `json:"subcluster,omitempty" yaml:"subcluster,omitempty"`
	Label      string            `json:"label,omitempty" yaml:"label,omitempty"`
	Attributes map[string]string `json:"attributes,omitempty" yaml:"attributes,omitempty"`
	// InstanceType gives the Memory and VCores that are left out.
	InstanceType string           `json:"instance_type,omitempty" yaml:"instance_type,omitempty"`
	Memory       Megabytes        `json:"memory_mb" yaml:"memory,omitempty"`
	VCores       Count            `json:"vcores" yaml:"vcores,omitempty"`
	Resources    map[string]Count `json:"resources,omitempty" yaml:"resources,omitempty"`
	CostPerHour  float64          `json:"cost_per_hour,omitempty" yaml:"cost_per_hour,omitempty"`
	// These are as in model.Hardware, and nil if they are not given.
	Cores         *float64 `json:"cores,omitempty" yaml:"cores,omitempty"`
	Speed         *float64 `json:"speed,omitempty" yaml:"speed,omitempty"`
	NetworkMBPerS *float64 `json:"network_mb_per_s,omitempty" yaml:"network_mb_per_s,omitempty"`

	source model.Source
	// usual is set by a kind of file that may leave sizes out: it stands in if nothing else gives them.
	usual model.Resource
}

// A Step is an Event as it is written down.
type Step struct {
	At     Span   `json:"time_ms" yaml:"at"`
	Action string `json:"action" yaml:"action"`
	Target string `json:"target,omitempty" yaml:"target,omitempty"`
	Value  string `json:"value,omitempty" yaml:"value,omitempty"`
	Lasts  Span   `json:"lasts_ms,omitempty" yaml:"lasts,omitempty"`
	source model.Source
}

// NamesFolder reports whether the step's target is a path.
func (s Step) NamesFolder() bool { return s.Action == refreshQueues || s.Action == refreshNodes }

// With returns a copy of in with one more property, as -D gives it: Resolve refuses a key or a queue
// that does not exist. The value of a secret is not kept.
func (in Inputs) With(key, value string) Inputs {
	properties, sources := map[string]string{}, map[string]model.Source{}
	maps.Copy(properties, in.Properties)
	maps.Copy(sources, in.sources)
	properties[key], sources[key] = shown(key, value), overrideSource
	in.Properties, in.sources = properties, sources
	return in
}

// WithPaths returns a copy of in with each path that it holds changed, for use from another folder.
func (in Inputs) WithPaths(change func(path string) string) Inputs {
	in.Timeline = slices.Clone(in.Timeline)
	paths := []*string{&in.Conf, &in.Cluster, &in.Events}
	if in.Autoscaling != nil {
		in.Autoscaling = new(*in.Autoscaling)
		paths = append(paths, in.Autoscaling.paths()...)
	}
	for i, step := range in.Timeline {
		if step.NamesFolder() {
			paths = append(paths, &in.Timeline[i].Target)
		}
	}
	for _, path := range paths {
		if *path != "" {
			*path = change(*path)
		}
	}
	return in
}

// overrides returns Properties in order of key.
func (in Inputs) overrides() []definition {
	var overrides []definition
	for _, key := range slices.Sorted(maps.Keys(in.Properties)) {
		source, ok := in.sources[key]
		if !ok {
			source = overrideSource
		}
		overrides = append(overrides, definition{key: currentName(key), value: in.Properties[key], source: source})
	}
	return overrides
}

// The sources of values that come from no file.
var (
	overrideSource = model.Source{File: model.Typed}
	assumedSource  = model.Source{File: model.Assumed}
)
