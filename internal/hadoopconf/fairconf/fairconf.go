// Package fairconf reads the Fair scheduler's configuration, its allocation file and its site
// properties, into typed values. It refuses what Hadoop refuses, and warns of what Hadoop
// silently ignores or clamps.
package fairconf

import (
	"math"

	"yarnsim/internal/hadoopconf/acl"
	"yarnsim/model"
	"yarnsim/model/reservation"
	"yarnsim/sim"
)

// Values that mean "no limit".
const (
	UnlimitedApps             = math.MaxInt32
	NoTimeout        sim.Time = math.MaxInt64
	uncheckedAMShare float32  = -1
)

// A Policy orders a queue's children or applications, and divides its share among them.
type Policy uint8

// The policies.
const (
	Fair Policy = iota
	FIFO
	DRF
)

func (p Policy) String() string { return [...]string{"fair", "fifo", "drf"}[p] }

// Allocations is the content of an allocation file.
type Allocations struct {
	Root *Queue
	// Defaults holds what a queue has when the file says nothing of it.
	Defaults           Settings
	UserMaxAppsDefault int
	UserMaxApps        map[string]int
	// Rules place applications in queues. A file without rules has those that the site implies.
	Rules []Rule
	// PlanRules hold for every reservable queue.
	PlanRules reservation.Rules
	// Written says where each top-level element stands.
	Written  map[string]model.Source
	Warnings []model.Finding

	byPath map[string]*Queue
	// mixesPolicies is for old releases, which let any policies nest, and ran a fifo parent as fair.
	mixesPolicies bool
}

// Nests reports whether a queue of one policy may have a child of another.
func (a *Allocations) Nests(parent, child Policy) bool {
	return a.mixesPolicies || parent == DRF || parent == Fair && child != DRF
}

// InForce returns the policy that a leaf or a parent runs when it is given one.
func (a *Allocations) InForce(policy Policy, isLeaf bool) Policy {
	if a.mixesPolicies && !isLeaf && policy == FIFO {
		return Fair
	}
	return policy
}

// A Queue is a queue that the file declares.
type Queue struct {
	Name, Path string
	Source     model.Source
	// IsParent is true for a queue with children, and for one that is marked to have them later.
	IsParent bool
	// Reservable marks a plan queue of the reservation system.
	Reservable bool
	// SubmitReservations and AdministerReservations say who may book in it. A list that is not given admits everybody.
	SubmitReservations, AdministerReservations *acl.List
	Children                                   []*Queue
	// Settings are in force: the queue's own, else its parent's or the file's default.
	Settings
	// Written says where each of the queue's own elements stands.
	Written map[string]model.Source
}

// Settings are the properties of one queue.
type Settings struct {
	Policy Policy
	Weight float32
	Min    model.Resource
	Max    Limit
	// MaxChild, if set, is the Max of each child that the file does not declare.
	MaxChild *Limit
	// MaxContainer is the largest container that may be asked for.
	MaxContainer   model.Resource
	MaxRunningApps int
	MaxAMShare     float32
	// Submit and Administer are the queue's own lists. Those of its ancestors admit users too.
	Submit, Administer acl.List

	MinShareTimeout    sim.Time
	FairShareTimeout   sim.Time
	FairShareThreshold float32
	Preemptable        bool
}

// MaxIn returns the maximum on a cluster of the given size. It is never below the minimum.
func (s *Settings) MaxIn(cluster model.Resource) model.Resource { return s.Max.Of(cluster).Max(s.Min) }

// ChecksAMShare reports whether the queue limits its ApplicationMasters.
func (s *Settings) ChecksAMShare() bool {
	return math.Abs(float64(s.MaxAMShare-uncheckedAMShare)) >= 0.0001
}

// Queue returns the declared queue with the given full path, or nil.
func (a *Allocations) Queue(path string) *Queue { return a.byPath[path] }

// Walk calls visit for q and every queue below it, parents first, in the order of the file.
func (q *Queue) Walk(visit func(*Queue)) {
	visit(q)
	for _, child := range q.Children {
		child.Walk(visit)
	}
}

// Undeclared returns the settings of a queue that is created on demand under the given parent.
func (a *Allocations) Undeclared(parent *Settings) Settings {
	s := a.inherit(parent)
	if parent.MaxChild != nil {
		s.Max = *parent.MaxChild
	}
	return s
}

// inherit returns the file's defaults, with what passes from a parent to its children.
func (a *Allocations) inherit(parent *Settings) Settings {
	s := a.Defaults
	s.MaxContainer = parent.MaxContainer
	s.MinShareTimeout = parent.MinShareTimeout
	s.FairShareTimeout = parent.FairShareTimeout
	s.FairShareThreshold = parent.FairShareThreshold
	s.Preemptable = parent.Preemptable
	return s
}

// MaxAppsOf returns how many applications a user may run at once.
func (a *Allocations) MaxAppsOf(user string) int {
	if limit, ok := a.UserMaxApps[user]; ok {
		return limit
	}
	return a.UserMaxAppsDefault
}
