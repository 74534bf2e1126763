package rm

import (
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

var containerMachine *sim.Table[containerState, containerEvent, container]

func init() {
	held := sim.Of(containerAcquired, containerRunning)
	containerMachine = sim.NewTable("RMContainer",
		"NEW RESERVED ALLOCATED ACQUIRED RUNNING COMPLETED EXPIRED RELEASED KILLED",
		"START RESERVED ACQUIRED LAUNCHED FINISHED RELEASED EXPIRE KILL RECOVER",
		[]sim.Rule[containerState, containerEvent, container]{
			{From: sim.Of(containerNew, containerReserved), On: sim.Of(onContainerStart), To: containerAllocated, Do: (*container).announce},
			{From: sim.Of(containerNew), On: sim.Of(onContainerReserved), To: containerReserved},
			{From: sim.Of(containerNew), On: sim.Of(onContainerRecover), Choose: (*container).afterRecovery, Among: sim.Of(containerRunning, containerCompleted)},
			{From: sim.Of(containerReserved), On: sim.Of(onContainerReleased), To: containerReleased},
			{From: sim.Of(containerReserved), On: sim.Of(onContainerKill), To: containerKilled},
			{From: sim.Of(containerNew, containerAllocated), On: sim.Of(onContainerAcquired), To: containerAcquired, Do: (*container).acquire},
			{From: sim.Of(containerAllocated), On: sim.Of(onContainerExpire), To: containerExpired, Do: (*container).finish},
			{From: sim.Of(containerAllocated), On: sim.Of(onContainerKill), To: containerKilled, Do: (*container).finish},
			{From: sim.Of(containerAcquired), On: sim.Of(onContainerLaunched), To: containerRunning},
			{From: sim.Of(containerAcquired), On: sim.Of(onContainerExpire), To: containerExpired, Do: (*container).kill},
			{From: held, On: sim.Of(onContainerFinished), To: containerCompleted, Do: (*container).finish},
			{From: held, On: sim.Of(onContainerReleased), To: containerReleased, Do: (*container).kill},
			{From: held, On: sim.Of(onContainerKill), To: containerKilled, Do: (*container).kill},
		})
}

// A container is the one record that the ResourceManager has of a container or a reservation: Hadoop's
// RMContainerImpl. The scheduler sees its first field, and the other actors the token within that.
type container struct {
	schedulers.Container
	attempt *attempt // that it was granted to, even after a later one has inherited it
	// acquisition is its place in the allocationExpirer, from its acquisition to its launch, and otherwise 0.
	acquisition uint64
	state       containerState
	status      model.ExitStatus
	exited      bool // its node has reported its exit
	absent      bool // it ran at a crash of the ResourceManager, and has not been heard of since
	recovered   bool // it has outlived an attempt or a ResourceManager
}

func (c *container) token() *model.Container { return &c.Container.Container }

func (c *container) String() string { return c.ID.String() }

// AppID says whose transitions these are.
func (c *container) AppID() model.AppID { return c.ID.App }

func (c *container) fire(event containerEvent) {
	containerMachine.Fire(c.attempt.rm.clock, c, &c.state, event)
}

func (c *container) announce() {
	c.attempt.granted = append(c.attempt.granted, c)
	c.attempt.post(onContainerAllocated, nil)
}

func (c *container) acquire() {
	rm := c.attempt.rm
	c.Acquired = true
	c.Expires = rm.clock.Now() + rm.keys.TokenLife
	c.NoteLaunching(false)
	rm.monitors.allocation.register(c)
	rm.events.toApp.Post(appMessage{app: c.attempt.app, event: onAppRunningOnNode, node: c.token().Node})
}

func (c *container) launch() {
	c.attempt.rm.monitors.allocation.unregister(c)
	c.Running = true
	c.fire(onContainerLaunched)
}

func (c *container) kill() {
	c.attempt.rm.nodes.orderKill(c.token())
	c.finish()
}

func (c *container) finish() {
	c.attempt.rm.monitors.allocation.unregister(c)
	c.attempt.post(onAttemptContainerFinished, c)
}

// endingEvent is what the scheduler's end of a container means to its state machine.
func (c *container) endingEvent(exit model.Exit) containerEvent {
	switch {
	case c.exited:
		return onContainerFinished
	case exit == model.Released:
		return onContainerReleased
	case exit == model.Expired:
		return onContainerExpire
	default:
		return onContainerKill
	}
}

// fault returns the failure that doomed the container, or else the one that ended its attempt.
func (c *container) fault() model.Fault {
	a := c.attempt
	if c.recovered && !c.IsAM() {
		a = a.app.attempt // it may have outlived its own
	}
	switch {
	case c.Fault != model.NoFault:
		return c.Fault
	case c == a.master && c.status > 0:
		return model.FaultAM
	case a.target != attemptFailed:
		return model.NoFault
	case a.master == nil, a.master.Fault == model.NoFault && a.master.status != model.ExitPreempted:
		return model.FaultAM
	default:
		return a.master.Fault
	}
}

// exitOf names the exit status that a node reports.
func exitOf(status model.ExitStatus) model.Exit {
	switch status {
	case model.ExitSuccess:
		return model.Succeeded
	case model.ExitKilledByAM, model.ExitKilledByRM, model.ExitKilledByNode, model.ExitAborted:
		return model.Killed
	default:
		return model.Failed
	}
}
