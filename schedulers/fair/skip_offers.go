package fair

import (
	"iter"

	"yarnsim/model"
)

// An appGroup holds those of a leaf's attempts with unmet demand that have the same priority and wait for the
// same size of AM, or for none. So a backlog behind the AM share is passed over at once.
type appGroup struct {
	groupKey
	apps orderIndex[fsAppAttempt]
	wake wakeCondition
	// dependsOnShares says that wake would be lower if one of them were starved.
	dependsOnShares bool
}

type groupKey struct {
	priority   int32
	waitsForAM bool
	amResource model.Resource
}

// groupFor returns the group in which an attempt belongs, or nil.
func groupFor(a *fsAppAttempt) *appGroup {
	if !a.hasUnmetDemand() {
		return nil
	}
	if g := a.skip.group; g != nil && a.amRunning && !g.waitsForAM {
		return g
	}
	key := groupKey{priority: a.App.Priority}
	if !a.amRunning {
		key.waitsForAM = true
		key.amResource = a.Requests[0].Size
	}
	groups := &a.queue.skipApps.groups
	for _, g := range *groups {
		if g.groupKey == key {
			return g
		}
	}
	g := &appGroup{groupKey: key, wake: neverWakes}
	*groups = append(*groups, g)
	return g
}

// refile brings an attempt's group, its place there and the group's wake condition up to date, and then those of its queues.
func (k *skipping) refile(a *fsAppAttempt) {
	g := groupFor(a)
	if g != a.skip.group {
		k.regroup(a, g)
	}
	if g != nil {
		g.apps.put(&a.skip.entry, a.policyKey())
		g.includeApp(a)
	}
	k.refileLeaf(a.queue)
}

func (k *skipping) regroup(a *fsAppAttempt, to *appGroup) {
	if from := a.skip.group; from != nil {
		from.apps.remove(&a.skip.entry)
		k.priorities.add(from.priority, -1)
		if len(from.apps) == 0 {
			from.recomputeWake()
		}
	}
	if to != nil {
		k.priorities.add(to.priority, 1)
	}
	a.skip.group = to
}

// refileLeaf brings the places and wake conditions of a leaf and its ancestors up to date.
func (k *skipping) refileLeaf(leaf *fsLeafQueue) {
	hasDemand := leaf.recomputeWake()
	for q := &leaf.fsQueue; q.parent != nil; q = q.up() {
		parent := q.parent
		siblings := &parent.skipChildren.childrenWithDemand
		if hasDemand {
			siblings.put(&q.skip.entry, q.policyKey())
			parent.skip.wake.includeWithin(&q.skip.wake, q)
			continue
		}
		siblings.remove(&q.skip.entry)
		hasDemand = len(*siblings) > 0
		if !hasDemand {
			parent.skip.wake = neverWakes
		}
	}
	k.wakeContinuousScheduling()
}

// reorderApps follows a change in the keys of all the leaf's applications.
func (l *fsLeafQueue) reorderApps() {
	for _, g := range l.skipApps.groups {
		g.apps.rekey((*fsAppAttempt).policyKey)
	}
}

func (g *appGroup) recomputeWake() {
	g.wake = neverWakes
	g.dependsOnShares = false
	for _, e := range g.apps {
		g.includeApp(e.owner)
	}
}

// recomputeWake sets a leaf's condition from its groups, and reports whether anybody is in them.
func (l *fsLeafQueue) recomputeWake() (hasDemand bool) {
	wake := &l.skip.wake
	*wake = neverWakes
	for _, g := range l.skipApps.groups {
		if len(g.apps) == 0 {
			continue
		}
		hasDemand = true
		if !g.waitsForAM {
			wake.include(&g.wake)
			continue
		}
		switch threshold := l.amThresholdFor(g.amResource); {
		case threshold.unreachable: // until amUsageChanged, appSharesChanged or clusterChanged
		case threshold.available.VCores > l.scheduler.availableVCores():
			wake.availableVCores = min(wake.availableVCores, threshold.available.VCores)
		default:
			wake.include(&g.wake)
		}
	}
	return hasDemand
}

