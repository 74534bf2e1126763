package spark

import (
	"yarnsim/model/am/internal/work"
	"yarnsim/sim"
)

// An idleIndex finds those of a profile's executors that have been idle for too long and hold no unread output.
// An idle executor is in one of three places: waiting, timedOut, or pinned to a stage whose output it holds.
type idleIndex struct {
	waiting  work.SortedIndex[executor] // in the order in which they became idle
	timedOut work.SortedIndex[executor] // in order of arrival
}

func (x *idleIndex) add(e *executor) { e.idleTurn = x.waiting.Append(e) }

func (x *idleIndex) remove(e *executor) {
	x.waiting.Remove(e.idleTurn)
	x.timedOut.Remove(e.number)
}

// expire moves the executors that have been idle since a time, or longer, to timedOut. It returns the one
// that will follow them next, or nil.
func (x *idleIndex) expire(since sim.Time) *executor {
	for e := x.waiting.First(); e != nil; e = x.waiting.First() {
		s := e.unreadOutput()
		switch {
		case s != nil:
			s.pinned = append(s.pinned, e)
		case e.idleSince <= since:
			x.timedOut.Put(e.number, e)
		default:
			return e
		}
		x.waiting.Remove(e.idleTurn)
	}
	return nil
}

// unpin has the executors wait again that a stage's output kept, once that has been read.
func (s *stage) unpin() {
	for _, e := range s.pinned {
		if e.isIdle() {
			e.profile.idle.waiting.Put(e.idleTurn, e)
		}
	}
	s.pinned = nil
}
