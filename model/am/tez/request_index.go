package tez

import "yarnsim/model/am/internal/work"

// A requestIndex knows which vertices ask for containers, and which are blocked: they descend from one that asks.
//
// It follows a vertex only once that, or one of its descendants, has been looked up. So a change
// costs nothing in the part of a DAG that has yet to be reached, however long that is.
type requestIndex struct {
	nodes     []requestNode              // by vertex
	asking    work.SortedIndex[vertex]   // by priority
	unblocked []work.SortedIndex[vertex] // those of them that are not blocked, by shape and then by priority
	blocked   int                        // of the vertices that are followed
}

type requestNode struct {
	followed, asking bool
	blockers         int       // its sources that ask or are blocked
	sinks            []*vertex // those that are followed
}

func (n *requestNode) blocksSinks() bool { return n.asking || n.blockers > 0 }

func newRequestIndex(p *plan) *requestIndex {
	return &requestIndex{nodes: make([]requestNode, len(p.vertices)), unblocked: make([]work.SortedIndex[vertex], p.shapes)}
}

// isBlocked reports whether any ancestor of a vertex asks.
func (x *requestIndex) isBlocked(v *vertex) bool { return x.follow(v).blockers > 0 }

// firstUnblocked returns the first vertex that asks for a shape of container and is not blocked, or nil.
func (x *requestIndex) firstUnblocked(shape int) *vertex { return x.unblocked[shape].First() }

func (x *requestIndex) setAsking(v *vertex, asking bool) {
	n := x.follow(v)
	blockedSinks := n.blocksSinks()
	n.asking = asking
	if asking {
		x.asking.Put(int64(v.priority), v)
	} else {
		x.asking.Remove(int64(v.priority))
	}
	x.passOn(v, blockedSinks)
}

func (x *requestIndex) follow(v *vertex) *requestNode {
	n := &x.nodes[v.index]
	if n.followed {
		return n
	}
	n.followed = true
	for _, source := range v.sources {
		above := x.follow(source)
		above.sinks = append(above.sinks, v)
		if above.blocksSinks() {
			x.addBlockers(v, 1)
		}
	}
	return n
}

func (x *requestIndex) addBlockers(v *vertex, by int) {
	n := &x.nodes[v.index]
	blockedSinks := n.blocksSinks()
	if n.blockers == 0 {
		x.blocked++
	}
	n.blockers += by
	if n.blockers == 0 {
		x.blocked--
	}
	x.passOn(v, blockedSinks)
}

// passOn files a vertex that has changed, and tells its sinks if it has begun or ceased to block them.
func (x *requestIndex) passOn(v *vertex, blockedSinks bool) {
	n := &x.nodes[v.index]
	if n.asking && n.blockers == 0 {
		x.unblocked[v.shape].Put(int64(v.priority), v)
	} else {
		x.unblocked[v.shape].Remove(int64(v.priority))
	}
	if n.blocksSinks() == blockedSinks {
		return
	}
	by := 1
	if blockedSinks {
		by = -1
	}
	for _, sink := range n.sinks {
		x.addBlockers(sink, by)
	}
}
