package results

import (
	"math"

	"yarnsim/model"
	"yarnsim/sim"
)

// The nodes table has a series for each group of neighbouring nodes.
const (
	// startingNodeGroups bounds the groups of the nodes that a cluster starts with. Later nodes form groups of the same size.
	startingNodeGroups = 100
	// maxNodeSeries bounds the series, however many nodes come and go. Beyond it, neighbouring groups are joined.
	maxNodeSeries = 1000
)

type nodeRecord struct {
	name, subCluster string
	active           bool
	capacity         model.Resource // what the scheduler counts, which shrinks as the node drains
	// rented is its size as a machine. size is that or what an event has made of it, however far it has drained.
	rented, size model.Resource
	// price is what a megabyte of it costs for a millisecond.
	price float64
}

// A nodeGroup follows the memory and the vcores of some neighbouring nodes.
type nodeGroup struct{ used, capacity [2]gauge }

func (t *tally) groupOf(node model.NodeID) *nodeGroup { return &t.groups[int(node)/t.groupSize] }

func (t *tally) changeNode(now sim.Time, report *model.NodeReport) {
	for int(report.ID) >= len(t.nodes) {
		if len(t.nodes)%t.groupSize == 0 {
			t.groups = append(t.groups, nodeGroup{})
		}
		t.nodes = append(t.nodes, nodeRecord{})
	}
	node := &t.nodes[report.ID]
	if node.name == "" { // its first report has its full size
		node.name, node.subCluster = report.Name, report.SubCluster
		node.rented = report.Capacity
		node.price = report.CostPerHour / float64(sim.Hour) / float64(max(1, report.Capacity.Memory))
	}
	t.advanceIdle(now)
	t.countNode(now, report.ID, -1)
	node.active = report.Active
	node.capacity = report.Capacity
	if !report.Decommissioning {
		node.size = report.Capacity
	}
	t.countNode(now, report.ID, +1)
}

// countNode adds an active node to the totals, or takes it out.
func (t *tally) countNode(now sim.Time, id model.NodeID, sign int64) {
	node := &t.nodes[id]
	if !node.active {
		return
	}
	t.activeNodes.add(now, sign)
	t.noteSize(Size{Time: now, ActiveNodes: sign, Active: node.capacity.Times(int(sign)), Paid: node.size.Minus(node.rented).Times(int(sign))})
	for i := range t.capacity {
		t.capacity[i].add(now, sign*node.capacity.Amount(i))
		t.resized[i].add(now, sign*(node.size.Amount(i)-node.rented.Amount(i)))
	}
	t.groupOf(id).capacity[0].add(now, sign*node.size.Memory)
	t.groupOf(id).capacity[1].add(now, sign*node.size.VCores)
}

// closeNodes returns the series of the nodes table.
func (t *tally) closeNodes(end sim.Time) (series []NodeSeries) {
	joined := divideUp(len(t.groups), maxNodeSeries)
	for from := 0; from < len(t.groups); from += joined {
		to := min(from+joined, len(t.groups))
		nodes := t.nodes[from*t.groupSize : min(to*t.groupSize, len(t.nodes))]
		series = append(series, NodeSeries{
			First:       nodes[0].name,
			Last:        nodes[len(nodes)-1].name,
			Nodes:       int64(len(nodes)),
			Utilisation: closeGroups(t.groups[from:to], 0, end),
			VCores:      closeGroups(t.groups[from:to], 1, end),
		})
	}
	return series
}

// closeGroups returns the share of the groups' memory or vcores that was in use in each interval, or NaN where they had none.
func closeGroups(groups []nodeGroup, resource int, end sim.Time) []float64 {
	used := make([]float64, intervalsUpTo(end))
	capacity := make([]float64, len(used))
	for i := range groups {
		groups[i].used[resource].close(end).addAreasTo(used)
		groups[i].capacity[resource].close(end).addAreasTo(capacity)
	}
	shares := areasToMeans(used, end)
	for i, whole := range areasToMeans(capacity, end) {
		if whole == 0 {
			shares[i] = math.NaN()
		} else {
			shares[i] = ratio(shares[i], whole)
		}
	}
	return shares
}

func divideUp(n, divisor int) int { return (n + divisor - 1) / divisor }
