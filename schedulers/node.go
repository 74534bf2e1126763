package schedulers

import (
	"slices"

	"yarnsim/internal/hadoopconf/placementspec"
	"yarnsim/model"
	"yarnsim/sim"
)

// A Node is a machine as the scheduler sees it: Hadoop's SchedulerNode. One that leaves and comes
// back is a new Node with the same ID.
type Node struct {
	Free        model.Resource
	Reservation *Container
	Partition   *Partition
	ID          model.NodeID
	Host, Rack  model.ResourceName
	// Decommissioning nodes shrink at each heartbeat to what they run, but only after the policy's turn.
	Decommissioning bool
	// Removed is set on a node that has left the cluster.
	Removed bool
	// Deactivated is set, just before that, if the ResourceManager has forgotten it too. It remembers an unhealthy one.
	Deactivated bool
	// Unheard is set while its heartbeats do not reach the scheduler, as those of an unhealthy node that is draining.
	Unheard bool

	changed bool
	shrunk  bool // it was made smaller under its containers, so it may be overcommitted
	leaving bool // it is being removed, or has been

	Total model.Resource
	// Containers holds what takes room there, oldest first. That includes those that have Ended
	// and whose exit the node has yet to report.
	Containers []*Container
	Beat       *sim.Pulse
	LastHeard  sim.Time   // while it is Unheard
	lastSeen   nodeRoom   // by the wait causes
	updates    []*Request // for room that has yet to join one of its containers
	Name       string
	DataCentre string
	Attributes placementspec.Attributes
}

// A Partition is the nodes with one label. The default one has no name.
type Partition struct {
	Name        string
	Index       int // in Cluster.Partitions
	Exclusive   bool
	Nodes       int
	Total, Held model.Resource
	inResults   string
}

// Partition returns the partition with a label, which is made if need be.
func (c *Cluster) Partition(label string) *Partition {
	for _, p := range c.Partitions {
		if p.Name == label {
			return p
		}
	}
	shared := slices.Contains(c.Settings.List(model.NonExclusiveLabelsKey), label)
	p := &Partition{Name: label, Index: len(c.Partitions), Exclusive: !shared, inResults: c.nameInResults(label)}
	c.Partitions = append(c.Partitions, p)
	return p
}

// hold takes room on a node, or gives it back if the size is negative.
func (c *Cluster) hold(node *Node, size model.Resource) {
	node.Free = node.Free.Minus(size)
	node.Partition.Held = node.Partition.Held.Plus(size)
	c.Held = c.Held.Plus(size)
	c.nodeChanged(node)
}

// AddNode puts a node into service.
func (d *Driver) AddNode(id model.NodeID, spec model.NodeSpec, beat *sim.Pulse) *Node {
	spec = d.stored.describe(id, spec)
	host := d.Topology.Add(spec)
	node := &Node{ID: id, Name: spec.Name, Host: host, Rack: d.Topology.Rack(host), Partition: d.Partitions[0], Beat: beat,
		DataCentre: spec.DataCentre, Attributes: spec.Attributes}
	if d.Rules.Partitions {
		node.Partition = d.Partition(spec.Label)
	}
	node.Partition.Nodes++
	d.Nodes = append(d.Nodes, node)
	d.setSize(node, spec.Capacity)
	d.policy.NodeAdded(node)
	return node
}

// ResizeNode changes what a node offers. Its containers stay. As in Hadoop, it then counts as the newest node.
func (d *Driver) ResizeNode(node *Node, size model.Resource) {
	was := node.Total
	if size != was {
		d.Nodes = append(without(d.Nodes, node), node)
	}
	d.setSize(node, size)
	d.noteOvercommit(node)
	d.hooks.nodeResized(node, was)
}

// SetDecommissioning begins or ends the draining of a node.
func (d *Driver) SetDecommissioning(node *Node, decommissioning bool) {
	node.Decommissioning = decommissioning
	d.Changes++
}

// SetUnheard is called in a node's heartbeat, and says whether that one is kept from the scheduler.
func (d *Driver) SetUnheard(node *Node, unheard bool) {
	if node.Unheard != unheard {
		node.Unheard = unheard
		node.LastHeard = node.Beat.LastBeforeNow()
		d.Changes++
		if unheard {
			d.NodeFellSilent(node)
		}
	}
}

// NodeFellSilent is called when the policy is to get no more heartbeats of a node, for now.
func (d *Driver) NodeFellSilent(node *Node) {
	for _, h := range d.hooks {
		if h.NodeFellSilent != nil {
			h.NodeFellSilent(node)
		}
	}
}

func (d *Driver) noteOvercommit(node *Node) {
	if !d.Fits(model.Resource{}, node.Free) {
		node.shrunk = true
	}
}

// RemoveNode takes a node out of service. Its containers are lost.
func (d *Driver) RemoveNode(node *Node) {
	node.leaving = true
	for _, c := range slices.Clone(node.Containers) {
		d.Exited(c, model.Lost, model.ExitAborted)
	}
	if node.Reservation != nil {
		d.Exited(node.Reservation, model.Lost, model.ExitAborted)
	}
	d.Nodes = without(d.Nodes, node)
	node.Removed = true
	node.Partition.Nodes--
	was := node.Total
	d.setSize(node, model.Resource{})
	node.Total, node.Free = was, was // the policy still needs to know what has gone
	d.policy.NodeRemoved(node)
}

func (d *Driver) setSize(node *Node, size model.Resource) {
	was := node.Total
	change := size.Minus(was)
	node.Total = size
	node.Free = node.Free.Plus(change)
	node.Partition.Total = node.Partition.Total.Plus(change)
	d.Total = d.Total.Plus(change)
	if !was.FitsIn(size) {
		d.findLargestNode()
	}
	d.largestNode = d.largestNode.Max(size)
	d.nodeChanged(node)
	d.changed.everything = true
	d.ReconsiderPlans()
}

// findLargestNode follows the shrinking of a node. Mostly the first few show that the largest size still exists.
func (d *Driver) findLargestNode() {
	var largest model.Resource
	for _, node := range d.Nodes {
		largest = largest.Max(node.Total)
		if largest == d.largestNode {
			break
		}
	}
	d.largestNode = largest
}

// without removes an item that is in a list.
func without[T comparable](list []T, item T) []T {
	i := slices.Index(list, item)
	return slices.Delete(list, i, i+1)
}
