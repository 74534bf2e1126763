package nm

import (
	"fmt"
	"slices"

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
			{From: running, On: sim.Of(onContainerFinished), Stay: true, Do: (*application).dropOne},
			{From: running, On: sim.Of(onFinishApplication), Choose: (*application).ending, Among: ending},
			{From: sim.Of(applicationWaitingForContainers), On: sim.Of(onContainerFinished), Choose: (*application).lessOne, Among: ending},
			{From: sim.Of(applicationCleaningUp), On: sim.Of(onApplicationCleanedUp), To: applicationFinished, Do: (*application).forget},
		})
}

// An application is Hadoop's ApplicationImpl: what one node keeps for one application. By the time
// that it is told to finish, the ResourceManager has ordered each of its containers killed.
type application struct {
	*appNeeds
	node       *node
	files      *resource // its own
	id         model.AppID
	containers int32
	state      applicationState
}

// appNeeds is what an application has of a node's other services. All that have nothing share an empty one.
type appNeeds struct {
	context   *model.LaunchContext // may be nil
	held      []*cacheEntry        // by the files of its context, while it has containers
	dirs      *appDirs             // nil if the size of disks is not known
	ready     sim.Time             // when its folder for logs is made
	downloads uint32               // that have met with chance
}

func (n *node) newNeeds(id model.AppID) *appNeeds {
	context := n.all.contexts.Of(id)
	if context == nil && !n.all.awaitAppEnds() {
		return &n.all.noNeeds
	}
	return &appNeeds{context: context, dirs: n.newDirs(context), ready: n.createLogDir()}
}

// An appList holds a node's applications in order of id.
type appList struct {
	ids  []model.AppID
	apps []*application
}

func (l *appList) get(id model.AppID) *application {
	if i, found := slices.BinarySearch(l.ids, id); found {
		return l.apps[i]
	}
	return nil
}

func (l *appList) put(a *application) {
	if i, found := slices.BinarySearch(l.ids, a.id); found {
		l.apps[i] = a
	} else {
		l.ids, l.apps = slices.Insert(l.ids, i, a.id), slices.Insert(l.apps, i, a)
	}
}

// remove leaves alone another record that has taken the application's place.
func (l *appList) remove(a *application) {
	if i, found := slices.BinarySearch(l.ids, a.id); found && l.apps[i] == a {
		l.ids, l.apps = slices.Delete(l.ids, i, i+1), slices.Delete(l.apps, i, i+1)
	}
}

func (n *node) application(id model.AppID) *application {
	a := n.apps.get(id)
	if a == nil || a.state != applicationRunning {
		a = &application{appNeeds: n.newNeeds(id), node: n, id: id}
		n.apps.put(a)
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
	applicationTable.Fire(a.node.all.clock, a, &a.state, event)
	if a.state == applicationCleaningUp {
		a.fire(onApplicationCleanedUp)
	}
}

func (a *application) add(c *container) {
	c.app = a
	a.fire(onAddContainer)
}

func (a *application) dropOne() {
	a.containers--
	if a.containers == 0 {
		a.releaseFiles()
	}
}

func (a *application) lessOne() applicationState {
	a.dropOne()
	return a.ending()
}

func (a *application) ending() applicationState {
	if a.containers > 0 {
		return applicationWaitingForContainers
	}
	return applicationCleaningUp
}

func (a *application) forget() {
	a.leaveNode()
	a.node.apps.remove(a)
}

func (a *application) leaveNode() {
	a.releaseFiles()
	if a.dirs != nil {
		a.dirs.applicationEnded()
	}
}
