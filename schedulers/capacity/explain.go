package capacity

import (
	"slices"

	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/model"
	"yarnsim/schedulers"
)

// firmlyHeld leaves out the reservations if they can be traded for any node with room. While such a one
// stands it is room that is lacking, and a higher limit would not help.
func (s *scheduler) firmlyHeld(used, reserved resource) resource {
	if s.config.ReservationsContinueLooking {
		return used.Minus(reserved)
	}
	return used
}

// noteBlocker follows a walk that has ended at a request above its headroom.
func (s *scheduler) noteBlocker(p *part, r *schedulers.Request) {
	if p.blocker == r || s.walk.lent {
		return
	}
	s.cluster.ReconsiderQueue(p.queue.book)
	for ; p != nil; p = p.parent {
		p.blocker = r
	}
}

// forgetBlocker follows the end of a request.
func (p *part) forgetBlocker(r *schedulers.Request) {
	for ; p != nil; p = p.parent {
		if p.blocker == r {
			p.blocker = nil
		}
	}
}

// queueRefusal refuses a small request too while a larger one that does not fit holds up the queue.
func (s *scheduler) queueRefusal(book *schedulers.Queue, want schedulers.Want) model.Refusal {
	q := book.Data.(*queue)
	p, size := q.parts[want.Partition.Index], want.Size
	if p.blocker != nil {
		size = size.Max(p.blocker.Size)
	}
	if s.fitsBeside(&size, &p.used, &p.maximum) {
		return model.Refusal{}
	}
	used := s.firmlyHeld(p.used, p.reserved)
	switch {
	case q.parent == nil:
		return s.lackOfRoom(p)
	case s.Fits(p.parent.maximum, p.maximum) && !p.maximum.IsZero():
		return model.Refusal{}
	case s.Fits(used.Plus(size), p.maximum):
		return model.Refusal{Cause: model.NoNodeFits, Used: used, Limit: p.maximum}
	}
	return model.Refusal{Cause: model.QueueMaximum, Setting: p.maximumKey, Queue: q.Path, Used: used, Limit: p.maximum}
}

// lackOfRoom explains a partition that has no headroom. Some node may have room, but reservations count as used.
func (s *scheduler) lackOfRoom(top *part) model.Refusal {
	if s.lenders && top.partition.Index == 0 { // the nodes of other partitions may serve it
		return model.Refusal{}
	}
	refusal := model.Refusal{Cause: model.NoNodeFits, Used: top.used.Minus(top.reserved), Limit: top.partition.Total}
	if free := refusal.Limit.Minus(refusal.Used); 10*free.Memory < refusal.Limit.Memory || s.config.Dominant && 10*free.VCores < refusal.Limit.VCores {
		refusal.Cause = model.ClusterFull
	}
	return refusal
}

func (s *scheduler) userRefusal(of *schedulers.User, partition *schedulers.Partition) model.Refusal {
	q := of.Queue.Data.(*queue)
	p, u, total := q.parts[partition.Index], q.known[of.Name], s.cluster.Total
	used, shared := s.firmlyHeld(u.in(p).used, u.in(p).reserved), s.freshUserLimit(p)
	limit := s.Weigh(shared, u.weight, s.step)
	if !s.Less(total, limit, used) || !s.Less(total, limit, p.partition.Total) {
		return model.Refusal{}
	}
	setting := q.factorKey
	if s.Less(total, shared, p.userCeiling) {
		setting = q.percentKey
	}
	return model.Refusal{Cause: model.UserLimit, Setting: setting, Queue: q.Path, Used: used, Limit: limit}
}

func (s *scheduler) ownRefusal(r *schedulers.Request) model.Refusal {
	a := appOf(r.Attempt)
	switch q := a.holder; {
	case a.stage == parked && q == nil:
		return model.Refusal{Cause: model.RunningAppsLimit, Setting: a.hold,
			Used: resource{Memory: int64(a.owner.runnable)}, Limit: resource{Memory: int64(a.owner.limit)}}
	case a.stage == parked:
		return model.Refusal{Cause: model.RunningAppsLimit, Setting: a.hold, Queue: q.Path,
			Used: resource{Memory: int64(q.runnable)}, Limit: resource{Memory: int64(q.MaxParallelApps)}}
	case a.stage == waiting:
		p := a.amPart()
		used, limit := p.amUsed, p.amLimit
		if s.Fits(used.Plus(a.am.Size), limit) {
			used, limit = a.user.in(p).amUsed, p.userAMLimit.Min(limit)
		}
		return model.Refusal{Cause: model.AMLimit, Setting: a.hold, Queue: q.Path, Used: used, Limit: limit}
	case requestOf(r).holdingOut && r.Places() > 0:
		return model.Refusal{Cause: model.LocalityDelay, Setting: capacityconf.Prefix + "node-locality-delay"}
	}
	return model.Refusal{}
}

// stallRefusal finds a request that is above its queue's headroom. Hadoop serves nobody after it in that queue, and
// withholds the headroom from the other queues, so the request counts as used.
func (s *scheduler) stallRefusal(r *schedulers.Request) (refusal model.Refusal) {
	if a := appOf(r.Attempt); !a.user.present { // Hadoop miscounts when a parked attempt ends, and may drop its user
		q := a.queue
		return model.Refusal{Cause: model.RunningAppsLimit, Setting: q.parallelKey, Queue: q.Path,
			Used: resource{Memory: int64(q.runnable)}, Limit: resource{Memory: int64(q.MaxParallelApps)}}
	}
	s.root.each(func(q *queue) {
		for _, a := range q.asking {
			if i := slices.IndexFunc(a.Requests, func(o *schedulers.Request) bool { return o.Partition == r.Partition }); i >= 0 && refusal.Cause == model.NoCause {
				refusal = s.overHeadroom(q.parts[r.Partition.Index], a.Requests[i].Size)
			}
		}
	})
	return refusal
}

func (s *scheduler) overHeadroom(p *part, size resource) model.Refusal {
	for ; p != nil; p = p.parent {
		switch used := p.used.Plus(size); {
		case s.Fits(used, p.maximum):
		case s.Fits(p.partition.Total, p.maximum):
			return model.Refusal{Cause: model.ClusterFull, Used: used.Min(p.maximum), Limit: p.maximum}
		default:
			return model.Refusal{Cause: model.QueueMaximum, Setting: p.maximumKey, Queue: p.queue.Path, Used: used.Min(p.maximum), Limit: p.maximum}
		}
	}
	return model.Refusal{}
}
