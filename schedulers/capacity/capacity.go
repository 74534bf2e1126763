// Package capacity is Hadoop's Capacity scheduler: a tree of queues, each with a guaranteed share
// of the cluster, limits on its users, and preemption to win a share back.
//
// It makes the decisions of Hadoop 3.4.1, down to the values that Hadoop refreshes lazily. A heartbeat
// walks the tree (walk.go) to a request that can use the node (place.go). docs/capacity.md has the rules.
package capacity

import (
	"yarnsim/internal/hadoopconf/calc"
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// Name is the name under which the scheduler is registered.
const Name = "capacity"

func init() { schedulers.Register(Name, New) }

type resource = model.Resource

type scheduler struct {
	calc.Calculator
	cluster *schedulers.Cluster
	config  *capacityconf.Config
	step    resource // the minimum allocation

	root    *queue
	queues  map[string]*queue // by path, removed ones too
	owners  map[string]*owner
	lenders bool // some partition is not exclusive

	// sizing is set while the queues' shares lag behind a cluster that has no applications.
	sizing   sim.Timer
	rests    []rest // by partition
	walk     walk
	granting bool // the request that is changing is being counted down
	monitors monitors
	passes   passes
}

var _ schedulers.Pacer = (*scheduler)(nil)

// New is the scheduler's schedulers.Factory.
func New(cluster *schedulers.Cluster) (schedulers.Scheduler, error) {
	cluster.ReadsSettingsOf(Name)
	config, err := capacityconf.Load(cluster.Config, cluster.Rules.Minimum, cluster.Rules.Maximum)
	if err != nil {
		return nil, err
	}
	cluster.Rules.MemoryOnly = !config.Dominant
	cluster.Rules.Partitions = cluster.Settings.Bool(labelsKey, false)
	s := &scheduler{Calculator: config.Calculator, cluster: cluster, step: config.MinimumAllocation,
		queues: map[string]*queue{}, owners: map[string]*owner{}}
	s.sizing.Init(model.EndOfMillisecond-1, 0, sim.Func(s.resizeAll))
	s.sizing.Background = true
	s.startPasses(config.AsyncInterval)
	s.adopt(config)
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
		UserRefusal:        s.userRefusal,
		StallRefusal:       s.stallRefusal,
	})
	return s, nil
}

// refresh takes new queues in mid-run, as `yarn rmadmin -refreshQueues` does.
func (s *scheduler) refresh(hadoop *model.Config) error {
	largest := schedulers.ReadRules(model.NewSettings(hadoop.Site), hadoop.ResourceTypes).Maximum
	config, err := capacityconf.Load(hadoop, s.step, largest)
	if err == nil {
		err = config.Succeed(s.config, func(q *capacityconf.Queue) bool { return s.queues[q.Path].apps > 0 })
	}
	if err != nil {
		return err
	}
	s.cluster.Rules.Maximum = largest
	s.adopt(config)
	s.admitParked(s.parkedUnder(s.root, nil), capacityconf.Unlimited)
	return nil
}

// adopt makes the queues those of a configuration.
func (s *scheduler) adopt(config *capacityconf.Config) {
	if s.root != nil {
		s.root.each(func(q *queue) { s.cluster.SetBounds(q.book, resource{}, resource{}) })
	}
	s.config = config
	s.cluster.Rules.AMsRespectExclusivity = s.cluster.Rules.Partitions && !config.AMsIgnoreExclusivity
	s.cluster.Warn(config.Warnings()...)
	s.root = s.bind(config.Root, nil)
	s.addPartitions()
	s.root.each(func(q *queue) {
		if q.IsLeaf() {
			s.countMissedHeadrooms(q)
			q.reconfigure()
		}
	})
	for name, o := range s.owners {
		o.limit, o.key = config.UserParallel(name), config.UserParallelKey(name)
	}
	s.resizeAll()
	s.startMonitors()
}

func (s *scheduler) NodeAdded(n *schedulers.Node) {
	n.Data = &node{}
	s.addPartitions()
	s.clusterChanged()
	s.passes.offer(n)
}

func (s *scheduler) NodeRemoved(n *schedulers.Node) {
	nodeOf(n).removed = true
	s.clusterChanged()
}

// nodeResized drops the node's reservation, since Hadoop announces a new size as a change of labels too.
func (s *scheduler) nodeResized(n *schedulers.Node, was resource) {
	if n.Reservation != nil && n.Total != was {
		s.unreserve(n.Reservation)
	}
	s.clusterChanged()
	s.nodeFreed(n, nil)
}

// clusterChanged resizes the queues. While they are empty only the last size matters, so
// thousands of nodes can register for the price of one.
func (s *scheduler) clusterChanged() {
	if s.root.apps > 0 {
		s.resizeAll()
	} else if !s.sizing.IsSet() {
		s.cluster.Clock.Set(&s.sizing, s.cluster.Clock.Now())
	}
}

func (s *scheduler) ensureSized() {
	if s.sizing.IsSet() {
		s.resizeAll()
	}
}

func (s *scheduler) resizeAll() {
	s.cluster.Clock.Cancel(&s.sizing)
	s.resize(s.root)
}

// Heartbeat serves the node's reservation if it has one, and otherwise fills the node.
func (s *scheduler) Heartbeat(n *schedulers.Node) {
	nodeOf(n).ran = s.cluster.Clock.Moment()
	switch {
	case n.Reservation != nil:
		s.serveReservation(n)
	case s.config.AsyncInterval == 0:
		s.fill(n, s.config.MaxAssignPerHeartbeat)
	}
}

func (s *scheduler) ContainerEnded(c *schedulers.Container) {
	if c.Reserved {
		s.reservationEnded(c)
	}
	s.charge(appOf(c.Attempt), c.Node.Partition, c.Size.Times(-1))
}
