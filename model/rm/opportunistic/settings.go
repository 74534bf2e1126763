// Package opportunistic chooses the nodes of opportunistic containers. They are granted within the heartbeat that asks
// for them, without regard to queues or free room, and wait on their nodes until those have room.
package opportunistic

import (
	"yarnsim/model"
	"yarnsim/sim"
)

const (
	perHeartbeatKey = "yarn.resourcemanager.opportunistic.max.container-allocation.per.am.heartbeat"
	nodesUsedKey    = "yarn.resourcemanager.opportunistic-container-allocation.nodes-used"
	queuingPrefix   = "yarn.resourcemanager.nm-container-queuing."
	comparatorKey   = queuingPrefix + "load-comparator"
)

type settings struct {
	distributed  bool
	perHeartbeat int // of one ApplicationMaster; 0 or less for any number
	nodesUsed    int // negative for all
	sortInterval sim.Time
	comparator   loadComparator
	// A node's queue is cut to the mean length plus some standard deviations, within a range.
	deviations        float32
	shortest, longest int
}

// Review returns the warnings about a configuration, and the setting, if any, with which a ResourceManager does not start.
func Review(site model.Properties) ([]model.Finding, error) {
	from := model.NewSettings(site)
	if isOn(from) {
		readSettings(from)
	}
	return from.Warnings(), from.Err()
}

func isOn(from *model.Settings) bool {
	on := model.AllocatesOpportunistic(from)
	if !on && from.Bool(model.DistributedKey, false) {
		from.Refuse(model.DistributedKey, "needs %s, or the ResourceManager does not start", model.OpportunisticKey)
	}
	return on
}

func readSettings(from *model.Settings) settings {
	s := settings{
		distributed:  from.Bool(model.DistributedKey, false),
		perHeartbeat: int(from.Int(perHeartbeatKey, -1)),
		nodesUsed:    int(from.Int(nodesUsedKey, 10)),
		sortInterval: from.Millis(queuingPrefix+"sorting-nodes-interval-ms", sim.Second, 1),
		comparator:   loadComparator(from.String(comparatorKey, string(queueLength))),
		deviations:   from.Float(queuingPrefix+"queue-limit-stdev", 1),
		shortest:     int(from.Int(queuingPrefix+"min-queue-length", 5)),
		longest:      int(from.Int(queuingPrefix+"max-queue-length", 15)),
	}
	if s.comparator != queueLength && s.comparator != queueWaitTime && s.comparator != queueLengthThenResources {
		from.Refuse(comparatorKey, "must be %s, %s or %s, not %.40q", queueLength, queueLengthThenResources, queueWaitTime, s.comparator)
	}
	s.warnOfUselessQueues(from)
	return s
}

func (s *settings) warnOfUselessQueues(from *model.Settings) {
	switch byResources := model.NodesQueueByResources(from); {
	case !byResources && from.Int(model.NodeQueueLengthKey, 0) <= 0:
		from.Warn(model.NodeQueueLengthKey, "must be above 0, or no opportunistic container ever runs")
	case byResources && s.comparator == queueLength && !s.distributed:
		from.Warn(comparatorKey, "must be %s when nodes queue BY_RESOURCES, or no opportunistic container is ever granted", queueLengthThenResources)
	}
}
