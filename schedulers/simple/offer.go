package simple

import (
	"fmt"
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
)

// offers is the scheduler of a Policy with Order or Place.
type offers struct {
	*scheduler
	offered []*Job // reused
}

var _ schedulers.Pacer = (*offers)(nil)

func (s *offers) Idle() bool { return !s.anyFits(model.Unbounded()) }

// Needs decides in both heartbeat modes, so that even a rule with a memory is called alike in them.
func (s *offers) Needs(node *schedulers.Node) bool { return s.anyFits(node.Free) }

func (s *offers) Heartbeat(node *schedulers.Node) {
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
func (s *offers) pick(node *schedulers.Node) *Job {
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
			s.setDeclined(job, true)
		}
	}
	return nil
}
