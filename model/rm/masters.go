package rm

import (
	"cmp"
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// attemptIn returns the attempt if it is its application's latest, and in the given state.
func (m *Manager) attemptIn(id model.AttemptID, state attemptState) *attempt {
	if app := m.app(id.App); app != nil && app.attempt.books.ID == id && app.attempt.state == state {
		return app.attempt
	}
	return nil
}

// RegisterMaster lets an ApplicationMaster begin.
func (m *Manager) RegisterMaster(id model.AttemptID, beat *sim.Pulse, reply model.MasterHandler) {
	a := m.attemptIn(id, attemptLaunched)
	if a == nil {
		return
	}
	a.books.Beat = beat
	a.liveness.follow(beat)
	a.post(onRegistered, nil)
	m.dispatcher.Drain()
	reply.Registered(&model.RegisterResponse{MaxAllocation: m.books.MaxAllocationFor(&a.app.books), MemoryOnly: m.books.Rules.MemoryOnly})
}

// Allocate is an ApplicationMaster's heartbeat: releases, then asks, then the news for it.
func (m *Manager) Allocate(request *model.AllocateRequest, reply model.MasterHandler) {
	a := m.attemptIn(request.Attempt, attemptRunning)
	if a == nil {
		return
	}
	a.liveness.heard(a.books.Beat)
	if err := m.books.Vet(&a.app.books, request.Asks); err != nil {
		reply.Allocated(&model.AllocateResponse{Refusal: err})
		return
	}
	for _, token := range request.Release {
		m.books.Revoke(&containerOf(token).books, model.Released)
	}
	m.books.Update(&a.books, request.Asks)
	m.books.SetBlacklist(&a.books, request.Blacklist, request.Unblacklist)

	r := &m.response
	r.Allocated = a.fetchGranted(r.Allocated[:0])
	r.Headroom, r.Nodes = m.policy.Headroom(&a.books).Max(model.Resource{}), len(m.books.Nodes)
	r.Completed = m.grouping.byNode(append(r.Completed[:0], a.completed...))
	clear(a.completed)
	a.completed = a.completed[:0]
	r.Unusable, a.app.unusable = a.app.unusable, nil
	m.dispatcher.Drain()
	reply.Allocated(r)
}

// FinishMaster takes an ApplicationMaster's verdict.
func (m *Manager) FinishMaster(id model.AttemptID, status model.FinalStatus, diagnostics string, reply model.MasterHandler) {
	a := m.attemptIn(id, attemptRunning)
	if a == nil {
		return
	}
	a.app.verdict, a.app.diagnostics = status, diagnostics
	a.post(onUnregistered, nil)
	m.dispatcher.Drain()
	reply.Unregistered()
}

func (a *attempt) fetchGranted(tokens []*model.Container) []*model.Container {
	for _, c := range a.granted {
		if !c.books.Ended {
			c.fire(onContainerAcquired)
			tokens = append(tokens, c.token())
		}
	}
	clear(a.granted)
	a.granted = a.granted[:0]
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
