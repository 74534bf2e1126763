package model

import "yarnsim/sim"

// This file holds the channels through which actors meet. A reply goes to a handler: at once by
// default, but late or never when the ResourceManager is overloaded or down. A message belongs to
// its sender, who reuses it, so a receiver copies what it keeps.
//
// An actor's Beat stands for the heartbeats that it sleeps through. They count as signs of life for
// as long as the pulse runs, and the ResourceManager wakes it when an answer would say something.

// ResourceTracker is the channel from a NodeManager to the ResourceManager. A node makes no further
// call until it has the reply.
type ResourceTracker interface {
	RegisterNode(registration *NodeRegistration, reply NodeHandler)
	NodeHeartbeat(status *NodeStatus, reply NodeHandler)
	// UnregisterNode is the last word of a NodeManager that is stopped in good order.
	UnregisterNode(node NodeID)
}

// NodeHeartbeatInterval returns the time between two heartbeats of a node.
func NodeHeartbeatInterval(settings *Settings) sim.Time {
	const key = "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms"
	interval := settings.Millis(key, sim.Second, 1)
	if interval > sim.Hour {
		settings.Refuse(key, "must be at most an hour, not %d ms", interval)
		return sim.Second
	}
	return interval
}

// A NodeRegistration offers a node to the cluster. Its first heartbeat reports the containers again.
type NodeRegistration struct {
	Node      NodeID
	Spec      NodeSpec
	Beat      *sim.Pulse
	Unhealthy bool
	Running   []*Container      // oldest first
	Ended     []ContainerStatus // that no heartbeat has got through
	Apps      []AppID           // whose end it has not heard of, in order
	// AwaitsAppEnds says that it acts on the end of an application, so a heartbeat that would bring one must run.
	AwaitsAppEnds bool
}

// A NodeStatus says what has happened on a node since its last heartbeat.
type NodeStatus struct {
	Node      NodeID
	Started   []*Container // and still running
	Ended     []ContainerStatus
	Running   int // how many containers it has
	Unhealthy bool
	// BusyShare is how much of its processors is in use, if heartbeats are scaled.
	BusyShare float32
	// OutOfStep says that it does not follow on the last answer, by its response id.
	OutOfStep bool
	Load      *NodeLoad // nil unless nodes queue
}

// A NodeAction is what the ResourceManager wants of a node as a whole.
type NodeAction uint8

// The actions.
const (
	NodeNormal NodeAction = iota
	NodeResync
	NodeShutdown
	NodeGiveUp // no answer: the call has run out of retries
)

// NodeOrders answer a registration or a heartbeat.
type NodeOrders struct {
	Action        NodeAction
	Kill          []*Container
	Update        []UpdatedContainer
	EndedApps     []AppID
	NextHeartbeat sim.Time    // how long until that, or 0 for the usual time
	Resized       *Resource   // what it offers from now on, if an operator has changed that
	Keys          *MasterKeys // in answer to a registration

	QueueLimit *int // how many opportunistic containers may wait there, if there is a limit
}

// A NodeHandler takes the ResourceManager's replies to a NodeManager.
type NodeHandler interface {
	Registered(orders *NodeOrders)
	Answered(orders *NodeOrders)
	// Waiting reports whether the caller is still there to take a late reply.
	Waiting() bool
}

// MasterService is the channel from an ApplicationMaster to the ResourceManager. An attempt that
// the ResourceManager has given up gets no reply.
type MasterService interface {
	RegisterMaster(attempt AttemptID, beat *sim.Pulse, reply MasterHandler)
	Allocate(request *AllocateRequest, reply MasterHandler)
	FinishMaster(attempt AttemptID, status FinalStatus, diagnostics string, reply MasterHandler)
}

// A SizeExplainer is a MasterService that can say what is behind RegisterResponse.MaxAllocation. Hadoop's protocol
// has no such call, and no decision depends on it.
type SizeExplainer interface {
	// SizeCause returns the end of a message about a size that is above the maximum.
	SizeCause(attempt AttemptID, size Resource) string
}

