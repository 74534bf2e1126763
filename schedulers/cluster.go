package schedulers

import (
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// A Cluster is what the scheduler of one ResourceManager knows: its nodes, queues, applications and containers.
type Cluster struct {
	Clock      *sim.Clock
	Config     *model.Config
	Settings   *model.Settings // of Config.Site; its refusals and warnings become the run's
	Topology   *model.Topology
	Accounts   *model.Accounts // nil if none are kept
	Seed       uint64
	OriginMs   int64 // the epoch time of millisecond 0, or 0 if the workload has no calendar
	SubCluster SubCluster
	// EveryHeartbeat tells a policy to skip none of its own work either.
	EveryHeartbeat bool
	// FrozenUntil is the end of a pause of the ResourceManager's process. See Frozen.
	FrozenUntil sim.Time
	// Rules start as yarn-site.xml has them. A Factory may change them.
	Rules Rules

	Nodes []*Node // those that can be scheduled on, in the order in which they were added
	// Total is the size of those nodes, and Held what containers take of it, killed ones included.
	Total, Held model.Resource
	Partitions  []*Partition // the default one first
	Queues      []*Queue     // by id
	// Changes grows with every grant, release, reservation or its end, request, attempt and node.
	Changes uint64

	policy        Scheduler
	hooks         hookList
	settingsOf    string
	host          Host
	largestNode   model.Resource
	largestBefore model.Resource // the largest node before a restart, while nodes may still return
	warnings      []model.Finding
	changed       changeSet
	waits         waits
	placements    placements
	planFollower  *sim.Pulse // nil without a reservation system
}

// Warn reports, once, a setting that loads but cannot be meant.
func (c *Cluster) Warn(warnings ...model.Finding) {
	for _, warning := range warnings {
		if !slices.Contains(c.warnings, warning) {
			c.warnings = append(c.warnings, warning)
		}
	}
}
