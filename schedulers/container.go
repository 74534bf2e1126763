package schedulers

import (
	"fmt"

	"yarnsim/model"
	"yarnsim/sim"
)

// A Container is a grant, or a reservation that may become one.
type Container struct {
	model.Container
	Attempt *Attempt
	Request *Request
	Node    *Node
	// Since is when it was granted, or reserved while it is a reservation.
	Since sim.Time
	// Locality is the level at which it was granted: NoPreference if that was off-switch and no host or rack was named.
	Locality model.Locality
	Reserved bool // it is a reservation, or ended as one
	Acquired bool // its ApplicationMaster has been told of it
	Running  bool // its node has reported it running
	Ended    bool // it has left its attempt and queue
	// Exit says why it has Ended. It is NotExited for one that runs on, to be recovered by another attempt or after a restart.
	Exit model.Exit

	holdsNode    bool
	older, newer *Container // in one of its attempt's lists
}

// IsAM reports whether the container is for an ApplicationMaster.
func (c *Container) IsAM() bool { return c.Request.ForAM }

// HoldsNode reports whether it takes room on its node, as one that was killed while it ran does until its exit is reported.
func (c *Container) HoldsNode() bool { return c.holdsNode }

// Want returns the kind of container that it was asked for as.
func (c *Container) Want() Want {
	return Want{Size: c.Size, Partition: c.Request.Partition, ForAM: c.Request.ForAM}
}

// Allocate grants one container of a request on a node, and counts the request down: in all, on the rack
// too for RackLocal, and on the host as well for NodeLocal. It must fit.
func (c *Cluster) Allocate(node *Node, request *Request, level model.Locality) *Container {
	container := c.newContainer(node, request)
	c.grant(container, level)
	return container
}

// Reserve holds a node for a request that does not fit yet. A node has one reservation at most.
func (c *Cluster) Reserve(node *Node, request *Request) *Container {
	if node.Reservation != nil {
		panic(fmt.Sprintf("node %s is reserved twice", node.Name))
	}
	reservation := c.newContainer(node, request)
	reservation.Reserved = true
	node.Reservation = reservation
	request.Attempt.reservations.add(reservation)
	c.countReservation(reservation, 1)
	c.host.Reserved(reservation)
	return reservation
}

// Fulfil grants a reservation, which keeps its number. Otherwise it is like Allocate.
func (c *Cluster) Fulfil(reservation *Container, level model.Locality) {
	c.dropReservation(reservation)
	reservation.Reserved = false
	reservation.Since = c.Clock.Now()
	c.grant(reservation, level)
}

// Unreserve gives up a reservation.
func (c *Cluster) Unreserve(reservation *Container) {
	c.dropReservation(reservation)
	reservation.Ended = true
	c.host.Ended(reservation, model.Released, model.ExitAborted)
	c.host.Gone(reservation)
}

// Kill preempts a container, unless it has ended. It leaves its queue at once, but if it is Running it
// holds its node until the exit is reported.
func (c *Cluster) Kill(container *Container) {
	c.end(container, model.Preempted, model.ExitPreempted, false)
}

// Revoke ends a container without word from its node.
func (d *Driver) Revoke(c *Container, exit model.Exit) { d.end(c, exit, model.ExitAborted, false) }

// Exited ends a container that is known to be gone from its node.
func (d *Driver) Exited(c *Container, exit model.Exit, status model.ExitStatus) {
	switch {
	case !c.Ended:
		d.end(c, exit, status, true)
	case c.holdsNode:
		d.leaveNode(c)
		d.host.Gone(c)
	}
}

func (c *Cluster) newContainer(node *Node, request *Request) *Container {
	a := request.Attempt
	a.lastNumber++
	if a.App.numbers != nil {
		a.lastNumber = a.App.numbers.Next(a.ID.Attempt)
	}
	container := c.host.NewContainer()
	container.ID = model.ContainerID{AttemptID: a.ID, Number: a.lastNumber}
	container.RequestKey = request.RequestKey
	container.Size = request.Size
	container.Container.Node, container.Host, container.Rack = node.ID, node.Host, node.Rack
	container.Attempt, container.Request, container.Node = a, request, node
	container.Since = c.Clock.Now()
	return container
}

