package nm

import (
	"slices"

	"yarnsim/model"
)

// This file is Hadoop's ContainerScheduler. It keeps containers waiting until the node has room for them, and kills
// opportunistic ones to make room for guaranteed ones. A node that may not queue has none, and launches each at once.

// queuePolicy is what the schedulers of all nodes share.
type queuePolicy struct {
	byResources bool // a node takes only the opportunistic containers that it has room for
	capacity    int  // how many opportunistic containers may wait, unless it goes by resources
	// virtualRatio is the virtual memory that counts for each megabyte. It decides kills even if it is not checked.
	virtualRatio  float32
	checksVirtual bool
}

// readQueuePolicy returns nil if nodes do not queue.
func readQueuePolicy(settings *model.Settings) *queuePolicy {
	if !model.NodesQueue(settings) {
		return nil
	}
	p := &queuePolicy{
		byResources:   model.NodesQueueByResources(settings),
		virtualRatio:  settings.Float("yarn.nodemanager.vmem-pmem-ratio", 2.1),
		checksVirtual: settings.Bool("yarn.nodemanager.vmem-check-enabled", true),
	}
	if !p.byResources {
		p.capacity = int(settings.Int(model.NodeQueueLengthKey, 0))
	}
	return p
}

// forcesGuaranteed reports whether a guaranteed container starts even without room.
func (p *queuePolicy) forcesGuaranteed() bool { return !p.byResources && p.capacity <= 0 }

// A footprint is an amount as a node counts it. That has vcores whatever the ResourceManager counts, and no custom types.
type footprint struct{ memory, virtual, vcores int64 }

func (p *queuePolicy) footprintOf(size model.Resource) footprint {
	return footprint{size.Memory, int64(float32(size.Memory) * p.virtualRatio), size.VCores}
}

func (f footprint) plus(o footprint) footprint {
	return footprint{f.memory + o.memory, f.virtual + o.virtual, f.vcores + o.vcores}
}

func (f footprint) minus(o footprint) footprint {
	return footprint{f.memory - o.memory, f.virtual - o.virtual, f.vcores - o.vcores}
}

type containerScheduler struct {
	*queuePolicy
	node *node
	// The two queues, and the containers that have left them, are each in order of arrival.
	guaranteed, opportunistic, running []*scheduled
	used                               footprint // by those that run
}

// scheduled is a container as the scheduler knows it.
type scheduled struct {
	*container
	size          model.Resource
	opportunistic bool
	reclaimed     bool // it has been killed to make room
	waits         bool // the watcher has been told so
}

func newContainerScheduler(n *node) *containerScheduler {
	if n.all.queuePolicy == nil {
		return nil
	}
	return &containerScheduler{queuePolicy: n.all.queuePolicy, node: n}
}

// schedule takes a container whose files are there.
func (c *container) schedule() {
	if s := c.node.scheduler; s != nil {
		s.schedule(&scheduled{container: c, size: c.token.Size, opportunistic: c.token.Opportunistic})
	} else {
		c.fire(onContainerLaunched)
	}
}

func (s *containerScheduler) schedule(c *scheduled) {
	if c.opportunistic {
		s.startPending()
		if !s.hasPlaceFor(c) {
			c.evict(model.FaultDequeued)
			return
		}
		s.opportunistic = append(s.opportunistic, c)
		s.startPending()
	} else {
		s.guaranteed = append(s.guaranteed, c)
		s.startPending()
		s.makeRoomFor(c)
	}
	s.noteWait(c, c.state == containerScheduled)
	s.node.beat.Wake()
}

func (s *containerScheduler) hasPlaceFor(c *scheduled) bool {
	if !s.byResources {
		return len(s.opportunistic) < s.capacity
	}
	all := c.size
	for _, waiting := range slices.Concat(s.guaranteed, s.opportunistic) {
		all = all.Plus(waiting.size)
	}
	return s.hasRoomFor(all)
}

// total follows the ResourceManager's word on the node's size.
func (s *containerScheduler) total() footprint {
	if u := s.node.updater; u != nil {
		return s.footprintOf(u.size)
	}
	return s.footprintOf(s.node.spec.Capacity)
}

func (s *containerScheduler) hasRoomFor(size model.Resource) bool {
	left := s.total().minus(s.used).minus(s.footprintOf(size))
	return left.memory >= 0 && left.vcores >= 0 && (left.virtual >= 0 || !s.checksVirtual)
}

// startPending starts containers in their order, guaranteed ones first. The first that does not fit holds back all the rest.
func (s *containerScheduler) startPending() {
	if s.node.phase != up {
		return
	}
	for len(s.guaranteed) > 0 && (s.forcesGuaranteed() || s.hasRoomFor(s.guaranteed[0].size)) {
		s.startFirst(&s.guaranteed)
	}
	for len(s.guaranteed) == 0 && len(s.opportunistic) > 0 && s.hasRoomFor(s.opportunistic[0].size) {
		s.startFirst(&s.opportunistic)
	}
}

// startFirst also gives room to a container that was killed while it waited, until its exit.
func (s *containerScheduler) startFirst(queue *[]*scheduled) {
	c := (*queue)[0]
	*queue = slices.Delete(*queue, 0, 1)
	s.running = append(s.running, c)
	s.used = s.used.plus(s.footprintOf(c.size))
	s.noteWait(c, false)
	if !c.halted {
		c.fire(onContainerLaunched)
	}
}

