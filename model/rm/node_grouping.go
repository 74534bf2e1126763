package rm

import (
	"cmp"
	"slices"

	"yarnsim/model"
)

// A nodeGrouping orders completed containers as Hadoop hands them over: by node, and the nodes as they first came.
type nodeGrouping struct {
	ranks []uint64 // by node; those up to base are from earlier lists
	base  uint64
}

func (g *nodeGrouping) sort(statuses []model.ContainerStatus) {
	if len(statuses) < 3 {
		return
	}
	last, grouped := g.base, true
	for _, status := range statuses {
		node := status.Container.Node
		g.ranks = grown(g.ranks, int(node))
		if g.ranks[node] <= g.base {
			last++
			g.ranks[node] = last
		}
		grouped = grouped && g.ranks[node] == last
	}
	g.base = last
	if !grouped {
		slices.SortStableFunc(statuses, func(a, b model.ContainerStatus) int {
			return cmp.Compare(g.ranks[a.Container.Node], g.ranks[b.Container.Node])
		})
	}
}
