package simple

import (
	"cmp"
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
)

// A roomIndex holds the usable nodes that have room for the smallest container, in order of ID.
type roomIndex []*schedulers.Node

// from returns where the nodes with an ID, or a higher one, begin.
func (x roomIndex) from(id model.NodeID) (position int, found bool) {
	return slices.BinarySearchFunc(x, id, func(node *schedulers.Node, id model.NodeID) int { return cmp.Compare(node.ID, id) })
}

func (x *roomIndex) file(node *schedulers.Node, hasRoom bool) {
	switch i, listed := x.from(node.ID); {
	case hasRoom && !listed:
		*x = slices.Insert(*x, i, node)
	case !hasRoom && listed:
		*x = slices.Delete(*x, i, i+1)
	}
}

// all lets the loop fill the node that it holds.
func (x *roomIndex) all(yield func(*schedulers.Node) bool) {
	for i := 0; i < len(*x); {
		node := (*x)[i]
		if !yield(node) {
			return
		}
		if i < len(*x) && (*x)[i] == node {
			i++
		}
	}
}
