// Package schedulers holds the Scheduler interface, the registry of policies, and the bookkeeping
// that all of them share. A policy reads a Cluster and changes it only through its methods; the
// fields are there to be read. Each record has a Data field that belongs to the policy.
package schedulers

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"yarnsim/model"
	"yarnsim/traces"
)

// A Factory makes a policy for one run, on a cluster that has no nodes yet. It sets the cluster's
// Rules, makes its queues, and starts its timers. It refuses a configuration with a model.Finding.
type Factory func(cluster *Cluster) (Scheduler, error)

// A Scheduler decides who gets containers. Each method is called after the Cluster's books show the change.
type Scheduler interface {
	NodeAdded(node *Node)
	// NodeRemoved comes after ContainerEnded for everything on the node.
	NodeRemoved(node *Node)
	// AddApp sets app.Queue to a leaf, or refuses the application. It may change the fields that say so.
	AddApp(app *App) error
	// AttemptAdded comes before the attempt asks for its ApplicationMaster.
	AttemptAdded(attempt *Attempt)
	// AttemptRemoved comes after its containers and reservations have ended and its requests are withdrawn.
	AttemptRemoved(attempt *Attempt)
	AppRemoved(app *App)
	// Heartbeat offers a node, after the starts and exits that it reported. The policy may call
	// the cluster's Allocate, Reserve, Fulfil, Unreserve and Kill, here or from its own timers.
	Heartbeat(node *Node)
	// ContainerEnded says that a container has left its attempt and queue, by Kill too. It may still hold its
	// node. It is also called for a reservation that goes with its attempt or node, but not by Unreserve.
	ContainerEnded(c *Container)
	// Headroom is asked in each heartbeat of an ApplicationMaster that runs. Negative amounts count as 0.
	Headroom(attempt *Attempt) model.Resource
}

// A Pacer is a Scheduler that lets nodes sleep. A policy that is no Pacer gets every heartbeat.
// The answers may change only when an event runs, never with time alone, and asking must change nothing.
// A node that has something to report or to hear runs its heartbeat anyway, and so does one after
// its Beat.Wake. Beat.Count includes the heartbeats that it slept through.
type Pacer interface {
	// Idle reports that no sleeping node's heartbeat could change anything.
	Idle() bool
	// Needs reports whether the next heartbeat of this node could.
	Needs(node *Node) bool
}

// A Gatekeeper is a Scheduler with its own rules for requests. Without them, a request may be as large as
// Cluster.MaxAllocation, is rounded by Cluster.Round, and may name no label.
type Gatekeeper interface {
	// Vet checks an ask for Anywhere, the ApplicationMaster's own too. It rounds the size and settles the label in place.
	Vet(app *App, ask *model.Ask) error
	// MaxAllocation is the largest container that the application may ask for.
	MaxAllocation(app *App) model.Resource
}

// A RequestWatcher is a Scheduler that is told each time that a request's Demand is set, even to the same
// again: by its ApplicationMaster, by Allocate or Fulfil, by the return of a container that was never
// fetched, or by the attempt's end. A change of hosts and racks alone only moves Cluster.Changes.
type RequestWatcher interface {
	RequestChanged(request *Request, was Demand)
}

// A NodeWatcher is a Scheduler that is told when a node's room changes other than by its own grants.
type NodeWatcher interface {
	// NodeFreed is called when a container stops holding its node: just before ContainerEnded, or,
	// for one that was killed while it ran, when the node reports its exit.
	NodeFreed(node *Node, c *Container)
	// NodeResized is called when a node's Total has changed. Its Free may then be negative.
	NodeResized(node *Node, was model.Resource)
}

// An Explainer is a Scheduler that can say which of its limits refuses a request. Asking must change
// nothing, and the answers must not depend on which idle heartbeats ran. The zero Refusal means none.
// They are asked often: make the strings beforehand. The cluster finds no-nodes, cluster-full,
// no-node-fits and heartbeat by itself.
type Explainer interface {
	// QueueRefusal gives the queue's own limit, not its ancestors': QueueMaximum, or an AMLimit that follows
	// from the queue alone. It is asked at the end of each millisecond in which the usage of the queue
	// moved, a node came or went, or ReconsiderQueue was called.
	QueueRefusal(queue *Queue, want Want) model.Refusal
	// OwnRefusal gives what holds back one attempt: RunningAppsLimit, AMLimit, LocalityDelay or Declined. It is asked
	// at the end of each millisecond in which the attempt's requests changed or Reconsider was called.
	OwnRefusal(request *Request) model.Refusal
}

// A UserExplainer is an Explainer that also limits what one user may hold.
type UserExplainer interface {
	Explainer
	// UserRefusal gives a UserLimit in a leaf. It is asked when QueueRefusal is, for users who hold containers there.
	UserRefusal(leaf *Queue, user string, want Want) model.Refusal
}

// A StallExplainer is an Explainer under which one request can hold back others.
type StallExplainer interface {
	Explainer
	// StallRefusal gives the limit at which the request that is in the way stops. It is asked once, when a run
	// ends with a request still waiting that nothing else refuses.
	StallRefusal(request *Request) model.Refusal
}

// A Want is a kind of container that somebody waits for.
type Want struct {
	Size      model.Resource
	Partition *Partition
	ForAM     bool
	centre    string // the data centre that it is bound to, if any
}

// A Refresher is a Scheduler that can take a new configuration. If it refuses, nothing has changed.
type Refresher interface {
	Refresh(config *model.Config) error
}

// A Checker is a Scheduler that can recompute its own totals from the containers, between two events.
type Checker interface {
	CheckInvariants() error
}

// An Oracle is a Scheduler that knows what no ResourceManager could. Its results carry a warning that says so.
type Oracle interface {
	// Foresee is called before the first node comes. An App's ID is its position in the workload, which must not be changed.
	Foresee(workload *traces.Workload)
}

var factories = map[string]Factory{}

// Register makes a policy available under a name. Call it before any run starts.
func Register(name string, factory Factory) {
	if _, taken := factories[name]; taken {
		panic(fmt.Sprintf("the scheduler %q is registered twice", name))
	}
	factories[name] = factory
}

// Names returns the registered names, sorted.
func Names() []string { return slices.Sorted(maps.Keys(factories)) }

// Lookup returns the factory that is registered under a name.
func Lookup(name string) (Factory, error) {
	if factory, known := factories[name]; known {
		return factory, nil
	}
	return nil, fmt.Errorf("there is no scheduler %q: use one of %s", name, strings.Join(Names(), ", "))
}
