// Package simple makes a whole scheduler out of a rule for who is served first, or for who gets a node.
//
// At each heartbeat a node is offered to the applications whose most urgent request fits on it. The
// one that the policy picks gets one container, and the offer is repeated until nobody is picked.
// Queues are made as applications name them, and limit nothing. ApplicationMasters together may hold
// only yarnsim.policy.max-am-share of the cluster, or a backlog would leave no room for tasks.
//
// A policy that reserves nodes, preempts, or knows labels implements [schedulers.Scheduler] instead.
package simple

import (
	"errors"
	"fmt"

	"yarnsim/schedulers"
)

// A Policy is one or both of two rules. They may read the cluster, and must not change it.
// The zero Policy serves applications in the order of their submission.
type Policy struct {
	// Order is negative if a is to be served before b. Ties go to the one that was submitted first.
	Order func(a, b *Job) int
	// Place picks one of the jobs for a node, or nil to leave the room free until the node's next
	// heartbeat. There is at least one job, and they come in Order. Without Place, the first is picked.
	Place func(node *schedulers.Node, jobs []*Job) *Job
	// Oracle lets the rules call [Job.Remaining].
	Oracle bool
}

// New is the policy's [schedulers.Factory]. Runs go side by side, so a policy that keeps
// state makes it in a factory of its own, which ends by calling New.
func (p Policy) New(cluster *schedulers.Cluster) (schedulers.Scheduler, error) {
	return newScheduler(p, cluster), nil
}

// A Job is an application that asks for a container.
type Job struct {
	*schedulers.App
	// Next is its most urgent request, which a grant would serve.
	Next *schedulers.Request

	scheduler *scheduler
	filed     kind // what it is counted as wanting, while Next is set
	declined  bool // Place has left room for Next unused since the job's last grant
	// Its tasks' memory-time up to any moment is servedAtZero plus taskMB times that moment.
	servedAtZero, taskMB int64
	work                 int64 // for an oracle
}

// Attained returns the megabyte-milliseconds that the application's task containers have held so far.
func (j *Job) Attained() int64 {
	return j.servedAtZero + j.taskMB*int64(j.scheduler.cluster.Clock.Now())
}

// Remaining returns the megabyte-milliseconds of all its tasks in the trace, less what it has Attained.
// Containers that idle or are lost count as attained, so it may reach 0 early. Only an Oracle may ask.
func (j *Job) Remaining() int64 {
	if !j.scheduler.Oracle {
		panic(errors.New("the policy asks for an application's remaining work, which no ResourceManager knows; set Oracle in its simple.Policy"))
	}
	return max(0, j.work-j.Attained())
}

func (j *Job) String() string { return fmt.Sprintf("application_%04d", j.ID+1) }
