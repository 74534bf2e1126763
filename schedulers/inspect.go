package schedulers

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// QueueFacts are what a queue really gets in one partition.
type QueueFacts struct {
	Path      string
	Partition string
	Leaf      bool
	Guarantee model.Resource
	Maximum   model.Resource
	// The rest is for leaves.
	UserMaximum model.Resource // the most that one user can hold
	AMs         int            // how many ApplicationMasters can run at once
}

// An Inspection is what a policy makes of a configuration, without a workload.
type Inspection struct {
	Rules    Rules
	Queues   []QueueFacts
	Warnings []model.Finding
}

// Inspect starts a policy on some nodes as the ResourceManager would, and returns its refusal or its
// findings. With a previous configuration it starts on that, and takes config as a refresh.
func Inspect(factory Factory, config, previous *model.Config, nodes []model.NodeSpec, amSize model.Resource) (*Inspection, error) {
	first := config
	if previous != nil {
		first = previous
	}
	cluster := &Cluster{Clock: sim.NewClock(), Config: first, Settings: model.NewSettings(first.Site), Topology: model.NewTopology(nodes)}
	driver, err := NewDriver(cluster, factory, nil, nil)
	if err != nil {
		return nil, err
	}
	for i, spec := range nodes {
		beat := &sim.Pulse{}
		beat.Init(cluster.Clock, model.NodeHeartbeat, uint64(i), sim.Second, false, nil)
		driver.AddNode(model.NodeID(i), spec, beat)
	}
	if previous != nil {
		cluster.warnings = nil
		if err := driver.Refresh(config); err != nil {
			return nil, err
		}
	}
	inspection := &Inspection{Rules: cluster.Rules}
	for _, h := range cluster.hooks {
		if h.Describe != nil {
			inspection.Queues = append(inspection.Queues, h.Describe(amSize)...)
		}
	}
	cluster.Warn(cluster.Settings.Warnings()...)
	inspection.Warnings = cluster.warnings
	return inspection, nil
}
