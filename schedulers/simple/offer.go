package simple

import (
	"fmt"
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
)

// A kind is all that decides whether a request could be granted on a node.
type kind struct {
	size  model.Resource
	forAM bool
}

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

func (s *scheduler) Idle() bool { return !s.anyFits(model.Unbounded()) }

// Needs decides in both heartbeat modes, so that even a rule with a memory is called alike in them.
func (s *scheduler) Needs(node *schedulers.Node) bool { return s.anyFits(node.Free) }

func (s *scheduler) Heartbeat(node *schedulers.Node) {
	for s.Needs(node) {
		job := s.pick(node)
		if job == nil {
			return
		}
		job.declined = false
		s.count(s.cluster.Allocate(node, job.Next, job.Next.LocalityOn(node)), 1)
	}
}

// pick offers a node, and returns who is to get a container on it.
func (s *scheduler) pick(node *schedulers.Node) *Job {
	takes := func(job *Job) bool { return s.fits(job.filed, node.Free) && !job.Attempt.Blacklisted(node) }
	jobs := s.offered[:0]
	for _, job := range s.asking {
		if takes(job) {
			jobs = append(jobs, job)
		}
	}
	s.offered = jobs
	switch {
	case len(jobs) == 0:
		return nil
	case s.Place == nil && s.Order == nil:
		return jobs[0]
	case s.Place == nil:
		return slices.MinFunc(jobs, s.Order)
	case s.Order != nil:
		slices.SortStableFunc(jobs, s.Order)
	}
	picked := s.Place(node, jobs)
	if picked != nil {
		if picked.Next == nil || !takes(picked) {
			panic(fmt.Errorf("the policy picks %v for node %s, which was not offered to it", picked, node.Name))
		}
		return picked
	}
	for _, job := range s.asking { // not jobs, which Place may have filtered where it lies
		if !job.declined && takes(job) {
			job.declined = true
			s.cluster.Reconsider(job.Attempt)
		}
	}
	return nil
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
