package model

import "yarnsim/sim"

// An AppID is an application's position in the workload.
type AppID int32

// A NodeID is a node's position in the cluster. Nodes that join later take the next numbers.
type NodeID int32

// A QueueID numbers the queues of a run from 0, parents before their children.
type QueueID int32

// An Observer is told what happens in a run, in order of time. It must not keep the pointers.
type Observer interface {
	// NodeChanged is called when a node joins, leaves or is resized.
	NodeChanged(now sim.Time, node *NodeReport)
	// QueueDefined is called when a queue appears, and when its guarantee or maximum has changed.
	QueueDefined(now sim.Time, queue *QueueReport)
	// QueueUsed gives a leaf queue's figures, over all partitions, at the end of a millisecond in which they moved.
	QueueUsed(now sim.Time, queue QueueID, usage *Usage)
	// ContainerAllocated is called when the scheduler grants a container.
	ContainerAllocated(container *ContainerReport)
	// ContainerEnded is called once for each container: at its release, or when the run ends.
	ContainerEnded(container *ContainerReport)
	// AppEnded is called once for each application: when it is over, or when the run ends.
	AppEnded(app *AppReport)
}

// NopObserver ignores everything. Embed it in an Observer that needs only some of the methods.
type NopObserver struct{}

func (NopObserver) NodeChanged(sim.Time, *NodeReport)   {}
func (NopObserver) QueueDefined(sim.Time, *QueueReport) {}
func (NopObserver) QueueUsed(sim.Time, QueueID, *Usage) {}
func (NopObserver) ContainerAllocated(*ContainerReport) {}
func (NopObserver) ContainerEnded(*ContainerReport)     {}
func (NopObserver) AppEnded(*AppReport)                 {}

// A LauncherObserver is an Observer that wants to know when the last child of a launcher has ended,
// and how long the launcher had then been waiting for nothing else.
type LauncherObserver interface {
	LauncherReleased(app AppID, waited sim.Time)
}

// A ChangeObserver is an Observer that is told when a container gets another size or queue. The container's
// last report has those that it ends with.
type ChangeObserver interface {
	ContainerChanged(now sim.Time, before, after *ContainerReport)
}

// A NodeStateObserver is an Observer that is told when a node gets another of Hadoop's states, or another label.
type NodeStateObserver interface {
	NodeStateChanged(now sim.Time, id NodeID, spec *NodeSpec, state string)
	NodeRelabelled(now sim.Time, id NodeID, spec *NodeSpec, label string)
}

// A RentObserver is an Observer that is told of each stretch of time for which a node is paid, at its end.
type RentObserver interface {
	NodeRented(node *NodeSpec, from, to sim.Time)
}

// A FaultObserver is an Observer that is told of each event as it strikes, before anybody has noticed.
type FaultObserver interface {
	FaultStruck(now sim.Time, strike *Strike)
}

// A Strike is an event of the scenario or a step of the autoscaler, as it hits one node, one application, or else the cluster.
type Strike struct {
	Action, Target string
	Node           NodeID // or -1
	App            AppID  // or -1
	Effect         Effect
	Nodes          int      // how many it adds
	Lasts          sim.Time // until it is undone, or 0
}

// An Effect says what a Strike may do to those that it hits.
type Effect uint8

// The effects.
const (
	Changes Effect = iota // a setting, or the state of a node, at no loss
	Breaks                // it may cost containers
	Slows                 // the containers of its node
	Grows                 // the cluster
	Shrinks               // the cluster, which may cost containers
)

// A PartitionReport is the nodes with one label, when a run ends. The default partition has no name.
type PartitionReport struct {
	Name      string `json:"name"`
	Exclusive bool   `json:"exclusive"`
	MemoryMB  int64  `json:"memory_mb"`
}

// A NodeReport says what a node offers from now on.
type NodeReport struct {
	ID NodeID
	NodeSpec
	Active bool // whether the scheduler counts it
	// Decommissioning says that it is being decommissioned, so its Capacity may have shrunk to what it still runs.
	Decommissioning bool
}

// A QueueReport places a queue in the tree. Amounts are summed over partitions.
type QueueReport struct {
	ID        QueueID
	Parent    QueueID // -1 for the root
	Path      string
	Guarantee Resource // under Fair, the steady share
	Maximum   Resource // never above the cluster
}

// Usage is what a queue or an application holds and asks for. Used leaves out Reserved.
type Usage struct {
	Used, Pending, Reserved Resource
}

// A ContainerReport is the life of a container as the ResourceManager saw it.
type ContainerReport struct {
	App           AppID
	Attempt       int32 // from 1
	Number        int32 // within the attempt; reservations use up numbers
	Queue         QueueID
	Node          NodeID
	IsAM          bool
	Locality      Locality
	Exit          Exit
	Fault         Fault  // the failure that cost its work, if one did
	Slowed        bool   // some of its work began on a slow node
	Opportunistic bool   // it took no room in the scheduler's books
	PeakMB        int32  // what its process really used, or 0 if unknown
	Task          TaskID // zero unless it was launched for one task alone
	Size          Resource
	Allocated     sim.Time
	Released      sim.Time // Never while it is held
	Queued        sim.Time // how much of that time it waited in its node's queue
}

// Locality says how near a container is to a host that its request named.
type Locality uint8

// The levels of locality.
const (
	NoPreference Locality = iota // the request named no host or rack
	NodeLocal
	RackLocal
	OffSwitch
)

func (l Locality) String() string { return [...]string{"", "node", "rack", "off-switch"}[l] }

// An Exit says why a container ended.
type Exit uint8

// The ways in which a container ends.
const (
	NotExited Exit = iota
	Succeeded
	Released
	Preempted
	Expired
	Lost
	Failed
	Killed
)

func (e Exit) String() string {
	return [...]string{"", "succeeded", "released", "preempted", "expired", "lost", "failed", "killed"}[e]
}

// An AppReport is the life of an application. Moments that never came are sim.Never.
type AppReport struct {
	ID          AppID
	Queue       string // the full path after placement; empty if no queue took it
	State       string // FINISHED, FAILED, KILLED, or the state it was left in: NEW if never submitted
	Diagnostics string
	Attempts    int
	Submitted   sim.Time
	AMAllocated sim.Time
	Finished    sim.Time
	Waits       []Wait
	Left        Usage // what it held and asked for when the run ended before it
}
