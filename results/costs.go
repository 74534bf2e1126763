package results

import (
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// A GroupCost is what the nodes of one group cost, from each one's order until it was given back.
type GroupCost struct {
	Group     string  `json:"group"` // empty for the nodes that were listed one by one
	Nodes     int64   `json:"nodes"` // how many were ever started
	NodeHours float64 `json:"node_hours"`
	Cost      float64 `json:"cost"`
}

var _ model.RentObserver = (*Recorder)(nil)

// NodeRented implements model.RentObserver.
func (r *Recorder) NodeRented(node *model.NodeSpec, from, to sim.Time) {
	if node.CostPerHour == 0 {
		return
	}
	at := slices.IndexFunc(r.costs, func(c GroupCost) bool { return c.Group == node.Group })
	if at < 0 {
		at, r.costs = len(r.costs), append(r.costs, GroupCost{Group: node.Group})
	}
	group, hours := &r.costs[at], float64(to-from)/float64(sim.Hour)
	group.Nodes++
	group.NodeHours += hours
	group.Cost += float64(hours * node.CostPerHour)
}

func (r *Recorder) closeCosts(cluster *Cluster) {
	for _, group := range r.costs {
		cluster.Cost += group.Cost
		cluster.Groups = append(cluster.Groups, GroupCost{group.Group, group.Nodes, tidy(group.NodeHours), tidy(group.Cost)})
	}
	cluster.Cost = tidy(cluster.Cost)
}
