package fair

import (
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/schedulers/internal/ties"
)

// assignAmongWeightless is assignContainer for a reservable queue of which some child has no weight, as a booking
// often has for a part of its window.
func (p *fsParentQueue) assignAmongWeightless(o *offer) bool {
	children := slices.Collect(p.childrenToOffer(o))
	if len(children) > 1 && p.Policy == fairconf.DRF {
		children = slices.DeleteFunc(p.childrenByTree(), func(child *fsQueue) bool { return !slices.Contains(children, child) })
	}
	for _, child := range children {
		if child.assignContainer(o) {
			return true
		}
	}
	return false
}

// childrenByTree sorts as Hadoop does. Under drf an empty queue without weight ties with every other, and then names
// decide. That is no order, so the outcome depends on the shape of the tree.
func (p *fsParentQueue) childrenByTree() []*fsQueue {
	tiesWithAll := func(q *fsQueue) bool { return q.Weight == 0 && q.Used.IsZero() }
	tree := ties.Tree[*fsQueue]{Compare: func(a, b *fsQueue) int {
		var x, y sortKey
		a.setSortKey(&x)
		b.setSortKey(&y)
		switch {
		case x.figures[0] == notNeedy && y.figures[0] == notNeedy && (tiesWithAll(a) || tiesWithAll(b)):
			return strings.Compare(a.Path, b.Path)
		case x.before(&y):
			return -1
		}
		return 1
	}}
	for _, child := range p.children {
		tree.Add(child)
	}
	return tree.Items()
}
