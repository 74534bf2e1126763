package rm

import (
	"unsafe"

	"yarnsim/internal/prefetch"
	"yarnsim/model"
	"yarnsim/schedulers"
)

// This file names the records that the heartbeats of nodes and ApplicationMasters will touch. Each named
// type is one of the ResourceManager's records in one role, which decides what it leads to.

// AddRecords is for a node's heartbeat.
func (p *pace) AddRecords(q *prefetch.Queue, id uint64) { p.manager.addNode(q, model.NodeID(id)) }

// Glance is for Needs, which may ask whether a reservation still stands.
func (p *pace) Glance(id uint64) {
	n := p.manager.inService[id]
	prefetch.Head(n, unsafe.Offsetof(n.Containers))
	if c := p.manager.reservations[id]; c != nil {
		prefetch.Head(c, unsafe.Offsetof(c.Node))
	}
}

func (m *Manager) addNode(q *prefetch.Queue, id model.NodeID) {
	if n := m.node(id); n != nil {
		q.Add(n)
	}
}

func (n *node) Fetch() { prefetch.Head(n, unsafe.Offsetof(n.spec)) }

func (n *node) Follow(q *prefetch.Queue) {
	prefetch.List(n.apps)
	prefetch.List(n.endedApps)
	if n.books != nil {
		q.Add((*nodeBooks)(n.books))
	}
}

// addCleanup is for the news of an application's end.
func (m *Manager) addCleanup(id model.NodeID) {
	if n := m.node(id); n != nil {
		m.prefetch.Add((*cleanup)(n))
	}
}

type cleanup node

func (n *cleanup) Fetch() { prefetch.Head(n, unsafe.Offsetof(n.books)) }

func (n *cleanup) Follow(*prefetch.Queue) {
	prefetch.List(n.apps)
	prefetch.List(n.endedApps)
}

type nodeBooks schedulers.Node

func (n *nodeBooks) Fetch() { prefetch.Whole(n) }

func (n *nodeBooks) Follow(q *prefetch.Queue) {
	prefetch.List(n.Containers)
	q.Offer(n.Data)
}

func (c *container) Fetch() { prefetch.Whole(c) }

// Follow is for the report of its start or, if it runs, for what comes next.
func (c *container) Follow(q *prefetch.Queue) {
	if c.state == containerRunning {
		q.Add((*runningContainer)(c))
	} else {
		prefetch.Whole(c.expiry)
		prefetch.Head(c.attempt, unsafe.Offsetof(c.attempt.app))
	}
}

type runningContainer container

func (c *runningContainer) Fetch() { prefetch.Whole(c.attempt) }

// Follow is for a task's exit, and for the heartbeat of an ApplicationMaster.
func (c *runningContainer) Follow(q *prefetch.Queue) {
	a := c.attempt
	if a.master == (*container)(c) {
		q.Add((*news)(a))
	} else {
		a.manager.addNode(q, c.books.Container.Node)
	}
	if prefetch.IsNew(q, a) {
		prefetch.Whole(c.books.Request)
		q.Add((*attemptBooks)(a.books))
		q.Add(a.app)
	}
}

type attemptBooks schedulers.Attempt

func (a *attemptBooks) Fetch() { prefetch.Whole(a) }

func (a *attemptBooks) Follow(q *prefetch.Queue) {
	prefetch.Whole(a.Beat)
	q.Offer(a.Data)
}

func (a *app) Fetch() { prefetch.Head(a, unsafe.Offsetof(a.submission)) }

func (a *app) Follow(q *prefetch.Queue) {
	prefetch.List(a.completed)
	if prefetch.IsNew(q, a.books.Queue) {
		prefetch.Whole(a.books.Queue)
	}
	q.Offer(a.books.Data)
}

// news is what an attempt's ApplicationMaster is about to be told.
type news attempt

func (a *news) Fetch() { prefetch.List(a.granted) }

func (a *news) Follow(q *prefetch.Queue) {
	for _, c := range a.granted[:min(len(a.granted), mostNews)] {
		q.Add((*grant)(c))
	}
	q.Add((*completions)(a.app))
}

// mostNews is how many grants and completions of one heartbeat are fetched. More would crowd the cache.
const mostNews = 256

type grant container

func (c *grant) Fetch() { prefetch.Whole(c) }

func (c *grant) Follow(q *prefetch.Queue) {
	q.Offer(c.attempt.manager.callers[c.books.Container.Node])
}

type completions app

func (a *completions) Fetch() { prefetch.List(a.completed) }

func (a *completions) Follow(q *prefetch.Queue) {
	for _, status := range a.completed[:min(len(a.completed), mostNews)] {
		q.Add((*completion)(status.Container))
	}
}

// A completion leads to the ApplicationMaster's record of the container.
type completion model.Container

func (c *completion) Fetch()                   { prefetch.Whole(c) }
func (c *completion) Follow(q *prefetch.Queue) { q.Offer(c.AM) }
