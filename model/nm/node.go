package nm

import (
	"yarnsim/model"
	"yarnsim/sim"
)

type phase uint8

const (
	down phase = iota
	up
	restarting // the NodeManager is away, and its containers run on
)

// A node is one machine and its NodeManager, whose ContainerManagerImpl this file is.
type node struct {
	all           *NodeManagers
	updater       *statusUpdater // nil unless it is up
	tracker       model.ResourceTracker
	id            model.NodeID
	phase         phase
	fault         model.Fault // the latest
	retired       bool
	starts        uint32
	script, disks check
	slowdown      float64 // 0 at the usual speed

	busyVCores int64 // see model.Work.VCores
	busySince  sim.Time
	cores      float64  // that containers may use
	hardware   *machine // nil until a task shares it

	scheduler    *containerScheduler // nil unless nodes queue
	running      containerList
	count        int           // of those
	unreported   *container    // the first of those that has started since the last heartbeat
	ended        containerList // those whose exit the ResourceManager has yet to acknowledge
	beat         sim.Pulse
	firstUpdater statusUpdater
	apps         appList

	shared      *resource         // the files that all applications share
	cache       *localCache       // nil until it has a file with a name
	disk        *disk             // nil until something is counted on it
	logDirsMade sim.Time          // when it has made the last of the folders for logs that it has begun
	keys        *model.MasterKeys // of the ResourceManager with which it last registered
	since       sim.Time          // when the NodeManager started, which is the phase of its checks
	whenBack    []sim.Handler     // the events that wait for the end of a restart
	cut         *partition        // nil while it can reach the ResourceManager
	spec        model.NodeSpec
}

// post runs an event on the node, before its heartbeat of that millisecond.
func (n *node) post(at sim.Time, event sim.Handler) *sim.Timer {
	return n.all.clock.Post(at, model.ContainerExit, uint64(n.id)<<32, event)
}

// nextCheck returns the first run of a periodic check that is no earlier than a time.
func (n *node) nextCheck(from, period sim.Time) sim.Time {
	return from + (period-(from-n.since)%period)%period
}

func (n *node) boot(firstDelay sim.Time) {
	if n.phase == up || n.retired {
		return
	}
	n.phase = up
	n.since = n.all.clock.Now()
	if n.all.OnPower != nil {
		n.all.OnPower(n.id, true)
	}
	n.script.seen, n.disks.seen = n.script.failing, n.disks.failing
	waiting := n.whenBack
	n.whenBack = nil
	for _, event := range waiting {
		event.Fire()
	}
	n.updater = n.newUpdater()
	n.updater.register(firstDelay)
}

// newUpdater keeps that of the first NodeManager within the node, since every heartbeat reads both.
func (n *node) newUpdater() *statusUpdater {
	u := &n.firstUpdater
	if u.node != nil {
		u = new(statusUpdater)
	}
	*u = statusUpdater{node: n, size: n.spec.Capacity}
	return u
}

// halt stops the machine, and loses all that it ran and kept.
func (n *node) halt(fault model.Fault) {
	ended := n.ended.takeAll()
	unreported := ended
	if n.updater != nil {
		unreported = ended[n.updater.reported:]
	}
	n.phase = down
	n.fault = fault
	n.updater, n.whenBack = nil, nil
	n.beat.Stop()
	n.loseFiles()
	for _, c := range unreported {
		c.token.Blame(fault)
	}
	for _, c := range append(ended, n.dropContainers()...) {
		n.all.containers.Remove(c.id)
	}
	n.loseCache()
	n.disk, n.logDirsMade = nil, 0
	if n.all.OnPower != nil {
		n.all.OnPower(n.id, false)
	}
}

func (n *node) loseFiles() {
	n.all.outages = append(n.all.outages, model.Outage{Node: n.id, Time: n.all.clock.Now()})
}

// dropContainers ends every container now, and returns them.
func (n *node) dropContainers() []*container {
	containers := n.running.takeAll()
	if n.scheduler != nil {
		n.scheduler.reset()
	}
	n.count = 0
	n.unreported = nil
	for _, c := range containers {
		c.leaveDirs()
	}
	for _, a := range n.apps.apps {
		a.leaveNode()
	}
	n.apps = appList{}
	for _, c := range containers {
		if !c.halted {
			c.token.Blame(n.fault)
		}
	}
	for _, c := range containers {
		c.halt()
	}
	return containers
}

func (n *node) start(token *model.Container, process model.Process) {
	token.Shell.Runner = n
	token.NoteLaunching(true)
	if n.phase == down {
		token.Blame(n.fault)
		token.NoteStopped()
		process.Halted(token)
		return
	}
	id, c := n.all.containers.Add()
	c.id, c.node, c.token, c.process = id, n, token, process
	token.Shell.Process = id
	c.exit.Done.Init(model.ContainerExit, uint64(token.Node)<<32|uint64(n.starts), c)
	n.starts++
	n.running.add(c)
	n.count++
	if n.unreported == nil {
		n.unreported = c
	}
	n.beat.Wake()
	n.application(token.ID.App).add(c)
	if n.phase == up {
		c.admit()
	} else {
		n.whenBack = append(n.whenBack, lateStart{n.all, id})
	}
}

// A lateStart is that of a container which came while its NodeManager was restarting.
type lateStart struct {
	all *NodeManagers
	id  sim.RecordID
}

func (s lateStart) Fire() {
	if c := s.all.live(s.id); c != nil {
		c.admit()
	}
}

// admit checks the container's token, and has it wait for its application's folder for logs.
func (c *container) admit() {
	n := c.node
	switch now := n.all.clock.Now(); {
	case c.token.Expires != 0 && n.keys != nil && !n.keys.Accept(c.token.Expires, now):
		c.token.Blame(model.FaultContainerToken)
		c.stop(model.ExitInvalid)
	case now < c.app.ready:
		n.post(c.app.ready, logDirMade{n.all, c.id})
	default:
		c.advance(onInitContainer)
	}
}

type logDirMade lateStart

func (e logDirMade) Fire() {
	if c := e.all.live(e.id); c != nil {
		c.advance(onInitContainer)
	}
}

// done reports a container's exit at once, which moves the phase of the heartbeats.
func (n *node) done(c *container) {
	if n.unreported == c {
		n.unreported = c.next
	}
	n.running.remove(c)
	n.count--
	n.ended.add(c)
	if n.scheduler != nil {
		n.scheduler.completed(c)
	}
	if n.beat.Running() && n.all.clock.Now() >= n.updater.retryAt {
		n.beat.Start(n.all.clock.Now())
	}
}
