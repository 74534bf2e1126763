package fair

import (
	"math"

	"yarnsim/model"
	"yarnsim/schedulers"
)

// A need is the least that a node must offer before a heartbeat can change anything in a part of
// the tree. It may be too low, but never too high: every change lowers it at once, up to the root,
// and a walk that finds nothing raises it again on its way back.
type need struct {
	// size is at most every size that is asked for.
	size model.Resource
	// busySize is at most every size that acts on a node without room: it may reserve, or it counts its offers.
	busySize model.Resource
	// The sizes leave out AMs whose share goes by the cluster's unused vcores, and waits for more of
	// them. So they hold only while fewer than reopensAt are unused.
	reopensAt int64
}

var needsNothing = need{model.Unbounded(), model.Unbounded(), math.MaxInt64}

func (n *need) include(o *need) {
	n.size = n.size.Min(o.size)
	n.busySize = n.busySize.Min(o.busySize)
	n.reopensAt = min(n.reopensAt, o.reopensAt)
}

func (n *need) includeQueue(q *queue) { n.includeWithin(&q.need, q) }

// includeWithin includes as much of another need as a queue's maximum leaves.
func (n *need) includeWithin(o *need, q *queue) {
	if !q.capped {
		n.include(o)
		return
	}
	room, left := q.max.Minus(q.Used), *o
	if !left.busySize.FitsIn(room) {
		left.busySize = model.Unbounded()
	}
	if !left.size.FitsIn(room) {
		left.size = model.Unbounded()
	}
	n.include(&left)
}

// isMetBy reports whether a node is worth offering, when maxima allow containers of up to room.
func (n *need) isMetBy(node *schedulers.Node, room model.Resource, unusedVCores int64) bool {
	return n.size.FitsIn(node.Free) && n.size.FitsIn(room) || n.busySize.FitsIn(room) || unusedVCores >= n.reopensAt
}
