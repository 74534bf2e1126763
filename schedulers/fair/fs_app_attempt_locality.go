package fair

import (
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// A localityState is the state of delay scheduling for one request.
type localityState struct {
	offered bool // the other fields count from the request's first offer
	// allowedLevel is the farthest that the request accepts.
	allowedLevel model.Locality
	// opportunities counts the nodes that it has been offered since the level was last relaxed, which was at
	// relaxedAt. A grant resets neither.
	opportunities int
	relaxedAt     sim.Time
}

// isDelayed reports whether delay scheduling applies. A request for an AM never names a host.
func (a *fsAppAttempt) isDelayed(request *schedulers.Request) bool {
	return a.scheduler.site.DelaysScheduling() && !request.ForAM
}

// offerForLocality counts a scheduling opportunity, and returns the level at which the request would take the node.
func (a *fsAppAttempt) offerForLocality(request *schedulers.Request, node *schedulers.Node) (locality model.Locality, accepted bool) {
	allowedLevel := model.OffSwitch
	if a.isDelayed(request) {
		allowedLevel = a.addSchedulingOpportunity(request)
	}
	if request.Places() == 0 {
		return model.OffSwitch, true
	}
	locality = request.LocalityOn(node)
	return locality, locality <= allowedLevel
}

// addSchedulingOpportunity includes Hadoop's getAllowedLocalityLevel: it relaxes the level by one if the request
// has waited long enough, and returns it.
func (a *fsAppAttempt) addSchedulingOpportunity(request *schedulers.Request) model.Locality {
	now := a.scheduler.now()
	state := &a.stateOf(request).locality
	if !state.offered {
		*state = localityState{offered: true, allowedLevel: model.NodeLocal, opportunities: 1, relaxedAt: now}
		return model.NodeLocal
	}
	if a.countsOpportunities(request) {
		state.opportunities++
	}
	if state.allowedLevel != model.OffSwitch && a.hasWaitedAt(state.allowedLevel, state) {
		state.allowedLevel++
		state.opportunities = 0
		state.relaxedAt = now
		a.scheduler.cluster.Reconsider(a.Attempt)
	}
	return state.allowedLevel
}

// hasWaitedAt reports whether a request has held out for as long as a level demands.
func (a *fsAppAttempt) hasWaitedAt(level model.Locality, state *localityState) bool {
	site := &a.scheduler.site
	threshold, delay := site.NodeThreshold, site.NodeDelay
	if level == model.RackLocal {
		threshold, delay = site.RackThreshold, site.RackDelay
	}
	if site.Continuous {
		return a.scheduler.now()-state.relaxedAt > delay
	}
	return float64(state.opportunities) > float64(len(a.scheduler.cluster.Nodes))*float64(min(threshold, 1))
}

// countsOpportunities is false once more of them make no difference: the request takes any node, and would
// relax at once if a local grant tightened it again.
func (a *fsAppAttempt) countsOpportunities(request *schedulers.Request) bool {
	if !a.isDelayed(request) {
		return false
	}
	state := &a.stateOf(request).locality
	switch {
	case !state.offered || state.allowedLevel != model.OffSwitch:
		return true
	case a.scheduler.site.Continuous:
		return false
	default:
		return !a.hasWaitedAt(model.NodeLocal, state) || !a.hasWaitedAt(model.RackLocal, state)
	}
}

// resetAllowedLocalityLevel makes a request hold out again for the level at which it has just been served.
func (a *fsAppAttempt) resetAllowedLocalityLevel(request *schedulers.Request, granted model.Locality) {
	if a.isDelayed(request) {
		state := &a.stateOf(request).locality
		state.allowedLevel = min(state.allowedLevel, granted)
	}
}

// allowedLocalityLevel returns the farthest level that a delayed request accepts, and counts nothing.
func (a *fsAppAttempt) allowedLocalityLevel(request *schedulers.Request) model.Locality {
	if state := &a.stateOf(request).locality; state.offered {
		return state.allowedLevel
	}
	return model.NodeLocal
}
