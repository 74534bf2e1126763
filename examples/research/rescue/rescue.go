// Package rescue is a policy that preempts for deadlines. python/examples/rescue.py is the same in Python.
package rescue

import (
	"cmp"
	"slices"

	"yarnsim/schedulers"
	"yarnsim/schedulers/simple"
	"yarnsim/sim"
)

var margin = schedulers.Declare("rescue.margin-ms", 600_000, "How long before its deadline a job may preempt.")

// New is for schedulers.Register.
func New(cluster *schedulers.Cluster) (schedulers.Scheduler, error) {
	margin := sim.Time(margin.In(cluster))
	return simple.Policy{Decide: func(turn *simple.Turn) {
		jobs := turn.Waiting()
		slices.SortStableFunc(jobs, func(a, b *simple.Job) int { return cmp.Compare(a.Deadline, b.Deadline) })
		for _, job := range jobs {
			turn.Serve(job, simple.All)
		}
		for _, job := range jobs {
			if job.Next == nil || job.Deadline == sim.EndOfTime {
				continue
			}
			if turn.Now() < job.Deadline-margin {
				turn.WakeAt(job.Deadline - margin)
				return
			}
			rescue(turn, job)
		}
	}}.New(cluster)
}

// rescue reserves nodes for a job, and on each kills the newest task of a less urgent one.
func rescue(turn *simple.Turn, job *simple.Job) {
	for _, node := range turn.Nodes() {
		if job.Next.Reservations >= job.Next.Count {
			return
		}
		for _, c := range slices.Backward(node.Containers) {
			isTask := !c.Ended && !c.IsAM() && !c.Opportunistic
			isVictim := isTask && c.Attempt.App.Deadline > job.Deadline && job.Next.Size.FitsIn(c.Size)
			if isVictim && !job.Next.ForAM && turn.Reserve(job.Next, node) {
				turn.Kill(c)
			}
		}
	}
}
