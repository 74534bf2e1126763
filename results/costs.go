package results

import (
	"cmp"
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

// A rental is a stretch of time, from the window's start on, for which a node is paid.
type rental struct {
	group            string
	size             model.Resource
	cores, bandwidth float64
	costPerHour      float64
	from, to         sim.Time
}

var _ model.RentObserver = (*Recorder)(nil)

// NodeRented implements model.RentObserver.
func (r *Recorder) NodeRented(node *model.NodeSpec, from, to sim.Time) {
	if to >= r.measureFrom {
		r.rentals = append(r.rentals, rental{node.Group, node.Capacity, node.RealCores(), node.Bandwidth(), node.CostPerHour, max(from, r.measureFrom), to})
	}
}

// closeRentals returns the nodes that were paid for, and their amount of each resource type. A node that
// boots, drains or is broken counts in full.
func (r *Recorder) closeRentals(end sim.Time) (nodes curve, amounts []curve) {
	type change struct {
		time sim.Time
		sign int64
		size *model.Resource
	}
	changes := make([]change, 0, 2*len(r.rentals))
	for i := range r.rentals {
		rented := &r.rentals[i]
		changes = append(changes, change{rented.from, +1, &rented.size}, change{rented.to, -1, &rented.size})
	}
	slices.SortFunc(changes, func(a, b change) int { return cmp.Compare(a.time, b.time) })
	var count gauge
	gauges := make([]gauge, len(r.resources))
	for _, c := range changes {
		count.add(c.time, c.sign)
		for i := range gauges {
			gauges[i].add(c.time, c.sign*c.size.Amount(i))
		}
	}
	for i := range gauges {
		amounts = append(amounts, gauges[i].close(end))
	}
	return count.close(end), amounts
}

func (r *Recorder) closeCosts(cluster *Cluster) {
	for _, rented := range r.rentals {
		if rented.costPerHour == 0 {
			continue
		}
		at := slices.IndexFunc(cluster.Groups, func(c GroupCost) bool { return c.Group == rented.group })
		if at < 0 {
			at = len(cluster.Groups)
			cluster.Groups = append(cluster.Groups, GroupCost{Group: rented.group})
		}
		group := &cluster.Groups[at]
		hours := float64(rented.to-rented.from) / float64(sim.Hour)
		group.Nodes++
		group.NodeHours += hours
		group.Cost += float64(hours * rented.costPerHour)
	}
	for i := range cluster.Groups {
		group := &cluster.Groups[i]
		cluster.Cost += group.Cost
		group.NodeHours, group.Cost = tidy(group.NodeHours), tidy(group.Cost)
	}
	cluster.Cost = tidy(cluster.Cost)
}
