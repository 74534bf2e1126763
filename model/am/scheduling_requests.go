package am

import (
	"maps"
	"slices"

	"yarnsim/internal/hadoopconf/placementspec"
	"yarnsim/model"
	"yarnsim/traces"
)

// loadPlacements finds the applications that constraints name, and warns if YARN will refuse them all.
func (e *Env) loadPlacements(workload *traces.Workload) {
	e.placementHandler = model.ReadPlacementHandler(e.Settings)
	first := slices.IndexFunc(workload.Apps, func(app traces.App) bool { return app.HasPlacements() })
	if first < 0 {
		return
	}
	if e.placementHandler == model.PlacementDisabled {
		e.Settings.Warn(model.PlacementHandlerKey, "is disabled, so applications with allocation tags or constraints fail, such as %.80q; set it to scheduler",
			workload.Apps[first].ID)
	}
	e.appIDs = make(map[string]model.AppID, len(workload.Apps))
	for id := range workload.Apps {
		e.appIDs[workload.Apps[id].ID] = model.AppID(id)
	}
	e.warnOfUnknownTarget(workload)
}

// warnOfUnknownTarget finds a slip in a constraint: an application or a tag that the trace lacks.
func (e *Env) warnOfUnknownTarget(workload *traces.Workload) {
	tags := map[string]bool{}
	for i := range workload.Apps {
		if app := &workload.Apps[i]; app.HasPlacements() {
			for j := range app.Tasks {
				for _, tag := range app.Tasks[j].AllocationTags() {
					tags[tag] = true
				}
			}
		}
	}
	for app, leaf := range workload.ConstraintLeaves() {
		for _, target := range leaf.Targets {
			if _, known := e.appIDs[target.Of]; target.Namespace == placementspec.AppID && !known {
				e.Settings.Warn("", "a constraint of %.80q names the application %.80q, which the trace lacks", app.ID, target.Of)
				return
			}
			if !tags[target.Tag] {
				e.Settings.Warn("", "a constraint of %.80q names the tag %.80q, which no container carries", app.ID, target.Tag)
				return
			}
		}
	}
}

// SchedulingRequest returns what the asks for a row carry as their Scheduling. That is nil unless the
// application has allocation tags or a constraint. An attempt sets their counts as totals, under either handler.
func (m *Master) SchedulingRequest(row *traces.Tasks) *model.SchedulingRequest {
	if m.scheduling == nil {
		return nil
	}
	constraint, _ := row.Constraint() // the workload has checked it
	return &model.SchedulingRequest{Tags: row.AllocationTags(), Constraint: constraint, Apps: m.Env.appIDs}
}

// A schedulingClient stands between an attempt and the ResourceManager. It tells each handler what that
// must hear, and asks again for the containers that YARN has given up.
type schedulingClient struct {
	master   *Master
	requests map[model.RequestKey]*outstanding
	due      map[model.RequestKey]bool // to be sent in the next heartbeat
	received map[*model.Container]bool // and not yet completed
}

// outstanding is an attempt's latest ask, and for how many containers the placement processor has yet to answer.
type outstanding struct {
	model.Ask
	unanswered int32
}

// newSchedulingClient returns nil for an application that makes no scheduling requests.
func newSchedulingClient(m *Master) *schedulingClient {
	if m.Env.appIDs == nil || !m.Job.App.HasPlacements() {
		return nil
	}
	return &schedulingClient{m, map[model.RequestKey]*outstanding{}, map[model.RequestKey]bool{}, map[*model.Container]bool{}}
}

// translate replaces the attempt's asks by those to send, in the order of their keys.
func (s *schedulingClient) translate(asks []model.Ask) []model.Ask {
	for _, ask := range asks {
		if s.requests[ask.Key()] == nil {
			s.requests[ask.Key()] = &outstanding{}
		}
		s.requests[ask.Key()].Ask = ask
		s.due[ask.Key()] = true
	}
	asks = asks[:0]
	for _, key := range slices.SortedFunc(maps.Keys(s.due), model.RequestKey.Compare) {
		request := s.requests[key]
		ask := request.Ask
		if s.master.Env.placementHandler == model.PlacementByProcessor {
			ask.Count -= request.unanswered
			if ask.Count <= 0 {
				continue
			}
			request.unanswered += ask.Count
		}
		asks = append(asks, ask)
	}
	clear(s.due)
	return asks
}

func (s *schedulingClient) answered(response *model.AllocateResponse) {
	for _, c := range response.Allocated {
		s.received[c] = true
		s.settle(c.RequestKey, 1)
	}
	for _, ask := range response.Rejected {
		s.settle(ask.Key(), ask.Count)
		s.askAgain(ask.Key())
	}
	for _, status := range response.Completed {
		c := status.Container
		if c.ID.AttemptID == s.master.Container.ID.AttemptID && !s.received[c] {
			s.askForAllAgain()
		}
		delete(s.received, c)
	}
}

// settle may meet a key that only an earlier attempt has asked for.
func (s *schedulingClient) settle(key model.RequestKey, containers int32) {
	if request := s.requests[key]; request != nil {
		request.unanswered = max(request.unanswered-containers, 0)
	}
}

func (s *schedulingClient) askAgain(key model.RequestKey) {
	if request := s.requests[key]; request != nil && request.Count > 0 {
		s.due[key] = true
		s.master.Wake()
	}
}

// askForAllAgain follows a container that ended before it arrived. YARN does not restore a scheduling request then,
// and the container's status does not say which one it was for.
func (s *schedulingClient) askForAllAgain() {
	for key, request := range s.requests {
		request.unanswered = 0
		s.askAgain(key)
	}
}
