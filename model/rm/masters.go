package rm

import (
	"cmp"
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// attempt returns an attempt if it is its application's latest.
func (m *Manager) attempt(id model.AttemptID) *attempt {
	if app := m.app(id.App); app != nil && app.attempt.books.ID == id {
		return app.attempt
	}
	return nil
}

func (m *Manager) attemptIn(id model.AttemptID, state attemptState) *attempt {
	if a := m.attempt(id); a != nil && a.state == state {
		return a
	}
	return nil
}

// registerMaster lets an ApplicationMaster begin.
func (m *Manager) registerMaster(id model.AttemptID, beat *sim.Pulse, reply model.MasterHandler) {
	m.rejoin(id, reply)
	a := m.attemptIn(id, attemptLaunched)
	if a == nil || a.books.Stopped {
		return
	}
	a.register(beat)
	reply.Registered(&model.RegisterResponse{MaxAllocation: m.books.MaxAllocationFor(&a.app.books), MemoryOnly: m.books.Rules.MemoryOnly, Kept: a.inherited()})
}

// allocate is an ApplicationMaster's heartbeat: releases, then asks, then the news for it.
func (m *Manager) allocate(request *model.AllocateRequest, reply model.MasterHandler) {
	m.rejoin(request.Attempt, reply)
	a := m.attemptIn(request.Attempt, attemptRunning)
	if a == nil {
		return
	}
	a.heard()
	if err := a.vet(request.Asks); err != nil {
		reply.Allocated(&model.AllocateResponse{Refusal: err})
		return
	}
	for _, token := range request.Release {
		c := containerOf(token)
		c.writeOff(model.Released, model.ExitAborted)
		m.books.Revoke(&c.books, model.Released)
	}
	if m.paused {
		a.holdAsks(request.Asks)
	} else {
		m.books.Update(a.books, request.Asks)
	}
	m.books.SetBlacklist(a.books, request.Blacklist, request.Unblacklist)

	r := &m.response
	r.Allocated = a.fetchGranted(r.Allocated[:0])
	r.Headroom, r.Nodes = m.books.Headroom(a.books), len(m.books.Nodes)
	r.Completed = m.grouping.byNode(append(r.Completed[:0], a.app.completed...))
	m.exitLists.Empty(&a.app.completed)
	r.Unusable, a.app.unusable = a.app.unusable, nil
	m.dispatcher.Drain()
	reply.Allocated(r)
	clear(r.Allocated)
	clear(r.Completed)
}

// heard notes a heartbeat. If it comes late, the ApplicationMaster may have stopped them since.
func (a *attempt) heard() {
	if a.books.Beat.Running() {
		a.liveness.heard(a.books.Beat)
	}
}

// vet leaves for later the asks that are held during a pause.
func (a *attempt) vet(asks []model.Ask) (refusal error) {
	switch r := a.recovery; {
	case r != nil && r.refusal != nil:
		refusal, r.refusal = r.refusal, nil
	case !a.manager.paused:
		refusal = a.manager.books.Vet(&a.app.books, asks)
	}
	return refusal
}

// finishMaster takes an ApplicationMaster's verdict, and answers when that is saved.
func (m *Manager) finishMaster(id model.AttemptID, status model.FinalStatus, diagnostics string, reply model.MasterHandler) {
	m.rejoin(id, reply)
	a := m.attemptIn(id, attemptRunning)
	if a == nil {
		return
	}
	a.app.verdict, a.app.diagnostics, a.app.unregistering = status, diagnostics, reply
	a.post(onUnregistered, nil)
	m.dispatcher.Drain()
}

func (a *attempt) fetchGranted(tokens []*model.Container) []*model.Container {
	for _, c := range a.granted {
		if !c.books.Ended {
			c.fire(onContainerAcquired)
			tokens = append(tokens, c.token())
		}
	}
	a.manager.grantLists.Empty(&a.granted)
	return tokens
}

// A grouping orders completed containers as Hadoop hands them over: by node, and the nodes as they first came.
type grouping struct {
	ranks []uint64 // by node; those up to base are stale
	base  uint64
}

func (g *grouping) byNode(statuses []model.ContainerStatus) []model.ContainerStatus {
	if len(statuses) < 3 {
		return statuses
	}
	last, grouped := g.base, true
	for _, status := range statuses {
		node := status.Container.Node
		if g.ranks = grown(g.ranks, int(node)); g.ranks[node] <= g.base {
			last++
			g.ranks[node] = last
		}
		grouped = grouped && g.ranks[node] == last
	}
	if g.base = last; !grouped {
		slices.SortStableFunc(statuses, func(a, b model.ContainerStatus) int {
			return cmp.Compare(g.ranks[a.Container.Node], g.ranks[b.Container.Node])
		})
	}
	return statuses
}
