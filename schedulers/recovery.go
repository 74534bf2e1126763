package schedulers

import (
	"maps"
	"slices"

	"yarnsim/model"
)

// A Recoverer is a Scheduler with totals of its own, which must count the containers that it did not
// grant: those that a node reports to a restarted ResourceManager, and those that an attempt inherits.
//
// To a policy, a restart is the end of every container and attempt and the removal of every node. Its
// applications stay. Then the attempts are added again, with AM set if they had one, and the nodes follow.
type Recoverer interface {
	// ContainerRecovered is called after the books show the container. No limit has been checked.
	ContainerRecovered(c *Container)
}

// Forget takes a container that goes on running off the books. The Host is not told.
func (d *Driver) Forget(c *Container) {
	c.Ended = true
	c.Attempt.unlink(c)
	d.use(c.Attempt, c.Size.Times(-1), -1)
	d.free(c)
	d.policy.ContainerEnded(c)
}

// Recover puts a forgotten container on the books of an attempt. It makes a new record, so that whatever
// the policy had planned for the old one comes to nothing.
func (d *Driver) Recover(a *Attempt, node *Node, was *Container) *Container {
	c := d.host.NewContainer()
	record := c.RM
	c.Container = was.Container
	c.RM, c.Attempt, c.Node, c.Since, c.Locality, c.Fetched, c.Running = record, a, node, was.Since, was.Locality, true, true
	if c.Request = a.requestFor(was.Priority, was.IsAM()); c.Request.Partition == nil {
		c.Request.Size, c.Request.Partition = was.Size, was.Request.Partition
	}
	if was.IsAM() {
		a.AM = c
	}
	node.Containers = append(node.Containers, c)
	d.hold(node, c.Size)
	node.shrunk = node.shrunk || !d.Fits(model.Resource{}, node.Free)
	a.link(c)
	d.use(a, c.Size, 1)
	if recoverer, ok := d.policy.(Recoverer); ok {
		recoverer.ContainerRecovered(c)
	}
	return c
}

// Resumed returns a record with which a removed attempt can be added again. It asks for nothing.
func (a *Attempt) Resumed() *Attempt {
	return &Attempt{ID: a.ID, App: a.App, AM: a.AM, lastNumber: a.lastNumber, blacklist: maps.Clone(a.blacklist)}
}

// Asks returns the asks that would restore the attempt's requests.
func (a *Attempt) Asks() []model.Ask {
	var asks []model.Ask
	for _, r := range a.Requests {
		asks = append(asks, model.Ask{Priority: r.Priority, Place: model.Anywhere, Count: int32(r.Count), Size: r.Size, Label: r.Partition.Name})
		for place, count := range r.Preferences() {
			asks = append(asks, model.Ask{Priority: r.Priority, Place: place, Count: int32(count)})
		}
	}
	return asks
}

// RemoveAllNodes takes every node out of service. Until ForgetNodeSizes, the maximum allocation stays as it was.
func (d *Driver) RemoveAllNodes() {
	d.largestBefore = d.largestBefore.Max(d.largestNode)
	for _, node := range slices.Backward(slices.Clone(d.Nodes)) {
		d.RemoveNode(node)
	}
}

// ForgetNodeSizes lets the maximum allocation follow the nodes that are in service.
func (d *Driver) ForgetNodeSizes() { d.largestBefore = model.Resource{} }
