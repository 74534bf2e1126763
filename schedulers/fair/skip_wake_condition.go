package fair

import (
	"math"

	"yarnsim/model"
	"yarnsim/schedulers"
)

// A wakeCondition is the least that a node must offer before its heartbeat can change anything for some applications.
// It may be too low, which costs a heartbeat, but never too high. Every change lowers it at once, up to the root,
// and an offer that nobody takes raises it again on its way back.
type wakeCondition struct {
	// ifFree is at most every size that could be granted.
	ifFree model.Resource
	// evenIfFull is at most every size that acts on a node without room: it may reserve, or it counts its opportunities.
	evenIfFull model.Resource
	// The sizes leave out AMs whose share waits for more of the cluster's vcores to be available.
	// So they hold only while fewer than this many are.
	availableVCores int64
}

var neverWakes = wakeCondition{model.Unbounded(), model.Unbounded(), math.MaxInt64}

// isMetBy reports whether a node is worth offering, when its size and the maxima allow containers of up to limit.
func (w *wakeCondition) isMetBy(node *schedulers.Node, limit model.Resource, availableVCores int64) bool {
	return w.ifFree.FitsIn(node.Free) && w.ifFree.FitsIn(limit) || w.evenIfFull.FitsIn(limit) || availableVCores >= w.availableVCores
}

func (w *wakeCondition) include(o *wakeCondition) {
	w.ifFree = w.ifFree.Min(o.ifFree)
	w.evenIfFull = w.evenIfFull.Min(o.evenIfFull)
	w.availableVCores = min(w.availableVCores, o.availableVCores)
}

// includeWithin includes as much of another condition as a queue's maximum leaves room for.
func (w *wakeCondition) includeWithin(o *wakeCondition, q *fsQueue) {
	if !q.hasMaxShare {
		w.include(o)
		return
	}
	room, within := q.maxShare.Minus(q.Used), *o
	if !within.ifFree.FitsIn(room) {
		within.ifFree = model.Unbounded()
	}
	if !within.evenIfFull.FitsIn(room) {
		within.evenIfFull = model.Unbounded()
	}
	w.include(&within)
}

// includeApp lowers a group's condition to what the requests of one of its attempts need.
func (g *appGroup) includeApp(a *fsAppAttempt) {
	smallest := model.Unbounded()
	for _, request := range a.Requests {
		counts := a.countsOpportunities(request)
		g.wake.ifFree = g.wake.ifFree.Min(request.Size)
		if !g.wake.evenIfFull.FitsIn(request.Size) && (counts || g.mayReserve(a, request)) {
			g.wake.evenIfFull = g.wake.evenIfFull.Min(request.Size)
		}
		// The later requests are tried only where this one is too large or too far away.
		if request.Size.FitsIn(a.skip.smallestRequest) || !counts && request.Size.FitsIn(a.queue.skipApps.alwaysAllowed) {
			return
		}
		smallest = smallest.Min(request.Size)
	}
	a.skip.smallestRequest = smallest
}

// mayReserve asks the rule about the nearest node that a request could have, and says for each reason how long it lasts.
func (g *appGroup) mayReserve(a *fsAppAttempt, request *schedulers.Request) bool {
	nearest := model.OffSwitch
	if request.Places() > 0 {
		nearest = model.NodeLocal
	}
	switch a.isReservable(request, nearest, model.Anywhere) {
	case belowReservationThreshold: // until usageChanged or clusterChanged
		return false
	case tooManyReservations: // until those, or reservationDropped
		return false
	case notStarved: // until those, or minshareStarvationBegan or appSharesChanged
		g.dependsOnShares = true
		return false
	default: // any other reason may end unannounced
		return true
	}
}

// forgetWhoIsStarved follows new shares, with which an application may count as starved, and so reserve.
func (l *fsLeafQueue) forgetWhoIsStarved() {
	for _, g := range l.skipApps.groups {
		if g.dependsOnShares {
			g.wake.evenIfFull = g.wake.ifFree
		}
	}
}

// forgetWakeConditions has the next node offered to all the leaf's applications.
func (l *fsLeafQueue) forgetWakeConditions() {
	for _, g := range l.skipApps.groups {
		if len(g.apps) > 0 {
			g.wake.ifFree = model.Resource{}
			g.wake.evenIfFull = model.Resource{}
		}
	}
}

func (l *fsLeafQueue) findAlwaysAllowed() {
	l.skipApps.alwaysAllowed = l.scheduler.skip.smallestNode
	if l.effectiveMaxShare() != model.Unbounded() {
		l.skipApps.alwaysAllowed = model.Resource{}
	}
}
