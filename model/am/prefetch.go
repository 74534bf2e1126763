package am

import (
	"yarnsim/internal/prefetch"
	"yarnsim/model/internal/records"
)

// This file names the records that a heartbeat will touch.

func (b *masterBeat) Fetch() { prefetch.Whole(b) }

func (b *masterBeat) Follow(q *prefetch.Queue) {
	prefetch.Whole(b.Job)
	q.Offer(b.attempt)
	q.Add((*records.Token)(b.Container))
}
