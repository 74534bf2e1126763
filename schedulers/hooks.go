package schedulers

import (
	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

// Hooks are what a policy may want beyond the methods of a Scheduler. Any of them may be nil.
//
// A factory gives them to [Cluster.AddHooks]. They belong to the cluster from then on, so they stay in force
// when another policy wraps this one. If the wrapper adds hooks of its own, those run after the first,
// except Vet and Refresh: there the wrapper comes first, and so can refuse before anything has changed.
type Hooks struct {
	// RequestChanged is called each time that a request's Demand is set, even to the same again: by its
	// ApplicationMaster, by Allocate or Fulfil, by the return of a container that was never acquired, or by
	// the attempt's end. It is not called for a change of hosts and racks alone.
	RequestChanged func(request *Request, was Demand)
	// PlacesChanged is called when an attempt's blacklist changes, or its ApplicationMaster sets the hosts and racks of a request.
	PlacesChanged func(attempt *Attempt)
	// NodeFreed is called when a container stops holding its node. That is just before ContainerEnded or,
	// for one that was killed while it ran, when the node reports its exit.
	NodeFreed func(node *Node, container *Container)
	// ContainerShrunk is called when a container has given back some of its room. Without this hook no container changes its size.
	ContainerShrunk func(container *Container, by model.Resource)
	// OpportunisticAdded is called when a container is granted as opportunistic, or demoted. It takes no room.
	OpportunisticAdded func(container *Container)
	// NodeResized is called when a node's Total has changed. Its Free may then be negative.
	NodeResized func(node *Node, was model.Resource)
	// NodeFellSilent is called when the heartbeats of a node stop reaching the policy. The next one that does ends the silence.
	NodeFellSilent func(node *Node)
	// ContainerRecovered is called for a running container that the policy did not grant to its attempt: one that
	// a node reports to a restarted ResourceManager, or one that an attempt inherits. No limit has been checked.
	// The policy has seen the same record in ContainerEnded, with the Attempt that it had then.
	//
	// To a policy, a restart is the end of every container and attempt and the removal of every node. Its
	// applications stay. Then the attempts are added again, with AM set if they had one, and the nodes follow.
	ContainerRecovered func(container *Container)

	// Vet checks an ask for Anywhere, the ApplicationMaster's own too. It may change the size and the label in place.
	// To refuse the ApplicationMaster's is to refuse the application, which by then has its Queue.
	Vet func(app *App, ask *model.Ask) error
	// MaxAllocation lowers Cluster.MaxAllocation for one application. A larger ask is refused.
	MaxAllocation func(app *App) model.Resource
	// SizeSetting and LifetimeSettings name the settings behind MaxAllocation and App.Lifetime, for an application's diagnostics.
	SizeSetting      func(app *App) SizeSetting
	LifetimeSettings func(app *App) []string

	// VetSchedulingRequest takes the place of Vet for a request with allocation tags, whose size is rounded already. A policy
	// that has this hook promises to grant such a request only on a node that Satisfies it. Without it they are refused.
	VetSchedulingRequest func(app *App, ask *model.Ask)
	// AcceptPlaced says whether a request may have one container on the node, with room, that the placement processor has
	// chosen. If so it is granted, and AllocatedPlaced follows. The policy never sees such a request as pending.
	AcceptPlaced    func(request *Request, node *Node) bool
	AllocatedPlaced func(container *Container)
	// NodeRelabelling is called just before a node moves to another partition, with its containers. LabelsChanged follows,
	// also for a node that is out of service.
	NodeRelabelling func(node *Node, to *Partition)
	LabelsChanged   func()
	// AttributesChanged is called when an operator has changed those of a node.
	AttributesChanged func(node *Node)

	// The next hooks say which of the policy's limits holds a request back; the zero Refusal means none. Asking
	// must change nothing, and the answers must not depend on which idle heartbeats ran. They are asked often, so make the
	// strings beforehand. The cluster finds no-nodes, cluster-full, no-node-fits and heartbeat by itself.

	// QueueRefusal gives the queue's own limit, not its ancestors': QueueMaximum, or an AMLimit that follows
	// from the queue alone. It is asked at the end of each millisecond in which the usage of the queue
	// moved, a node came or went, or ReconsiderQueue was called.
	QueueRefusal func(queue *Queue, want Want) model.Refusal
	// NoWantRefused may save those questions. True promises that QueueRefusal would now refuse nothing in a queue.
	NoWantRefused func(queue *Queue) bool
	// UserRefusal gives a UserLimit. It is asked when QueueRefusal is, for the users who hold containers in a leaf and wait for more.
	UserRefusal func(user *User, partition *Partition) model.Refusal
	// NoUserRefused may save those questions. True promises that UserRefusal would now refuse nobody in a leaf.
	NoUserRefused func(leaf *Queue) bool
	// OwnRefusal gives what holds back one attempt: RunningAppsLimit, AMLimit, LocalityDelay or Declined. It is asked
	// at the end of each millisecond in which the attempt's requests changed or Reconsider was called.
	OwnRefusal func(request *Request) model.Refusal
	// StallRefusal is for a policy under which one request can hold back others, and gives the limit at which that
	// one stops. It is asked once, when a run ends with a request still waiting that nothing else refuses.
	StallRefusal func(request *Request) model.Refusal

	// MoveApp takes an application to the queue with a name, by Cluster.Move. If it refuses, it must have changed nothing.
	MoveApp func(app *App, queue string) error
	// SetPriority gives an application the priority that a user asks for, or refuses.
	SetPriority func(app *App, user string, priority int32) error
	// MaxLifetime returns the longest Lifetime that an application may be given later, or sim.EndOfTime.
	MaxLifetime func(app *App) sim.Time
	// AccessTo applies the ACLs of the queue with a name. For a name that stands for no queue it allows all.
	// It is asked only with yarn.acl.enable.
	AccessTo func(queue, user string) QueueAccess

	// Restarted is called when the ResourceManager has lost its attempts and nodes. The applications stay.
	Restarted func()
	// Refresh takes a new configuration in mid-run. If it refuses, it must have changed nothing.
	Refresh func(config *model.Config) error
	// PlanQueues lists the reservable queues. It is asked only while the reservation system is on.
	PlanQueues func() []PlanQueue
	// CheckInvariants recomputes the policy's own totals from the containers, between two events.
	CheckInvariants func() error
	// Describe lists the queues of a cluster with nodes and no applications, parents before their children. It may also
	// Warn of what only the cluster's size shows, such as an AM share below one ApplicationMaster of the given, unrounded, size.
	Describe func(amSize model.Resource) []QueueFacts
	// Foresee shows the policy the workload, which no ResourceManager knows, and so its results carry a warning. It is
	// called before the first node comes. An App's ID is its position in the workload, which must not be changed.
	Foresee func(workload *traces.Workload)
}

// AddHooks is called by a Factory.
func (c *Cluster) AddHooks(hooks Hooks) {
	if c.policy != nil {
		panic("hooks are added after the scheduler's factory has returned")
	}
	c.hooks = append(c.hooks, &hooks)
}

// addMethodsAsHooks serves a policy that is an Explainer or an Oracle.
func (c *Cluster) addMethodsAsHooks(policy Scheduler) {
	if explainer, ok := policy.(Explainer); ok {
		c.AddHooks(Hooks{QueueRefusal: explainer.QueueRefusal, OwnRefusal: explainer.OwnRefusal})
	}
	if oracle, ok := policy.(Oracle); ok {
		c.AddHooks(Hooks{Foresee: oracle.Foresee})
	}
}

// A hookList holds the hooks of a policy, and then those of each wrapper around it.
type hookList []*Hooks

func (l hookList) requestChanged(request *Request, was Demand) {
	for _, h := range l {
		if h.RequestChanged != nil {
			h.RequestChanged(request, was)
		}
	}
}

func (l hookList) placesChanged(attempt *Attempt) {
	for _, h := range l {
		if h.PlacesChanged != nil {
			h.PlacesChanged(attempt)
		}
	}
}

func (l hookList) nodeFreed(node *Node, container *Container) {
	for _, h := range l {
		if h.NodeFreed != nil {
			h.NodeFreed(node, container)
		}
	}
}

func (l hookList) nodeResized(node *Node, was model.Resource) {
	for _, h := range l {
		if h.NodeResized != nil {
			h.NodeResized(node, was)
		}
	}
}

func (l hookList) containerRecovered(container *Container) {
	for _, h := range l {
		if h.ContainerRecovered != nil {
			h.ContainerRecovered(container)
		}
	}
}

func (l hookList) restarted() {
	for _, h := range l {
		if h.Restarted != nil {
			h.Restarted()
		}
	}
}

// orElse joins two hooks that may be nil: the second is asked if the first does not refuse.
func orElse[A any](first, second func(A) model.Refusal) func(A) model.Refusal {
	switch {
	case first == nil:
		return second
	case second == nil:
		return first
	}
	return func(a A) model.Refusal {
		if refusal := first(a); refusal.Cause != model.NoCause {
			return refusal
		}
		return second(a)
	}
}

// orElse2 is orElse for hooks with two arguments.
func orElse2[A, B any](first, second func(A, B) model.Refusal) func(A, B) model.Refusal {
	switch {
	case first == nil:
		return second
	case second == nil:
		return first
	}
	return func(a A, b B) model.Refusal {
		if refusal := first(a, b); refusal.Cause != model.NoCause {
			return refusal
		}
		return second(a, b)
	}
}
