// Package config reads what describes a cluster: Hadoop's XML, node lists, timed events and scenario files.
package config

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// A Scenario is everything that a run needs besides its workload. Runs share it and never change it.
type Scenario struct {
	Scheduler string // a registered name, such as "capacity"
	Hadoop    model.Config
	Nodes     []model.NodeSpec
	// SubClusters is empty without federation. Their ResourceManagers may have their own Hadoop, and all else reads the one above.
	SubClusters []SubCluster
	Events      []Event        // those of one millisecond run in this order
	Faults      []Event        // those that come at random
	Scaling     *ScalingPolicy // nil without autoscaling
	Hosts       model.HostLists
	// TaskCores is how many cores a task without cpu_ms keeps busy. With nil its computing is free.
	TaskCores *float64
	// TaskCoresAssumed says that some task's cores come from Inputs.TasksCompute alone.
	TaskCoresAssumed bool
	Seed             uint64
	Until            sim.Time // the run stops here; 0 lets it run to its end
	// Nudge moves heartbeat phases and arrivals by a seeded fraction of a second, to show how much
	// of a result is chance.
	Nudge           bool
	EveryHeartbeat  bool
	CheckInvariants bool
	// ShortestHolding, unless it is 0, is how finely the accounts follow what an application holds.
	ShortestHolding sim.Time
}

// An Event is something done to the cluster at a set time, or at random.
type Event struct {
	At          sim.Time
	Action      string
	Target      string
	Value       string           // the action's argument, if it takes one
	Lasts       sim.Time         // after which it is undone; 0 leaves that to the action
	Hadoop      *model.Config    // for refresh-queues: the configuration from then on
	SubClusters []SubCluster     // likewise, in a federation
	Hosts       *model.HostLists // for refresh-nodes: the lists that it replaces; the other is nil
	Source      model.Source

	// These are for a random fault, which may strike from At on. See RandomFault.
	Every, Until sim.Time
	PerRack      bool
}

// MemoryMB returns the memory of the nodes that it starts with.
func (s *Scenario) MemoryMB() (sum int64) {
	for _, node := range s.Nodes {
		sum += node.Capacity.Memory
	}
	return sum
}

// CostPerHour returns the price of the nodes that it starts with.
func (s *Scenario) CostPerHour() (sum float64) {
	for _, node := range s.Nodes {
		sum += node.CostPerHour
	}
	return sum
}
