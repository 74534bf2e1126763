package fair

import (
	"slices"

	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/model"
	"yarnsim/schedulers"
)

// An fsQueue is what parents and leaves have in common.
type fsQueue struct {
	*schedulers.Queue
	scheduler *scheduler
	parent    *fsParentQueue // nil for the root
	// One of these two is the queue itself, and the other is nil.
	asParent *fsParentQueue
	asLeaf   *fsLeafQueue
	// policy orders its children or applications.
	policy      schedulingPolicy
	hasMaxShare bool // maxShare is not unbounded
	skip        queueSkipping

	// demand is the sum of the demands below it as of the last update, which is demandBelow, within maxShare.
	demand model.Resource
	fairconf.Settings
	demandBelow model.Resource
	// knownMaxShare holds while the cluster's size is maxShareFor. Rules read it through maxShare.
	knownMaxShare, maxShareFor model.Resource
	// fairShare is its share among the active queues. steadyFairShare would hold if all were active.
	fairShare, steadyFairShare model.Resource
	numRunnableApps            int // in it and below it
	settingNames               settingNames
}

func (q *fsQueue) isLeaf() bool { return q.asLeaf != nil }

func (q *fsQueue) isActive() bool { return q.numRunnableApps > 0 }

// up returns the parent, or nil for the root.
func (q *fsQueue) up() *fsQueue {
	if q.parent == nil {
		return nil
	}
	return &q.parent.fsQueue
}

func (q *fsQueue) childQueues() []*fsQueue {
	if q.isLeaf() {
		return nil
	}
	return q.asParent.children
}

// walk visits the queue and those below it, parents first.
func (q *fsQueue) walk(visit func(*fsQueue)) {
	visit(q)
	for _, child := range q.childQueues() {
		child.walk(visit)
	}
}

// isEmpty reports that no application has been placed in the queue or below it.
func (q *fsQueue) isEmpty() bool {
	if q.isLeaf() {
		return q.asLeaf.assignedApps == 0
	}
	return !slices.ContainsFunc(q.childQueues(), func(child *fsQueue) bool { return !child.isEmpty() })
}

func (q *fsQueue) setPolicy(name fairconf.Policy) {
	q.Policy = name
	q.policy = newSchedulingPolicy(name, q.scheduler.cluster)
}

// reinit gives a queue its settings, except the policy, which a refresh may not be allowed to change.
func (q *fsQueue) reinit(settings fairconf.Settings) {
	settings.Policy = q.Policy
	q.Settings = settings
	q.settingNames = settingNamesOf(q)
	q.updateMaxShare()
	if q.isLeaf() {
		q.asLeaf.preemptsAMs = q.scheduler.site.PreemptsAMs(q.Path)
	}
}

// maxShare returns the queue's maximum, which may be a fraction of the cluster.
func (q *fsQueue) maxShare() model.Resource {
	if cluster := q.scheduler.cluster; q.maxShareFor != cluster.Total || cluster.EveryHeartbeat {
		q.updateMaxShare()
	}
	return q.knownMaxShare
}

func (q *fsQueue) updateMaxShare() {
	q.maxShareFor = q.scheduler.cluster.Total
	q.knownMaxShare = q.MaxIn(q.maxShareFor)
	q.hasMaxShare = q.knownMaxShare != model.Unbounded()
}

// fitsInMaxShare reports whether the queue and all its ancestors may hold some more.
// The skipping asks it about the least that any request needs, so it must not refuse a size and allow a larger one.
func (q *fsQueue) fitsInMaxShare(more *model.Resource) bool {
	for ; q != nil; q = q.up() {
		if q.hasMaxShare && !more.FitsIn(q.roomInMaxShare()) {
			return false
		}
	}
	return true
}

// roomInMaxShare is how much more the queue's own maximum lets it hold. The skipping, the headroom and the wait causes go by it too.
func (q *fsQueue) roomInMaxShare() model.Resource { return q.maxShare().Minus(q.Used) }

// effectiveMaxShare returns the most that a queue can hold, under its own maximum and those above.
func (q *fsQueue) effectiveMaxShare() model.Resource {
	if q.parent == nil {
		return q.maxShare()
	}
	return q.maxShare().Min(q.parent.effectiveMaxShare())
}

// updateDemand adds a change to the demand below the queue, and passes on as much as each maximum lets through.
func (q *fsQueue) updateDemand(change model.Resource) {
	for ; q != nil; q = q.up() {
		was := q.demand
		q.demandBelow = q.demandBelow.Plus(change)
		q.demand = q.demandBelow.Min(q.maxShare())
		change = q.demand.Minus(was)
	}
}

// hasUnmetDemand reports whether an application in the queue or below it has.
func (q *fsQueue) hasUnmetDemand() bool {
	if q.isLeaf() {
		return slices.ContainsFunc(q.asLeaf.runnableApps, (*fsAppAttempt).hasUnmetDemand)
	}
	return slices.ContainsFunc(q.asParent.children, (*fsQueue).hasUnmetDemand)
}

// setSortKey says how the queue compares with its siblings.
func (q *fsQueue) setSortKey(key *sortKey) {
	*key = sortKey{name: q.Path}
	q.parent.policy.setFigures(&key.figures, schedulable{usage: &q.Used, minShare: &q.Min, demandMemory: q.demand.Memory, weight: q.Weight})
}

// assignContainer offers a node to what is below the queue, and reports whether an application took it or reserved it.
func (q *fsQueue) assignContainer(o *offer) bool {
	if q.isLeaf() {
		return q.asLeaf.assignContainer(o)
	}
	return q.asParent.assignContainer(o)
}

// update applies a maximum that may be new to the demand, and divides the fair share among the children or applications.
func (q *fsQueue) update() {
	q.updateDemand(model.Resource{})
	if q.isLeaf() {
		q.asLeaf.recomputeShares()
	} else {
		q.asParent.recomputeShares()
	}
}

func (q *fsQueue) setFairShare(share model.Resource) {
	if share == q.fairShare {
		return
	}
	q.fairShare = share
	q.scheduler.cluster.ReconsiderQueue(q.Queue) // the AM share follows the fair share
}

func (q *fsQueue) setSteadyFairShare(share model.Resource) {
	q.steadyFairShare = share
	q.scheduler.cluster.SetBounds(q.Queue, share, q.effectiveMaxShare())
	if !q.isLeaf() {
		q.asParent.recomputeSteadyShares()
	}
}
