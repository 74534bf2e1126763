package rm

import (
	"cmp"

	"yarnsim/internal/reuse"
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

type containerState uint8

const (
	containerNew containerState = iota
	containerReserved
	containerAllocated
	containerAcquired
	containerRunning
	containerCompleted
	containerExpired
	containerReleased
	containerKilled
)

type containerEvent uint8

const (
	onContainerStart containerEvent = iota
	onContainerReserved
	onContainerAcquired
	onContainerLaunched
	onContainerFinished
	onContainerReleased
	onContainerExpire
	onContainerKill
	onContainerRecover
)

var containerTable *sim.Table[containerState, containerEvent, container]

func init() {
	held := sim.Of(containerAcquired, containerRunning)
	containerTable = sim.NewTable("RMContainer",
		"NEW RESERVED ALLOCATED ACQUIRED RUNNING COMPLETED EXPIRED RELEASED KILLED",
		"START RESERVED ACQUIRED LAUNCHED FINISHED RELEASED EXPIRE KILL RECOVER",
		[]sim.Rule[containerState, containerEvent, container]{
			{From: sim.Of(containerNew, containerReserved), On: sim.Of(onContainerStart), To: containerAllocated, Do: (*container).announce},
			{From: sim.Of(containerNew), On: sim.Of(onContainerReserved), To: containerReserved},
			{From: sim.Of(containerNew), On: sim.Of(onContainerRecover), Choose: (*container).recovered, Among: sim.Of(containerRunning, containerCompleted)},
			{From: sim.Of(containerReserved), On: sim.Of(onContainerReleased), To: containerReleased},
			{From: sim.Of(containerReserved), On: sim.Of(onContainerKill), To: containerKilled},
			{From: sim.Of(containerAllocated), On: sim.Of(onContainerAcquired), To: containerAcquired, Do: (*container).acquire},
			{From: sim.Of(containerAllocated), On: sim.Of(onContainerExpire), To: containerExpired, Do: (*container).finish},
			{From: sim.Of(containerAllocated), On: sim.Of(onContainerKill), To: containerKilled, Do: (*container).finish},
			{From: sim.Of(containerAcquired), On: sim.Of(onContainerLaunched), To: containerRunning},
			{From: sim.Of(containerAcquired), On: sim.Of(onContainerExpire), To: containerExpired, Do: (*container).kill},
			{From: held, On: sim.Of(onContainerFinished), To: containerCompleted, Do: (*container).finish},
			{From: held, On: sim.Of(onContainerReleased), To: containerReleased, Do: (*container).kill},
			{From: held, On: sim.Of(onContainerKill), To: containerKilled, Do: (*container).kill},
		})
}

// A container is Hadoop's RMContainer.
type container struct {
	books   schedulers.Container
	attempt *attempt
	first   *model.Container // the token that the other actors hold, if this is not its first record
	expiry  *watch           // from its acquisition to its launch
	state   containerState
	status  model.ExitStatus
	exited  bool // its node has reported its exit
	absent  bool // it ran at a crash of the ResourceManager, and has not been heard of since
}

func containerOf(token *model.Container) *container { return token.RM.(*container) }

func (c *container) token() *model.Container {
	if c.first != nil {
		return c.first
	}
	return &c.books.Container
}

// reinstate returns a new record of a container that the books have forgotten, with its application's latest attempt.
func (c *container) reinstate(node *schedulers.Node) *container {
	a := c.attempt
	next := containerOf(&a.manager.books.Recover(a.app.attempt.books, node, &c.books).Container)
	next.attempt, next.state, next.first = a, c.state, c.token()
	if next.first.RM = next; c == a.master {
		a.master = next
	}
	return next
}

func (c *container) String() string { return c.books.ID.String() }

// AppID says whose transitions these are.
func (c *container) AppID() model.AppID { return c.books.ID.App }

func (c *container) fire(event containerEvent) {
	containerTable.Fire(c.attempt.manager.clock, c, &c.state, event)
}

func (c *container) announce() {
	a := c.attempt
	a.granted = a.manager.grantLists.Append(a.granted, c)
	a.post(onContainerAllocated, nil)
}

func (c *container) acquire() {
	m := c.attempt.manager
	c.books.Fetched = true
	c.expiry = m.spareWatches.Get()
	m.monitors.allocation.register(c.expiry, c, m.clock.Now())
	m.appEvents.Post(appMessage{app: c.attempt.app, event: onAppRunningOnNode, node: c.books.Container.Node})
}

func (c *container) stopExpiry() {
	if c.expiry != nil {
		c.expiry.unregister()
		c.attempt.manager.spareWatches.Put(c.expiry)
		c.expiry = nil
	}
}

func (c *container) expire() {
	m := c.attempt.manager
	m.chores.Post(func() { m.books.Revoke(&c.books, model.Expired) })
}

func (c *container) kill() {
	c.cleanUp()
	c.finish()
}

// cleanUp has its node told to kill it.
func (c *container) cleanUp() {
	c.attempt.manager.nodeEvents.Post(nodeMessage{node: c.books.Container.Node, event: onCleanupContainer, details: &nodeDetails{container: c}})
}

func (c *container) finish() {
	c.stopExpiry()
	c.attempt.post(onAttemptContainerFinished, c)
}

// isReusable is false under a hook on transitions, which may keep their subjects.
func (c *container) isReusable() bool {
	m := c.attempt.manager
	return m.reuses && m.clock.Trace == nil && c.first == nil && c.books.Data == nil
}

// Retire implements reuse.Record. A container that has succeeded on its node may have been written off before.
func (c *container) Retire() bool {
	if _, nodeForgets := c.books.Shell.(reuse.Forgetter); !nodeForgets || c.status != model.ExitSuccess || !c.isReusable() {
		return false
	}
	c.attempt.manager.spareContainers.Put(c)
	return true
}

// host is the Manager as the scheduler's books see it.
type host Manager

func (h *host) NewContainer() *schedulers.Container {
	c := h.spareContainers.Get()
	c.books.RM = c
	return &c.books
}

func (h *host) adopt(books *schedulers.Container) *container {
	c := containerOf(&books.Container)
	c.attempt = h.apps[books.ID.App].attempt
	h.decisions++
	return c
}

func (h *host) Reserved(books *schedulers.Container) {
	h.reservations[books.Node.ID] = books
	h.adopt(books).fire(onContainerReserved)
}

func (h *host) Granted(books *schedulers.Container) {
	c := h.adopt(books)
	if app := c.attempt.app; app.amAllocated == sim.Never {
		app.amAllocated = h.clock.Now()
	}
	if c.state == containerReserved {
		h.reservations[books.Node.ID] = nil
	}
	c.fire(onContainerStart)
	h.clock.Progress()
	h.observer.ContainerAllocated((*Manager)(h).describe(books, model.NotExited))
}

func (h *host) Ended(books *schedulers.Container, exit model.Exit, status model.ExitStatus) {
	c := containerOf(&books.Container)
	c.status = status
	switch {
	case c.exited:
		c.fire(onContainerFinished)
	case exit == model.Released:
		c.fire(onContainerReleased)
	case exit == model.Expired:
		c.fire(onContainerExpire)
	default:
		c.fire(onContainerKill)
	}
	if books.Reserved {
		if h.reservations[books.Node.ID] = nil; c.isReusable() {
			h.unreserved = append(h.unreserved, c)
		}
		return
	}
	if h.clock.Progress(); exit == model.Succeeded {
		h.clock.Achieve()
	} else if exit == model.Preempted {
		h.clock.SetBack()
	}
	h.observer.ContainerEnded((*Manager)(h).describe(books, exit))
}

func (m *Manager) describe(c *schedulers.Container, exit model.Exit) *model.ContainerReport {
	r := &m.report
	r.App, r.Attempt, r.Number, r.Queue, r.Node = c.ID.App, c.ID.Attempt, c.ID.Number, c.Attempt.App.Queue.ID, c.Container.Node
	r.IsAM, r.Locality, r.Exit, r.Size, r.Allocated, r.Released = c.IsAM(), c.Locality, exit, c.Size, c.Since, sim.Never
	if r.Fault = model.NoFault; exit != model.NotExited {
		r.Released = m.clock.Now()
		if exit != model.Succeeded {
			r.Fault = containerOf(&c.Container).fault()
		}
	}
	return r
}

// fault returns the failure that doomed the container, or else the one that ended its attempt.
func (c *container) fault() model.Fault {
	a := c.attempt
	if c.first != nil && !c.books.IsAM() {
		a = a.app.attempt // it may have outlived its own
	}
	switch {
	case c.blamed() != model.NoFault:
		return c.blamed()
	case c == a.master && c.status > 0:
		return model.FaultAM
	case a.target != attemptFailed || a.master == nil:
		return model.NoFault
	case a.master.blamed() == model.NoFault && a.master.status != model.ExitPreempted:
		return model.FaultAM
	default:
		return a.master.blamed()
	}
}

// blamed returns what its node has blamed, or else the ResourceManager.
func (c *container) blamed() model.Fault { return cmp.Or(c.token().Fault, c.books.Fault) }

// exitOf names the exit status that a node reports.
func exitOf(status model.ExitStatus) model.Exit {
	switch status {
	case model.ExitSuccess:
		return model.Succeeded
	case model.ExitKilledByAM, model.ExitKilledByRM, model.ExitAborted:
		return model.Killed
	default:
		return model.Failed
	}
}
