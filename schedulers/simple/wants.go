package simple

import (
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
)

// A kind is all that decides whether a request could be granted on a node.
type kind struct {
	size  model.Resource
	forAM bool
}

func kindOf(request *schedulers.Request) kind { return kind{request.Size, request.ForAM} }

// A want counts the jobs whose most urgent request is of one kind.
type want struct {
	kind
	jobs int
}

func (s *scheduler) countWant(k kind, jobs int) {
	i := slices.IndexFunc(s.wanted, func(w want) bool { return w.kind == k })
	if i < 0 {
		i, s.wanted = len(s.wanted), append(s.wanted, want{kind: k})
	}
	s.wanted[i].jobs += jobs
	if s.wanted[i].jobs == 0 {
		s.wanted = slices.Delete(s.wanted, i, i+1)
	}
}

func (s *scheduler) amLimit() model.Resource {
	share := func(amount int64) int64 { return int64(float64(amount) * min(s.amShare, 1)) }
	return model.Resource{Memory: share(s.cluster.Total.Memory), VCores: share(s.cluster.Total.VCores)}
}

// overAMLimit lets one ApplicationMaster through whatever its size. A share of 1 is no limit.
func (s *scheduler) overAMLimit(k kind) bool {
	return k.forAM && s.amShare < 1 && !s.amUsed.IsZero() && !s.cluster.Fits(s.amUsed.Plus(k.size), s.amLimit())
}

func (s *scheduler) fits(k kind, room model.Resource) bool {
	return s.cluster.Fits(k.size, room) && !s.overAMLimit(k)
}

func (s *scheduler) anyFits(room model.Resource) bool {
	return slices.ContainsFunc(s.wanted, func(w want) bool { return s.fits(w.kind, room) })
}

// setDeclined says whether a job waits with that cause, whenever there is room for it.
func (s *scheduler) setDeclined(job *Job, declined bool) {
	if job.declined != declined {
		job.declined = declined
		s.cluster.Reconsider(job.Attempt)
	}
}

func (s *scheduler) queueRefusal(queue *schedulers.Queue, w schedulers.Want) model.Refusal {
	if queue != s.root || !s.overAMLimit(kind{w.Size, w.ForAM}) {
		return model.Refusal{}
	}
	return model.Refusal{Cause: model.AMLimit, Setting: amShareKey, Queue: queue.Path, Used: s.amUsed, Limit: s.amLimit()}
}

func (s *scheduler) ownRefusal(request *schedulers.Request) model.Refusal {
	if job := s.jobs[request.Attempt.App]; job != nil && job.declined {
		return model.Refusal{Cause: model.Declined}
	}
	return model.Refusal{}
}
