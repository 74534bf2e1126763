// Package fair is Hadoop's Fair scheduler. Importing it registers the policy as "fair".
//
// Two things drive it. A periodic update takes a snapshot of demand, divides the cluster into
// shares and looks for starved applications (update.go, starvation.go, preempt.go). A node's
// heartbeat walks down the queues, neediest first, until an application takes or reserves the node
// (assign.go). So that neither grows with the backlog, the queues and applications that ask for
// something are kept in order (order.go), and each knows the least that could be of use to it (need.go).
package fair

import (
	"slices"

	"yarnsim/internal/hadoopconf/acl"
	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/internal/reserved"
	"yarnsim/sim"
)

// Name is what --scheduler calls it.
const Name = "fair"

func init() { schedulers.Register(Name, New) }

type scheduler struct {
	cluster     *schedulers.Cluster
	site        fairconf.Site
	allocations *fairconf.Allocations
	groups      acl.Groups
	// exhaustive turns every shortcut off: each heartbeat visits every application that asks, and
	// each update recomputes everything. The decisions are the same.
	exhaustive bool

	root    *queue
	queues  map[string]*queue
	leaves  []*queue // in order of creation
	retired map[string]*schedulers.Queue
	// misshapen says that a refresh could not yet turn some queue from leaf to parent or back.
	misshapen bool
	users     map[string]*user
	levels    levels

	// total is the size of the cluster from which maxima and ranks were computed; resized says that it is out of date.
	total        model.Resource
	smallestNode model.Resource
	resized      bool
	nodesAt      map[model.ResourceName][]*schedulers.Node // by host and by rack
	// unused is what no queue held when the current heartbeat began. Hadoop does not refresh it between grants.
	unused   model.Resource
	standing standing // room for the result of standingOf

	updater
	preemptor
	amWatch amWatch
	// reservationThreshold is the smallest size that may reserve a node.
	reservationThreshold model.Resource
	wantedReservations   int       // those whose request still asks for something
	pass                 sim.Pulse // of continuous scheduling
}

var _ schedulers.Pacer = (*scheduler)(nil)

// New makes a Fair scheduler from the cluster's configuration.
func New(cluster *schedulers.Cluster) (schedulers.Scheduler, error) {
	cluster.ReadsSettingsOf(Name)
	s := &scheduler{
		cluster:    cluster,
		site:       fairconf.ReadSite(cluster.Settings, *cluster.Config),
		groups:     acl.ReadGroups(cluster.Settings),
		exhaustive: cluster.EveryHeartbeat,
		queues:     map[string]*queue{},
		retired:    map[string]*schedulers.Queue{},
		users:      map[string]*user{},
		nodesAt:    map[model.ResourceName][]*schedulers.Node{},
	}
	checkAllocationBounds(cluster.Settings, cluster.Rules)
	if err := cluster.Settings.Err(); err != nil {
		return nil, err
	}
	cluster.Rules.Increment, cluster.Rules.OvercommitByMemory = s.site.Increment, true
	s.reservationThreshold = s.scaled(s.site.Increment, s.site.ReservationMultiple)
	allocations, err := fairconf.Read(*cluster.Config)
	if err != nil {
		return nil, err
	}
	s.amWatch.reset()
	s.starved.Compare = compareStarved
	s.updates.Init(cluster.Clock, model.SchedulerUpdate, 0, s.site.UpdateInterval, s.exhaustive, sim.Func(s.update))
	s.updates.Start(cluster.Clock.Now())
	if s.site.Continuous {
		s.pass.Init(cluster.Clock, model.SchedulerMonitor, 0, s.site.ContinuousSleep, s.exhaustive, sim.Func(s.passOverNodes))
		s.pass.Start(cluster.Clock.Now())
	}
	s.load(allocations)
	cluster.AddHooks(schedulers.Hooks{
		RequestChanged:     s.requestChanged,
		NodeFreed:          s.nodeFreed,
		NodeResized:        s.nodeResized,
		ContainerRecovered: s.containerRecovered,
		Vet:                s.vet,
		MaxAllocation:      s.maxAllocation,
		QueueRefusal:       s.queueRefusal,
		OwnRefusal:         s.ownRefusal,
		Refresh:            s.refresh,
		CheckInvariants:    s.checkInvariants,
		Describe:           s.describe,
	})
	return s, nil
}

