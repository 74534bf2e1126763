package rm

import (
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// An ApplicationMasterService takes the calls of the ApplicationMasters.
type ApplicationMasterService struct {
	rm       *rmContext
	response model.AllocateResponse // reused
	grouping nodeGrouping
	profiles map[string]model.Resource
}

var _ model.MasterService = (*ApplicationMasterService)(nil)

// A masterCall is what all calls of an ApplicationMaster have in common.
type masterCall struct {
	service *ApplicationMasterService
	attempt model.AttemptID
	model.MasterHandler
}

func (c masterCall) giveUp() { c.Dismissed() }

func (s *ApplicationMasterService) call(id model.AttemptID, request request) {
	s.rm.rpc.call(model.MasterServer, int32(id.App), request)
}

// RegisterMaster implements model.MasterService.
func (s *ApplicationMasterService) RegisterMaster(id model.AttemptID, beat *sim.Pulse, reply model.MasterHandler) {
	s.call(id, registerMasterCall{masterCall{s, id, reply}, beat})
}

type registerMasterCall struct {
	masterCall
	beat *sim.Pulse
}

// serve lets the ApplicationMaster begin.
func (c registerMasterCall) serve() {
	rm := c.service.rm
	rm.restarts.rejoin(c.attempt, c.MasterHandler)
	a := rm.apps.attemptIn(c.attempt, attemptLaunched)
	if a == nil || a.scheduled.Stopped {
		return
	}
	a.register(c.beat)
	c.Registered(&model.RegisterResponse{
		MaxAllocation: rm.scheduler.MaxAllocationFor(&a.app.scheduled), MemoryOnly: rm.scheduler.Rules.MemoryOnly, Kept: a.inherited(),
		Profiles: c.service.profiles,
	})
}

// SizeCause implements model.SizeExplainer.
func (s *ApplicationMasterService) SizeCause(id model.AttemptID, size model.Resource) string {
	a := s.rm.apps.attemptIn(id, attemptRunning)
	if a == nil || a.scheduled.Stopped {
		return ""
	}
	return s.rm.scheduler.SizeCause(&a.app.scheduled, size)
}

// Allocate implements model.MasterService.
func (s *ApplicationMasterService) Allocate(request *model.AllocateRequest, reply model.MasterHandler) {
	if s.rm.rpc.isDirect() {
		s.allocate(request, reply)
		return
	}
	call := &allocateCall{masterCall: masterCall{s, request.Attempt, reply}, caller: s.rm.apps.attempt(request.Attempt)}
	call.request = model.AllocateRequest{Attempt: request.Attempt, Asks: slices.Clone(request.Asks), Release: slices.Clone(request.Release),
		Blacklist: slices.Clone(request.Blacklist), Unblacklist: slices.Clone(request.Unblacklist), Updates: slices.Clone(request.Updates)}
	call.noteAsksUnderWay(asksForAny(request.Asks))
	s.call(request.Attempt, call)
}

type allocateCall struct {
	masterCall
	request model.AllocateRequest
	caller  *attempt // nil if it is over
}

func (c *allocateCall) serve() {
	c.service.allocate(&c.request, c.MasterHandler)
	c.noteAsksUnderWay(false)
}

func (c *allocateCall) noteAsksUnderWay(underWay bool) {
	if a := c.caller; a != nil && a.asksUnderWay != underWay {
		a.asksUnderWay = underWay
		a.app.reviewWait()
	}
}

// allocate is an ApplicationMaster's heartbeat: releases, then asks, then the news for it.
func (s *ApplicationMasterService) allocate(request *model.AllocateRequest, reply model.MasterHandler) {
	rm := s.rm
	rm.restarts.rejoin(request.Attempt, reply)
	a := rm.apps.attemptIn(request.Attempt, attemptRunning)
	if a == nil {
		return
	}
	a.heard()
	opportunistic := a.allocateOpportunistic(request)
	if err := a.vet(request.Asks); err != nil {
		reply.Allocated(&model.AllocateResponse{Refusal: err})
		return
	}
	a.handleContainerUpdates(request.Updates)
	for _, token := range request.Release {
		s.release(token)
	}
	if rm.restarts.paused {
		a.holdAsks(request.Asks)
	} else {
		rm.scheduler.Update(a.scheduled, request.Asks)
	}
	rm.scheduler.UpdateBlacklist(a.scheduled, request.Blacklist, request.Unblacklist)
	s.takeNews(a)
	s.response.Allocated = append(s.response.Allocated, opportunistic...)
	s.response.Rejected = rm.scheduler.ProcessPlacements(a.scheduled)
	rm.events.Drain()
	reply.Allocated(&s.response)
	clear(s.response.Allocated)
	clear(s.response.Completed)
}

func (s *ApplicationMasterService) release(token *model.Container) {
	switch c := s.rm.containers.get(token); {
	case c == nil:
	case c.absent:
		c.writeOff(model.Released, model.ExitAborted)
	default:
		s.rm.scheduler.Revoke(&c.Container, model.Released)
	}
}

// takeNews fills in the response.
func (s *ApplicationMasterService) takeNews(a *attempt) {
	r, app := &s.response, a.app
	r.Allocated = a.acquireGranted(r.Allocated[:0])
	r.Headroom = s.rm.scheduler.Headroom(a.scheduled)
	r.Updated, r.UpdateErrors = nil, nil
	if a.updates != nil {
		a.pullUpdatedContainers(r)
	}
	r.Nodes = len(s.rm.scheduler.Nodes)
	r.Completed = append(r.Completed[:0], app.completed...)
	s.grouping.sort(r.Completed)
	app.completed = slices.Delete(app.completed, 0, len(app.completed))
	r.Unusable, app.unusable = app.unusable, nil
	r.Decommissioning, app.decommissioning = app.decommissioning, nil
}

// FinishMaster implements model.MasterService.
func (s *ApplicationMasterService) FinishMaster(id model.AttemptID, status model.FinalStatus, diagnostics string, reply model.MasterHandler) {
	s.call(id, finishMasterCall{masterCall{s, id, reply}, status, diagnostics})
}

type finishMasterCall struct {
	masterCall
	status      model.FinalStatus
	diagnostics string
}

// serve takes the ApplicationMaster's verdict. The answer follows when that is saved.
func (c finishMasterCall) serve() {
	rm := c.service.rm
	rm.restarts.rejoin(c.attempt, c.MasterHandler)
	a := rm.apps.attemptIn(c.attempt, attemptRunning)
	if a == nil {
		return
	}
	a.app.verdict, a.app.diagnostics = c.status, c.diagnostics
	a.app.unregistering = c.MasterHandler
	a.post(onUnregistered, nil)
	rm.events.Drain()
}
