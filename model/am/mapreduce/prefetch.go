package mapreduce

import (
	"unsafe"

	"yarnsim/internal/prefetch"
)

// This file names the records that a heartbeat and a task's exit will touch.

func (j *job) Fetch() { prefetch.Whole(j) }

func (j *job) Follow(*prefetch.Queue) {
	prefetch.Whole(j.master)
	prefetch.Whole(j.maps.scheduled.first)
}

func (r *run) Fetch()                   { prefetch.Whole(r) }
func (r *run) Follow(q *prefetch.Queue) { q.Add((*exitingAttempt)(r.attempt)) }

func (a *attempt) Fetch() { prefetch.Whole(a) }

// Follow is for the news that the attempt's container has ended.
func (a *attempt) Follow(*prefetch.Queue) {
	prefetch.Whole(a.task)
	prefetch.Whole(a.run)
}

type exitingAttempt attempt

func (a *exitingAttempt) Fetch()                   { prefetch.Whole(a) }
func (a *exitingAttempt) Follow(q *prefetch.Queue) { q.Add(a.task) }

func (t *task) Fetch() { prefetch.Head(t, unsafe.Offsetof(t.first)) }

func (t *task) Follow(q *prefetch.Queue) {
	if prefetch.IsNew(q, t.row) {
		q.Add(t.row)
	}
}

func (r *row) Fetch()                   { prefetch.Whole(r) }
func (r *row) Follow(q *prefetch.Queue) { q.Add(r.phase) }

func (p *phase) Fetch()                   { prefetch.Head(p, unsafe.Offsetof(p.name)) }
func (p *phase) Follow(q *prefetch.Queue) { q.Add(p.job) }
