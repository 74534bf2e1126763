// Package simple makes a whole scheduler out of a rule: for who is served first, for who gets a node, or for all that is to happen next.
//
// Under the first two, a node is offered at each heartbeat to the applications whose most urgent request fits on it. The
// one that the policy picks gets one container, and the offer is repeated until nobody is picked. Under the third, the
// policy has a [Turn] whenever something has changed, in which it grants, reserves and kills anywhere.
//
// Queues are made as applications name them, and limit nothing. ApplicationMasters together may hold
// only yarnsim.policy.max-am-share of the cluster, or a backlog would leave no room for tasks.
// A policy that knows labels, or resizes containers, implements [schedulers.Scheduler] instead.
package simple

import (
	"errors"

	"yarnsim/schedulers"
)

// A Policy has Order, Place or both, or else Decide. Its rules may read the cluster, and change it only through a Turn.
// The zero Policy serves applications in the order of their submission.
type Policy struct {
	// Order is negative if a is to be served before b. Ties go to the one that was submitted first.
	Order func(a, b *Job) int
	// Place picks one of the jobs for a node, or nil to leave the room free until the node's next
	// heartbeat. There is at least one job, and they come in Order. Without Place, the first is picked.
	Place func(node *schedulers.Node, jobs []*Job) *Job
	// Decide is called at the end of a millisecond in which something has changed, if any job asks for a container,
	// but no sooner than yarnsim.policy.turn-interval-ms after its last call. It is also called at the time given to [Turn.WakeAt].
	Decide func(turn *Turn)
	// Observe, which goes with Decide, is told at once of each change that is not Decide's own doing.
	Observe func(change Change)
	// Oracle lets the rules call [Job.Remaining], [Job.CriticalPath] and [Stage.Duration].
	Oracle bool
}

// New is the policy's [schedulers.Factory]. Runs go side by side, so a policy that keeps
// state makes it in a factory of its own, which ends by calling New.
func (p Policy) New(cluster *schedulers.Cluster) (schedulers.Scheduler, error) {
	switch {
	case p.Decide == nil && p.Observe != nil:
		return nil, errors.New("a simple.Policy with Observe needs Decide")
	case p.Decide == nil:
		return &offers{scheduler: newScheduler(p, cluster)}, nil
	case p.Order != nil || p.Place != nil:
		return nil, errors.New("a simple.Policy has either Decide, or Order and Place")
	}
	return newTurns(newScheduler(p, cluster)), nil
}
