package fair

import (
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// A delay is the state of delay scheduling for one request.
type delay struct {
	// allowed is the farthest level that the request accepts.
	allowed model.Locality
	// offers counts the nodes that it has been offered since the level was last relaxed, which was at
	// since. A grant resets neither.
	offers int
	since  sim.Time
}

// delayOf returns nil before the request's first offer.
func delayOf(request *schedulers.Request) *delay {
	d, _ := request.Data.(*delay)
	return d
}

// isDelayed reports whether delay scheduling applies. A request for an AM never names a host.
func (s *scheduler) isDelayed(request *schedulers.Request) bool {
	return s.site.DelaysScheduling() && !request.ForAM
}

// considerNode counts an offer, and returns the level at which the request takes the node, if it does.
func (s *scheduler) considerNode(request *schedulers.Request, node *schedulers.Node) (model.Locality, bool) {
	allowed := model.OffSwitch
	if s.isDelayed(request) {
		allowed = s.countOffer(request)
	}
	if request.Places() == 0 {
		return model.OffSwitch, true
	}
	locality := request.LocalityOn(node)
	return locality, locality <= allowed
}

func (s *scheduler) countOffer(request *schedulers.Request) model.Locality {
	d := delayOf(request)
	if d == nil {
		request.Data = &delay{allowed: model.NodeLocal, offers: 1, since: s.now()}
		return model.NodeLocal
	}
	if !s.isSettled(d) {
		d.offers++
	}
	if d.allowed != model.OffSwitch && s.hasWaited(d, d.allowed) {
		*d = delay{allowed: d.allowed + 1, since: s.now()}
		s.cluster.Reconsider(request.Attempt)
	}
	return d.allowed
}

// hasWaited reports whether a request has held out for as long as a level demands.
func (s *scheduler) hasWaited(d *delay, level model.Locality) bool {
	threshold, patience := s.site.NodeThreshold, s.site.NodeDelay
	if level == model.RackLocal {
		threshold, patience = s.site.RackThreshold, s.site.RackDelay
	}
	if s.site.Continuous {
		return s.now()-d.since > patience
	}
	return float64(d.offers) > float64(len(s.cluster.Nodes))*float64(min(threshold, 1))
}

// isSettled reports that more offers make no difference: the request takes any node, and would
// relax at once if a local grant tightened it again.
func (s *scheduler) isSettled(d *delay) bool {
	return d.allowed == model.OffSwitch && (s.site.Continuous || s.hasWaited(d, model.NodeLocal) && s.hasWaited(d, model.RackLocal))
}

// countsOffers reports whether the offer of a node without room still changes the request's state.
func (s *scheduler) countsOffers(request *schedulers.Request) bool {
	return s.isDelayed(request) && (delayOf(request) == nil || !s.isSettled(delayOf(request)))
}

// tightenLocality makes a request hold out again for the level at which it has just been served.
func (s *scheduler) tightenLocality(request *schedulers.Request, granted model.Locality) {
	if d := delayOf(request); d != nil {
		d.allowed = min(d.allowed, granted)
	}
}
