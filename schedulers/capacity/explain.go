package capacity

import (
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/capacity/internal/conf"
)

// The refusals below leave reservations out of what is held. A reservation can be traded for any node
// with room, so while one stands it is room that is lacking, and a higher limit would not help.

func (s *scheduler) QueueRefusal(book *schedulers.Queue, want schedulers.Want) model.Refusal {
	q := book.Data.(*queue)
	p := q.parts[want.Partition.Index]
	used := p.used.Minus(p.reserved)
	if s.Fits(used.Plus(want.Size), p.maximum) || q.parent == nil || s.Fits(p.parent.maximum, p.maximum) && !p.maximum.IsZero() {
		return model.Refusal{}
	}
	return model.Refusal{Cause: model.QueueMaximum, Setting: p.maximumKey, Queue: q.Path, Used: used, Limit: p.maximum}
}

func (s *scheduler) UserRefusal(book *schedulers.Queue, name string, want schedulers.Want) model.Refusal {
	q := book.Data.(*queue)
	p, u, total := q.parts[want.Partition.Index], q.known[name], s.cluster.Total
	used, shared := u.in(p).used.Minus(u.in(p).reserved), s.freshUserLimit(p)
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

func (s *scheduler) OwnRefusal(r *schedulers.Request) model.Refusal {
	a := appOf(r.Attempt)
	switch q := a.holder; {
	case a.stage == parked && q == nil:
		return model.Refusal{Cause: model.RunningAppsLimit, Setting: a.hold,
			Used: resource{Memory: int64(a.owner.runnable)}, Limit: resource{Memory: int64(a.owner.limit)}}
	case a.stage == parked:
		return model.Refusal{Cause: model.RunningAppsLimit, Setting: a.hold, Queue: q.Path,
			Used: resource{Memory: int64(q.runnable)}, Limit: resource{Memory: int64(q.MaxParallel)}}
	case a.stage == waiting:
		p := a.amPart()
		used, limit := p.amUsed, p.amLimit
		if s.Fits(used.Plus(a.am.Size), limit) {
			used, limit = a.user.in(p).amUsed, p.userAMLimit.Min(limit)
		}
		return model.Refusal{Cause: model.AMLimit, Setting: a.hold, Queue: q.Path, Used: used, Limit: limit}
	case requestOf(r).holdingOut && r.Places() > 0:
		return model.Refusal{Cause: model.LocalityDelay, Setting: conf.Prefix + "node-locality-delay"}
	}
	return model.Refusal{}
}
