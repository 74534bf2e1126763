package fair

import (
	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/model"
	"yarnsim/schedulers"
)

// settingNames say which setting is behind each of a queue's limits.
type settingNames struct{ maxResources, maxRunningApps, maxAMShare string }

func settingNamesOf(q *fsQueue) settingNames {
	names := settingNames{"queueMaxResourcesDefault", "queueMaxAppsDefault", "queueMaxAMShareDefault"}
	allocations := q.scheduler.queues.allocations
	declared := allocations.Queue(q.Path)
	if declared == nil {
		if q.parent.MaxChild != nil {
			names.maxResources = q.parent.Path + " maxChildResources"
		}
		return names
	}
	if declared.Has("maxResources") {
		names.maxResources = q.Path + " maxResources"
	}
	if declared.Has("maxRunningApps") {
		names.maxRunningApps = q.Path + " maxRunningApps"
	}
	_, hasDefault := allocations.Written[names.maxAMShare]
	if declared.Has("maxAMShare") || !hasDefault {
		names.maxAMShare = q.Path + " maxAMShare"
	}
	return names
}

func (s *scheduler) queueRefusal(queue *schedulers.Queue, want schedulers.Want) model.Refusal {
	q := s.queues.of(queue)
	if want.ForAM && q.isLeaf() {
		leaf, available := q.asLeaf, s.available()
		s.amShareWatch.add(leaf, want.Size, available)
		if !leaf.canRunAppAM(want.Size, available) {
			return model.Refusal{Cause: model.AMLimit, Setting: q.settingNames.maxAMShare, Queue: q.Path,
				Used: leaf.amResourceUsage, Limit: leaf.computeMaxAMResource(q.fairShare, available)}
		}
	}
	if !q.hasMaxShare {
		return model.Refusal{}
	}
	// A maximum that is no less than the cluster is not what holds the request back.
	total, room := s.cluster.Total, q.roomInMaxShare()
	for t := range typesOf(s.cluster) {
		if want.Size.Amount(t) > room.Amount(t) && q.maxShare().Amount(t) < total.Amount(t) {
			return model.Refusal{Cause: model.QueueMaximum, Setting: q.settingNames.maxResources, Queue: q.Path, Used: q.Used, Limit: q.maxShare().Min(total)}
		}
	}
	return model.Refusal{}
}

// noWantRefused is true of a parent whose maximum is no less than the cluster. A leaf also has its AM share.
func (s *scheduler) noWantRefused(queue *schedulers.Queue) bool {
	q := s.queues.of(queue)
	return !q.isLeaf() && (!q.hasMaxShare || s.cluster.Total.FitsIn(q.maxShare()))
}

func (s *scheduler) ownRefusal(request *schedulers.Request) model.Refusal {
	a := s.attemptOf(request.Attempt)
	if !a.isRunnable {
		return a.nonRunnableBecause
	}
	if !a.isDelayed(request) || request.Places() == 0 {
		return model.Refusal{}
	}
	nodeSetting, rackSetting := fairconf.NodeThresholdKey, fairconf.RackThresholdKey
	if s.site.Continuous {
		nodeSetting, rackSetting = fairconf.NodeDelayKey, fairconf.RackDelayKey
	}
	switch a.allowedLocalityLevel(request) {
	case model.NodeLocal:
		return model.Refusal{Cause: model.LocalityDelay, Setting: nodeSetting}
	case model.RackLocal:
		return model.Refusal{Cause: model.LocalityDelay, Setting: rackSetting}
	default:
		return model.Refusal{}
	}
}

// An amShareWatch keeps wait causes right for the leaves whose AM share goes by what the cluster has
// available, which moves with every container. Their verdicts stand while that stays from low to high.
type amShareWatch struct {
	leaves    []*fsLeafQueue
	low, high model.Resource
}

func (w *amShareWatch) reset() {
	w.leaves = w.leaves[:0]
	w.low = model.Resource{}
	w.high = model.Unbounded()
}

// add narrows the range to where a leaf's verdict on one size of AM stays as it is.
func (w *amShareWatch) add(leaf *fsLeafQueue, amResource, available model.Resource) {
	threshold := leaf.amThresholdFor(amResource)
	if threshold.unreachable || threshold.available.IsZero() {
		return
	}
	for t := range typesOf(leaf.scheduler.cluster) {
		if least := threshold.available.Amount(t); least <= available.Amount(t) {
			w.low = w.low.With(t, max(w.low.Amount(t), least))
		} else {
			w.high = w.high.With(t, min(w.high.Amount(t), least-1))
		}
	}
	if !leaf.isInAMShareWatch {
		leaf.isInAMShareWatch = true
		w.leaves = append(w.leaves, leaf)
	}
}

// follow has the leaves judged again if what is available has left the range.
func (w *amShareWatch) follow(s *scheduler) {
	if len(w.leaves) == 0 {
		return
	}
	if available := s.available(); w.low.FitsIn(available) && available.FitsIn(w.high) {
		return
	}
	for _, leaf := range w.leaves {
		leaf.isInAMShareWatch = false
		s.cluster.ReconsiderQueue(leaf.Queue)
	}
	w.reset()
}
