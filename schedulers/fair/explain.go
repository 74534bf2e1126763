package fair

import (
	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/model"
	"yarnsim/schedulers"
)

// blame names the setting behind each of a queue's limits.
type blame struct{ maximum, running, amShare string }

func (s *scheduler) blameFor(q *queue) blame {
	b := blame{"queueMaxResourcesDefault", "queueMaxAppsDefault", "queueMaxAMShareDefault"}
	declared := s.allocations.Queue(q.Path)
	if declared == nil {
		if q.parent.MaxChild != nil {
			b.maximum = q.parent.Path + " maxChildResources"
		}
		return b
	}
	if declared.Has("maxResources") {
		b.maximum = q.Path + " maxResources"
	}
	if declared.Has("maxRunningApps") {
		b.running = q.Path + " maxRunningApps"
	}
	if _, hasDefault := s.allocations.Written[b.amShare]; declared.Has("maxAMShare") || !hasDefault {
		b.amShare = q.Path + " maxAMShare"
	}
	return b
}

func (s *scheduler) queueRefusal(of *schedulers.Queue, want schedulers.Want) model.Refusal {
	q := queueOf(of)
	if want.ForAM && q.isLeaf {
		gate := s.amGateOf(q, want.Size)
		s.amWatch.add(s, q, gate)
		if unused := s.unusedNow(); !gate.admits(unused) {
			return model.Refusal{Cause: model.AMLimit, Setting: q.blame.amShare, Queue: q.Path, Used: q.amUsed, Limit: s.amLimit(q, q.share, unused)}
		}
	}
	if !q.capped {
		return model.Refusal{}
	}
	after := q.Used.Plus(want.Size)
	for i := range s.types() {
		if limit := q.max.Amount(i); after.Amount(i) > limit && limit < s.total.Amount(i) {
			return model.Refusal{Cause: model.QueueMaximum, Setting: q.blame.maximum, Queue: q.Path, Used: q.Used, Limit: q.max.Min(s.total)}
		}
	}
	return model.Refusal{}
}

func (s *scheduler) ownRefusal(request *schedulers.Request) model.Refusal {
	if a := appOf(request.Attempt); !a.isRunnable {
		return a.heldBy
	}
	if !s.isDelayed(request) || request.Places() == 0 {
		return model.Refusal{}
	}
	node, rack := fairconf.NodeThresholdKey, fairconf.RackThresholdKey
	if s.site.Continuous {
		node, rack = fairconf.NodeDelayKey, fairconf.RackDelayKey
	}
	switch d := delayOf(request); {
	case d == nil || d.allowed == model.NodeLocal:
		return model.Refusal{Cause: model.LocalityDelay, Setting: node}
	case d.allowed == model.RackLocal:
		return model.Refusal{Cause: model.LocalityDelay, Setting: rack}
	}
	return model.Refusal{}
}