// A MasterHandler takes the ResourceManager's replies to an ApplicationMaster.
type MasterHandler interface {
	Registered(response *RegisterResponse)
	Allocated(response *AllocateResponse)
	Unregistered()
	// Dismissed answers any call that a restarted ResourceManager cannot place, or that has run out of retries.
	Dismissed()
	// Waiting reports whether the caller is still there to take a late reply.
	Waiting() bool
}

// A RegisterResponse tells an ApplicationMaster the rules.
type RegisterResponse struct {
	MaxAllocation Resource
	MemoryOnly    bool // the scheduler counts nothing but memory
	// Kept holds the containers of earlier attempts whose end is still to be reported.
	Kept []*Container
	// Profiles are the sizes that have names, or nil unless resource profiles are enabled.
	Profiles map[string]Resource
}

// An AllocateRequest is an ApplicationMaster's heartbeat.
type AllocateRequest struct {
	Attempt                AttemptID
	Asks                   []Ask
	Release                []*Container
	Blacklist, Unblacklist []ResourceName
	Updates                []UpdateContainerRequest
}

// An AllocateResponse says what has happened since the last one.
type AllocateResponse struct {
	// Refusal is set if an ask is invalid. Then the whole request had no effect, and the rest is empty.
	Refusal   error
	Allocated []*Container
	Completed []ContainerStatus // grouped by node
	Unusable  []NodeID          // nodes that were lost, or became unhealthy or decommissioned
	// Decommissioning are the hosts whose nodes have begun to drain.
	Decommissioning []ResourceName
	Updated         []UpdatedContainer
	UpdateErrors    []UpdateContainerError
	Rejected        []Ask // scheduling requests that the placement processor has given up
	Headroom        Resource
	Nodes           int // how many the cluster has
}

// A FinalStatus is an ApplicationMaster's own verdict.
type FinalStatus uint8

// The verdicts.
const (
	FinalSucceeded FinalStatus = iota
	FinalFailed
	FinalKilled
)

// State returns the state in which results show an application that has ended so.
func (s FinalStatus) State() string { return [...]string{"FINISHED", "FAILED", "KILLED"}[s] }

// ClientService is the channel from a user to the ResourceManager.
type ClientService interface {
	Submit(submission *Submission)
	Kill(app AppID, diagnostics string)
	// Report describes an application that is submitted and not yet over.
	Report(app AppID) (AppReport, bool)
}

// A Submission describes an application. The ResourceManager keeps it.
type Submission struct {
	App              AppID
	Name, Type, Tags string
	Queue, User      string
	Host, ModifyACL  string // where it comes from, and who else may kill or change it
	Priority         *int64 // nil leaves it to the queue
	AMSize           Resource
	AMLabel          string   // empty leaves it to the queue
	MaxAttempts      int      // 0 leaves it to the cluster
	Lifetime         sim.Time // in whole seconds; 0 leaves it to the queue
	Outline          Outline
	// Reservation, if the ResourceManager has accepted it, is the booking in whose queue it runs.
	Reservation *Reservation
	// FailureWindow is how long a failed attempt counts towards MaxAttempts; 0 for ever.
	FailureWindow sim.Time
	// KeepContainers lets running containers outlive a failed attempt, and pass to the next.
	KeepContainers bool
	// StartsAfresh says that a new attempt does all the work again.
	StartsAfresh bool
	Launch       *LaunchContext // may be nil
	InPlace      *InPlace       // nil unless it is running when the run begins
	Admitted     bool           // it is in its queue already, as a recovered one is, whatever the rules and ACLs say
	// SystemService has it started again by a ResourceManager that has forgotten it.
	SystemService bool
	// NewMaster returns the process for an attempt's first container.
	NewMaster func(c *Container) Process
	// Unmanaged, if set, stands in for NewMaster: the ApplicationMaster runs outside the cluster, and gets one attempt. It is
	// called when that may register. It runs inside the ResourceManager, and must not call it.
	Unmanaged func(attempt AttemptID)
	// Finished, if set, is called at the application's finish time, before its ApplicationMaster exits.
	// It runs inside the ResourceManager, and must not call it.
	Finished func(status FinalStatus)
	// Obstacle, if set, is asked when the run ends first. It returns what keeps the application from going on that YARN cannot see, or "".
	Obstacle func() string
	// Ended, if set, is called once when the application is over, however it ends.
	Ended func(report *AppReport)

	// These are for a client that submits one application of the trace several times in a row.
	MayComeAgain    bool
	EarlierAttempts int32                   // the attempts are numbered on from here
	Report          func(report *AppReport) // if set, it is told what the observer's AppEnded would be

	// Undelivered, if set, is called when its user gives up trying to reach the ResourceManager. With true a router has taken it back.
	Undelivered func(soFar *AppReport) bool
	Share       *Share // nil unless the AM proxy may spread it over sub-clusters
}

