package capacity

import "yarnsim/internal/prefetch"

// This file names the records that a heartbeat will touch.

func (n *node) Fetch()                 { prefetch.Whole(n) }
func (n *node) Follow(*prefetch.Queue) {}

func (a *app) Fetch() { prefetch.Whole(a) }

func (a *app) Follow(q *prefetch.Queue) {
	q.Add(a.user)
	if prefetch.IsNew(q, a.queue) {
		q.Add(a.queue)
	}
}

func (u *user) Fetch()                 { prefetch.Whole(u) }
func (u *user) Follow(*prefetch.Queue) { prefetch.List(u.parts) }

func (q *queue) Fetch() { prefetch.Whole(q) }

func (q *queue) Follow(*prefetch.Queue) { prefetch.Whole(q.parts[0]) }
