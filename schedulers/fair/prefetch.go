package fair

import "yarnsim/internal/prefetch"

// This file names the records that a heartbeat will touch.

func (a *app) Fetch() { prefetch.Whole(a) }

func (a *app) Follow(q *prefetch.Queue) {
	prefetch.List(a.Requests)
	if prefetch.IsNew(q, a.queue) {
		q.Add(a.queue)
	}
}

func (q *queue) Fetch() { prefetch.Whole(q) }

func (q *queue) Follow(ahead *prefetch.Queue) { ahead.Add((*lines)(q)) }

// lines are those of a leaf.
type lines queue

func (l *lines) Fetch() { prefetch.List(l.lines) }

func (l *lines) Follow(q *prefetch.Queue) {
	for _, each := range l.lines {
		q.Add(each)
	}
}

func (l *line) Fetch()                 { prefetch.Whole(l) }
func (l *line) Follow(*prefetch.Queue) { prefetch.List(l.apps) }
