package am

import (
	"yarnsim/internal/prefetch"
	"yarnsim/model"
)

// This file names the records that a heartbeat will touch.

func (b *masterBeat) Fetch() { prefetch.Whole(b) }

func (b *masterBeat) Follow(q *prefetch.Queue) {
	prefetch.Whole(b.Job)
	q.Offer(b.attempt)
	q.Add((*ownToken)(b.Container))
}

// ownToken leads to the ResourceManager's records of the attempt.
type ownToken model.Container

func (t *ownToken) Fetch()                   { prefetch.Whole(t) }
func (t *ownToken) Follow(q *prefetch.Queue) { q.Offer(t.RM) }