// InPlace is what an application holds when a run begins.
type InPlace struct {
	AMNode NodeID
	// Ask is for its other containers, and Nodes has the node of each.
	Ask   Ask
	Nodes []NodeID
}

// ContainerManager is the channel to the NodeManagers: Hadoop's ContainerManagementProtocol.
// A container on a dead node is halted at
// once, and nobody else is told.
type ContainerManager interface {
	StartContainer(c *Container, process Process)
	// StopContainer halts a container now. It exits with the status after the node's kill delay.
	StopContainer(c *Container, status ExitStatus)
	// UpdateContainer tells a container's node of an update that the ResourceManager has made.
	UpdateContainer(update UpdatedContainer)
	// Outages lists every loss of a node's local files so far, oldest first. It stands for what a task
	// would find on trying to fetch them.
	Outages() []Outage
	// LastFault returns the latest failure of a node, which is to blame if it is given up.
	LastFault(node NodeID) Fault
	// Reach says what a connection to a node would find.
	Reach(node NodeID) Reach
	// Bandwidth returns the megabytes that a node sends in a second.
	Bandwidth(node NodeID) float64
}

// An Outage is the loss of what containers had left on a node, such as map output.
type Outage struct {
	Node NodeID
	Time sim.Time
}

// AdminService is the channel from an operator to the ResourceManager.
type AdminService interface {
	// RefreshQueues changes nothing if it returns an error.
	RefreshQueues(config *Config) error
	// RefreshNodes replaces the lists of hosts that are not nil. Nodes that they bar leave at once, or gracefully within the timeout.
	RefreshNodes(lists HostLists, graceful bool, timeout sim.Time)
	// Decommission puts one host on the exclude list. Its node leaves when its applications have ended, or
	// after the timeout, which may be Never.
	Decommission(host string, timeout sim.Time)
	// Recommission takes it off again. A node that has already left must be started anew.
	Recommission(host string)
	// ResizeNode changes what a registered node offers. What no longer fits is preempted after the timeout, which may be Never.
	ResizeNode(node NodeID, size Resource, timeout sim.Time)
}

// An Outcome says how a run ended.
type Outcome struct {
	End   sim.Time
	Stuck bool // some application could never have finished
	// MemoryOnly says that the scheduler counted nothing but memory.
	MemoryOnly bool
	Warnings   []string
	// Uses is by application. It may be short, and has nil for one whose tasks neither fetched nor knew their cores.
	Uses       []*Use
	NodeUse    NodeUse
	Partitions []PartitionReport
	// Reservations are the bookings that were made, in that order.
	Reservations []*Reservation
	// Statements is by application.
	Statements []Statement
	// Steps counts the events that were run, which is what the run cost.
	Steps int64
}