func (c *Cluster) grant(container *Container, level model.Locality) {
	node, request := container.Node, container.Request
	if request.Count <= 0 || request.Attempt.Stopped || node.Removed || !c.Fits(container.Size, node.Free) {
		panic(fmt.Sprintf("%v (%v) is granted on %s, which has %v free, and %d are wanted",
			container.ID, container.Size, node.Name, node.Free, request.Count))
	}
	if centre := request.Attempt.App.DataCentre; !node.within(centre) {
		panic(fmt.Sprintf("%v is granted on %s, outside its data centre %s, though Blacklisted says so", container.ID, node.Name, centre))
	}
	container.Locality = request.countDownPlaces(node, level)
	c.joinNode(container)
	c.joinAttempt(container)
	c.addToDemand(request, -1)
	c.host.Granted(container)
}

// end takes a container or a reservation from its attempt. One that is Running keeps its node unless it has exited.
func (c *Cluster) end(container *Container, exit model.Exit, status model.ExitStatus, exited bool) {
	if container.Ended {
		return
	}
	container.Ended, container.Exit = true, exit
	if container.Reserved {
		c.dropReservation(container)
	} else {
		c.leaveAttempt(container)
		if exited || !container.Running {
			c.leaveNode(container)
		}
	}
	c.host.Ended(container, exit, status)
	c.tellEnd(container)
	if reservation := container.Node.Reservation; reservation != nil && reservation.Request.Updates == container && !container.Opportunistic {
		c.end(reservation, model.Killed, status, false)
	}
	if !container.Reserved && !container.Acquired && container.Request.scheduling == nil { // Hadoop restores no scheduling request
		c.askAgain(container)
	}
	if !container.holdsNode {
		c.host.Gone(container)
	}
}

// askAgain restores the request of a container that ended before its ApplicationMaster heard of it.
// Hadoop does so even while it removes the attempt, which makes the user active under Capacity.
func (c *Cluster) askAgain(container *Container) {
	container.Request.countUpPlaces(container.Node, container.Locality)
	c.addToDemand(container.Request, 1)
}

func (c *Cluster) joinNode(container *Container) {
	node := container.Node
	node.Containers = append(node.Containers, container)
	container.holdsNode = true
	if container.Request.scheduling != nil {
		c.addTags(container)
	}
	c.hold(node, container.Room())
}

func (c *Cluster) leaveNode(container *Container) {
	node := container.Node
	node.Containers = without(node.Containers, container)
	container.holdsNode = false
	if container.Request.scheduling != nil {
		c.removeTags(container)
	}
	c.hold(node, container.Room().Times(-1))
	if !container.Opportunistic {
		c.hooks.nodeFreed(node, container)
	}
}

func (c *Cluster) joinAttempt(container *Container) {
	container.Attempt.containers.add(container)
	container.Attempt.Live++
	container.Attempt.App.user.count(1)
	c.use(container.Attempt, container.Room())
}

func (c *Cluster) leaveAttempt(container *Container) {
	container.Attempt.containers.remove(container)
	container.Attempt.Live--
	container.Attempt.App.user.count(-1)
	c.use(container.Attempt, container.Room().Times(-1))
}

// use changes what an attempt and its queues hold. With hold, it is all the accounting that a change of size needs.
func (c *Cluster) use(a *Attempt, change model.Resource) {
	a.Used = a.Used.Plus(change)
	for q := a.App.Queue; q != nil; q = q.Parent {
		q.Used = q.Used.Plus(change)
	}
	c.usageChanged(a.App.Queue)
}

func (c *Cluster) dropReservation(reservation *Container) {
	if reservation.Node.Reservation != reservation {
		panic(fmt.Sprintf("%v is not the reservation of node %s", reservation.ID, reservation.Node.Name))
	}
	reservation.Attempt.reservations.remove(reservation)
	reservation.Node.Reservation = nil
	c.countReservation(reservation, -1)
}

func (c *Cluster) countReservation(reservation *Container, sign int) {
	a, change := reservation.Attempt, reservation.Size.Times(sign)
	reservation.Request.Reservations += sign
	a.ReservedNodes += sign
	a.Reserved = a.Reserved.Plus(change)
	c.Accounts.Of(a.App.ID).Reserves(reservation.Node.Partition.Name, reservation.Size, sign)
	for q := a.App.Queue; q != nil; q = q.Parent {
		q.Reserved = q.Reserved.Plus(change)
	}
	a.App.user.count(sign)
	c.usageChanged(a.App.Queue)
	c.nodeChanged(reservation.Node)
}
