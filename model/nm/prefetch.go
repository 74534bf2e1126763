package nm

import (
	"unsafe"

	"yarnsim/internal/prefetch"
	"yarnsim/model/internal/records"
)

// This file names the records that the NodeManagers' frequent events will touch.

func (c *container) Fetch() { prefetch.Whole(c) }

// Follow is for the container's exit, which makes its node heartbeat.
func (c *container) Follow(q *prefetch.Queue) {
	prefetch.Whole(c.app)
	q.Add(c.node)
	q.Offer(c.process)
	q.Add((*records.Token)(c.token))
}

// Fetch leaves out the fields that only faults touch.
func (n *node) Fetch() { prefetch.Head(n, unsafe.Offsetof(n.whenBack)) }

// Follow is for a heartbeat.
func (n *node) Follow(q *prefetch.Queue) {
	prefetch.List(n.containers)
	prefetch.List(n.ended)
	prefetch.List(n.apps.ids)
	prefetch.List(n.apps.apps)
	if len(n.started) > 0 {
		q.Add((*starts)(n))
	}
	prefetch.Whole(n.updater)
}

// starts are the containers that a node will report as started.
type starts node

func (s *starts) Fetch() { prefetch.List(s.started) }

func (s *starts) Follow(q *prefetch.Queue) {
	for _, c := range s.started {
		q.Add((*records.Token)(c))
	}
}

func (u *updater) Fetch() { prefetch.Head(u, unsafe.Offsetof(u.status)) }

// Follow is for the start of a container.
func (u *updater) Follow(q *prefetch.Queue) { q.Add((*startingNode)(u.node)) }

// A startingNode is about to start a container.
type startingNode node

func (n *startingNode) Fetch() { (*node)(n).Fetch() }

func (n *startingNode) Follow(*prefetch.Queue) {
	prefetch.List(n.containers)
	prefetch.List(n.started)
	prefetch.List(n.apps.ids)
	prefetch.List(n.apps.apps)
}
