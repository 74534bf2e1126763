package nm

import (
	"fmt"

	"yarnsim/model"
	"yarnsim/sim"
)

type applicationState uint8

const (
	applicationNew applicationState = iota
	applicationIniting
	applicationRunning
	applicationWaitingForContainers
	applicationCleaningUp
	applicationFinished
)

type applicationEvent uint8

const (
	onInitApplication applicationEvent = iota
	onApplicationInited
	onAddContainer
	onContainerFinished
	onFinishApplication
	onApplicationCleanedUp
)

var applicationTable *sim.Table[applicationState, applicationEvent, application]

func init() {
	running, ending := sim.Of(applicationRunning), sim.Of(applicationWaitingForContainers, applicationCleaningUp)
	applicationTable = sim.NewTable("Application",
		"NEW INITING RUNNING FINISHING_CONTAINERS_WAIT APPLICATION_RESOURCES_CLEANINGUP FINISHED",
		"INIT_APPLICATION APPLICATION_INITED INIT_CONTAINER APPLICATION_CONTAINER_FINISHED FINISH_APPLICATION APPLICATION_RESOURCES_CLEANEDUP",
		[]sim.Rule[applicationState, applicationEvent, application]{
			{From: sim.Of(applicationNew), On: sim.Of(onInitApplication), To: applicationIniting},
			{From: sim.Of(applicationIniting), On: sim.Of(onApplicationInited), To: applicationRunning},
			{From: running, On: sim.Of(onAddContainer), Stay: true, Do: func(a *application) { a.containers++ }},
			{From: running, On: sim.Of(onContainerFinished), Stay: true, Do: func(a *application) { a.containers-- }},
			{From: running, On: sim.Of(onFinishApplication), Choose: (*application).ending, Among: ending},
			{From: sim.Of(applicationWaitingForContainers), On: sim.Of(onContainerFinished), Choose: (*application).lessOne, Among: ending},
			{From: sim.Of(applicationCleaningUp), On: sim.Of(onApplicationCleanedUp), To: applicationFinished, Do: (*application).forget},
		})
}

// An application is Hadoop's ApplicationImpl: what one node keeps for one application. By the time
// that it is told to finish, the ResourceManager has ordered each of its containers killed.
type application struct {
	node       *node
	files      *resource
	id         model.AppID
	containers int32
	state      applicationState
}

func (n *node) application(id model.AppID) *application {
	a := n.apps[id]
	if a == nil || a.state != applicationRunning {
		if n.apps == nil {
			n.apps = map[model.AppID]*application{}
		}
		a = &application{node: n, id: id}
		n.apps[id] = a
		a.fire(onInitApplication)
		a.fire(onApplicationInited)
	}
	return a
}

func (a *application) String() string {
	return fmt.Sprintf("application_%04d on %s", a.id+1, a.node.spec.Name)
}

// AppID says whose transitions these are.
func (a *application) AppID() model.AppID { return a.id }

func (a *application) fire(event applicationEvent) {
	if applicationTable.Fire(a.node.fleet.clock, a, &a.state, event); a.state == applicationCleaningUp {
		a.fire(onApplicationCleanedUp)
	}
}

func (a *application) add(c *container) {
	c.app = a
	a.fire(onAddContainer)
}

func (a *application) lessOne() applicationState {
	a.containers--
	return a.ending()
}

func (a *application) ending() applicationState {
	if a.containers > 0 {
		return applicationWaitingForContainers
	}
	return applicationCleaningUp
}

func (a *application) forget() {
	if a.node.apps[a.id] == a {
		delete(a.node.apps, a.id)
	}
}
