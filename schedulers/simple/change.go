package simple

import "yarnsim/schedulers"

// A Change is something that has just happened. Its Kind says which of the other fields is set.
type Change struct {
	Kind      ChangeKind
	Job       *Job
	Node      *schedulers.Node
	Container *schedulers.Container
	Usable    bool // for NodeChanged
}

// A ChangeKind is a kind of Change.
type ChangeKind uint8

// The kinds of change. To a policy, a restart of the ResourceManager is the end of every container and the
// loss of every node. The nodes then come back, and their containers start again.
const (
	JobArrived ChangeKind = iota
	JobAsks               // its requests or its blacklist are changing
	JobEnded

	NodeChanged // it has joined, has another size, or has begun or ceased to be [Turn.Usable]
	NodeLeft
	NodeUnreserved // its reservation is met, or is no longer wanted

	ContainerStarted // a reservation is met, or the container is recovered
	ContainerEnded   // it may still hold its node
	ContainerLeft    // one that held its node beyond its end has given the room back
)
