package schedulers

import (
	"maps"
	"slices"

	"yarnsim/model"
)

// Forget takes a container that goes on running from its attempt and its node. The Host is not told.
func (d *Driver) Forget(c *Container) {
	c.Ended = true
	d.leaveAttempt(c)
	d.leaveNode(c)
	d.tellEnd(c)
}

// BeginAbsence is Forget for a restart. Until EndAbsence, the observer still counts the container as used by its queue.
func (d *Driver) BeginAbsence(c *Container) {
	queue := c.Attempt.App.Queue
	queue.absent = queue.absent.Plus(c.Room())
	if d.absentFrom == nil {
		d.absentFrom = map[*Container]*Queue{}
	}
	d.absentFrom[c] = queue
	d.Forget(c)
}

// EndAbsence is called when such a container is recovered, or has ended.
func (d *Driver) EndAbsence(c *Container) {
	queue := d.absentFrom[c]
	delete(d.absentFrom, c)
	queue.absent = queue.absent.Minus(c.Room())
	d.changed.noteUsed(queue)
	d.changed.schedule()
}

// Recover gives an attempt a container that runs already, and that no attempt has. The want is what it was once asked for as.
func (d *Driver) Recover(a *Attempt, node *Node, c *Container, want Want) {
	request := a.requestFor(c.RequestKey, want.ForAM)
	if request.Partition == nil {
		request.Size, request.Partition = want.Size, want.Partition
	}
	if c.Request != nil && request.Stage == "" {
		request.Stage = c.Request.Stage
	}
	if c.Request != nil && c.Request.IsSchedulingRequest() {
		d.schedulingRequestFor(a, c.RequestKey, c.Request.SchedulingRequest())
	}
	c.Attempt, c.Request, c.Node = a, request, node
	c.Acquired, c.Running, c.Ended = true, true, false
	if c.IsAM() {
		a.AM = c
	}
	d.joinNode(c)
	d.noteOvercommit(node)
	d.joinAttempt(c)
	if !c.Opportunistic {
		d.hooks.containerRecovered(c)
	}
}

// PutInPlace grants one container of a request if the node has room, whatever the policy's order and limits.
func (d *Driver) PutInPlace(a *Attempt, node *Node, key model.RequestKey) {
	request := a.request(key)
	if request.Count <= 0 || !d.Fits(request.Size, node.Free) {
		return
	}
	c := d.Allocate(node, request, model.OffSwitch)
	if c.IsAM() {
		a.AM = c
	}
	d.hooks.containerRecovered(c)
}

// Resumed returns a record with which a removed attempt can be added again. It asks for nothing.
func (a *Attempt) Resumed() *Attempt {
	return &Attempt{ID: a.ID, App: a.App, AM: a.AM, Recovered: true, lastNumber: a.lastNumber, blacklist: maps.Clone(a.blacklist)}
}

// Asks returns the asks that would restore the attempt's requests for new containers.
func (a *Attempt) Asks() []model.Ask {
	asks := a.unplacedAsks()
	for _, r := range a.Requests {
		if r.Updates != nil {
			continue
		}
		total := r.Ask(model.Anywhere, r.Count)
		total.Size, total.Label, total.Stage, total.Scheduling = r.Size, r.Partition.Name, r.Stage, r.SchedulingRequest()
		asks = append(asks, total)
		for name, count := range r.Preferences() {
			asks = append(asks, r.Ask(name, count))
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
	d.placements.forget()
	d.hooks.restarted()
}

// ForgetNodeSizes lets the maximum allocation follow the nodes that are in service.
func (d *Driver) ForgetNodeSizes() { d.largestBefore = model.Resource{} }
