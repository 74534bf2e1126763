package schedulers

import (
	"fmt"
	"slices"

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
	Fetched  bool // its ApplicationMaster has been told of it
	Running  bool // its node has reported it running
	Ended    bool // it has left its attempt and queue
	Data     any

	older, newer *Container
}

// IsAM reports whether the container is for an ApplicationMaster.
func (c *Container) IsAM() bool { return c.Request.ForAM }

// Allocate grants one container of a request on a node, and counts the request down: in all, on the rack
// too for RackLocal, and on the host as well for NodeLocal. It must fit.
func (c *Cluster) Allocate(node *Node, request *Request, level model.Locality) *Container {
	container := c.newContainer(node, request)
	c.grant(container, level)
	return container
}

// Reserve holds a node for a request that does not fit yet. On a node that is reserved for it
// already, it only counts a re-reservation.
func (c *Cluster) Reserve(node *Node, request *Request) *Container {
	if held := node.Reservation; held != nil {
		if held.Request != request {
			panic(fmt.Sprintf("node %s is reserved twice", node.Name))
		}
		request.ReReservations++
		return held
	}
	container, a := c.newContainer(node, request), request.Attempt
	container.Reserved, node.Reservation = true, container
	a.Reservations = append(a.Reservations, container)
	c.countReservation(container, 1)
	c.host.Reserved(container)
	return container
}

// Fulfil grants a reservation, which keeps its number. Otherwise it is like Allocate.
func (c *Cluster) Fulfil(reservation *Container, level model.Locality) {
	c.dropReservation(reservation)
	reservation.Reserved, reservation.Since = false, c.Clock.Now()
	c.grant(reservation, level)
}

// Unreserve gives up a reservation.
func (c *Cluster) Unreserve(reservation *Container) {
	c.dropReservation(reservation)
	reservation.Ended = true
	c.host.Ended(reservation, model.Released, model.ExitAborted)
}

// Kill preempts a container, unless it has ended. It leaves its queue at once, but if it is Running it
// holds its node until the exit is reported.
func (c *Cluster) Kill(container *Container) {
	c.end(container, model.Preempted, model.ExitPreempted, false)
}

func (c *Cluster) newContainer(node *Node, request *Request) *Container {
	a, container := request.Attempt, c.host.NewContainer()
	a.lastNumber++
	token := &container.Container
	token.ID = model.ContainerID{AttemptID: a.ID, Number: a.lastNumber}
	token.Node, token.Host, token.Rack, token.Priority, token.Size = node.ID, node.Host, node.Rack, request.Priority, request.Size
	container.Attempt, container.Request, container.Node, container.Since = a, request, node, c.Clock.Now()
	return container
}

func (c *Cluster) grant(container *Container, level model.Locality) {
	node, request := container.Node, container.Request
	if request.Count <= 0 || node.removed || !c.Fits(container.Size, node.Free) {
		panic(fmt.Sprintf("%v (%v) is granted on %s, which has %v free, and %d are wanted",
			container.ID, container.Size, node.Name, node.Free, request.Count))
	}
	if centre := request.Attempt.App.DataCentre; !node.within(centre) {
		panic(fmt.Sprintf("%v is granted on %s, outside its data centre %s, though Blacklisted says so", container.ID, node.Name, centre))
	}
	switch level {
	case model.NodeLocal:
		request.countDown(node.Host)
		request.countDown(node.Rack)
	case model.RackLocal:
		request.countDown(node.Rack)
	default:
		level = model.OffSwitch
		if request.Places() == 0 {
			level = model.NoPreference
		}
	}
	container.Locality = level
	node.Containers = append(node.Containers, container)
	c.hold(node, container.Size)
	container.Attempt.link(container)
	c.use(container.Attempt, container.Size, 1)
	c.addToDemand(request, -1)
	c.host.Granted(container)
}

// end takes a container or a reservation off the books. One that is Running keeps its node unless it has exited.
func (c *Cluster) end(container *Container, exit model.Exit, status model.ExitStatus, exited bool) {
	if container.Ended {
		return
	}
	container.Ended = true
	if container.Reserved {
		c.dropReservation(container)
	} else {
		container.Attempt.unlink(container)
		c.use(container.Attempt, container.Size.Times(-1), -1)
		if exited || !container.Running {
			c.free(container)
		}
	}
	c.host.Ended(container, exit, status)
	c.policy.ContainerEnded(container)
	if !container.Reserved && !container.Fetched && !container.Attempt.Stopped {
		c.askAgain(container)
	}
}

// askAgain restores the request of a container that ended before its ApplicationMaster heard of it.
func (c *Cluster) askAgain(container *Container) {
	request, node := container.Request, container.Node
	if container.Locality == model.NodeLocal {
		request.set(node.Host, request.counts[node.Host]+1)
	}
	if container.Locality == model.NodeLocal || container.Locality == model.RackLocal {
		request.set(node.Rack, request.counts[node.Rack]+1)
	}
	c.addToDemand(request, 1)
}

// free gives a container's room back to its node, if it still holds it.
func (c *Cluster) free(container *Container) {
	node := container.Node
	i := slices.Index(node.Containers, container)
	if i < 0 {
		return
	}
	node.Containers = slices.Delete(node.Containers, i, i+1)
	c.hold(node, container.Size.Times(-1))
	if c.nodeWatcher != nil {
		c.nodeWatcher.NodeFreed(node, container)
	}
}

func (c *Cluster) hold(node *Node, size model.Resource) {
	node.Free = node.Free.Minus(size)
	node.Partition.Held = node.Partition.Held.Plus(size)
	c.Held = c.Held.Plus(size)
	c.touchNode(node)
}

func (c *Cluster) use(a *Attempt, size model.Resource, containers int) {
	a.Used = a.Used.Plus(size)
	for q := a.App.Queue; q != nil; q = q.Parent {
		q.Used = q.Used.Plus(size)
	}
	a.App.user.count(containers)
	c.touch(a.App.Queue)
}

func (c *Cluster) dropReservation(reservation *Container) {
	a := reservation.Attempt
	i := slices.Index(a.Reservations, reservation)
	a.Reservations, reservation.Node.Reservation = slices.Delete(a.Reservations, i, i+1), nil
	c.countReservation(reservation, -1)
}

func (c *Cluster) countReservation(reservation *Container, sign int) {
	a, size := reservation.Attempt, reservation.Size.Times(sign)
	reservation.Request.Reservations += sign
	reservation.Request.ReReservations = 0
	a.Reserved = a.Reserved.Plus(size)
	for q := a.App.Queue; q != nil; q = q.Parent {
		q.Reserved = q.Reserved.Plus(size)
	}
	a.App.user.count(sign)
	c.touch(a.App.Queue)
	c.touchNode(reservation.Node)
}