func checkAllocationBounds(settings *model.Settings, rules schedulers.Rules) {
	for i, unit := range []string{"mb", "vcores"} {
		if least, most := rules.Minimum.Amount(i), rules.Maximum.Amount(i); least < 0 || least > most {
			settings.Refuse("yarn.scheduler.minimum-allocation-"+unit, "must be from 0 to the maximum allocation of %d, not %d", most, least)
		}
	}
}

func (s *scheduler) now() sim.Time { return s.cluster.Clock.Now() }

// unusedNow is what no queue holds. It includes what killed containers have yet to give back to their nodes.
func (s *scheduler) unusedNow() model.Resource {
	return s.cluster.Total.Minus(s.root.Used).Max(model.Resource{})
}

func (s *scheduler) NodeAdded(node *schedulers.Node) {
	if s.site.Preemption {
		node.Data = &nodeClaims{}
	}
	for _, place := range []model.ResourceName{node.Host, node.Rack} {
		s.nodesAt[place] = append(s.nodesAt[place], node)
	}
	s.resized = true
	s.updates.Start(s.now())
}

func (s *scheduler) NodeRemoved(node *schedulers.Node) {
	s.dropClaims(node, func(claim) bool { return true })
	for _, place := range []model.ResourceName{node.Host, node.Rack} {
		s.nodesAt[place] = slices.DeleteFunc(s.nodesAt[place], func(n *schedulers.Node) bool { return n == node })
	}
	s.resized = true
	s.updates.Start(s.now())
}

func (s *scheduler) nodeResized(*schedulers.Node, model.Resource) { s.recompute() }

func (s *scheduler) nodeFreed(*schedulers.Node, *schedulers.Container) { s.pass.Wake() }

// followCluster catches up with nodes that have come or gone. It waits until it is needed,
// because thousands may register in one millisecond.
func (s *scheduler) followCluster() {
	if s.resized {
		s.recompute()
	}
}

// recompute derives afresh whatever depends on the cluster's size or on the configuration.
func (s *scheduler) recompute() {
	s.total, s.resized = s.cluster.Total, false
	s.smallestNode = model.Unbounded()
	for _, node := range s.cluster.Nodes {
		s.smallestNode = s.smallestNode.Min(node.Total)
	}
	s.root.walk(s.setLimits)
	for _, leaf := range s.leaves {
		for _, a := range leaf.runnable {
			s.reseat(a)
		}
		s.reviewAMs(leaf)
		s.cluster.ReconsiderQueue(leaf.Queue)
	}
	s.maximaMoved, s.steadyIsStale = true, true
	s.updates.Wake()
}

func (s *scheduler) requestChanged(request *schedulers.Request, _ schedulers.Demand) {
	a := appOf(request.Attempt)
	if request.Count == 0 {
		reserved.Wake(request)
	}
	if s.site.Preemption {
		a.noteRequest(request)
	}
	s.appChanged(a)
}

func (s *scheduler) ContainerEnded(c *schedulers.Container) {
	a := appOf(c.Attempt)
	if isDoomed(c) {
		a.doomed = a.doomed.Minus(c.Size)
	}
	s.appChanged(a)
}

// appChanged follows a change in what an application holds or asks for.
func (s *scheduler) appChanged(a *app) {
	s.noteDemand(a)
	s.refile(a)
	s.amWatch.follow(s)
}

// Headroom is what is left of the queue's fair share, as far as its maximum and the cluster allow.
// Only drf counts the share of vcores, and no policy reports custom types.
func (s *scheduler) Headroom(attempt *schedulers.Attempt) model.Resource {
	s.followCluster()
	q, unused := appOf(attempt).queue, s.unusedNow()
	if attempt.HasBlacklist() {
		for _, node := range s.cluster.Nodes {
			if attempt.Blacklisted(node) {
				unused = lessOrZero(unused, node.Free)
			}
		}
	}
	room, left := unused.Min(q.max.Minus(q.Used)), lessOrZero(q.share, q.Used)
	headroom := model.Resource{Memory: min(room.Memory, left.Memory), VCores: room.VCores}
	if q.Policy == fairconf.DRF {
		headroom.VCores = min(room.VCores, left.VCores)
	}
	return headroom
}
