package nm

import (
	"yarnsim/model"
	"yarnsim/sim"
)

type containerState uint8

const (
	containerNew containerState = iota
	containerLocalizing
	containerLocalizationFailed
	containerScheduled
	containerRunning
	containerExitedWithSuccess
	containerExitedWithFailure
	containerKilling
	containerCleanedUpAfterKill
	containerDone
)

type containerEvent uint8

const (
	onInitContainer containerEvent = iota
	onResourceLocalized
	onResourceFailed
	onContainerLaunched
	onExitedWithSuccess
	onExitedWithFailure
	onKillContainer
	onKilledOnRequest
	onResourcesCleanedUp
)

var containerTable *sim.Table[containerState, containerEvent, container]

func init() {
	running, ready := sim.Of(containerRunning), sim.Of(containerLocalizing, containerScheduled)
	containerTable = sim.NewTable("Container",
		"NEW LOCALIZING LOCALIZATION_FAILED SCHEDULED RUNNING EXITED_WITH_SUCCESS EXITED_WITH_FAILURE KILLING CONTAINER_CLEANEDUP_AFTER_KILL DONE",
		"INIT_CONTAINER RESOURCE_LOCALIZED RESOURCE_FAILED CONTAINER_LAUNCHED CONTAINER_EXITED_WITH_SUCCESS CONTAINER_EXITED_WITH_FAILURE "+
			"KILL_CONTAINER CONTAINER_KILLED_ON_REQUEST CONTAINER_RESOURCES_CLEANEDUP",
		[]sim.Rule[containerState, containerEvent, container]{
			{From: sim.Of(containerNew), On: sim.Of(onInitContainer), Choose: (*container).requestResources, Among: ready},
			{From: sim.Of(containerNew), On: sim.Of(onKillContainer), To: containerDone, Do: (*container).killUnborn},
			{From: sim.Of(containerLocalizing), On: sim.Of(onResourceLocalized), Choose: (*container).resourceLocalized, Among: ready},
			{From: sim.Of(containerLocalizing), On: sim.Of(onResourceFailed), To: containerLocalizationFailed, Do: (*container).localizationFailed},
			{From: sim.Of(containerScheduled), On: sim.Of(onContainerLaunched), To: containerRunning, Do: (*container).run},
			{From: running, On: sim.Of(onExitedWithSuccess), To: containerExitedWithSuccess, Do: (*container).cleanUp},
			{From: running, On: sim.Of(onExitedWithFailure), To: containerExitedWithFailure, Do: (*container).cleanUp},
			{From: sim.Of(containerLocalizing, containerRunning), On: sim.Of(onKillContainer), To: containerKilling, Do: (*container).kill},
			{From: sim.Of(containerScheduled), On: sim.Of(onKillContainer), To: containerKilling, Do: (*container).killWaiting},
			{From: sim.Of(containerKilling), On: sim.Of(onKilledOnRequest), To: containerCleanedUpAfterKill, Do: (*container).cleanUp},
			{From: sim.Of(containerLocalizationFailed, containerExitedWithSuccess, containerExitedWithFailure, containerCleanedUpAfterKill),
				On: sim.Of(onResourcesCleanedUp), To: containerDone, Do: (*container).done},
		})
}

// A container is Hadoop's ContainerImpl: what a node keeps to run a process in it.
type container struct {
	exit    model.Task // the work given to Run, or only the timer of its exit
	status  model.ExitStatus
	state   containerState
	missing uint8 // resources that are not yet localized
	halted  bool  // its process does no more
	hasDirs bool  // what it writes is counted on the disk
	id      sim.RecordID
	node    *node
	app     *application
	token   *model.Container
	process model.Process

	tasks      *task // the first of those that share the node
	busyVCores int32 // see model.Work.VCores

	previous, next *container // in one of its node's lists
}

func (c *container) String() string { return c.token.ID.String() }

// AppID says whose transitions these are.
func (c *container) AppID() model.AppID { return c.token.ID.App }

func (c *container) fire(event containerEvent) {
	containerTable.Fire(c.node.all.clock, c, &c.state, event)
}

// advance hands the container an event that may complete its localization, and launches it if so.
func (c *container) advance(event containerEvent) {
	c.fire(event)
	if c.state == containerScheduled {
		c.schedule()
	}
}

func (c *container) requestResources() containerState {
	c.localize()
	return c.readiness()
}

func (c *container) resourceLocalized() containerState {
	c.missing--
	return c.readiness()
}

func (c *container) localizationFailed() {
	c.status = model.ExitInvalid
	c.halt()
	c.cleanUp()
}

func (c *container) readiness() containerState {
	if c.missing > 0 {
		return containerLocalizing
	}
	return containerScheduled
}

func (c *container) run() {
	c.monitor()
	if c.app.dirs != nil {
		c.hasDirs = true
		c.app.dirs.containerLaunched()
	}
	if n := c.node; n.all.monitor.elastic {
		n.post(n.all.clock.Now(), outOfMemory{n})
	}
	c.token.NoteLaunched()
	c.process.Launched(c.token)
}

// Fire is the exit of the process.
func (c *container) Fire() {
	if c.state == containerKilling {
		c.fire(onKilledOnRequest)
		return
	}
	if p, ok := c.process.(model.Lingerer); ok && c.status == model.ExitSuccess && p.Lingers(c.token) {
		c.endTask(&c.exit)
		return
	}
	c.halted = true
	c.token.NoteStopped()
	c.endTasks()
	if c.status == model.ExitSuccess {
		c.fire(onExitedWithSuccess)
	} else {
		c.fire(onExitedWithFailure)
	}
	c.process.Exited(c.token)
}

func (c *container) stop(status model.ExitStatus) {
	c.status = status
	c.fire(onKillContainer)
}

func (c *container) halt() {
	c.node.all.clock.Cancel(&c.exit.Done)
	if !c.halted {
		c.halted = true
		c.token.NoteStopped()
		c.endTasks()
		c.process.Halted(c.token)
	}
}

func (c *container) kill() {
	c.halt()
	all := c.node.all
	all.clock.Set(&c.exit.Done, all.clock.Now()+all.killDelay)
}

func (c *container) killUnborn() {
	c.halt()
	c.done()
}

func (c *container) cleanUp() { c.fire(onResourcesCleanedUp) }

func (c *container) leaveDirs() {
	if c.hasDirs {
		c.app.dirs.containerEnded()
	}
}

func (c *container) done() {
	c.leaveDirs()
	c.node.done(c)
	c.app.fire(onContainerFinished)
}