// makeRoomFor kills the youngest opportunistic containers, until a guaranteed one that waits, and those before it, will fit.
func (s *containerScheduler) makeRoomFor(c *scheduled) {
	place := slices.Index(s.guaranteed, c)
	if place < 0 {
		return
	}
	lacking := s.used.minus(s.total())
	for _, waiting := range s.guaranteed[:place+1] {
		lacking = lacking.plus(s.footprintOf(waiting.size))
	}
	for _, other := range s.running {
		if other.reclaimed {
			lacking = lacking.minus(s.footprintOf(other.size))
		}
	}
	for _, victim := range slices.Backward(s.running) {
		if max(lacking.memory, lacking.virtual, lacking.vcores) <= 0 {
			return
		}
		if victim.opportunistic && !victim.reclaimed {
			victim.reclaimed = true
			victim.evict(model.FaultEvicted)
			lacking = lacking.minus(s.footprintOf(victim.size))
		}
	}
}

// evict leaves alone a container that is being killed already.
func (c *container) evict(fault model.Fault) {
	if !c.halted {
		c.token.Blame(fault)
		c.stop(model.ExitKilledByNode)
	}
}

// killWaiting ends a container that has no process to wait for.
func (c *container) killWaiting() {
	c.halt()
	clock := c.node.all.clock
	clock.Set(&c.exit.Done, clock.Now()+1)
}

// shed kills the newest of the waiting containers that exceed the ResourceManager's limit.
func (s *containerScheduler) shed(limit int) {
	if limit >= len(s.opportunistic) {
		return
	}
	for _, c := range s.opportunistic[limit:] {
		s.noteWait(c, false)
		c.evict(model.FaultDequeued)
	}
	s.opportunistic = slices.Delete(s.opportunistic, limit, len(s.opportunistic))
}

// update takes a container's new size or type. One that is still localizing has yet to come here.
func (s *containerScheduler) update(c *container, how model.ContainerUpdateType) {
	s.node.beat.Wake()
	switch how {
	case model.PromoteExecutionType:
		if waiting := s.changeType(c, false, &s.opportunistic, &s.guaranteed); waiting != nil {
			s.makeRoomFor(waiting)
		}
		s.startPending()
	case model.DemoteExecutionType:
		s.changeType(c, true, &s.guaranteed, &s.opportunistic)
		s.startPending()
	default:
		if i := indexOf(s.running, c); i >= 0 {
			s.used = s.used.minus(s.footprintOf(s.running[i].size)).plus(s.footprintOf(c.token.Size))
			s.running[i].size = c.token.Size
		}
	}
}

// changeType returns the container if it waits, which it then does at the end of the other queue.
func (s *containerScheduler) changeType(c *container, opportunistic bool, from, to *[]*scheduled) *scheduled {
	if i := indexOf(s.running, c); i >= 0 {
		s.running[i].opportunistic = opportunistic
	}
	waiting := takeOut(from, c)
	if waiting != nil {
		waiting.opportunistic = opportunistic
		*to = append(*to, waiting)
	}
	return waiting
}

// completed follows the exit of a container. As in Hadoop, only one that had room lets others start.
func (s *containerScheduler) completed(c *container) {
	if waiting := takeOut(&s.opportunistic, c); waiting != nil {
		s.noteWait(waiting, false)
	} else if waiting := takeOut(&s.guaranteed, c); waiting != nil {
		s.noteWait(waiting, false)
	} else if ran := takeOut(&s.running, c); ran != nil {
		s.used = s.used.minus(s.footprintOf(ran.size))
		s.startPending()
	}
}

func indexOf(list []*scheduled, c *container) int {
	return slices.IndexFunc(list, func(s *scheduled) bool { return s.container == c })
}

// takeOut returns nil if the container is not in the list.
func takeOut(list *[]*scheduled, c *container) *scheduled {
	i := indexOf(*list, c)
	if i < 0 {
		return nil
	}
	found := (*list)[i]
	*list = slices.Delete(*list, i, i+1)
	return found
}

// reset follows the loss of all the node's containers.
func (s *containerScheduler) reset() {
	for _, c := range slices.Concat(s.guaranteed, s.opportunistic) {
		s.noteWait(c, false)
	}
	*s = containerScheduler{queuePolicy: s.queuePolicy, node: s.node}
}

func (s *containerScheduler) noteWait(c *scheduled, waits bool) {
	if watcher, watches := s.node.tracker.(model.QueueWatcher); watches && c.waits != waits {
		c.waits = waits
		watcher.ContainerQueued(c.token, waits)
	}
}

// load is for a heartbeat. While opportunistic containers wait, the next one runs too, since it may bring a lower limit.
func (s *containerScheduler) load() *model.NodeLoad {
	load := &model.NodeLoad{Queued: len(s.guaranteed) + len(s.opportunistic), QueueCapacity: s.capacity}
	for c := s.node.running.first; c != nil; c = c.next {
		load.Allocated = load.Allocated.Plus(c.token.Size)
	}
	if len(s.opportunistic) > 0 {
		s.node.beat.Wake()
	}
	return load
}
