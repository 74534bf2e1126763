package rm

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// A heartbeatScaler knows how busy the nodes last said they were. It is nil unless their heartbeats are scaled.
type heartbeatScaler struct {
	rule       *model.HeartbeatScaling
	nodes      []nodeUtilization
	busyVCores int64 // of all of them
}

type nodeUtilization struct {
	known      bool
	share      float32
	busyVCores int64 // that share of its vcores, rounded down
}

func newHeartbeatScaler(settings *model.Settings) *heartbeatScaler {
	if rule := model.ReadHeartbeatScaling(settings); rule != nil {
		return &heartbeatScaler{rule: rule}
	}
	return nil
}

// heard returns the time until a node's next heartbeat, or 0 for the usual one. Hadoop answers before it takes
// in the report, so that goes by the heartbeat before.
func (s *heartbeatScaler) heard(n *node, share float32) (interval sim.Time) {
	s.nodes = grown(s.nodes, int(n.id))
	if last := s.nodes[n.id]; last.known {
		interval = s.rule.Interval(last.share, float32(s.busyVCores)/float32(max(1, n.rm.scheduler.Total.VCores)))
	}
	s.set(n.id, nodeUtilization{true, share, int64(share * float32(n.spec.Capacity.VCores))})
	return interval
}

func (s *heartbeatScaler) forget(id model.NodeID) {
	if s != nil && int(id) < len(s.nodes) {
		s.set(id, nodeUtilization{})
	}
}

func (s *heartbeatScaler) set(id model.NodeID, now nodeUtilization) {
	s.busyVCores += now.busyVCores - s.nodes[id].busyVCores
	s.nodes[id] = now
}
