package reference

import (
	"cmp"
	"slices"

	"yarnsim/schedulers"
	"yarnsim/schedulers/simple"
)

// earliestDeadline keeps its jobs in order, since no deadline changes and a backlog must not be sorted in every turn.
type earliestDeadline struct{ jobs []*simple.Job }

func newEarliestDeadline(cluster *schedulers.Cluster) (schedulers.Scheduler, error) {
	e := &earliestDeadline{}
	return simple.Policy{Decide: e.decide, Observe: e.observe}.New(cluster)
}

func (e *earliestDeadline) observe(change simple.Change) {
	switch change.Kind {
	case simple.JobArrived:
		e.jobs = slices.Insert(e.jobs, e.placeOf(change.Job), change.Job)
	case simple.JobEnded:
		i := e.placeOf(change.Job)
		e.jobs = slices.Delete(e.jobs, i, i+1)
	}
}

func (e *earliestDeadline) placeOf(job *simple.Job) int {
	i, _ := slices.BinarySearchFunc(e.jobs, job, func(a, b *simple.Job) int {
		return cmp.Or(cmp.Compare(a.Deadline, b.Deadline), cmp.Compare(a.Sequence, b.Sequence))
	})
	return i
}

// decide lets a later job have the room that an earlier one cannot use.
func (e *earliestDeadline) decide(turn *simple.Turn) {
	for _, job := range e.jobs {
		if !turn.HasRoom() {
			return
		}
		turn.Serve(job, simple.All)
	}
}
