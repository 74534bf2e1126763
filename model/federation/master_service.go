package federation

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// masterService is the Federation as ApplicationMasters see it: the AMRMProxyService of their nodes, or else their home.
type masterService Federation

// homeOf finds an attempt's ResourceManager, even if its ApplicationMaster has outlived the application.
func (s *masterService) homeOf(id model.AttemptID) model.MasterService {
	return s.members[s.Router.Home(id.App)].Masters
}

// interceptorOf returns nil for an attempt that has none, or is not its application's latest.
func (s *masterService) interceptorOf(id model.AttemptID) *interceptor {
	if !s.proxy.on {
		return nil
	}
	if a := s.Router.apps[id.App]; a != nil && a.interceptor != nil && a.interceptor.attempt == id {
		return a.interceptor
	}
	return nil
}

func (s *masterService) RegisterMaster(id model.AttemptID, beat *sim.Pulse, reply model.MasterHandler) {
	if a := s.Router.apps[id.App]; a != nil && s.proxy.on {
		a.intercept(id)
	}
	if i := s.interceptorOf(id); i != nil {
		i.register(beat, reply)
	} else {
		s.homeOf(id).RegisterMaster(id, beat, reply)
	}
}

func (s *masterService) Allocate(request *model.AllocateRequest, reply model.MasterHandler) {
	if i := s.interceptorOf(request.Attempt); i != nil {
		i.allocate(request)
	} else {
		s.homeOf(request.Attempt).Allocate(request, reply)
	}
}

func (s *masterService) FinishMaster(id model.AttemptID, status model.FinalStatus, diagnostics string, reply model.MasterHandler) {
	if i := s.interceptorOf(id); i != nil {
		i.stopIntercepting()
	}
	s.homeOf(id).FinishMaster(id, status, diagnostics, reply)
}

// SizeCause implements model.SizeExplainer.
func (s *masterService) SizeCause(id model.AttemptID, size model.Resource) string {
	if explainer, ok := s.homeOf(id).(model.SizeExplainer); ok {
		return explainer.SizeCause(id, size)
	}
	return ""
}

// intercept puts the proxy behind an ApplicationMaster that registers. One that runs on no node has no proxy,
// and the queue of a reservation exists only at home.
func (a *application) intercept(id model.AttemptID) {
	report, alive := a.home().Clients.Report(id.App)
	if alive && report.Attempts == int(id.Attempt) && a.submission.Unmanaged == nil && !a.isBooked() {
		a.stopIntercepting()
		a.interceptor = newInterceptor(a, id, report.Queue)
	}
}

func (a *application) stopIntercepting() {
	if a.interceptor != nil {
		a.interceptor.close()
		a.interceptor = nil
	}
}
