package model

import "yarnsim/sim"

// A HeartbeatScaling has the nodes whose processors are less busy than the cluster's heartbeat more often, and so get
// more containers, and the others less often. A run with one must run every heartbeat.
type HeartbeatScaling struct {
	usual, least, most sim.Time
	speedUp, slowDown  float32
}

// ReadHeartbeatScaling returns nil if every node keeps the usual interval.
func ReadHeartbeatScaling(settings *Settings) *HeartbeatScaling {
	const prefix = "yarn.resourcemanager.nodemanagers.heartbeat-interval-"
	if !settings.Bool(prefix+"scaling-enable", false) {
		return nil
	}
	s := &HeartbeatScaling{
		usual: NodeHeartbeatInterval(settings), least: sim.Time(settings.Int(prefix+"min-ms", 1000)), most: sim.Time(settings.Int(prefix+"max-ms", 1000)),
		speedUp: settings.Float(prefix+"speedup-factor", 1), slowDown: settings.Float(prefix+"slowdown-factor", 1),
	}
	if s.least <= 0 || s.least == s.most || s.usual < s.least || s.usual > s.most {
		settings.Warn(prefix+"scaling-enable", "has no effect: %smin-ms and max-ms must leave room around the interval of %d ms", prefix, s.usual)
		return nil
	}
	if s.speedUp < 0 || s.slowDown < 0 {
		settings.Warn(prefix+"scaling-enable", "has a factor below 0, so Hadoop takes 1 for both")
		s.speedUp, s.slowDown = 1, 1
	}
	s.most = min(s.most, sim.Hour)
	return s
}

// Interval takes the shares of a node's processors and of the cluster's that are busy. It is RMNodeImpl's calculateHeartBeatInterval.
func (s *HeartbeatScaling) Interval(node, cluster float32) sim.Time {
	excess, factor := min(node, 1)-min(cluster, 1), s.speedUp
	if excess > 0 {
		factor = s.slowDown
	}
	interval := float32(s.usual) * (1 + float32(excess*factor)) // the conversion forbids a fused multiply-add
	return sim.Time(min(max(interval, float32(s.least)), float32(s.most)))
}