func (p *fsParentQueue) recomputeWake() {
	p.skip.wake = neverWakes
	for _, e := range p.skipChildren.childrenWithDemand {
		p.skip.wake.includeWithin(&e.owner.skip.wake, e.owner)
	}
}

// withinMaxShare narrows a limit to what the queue's own maximum leaves.
func (q *fsQueue) withinMaxShare(limit model.Resource) model.Resource {
	if q.hasMaxShare {
		return limit.Min(q.maxShare.Minus(q.Used))
	}
	return limit
}

// limitOn returns the largest container that the size of an offered node and the maxima from the queue up allow.
func (q *fsQueue) limitOn(o *offer) model.Resource {
	limit := o.node.Total
	for ; q != nil; q = q.up() {
		limit = q.withinMaxShare(limit)
	}
	return limit
}

// childrenToOffer yields the children that could use a node, in the policy's order. A loop over them
// must end when one has, because that changes the order.
func (p *fsParentQueue) childrenToOffer(o *offer) iter.Seq[*fsQueue] {
	return func(yield func(*fsQueue) bool) {
		if p.scheduler.skip.isOff {
			yieldAll(p.sortedActiveChildren(), yield)
			return
		}
		limit := p.limitOn(o)
		if !p.skip.wake.isMetBy(o.node.Node, limit, o.available.VCores) {
			return
		}
		for _, e := range p.skipChildren.childrenWithDemand {
			child := e.owner
			if child.skip.wake.isMetBy(o.node.Node, child.withinMaxShare(limit), o.available.VCores) && !yield(child) {
				return
			}
		}
		p.recomputeWake()
	}
}

// appsToOffer is childrenToOffer for the applications of a leaf.
func (l *fsLeafQueue) appsToOffer(o *offer) iter.Seq[*fsAppAttempt] {
	return func(yield func(*fsAppAttempt) bool) {
		if l.scheduler.skip.isOff {
			yieldAll(l.fetchAppsWithDemand(), yield)
			return
		}
		limit := l.limitOn(o)
		groups := make([]*appGroup, 0, 4)
		apps := make([]orderIndex[fsAppAttempt], 0, 4)
		for _, g := range l.skipApps.groups {
			if g.priority == o.priority && g.wake.isMetBy(o.node.Node, limit, o.available.VCores) && l.admits(g, o.available) {
				groups = append(groups, g)
				apps = append(apps, g.apps)
			}
		}
		for a := takeFirst(apps); a != nil; a = takeFirst(apps) {
			if !yield(a) {
				return
			}
		}
		for _, g := range groups {
			g.recomputeWake()
		}
		l.recomputeWake()
	}
}

// admits reports whether the AM share lets a group's applications through.
func (l *fsLeafQueue) admits(g *appGroup, available model.Resource) bool {
	return !g.waitsForAM || l.amThresholdFor(g.amResource).isReachedBy(available)
}

// appsWithDemand yields what fetchAppsWithDemand lists, and does no work for those that the loop does not reach.
func (l *fsLeafQueue) appsWithDemand() iter.Seq[*fsAppAttempt] {
	return func(yield func(*fsAppAttempt) bool) {
		if l.scheduler.skip.isOff {
			yieldAll(l.fetchAppsWithDemand(), yield)
			return
		}
		apps := make([]orderIndex[fsAppAttempt], 0, 4)
		for _, g := range l.skipApps.groups {
			apps = append(apps, g.apps)
		}
		for a := takeFirst(apps); a != nil; a = takeFirst(apps) {
			if !yield(a) {
				return
			}
		}
	}
}

// prioritiesWithDemand returns what fetchPrioritiesWithDemand lists. It holds until the next change.
func (k *skipping) prioritiesWithDemand() []int32 {
	if k.isOff {
		return k.scheduler.fetchPrioritiesWithDemand()
	}
	return k.priorities.priorities
}

func yieldAll[T any](items []T, yield func(T) bool) {
	for _, item := range items {
		if !yield(item) {
			return
		}
	}
}
