package fair

import (
	"iter"
	"slices"

	"yarnsim/model"
)

// An appGroup holds those of a leaf's attempts with unmet demand that have the same priority and wait for the
// same size of AM, or for none. So a backlog behind the AM share is passed over at once.
type appGroup struct {
	wake wakeCondition
	// dependsOnShares says that wake would be lower if one of them were starved.
	dependsOnShares bool
	groupKey
	apps orderIndex[*fsAppAttempt]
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

// regroup moves an attempt to the group in which it belongs.
func (k *skipping) regroup(a *fsAppAttempt) {
	from, to := a.skip.group, groupFor(a)
	if from == to {
		return
	}
	if from != nil {
		a.skip.entry.remove()
		k.priorities.add(from.priority, -1)
		if from.apps.isEmpty() {
			from.recomputeWake()
		}
	}
	if to != nil {
		to.apps.add(&a.skip.entry, a)
		k.priorities.add(to.priority, 1)
	}
	a.skip.group = to
	a.queue.listByDemand()
}

// listByDemand keeps a leaf and its ancestors in their parents' childrenWithDemand for just as long as they have any.
func (l *fsLeafQueue) listByDemand() {
	hasDemand := slices.ContainsFunc(l.skipApps.groups, func(g *appGroup) bool { return !g.apps.isEmpty() })
	for q := &l.fsQueue; q.parent != nil; q = q.up() {
		siblings := &q.parent.skipChildren.childrenWithDemand
		isListed := q.skip.entry.index != nil
		switch {
		case hasDemand == isListed:
			return
		case hasDemand:
			siblings.add(&q.skip.entry, q)
		default:
			q.skip.entry.remove()
		}
		hasDemand = !siblings.isEmpty()
		if !hasDemand {
			q.parent.recomputeWake()
		}
	}
}

// reorder follows a change in the keys of a queue and its ancestors.
func (q *fsQueue) reorder() {
	for ; q != nil; q = q.up() {
		q.skip.entry.keyChanged()
	}
}

// reorderApps follows a change in the keys of all the leaf's applications.
func (l *fsLeafQueue) reorderApps() {
	for _, g := range l.skipApps.groups {
		g.apps.allKeysChanged()
	}
}

// childrenToOffer yields those of fetchChildrenWithDemand that could use a node. A loop over them
// must end when one has, because that changes the order.
func (p *fsParentQueue) childrenToOffer(o *offer) iter.Seq[*fsQueue] {
	return func(yield func(*fsQueue) bool) {
		if p.scheduler.skip.isOff {
			yieldAll(p.fetchChildrenWithDemand(), yield)
			return
		}
		p.scheduler.skip.catchUpWithNodes()
		if !p.couldUse(&p.skip.wake, o.node.Node, o.available.VCores) {
			return
		}
		for _, e := range p.skipChildren.childrenWithDemand.inOrder() {
			child := e.owner
			if child.couldUse(&child.skip.wake, o.node.Node, o.available.VCores) && !yield(child) {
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
		groups := make([]*appGroup, 0, 4)
		apps := make([][]*orderEntry[*fsAppAttempt], 0, 4)
		for _, g := range l.skipApps.groups {
			if g.priority == o.priority && l.couldUse(&g.wake, o.node.Node, o.available.VCores) && l.admits(g, o.available) {
				groups = append(groups, g)
				apps = append(apps, g.apps.inOrder())
			}
		}
		for e := takeFirst(apps); e != nil; e = takeFirst(apps) {
			if !yield(e.owner) {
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
		apps := make([][]*orderEntry[*fsAppAttempt], 0, 4)
		for _, g := range l.skipApps.groups {
			apps = append(apps, g.apps.inOrder())
		}
		for e := takeFirst(apps); e != nil; e = takeFirst(apps) {
			if !yield(e.owner) {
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
