package rm

import (
	"container/list"
	"fmt"

	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

type appState uint8

const (
	appNew appState = iota
	appNewSaving
	appSubmitted
	appAccepted
	appRunning
	appFinalSaving
	appFinishing
	appFinished
	appFailed
	appKilling
	appKilled
)

type appEvent uint8

const (
	onAppStart appEvent = iota
	onAppNewSaved
	onAppAccepted
	onAppRejected
	onAttemptLaunched
	onAttemptRegistered
	onAttemptUnregistered
	onAttemptFinished
	onAttemptFailed
	onAttemptKilled
	onAppRunningOnNode
	onNodeUpdate
	onAppKill
	onAppUpdateSaved
	onAppRecover
)

var appMachine *sim.Table[appState, appEvent, app]

func init() {
	active := sim.Of(appAccepted, appRunning)
	appMachine = sim.NewTable("RMApp",
		"NEW NEW_SAVING SUBMITTED ACCEPTED RUNNING FINAL_SAVING FINISHING FINISHED FAILED KILLING KILLED",
		"START APP_NEW_SAVED APP_ACCEPTED APP_REJECTED ATTEMPT_LAUNCHED ATTEMPT_REGISTERED ATTEMPT_UNREGISTERED "+
			"ATTEMPT_FINISHED ATTEMPT_FAILED ATTEMPT_KILLED APP_RUNNING_ON_NODE NODE_UPDATE KILL APP_UPDATE_SAVED RECOVER",
		[]sim.Rule[appState, appEvent, app]{
			{From: sim.Of(appNew), On: sim.Of(onAppStart), To: appNewSaving, Do: func(a *app) { a.store(onAppNewSaved) }},
			{From: sim.Of(appNew), On: sim.Of(onAppRecover), Choose: (*app).recover, Among: sim.Of(appSubmitted, appAccepted, appFinished)},
			{From: sim.Of(appNew), On: sim.Of(onAppKill), To: appKilled, Do: (*app).withdrawn},
			{From: sim.Of(appNewSaving), On: sim.Of(onAppKill), To: appFinalSaving, Do: func(a *app) { a.saveAs(appKilled) }},
			{From: sim.Of(appNewSaving), On: sim.Of(onAppNewSaved), To: appSubmitted, Do: (*app).addToScheduler},
			{From: sim.Of(appSubmitted), On: sim.Of(onAppAccepted), To: appAccepted, Do: (*app).startAttempt},
			{From: sim.Of(appNew, appSubmitted), On: sim.Of(onAppRejected), To: appFinalSaving, Do: func(a *app) { a.saveAs(appFailed) }},
			{From: sim.Of(appAccepted), On: sim.Of(onAttemptLaunched), Stay: true},
			{From: sim.Of(appAccepted), On: sim.Of(onAttemptRegistered), To: appRunning},
			{From: active, On: sim.Of(onAppRunningOnNode), Stay: true, Do: (*app).ranOnNode},
			{From: active, On: sim.Of(onNodeUpdate), Stay: true, Do: (*app).nodeUnusable},
			{From: active, On: sim.Of(onAttemptFailed), Choose: (*app).attemptFailed, Among: sim.Of(appAccepted, appFinalSaving)},
			{From: active, On: sim.Of(onAppKill), To: appKilling, Do: (*app).killAttempt},
			{From: sim.Of(appRunning), On: sim.Of(onAttemptUnregistered), To: appFinalSaving, Do: func(a *app) { a.saveAs(appFinishing) }},
			{From: sim.Of(appKilling), On: sim.Of(onAttemptKilled), To: appFinalSaving, Do: func(a *app) { a.saveAs(appKilled) }},
			{From: sim.Of(appKilling), On: sim.Of(onAttemptFailed), To: appFinalSaving, Do: (*app).attemptFailedWhileKilling},
			{From: sim.Of(appFinalSaving), On: sim.Of(onAppUpdateSaved), Choose: (*app).saved, Among: sim.Of(appFinishing, appFinished, appFailed, appKilled)},
			{From: sim.Of(appFinalSaving), On: sim.Of(onAttemptFinished), Stay: true, Do: func(a *app) { a.target = appFinished }},
			{From: sim.Of(appFinalSaving), On: sim.Of(onAppNewSaved), Stay: true},
			{From: sim.Of(appFinishing), On: sim.Of(onAttemptFinished), To: appFinished, Do: (*app).end},
			{From: sim.Of(appKilling, appFinalSaving, appFinishing), On: sim.Of(onAppKill), Stay: true},
		})
}

// An app is Hadoop's RMAppImpl.
type app struct {
	rm      *rmContext
	state   appState
	target  appState     // where it goes from FINAL_SAVING
	node    model.NodeID // of the event being handled
	attempt *attempt     // the latest
	// ranOn holds the nodes that will be told of its end, and reportedOn those of them that count it among their runningApps.
	ranOn, reportedOn nodeSet
	amAllocated       sim.Time
	// What its ApplicationMaster has yet to hear of.
	completed       []model.ContainerStatus
	unusable        []model.NodeID
	decommissioning []model.ResourceName
	scheduled       schedulers.App

	submission *model.Submission
	accepted   bool // the scheduler has it
	amAsk      model.Ask
	attempts   int32 // how many numbers they have used
	queued     int32 // how many of its containers wait on their nodes
	failures   failures
	lifetime   watch
	// lifetimeSettings are kept from its acceptance, since a refresh does not change its lifetime.
	lifetimeSettings []string
	// unregistering is the ApplicationMaster that waits for its verdict to be saved.
	unregistering model.MasterHandler

	absent []*container // those from before a restart, of which some may be accounted for by now

	verdict     model.FinalStatus
	diagnostics string
	finished    sim.Time
	listed      *list.Element // in the appManager
}

type appMessage struct {
	app   *app
	node  model.NodeID
	event appEvent
}

func (m appMessage) Fire() {
	m.app.node = m.node
	appMachine.Fire(m.app.rm.clock, m.app, &m.app.state, m.event)
}

func (a *app) post(event appEvent) { a.rm.events.toApp.Post(appMessage{app: a, event: event}) }

func (a *app) String() string { return fmt.Sprintf("application_%04d", a.scheduled.ID+1) }

// AppID says whose transitions these are.
func (a *app) AppID() model.AppID { return a.scheduled.ID }

// store has the state store save the application, and answer with an event.
func (a *app) store(saved appEvent) { a.rm.store.write(appSaved{app: a, event: saved}) }

func (a *app) addToScheduler() { a.rm.events.post(appAddedEvent{a}) }

func (a *app) isOver() bool {
	return a.state == appFinished || a.state == appFailed || a.state == appKilled
}

func (a *app) watchLifetime() {
	if a.scheduled.Lifetime > 0 {
		a.rm.monitors.lifetime.register(&a.lifetime, a, a.scheduled.Submitted+a.scheduled.Lifetime)
	}
}

func (a *app) expire() {
	diagnostics := fmt.Sprintf("killed at the end of its lifetime of %d s", a.scheduled.Lifetime/sim.Second)
	if len(a.lifetimeSettings) > 0 {
		diagnostics += " (" + human.List(a.lifetimeSettings) + ")"
	}
	a.kill(diagnostics)
}

func (a *app) kill(diagnostics string) {
	if a.finished == sim.Never {
		a.diagnostics = diagnostics
	}
	a.post(onAppKill)
}

func (a *app) startAttempt() {
	a.attempts++
	next := &attempt{rm: a.rm, app: a, scheduled: &schedulers.Attempt{ID: model.AttemptID{App: a.scheduled.ID, Attempt: a.attempts}, App: &a.scheduled}}
	if a.attempt != nil && a.attempt.bequeaths {
		next.predecessor = a.attempt
	}
	a.attempt = next
	if !a.submission.KeepContainers {
		a.completed = nil
	}
	next.post(onAttemptStart, nil)
}

func (a *app) attemptFailed() appState {
	if a.exhausted() {
		a.fail()
		return appFinalSaving
	}
	a.startAttempt()
	return appAccepted
}

func (a *app) attemptFailedWhileKilling() {
	if a.exhausted() {
		a.fail()
	} else {
		a.saveAs(appKilled)
	}
}

func (a *app) fail() {
	settings := a.rm.apps.limits.settingsFor(a.submission)
	if a.scheduled.Unmanaged {
		settings = []string{"it is unmanaged"}
	}
	a.diagnostics = fmt.Sprintf("attempt %d was the last allowed (%s), and %s", a.attempts, human.List(settings), a.failures.latest)
	a.saveAs(appFailed)
}

func (a *app) killAttempt() { a.attempt.post(onAttemptKill, nil) }

func (a *app) ranOnNode() { a.ranOn.add(a.node) }

func (a *app) nodeUnusable() {
	a.unusable = append(a.unusable, a.node)
	a.attempt.wake()
}

func (a *app) saveAs(target appState) {
	a.store(onAppUpdateSaved)
	a.conclude(target)
}

// conclude fixes the application's finish.
func (a *app) conclude(target appState) {
	a.target = target
	a.finished = a.rm.clock.Now()
	a.lifetime.unregister()
	a.reviewWait()
	a.rm.scheduler.EndWaits(&a.scheduled)
	if a.submission.Finished != nil {
		a.submission.Finished(a.finalStatus())
	}
}

func (a *app) finalStatus() model.FinalStatus {
	switch a.target {
	case appFailed:
		return model.FinalFailed
	case appKilled:
		return model.FinalKilled
	default:
		return a.verdict
	}
}

func (a *app) saved() appState {
	if a.unregistering != nil {
		a.unregistering.Unregistered()
	}
	if a.target != appFinishing {
		a.end()
	}
	return a.target
}

// withdrawn ends an application that its owner kills before the submission has got through.
func (a *app) withdrawn() {
	a.conclude(appKilled)
	a.end()
}

func (a *app) end() {
	for id := range a.ranOn.all {
		a.rm.events.toNode.Post(nodeMessage{node: id, event: onCleanupApp, app: a})
	}
	a.rm.events.post(appRemovedEvent{a})
}

func (a *app) report(runEnds bool) model.AppReport {
	report := model.AppReport{ID: a.scheduled.ID, State: appMachine.StateName(a.state), Diagnostics: a.diagnostics,
		Submitted: a.scheduled.Submitted, AMAllocated: a.amAllocated, Finished: a.finished}
	if a.state == appFinished {
		report.State = a.verdict.State()
	}
	if a.attempt != nil {
		report.Queue, report.Attempts = a.scheduled.Queue.Path, int(a.attempts)
	}
	report.Waits = a.rm.scheduler.Waits(&a.scheduled, runEnds)
	return report
}

// reportUnfinished tells the observer of an application that the end of the run cuts short, and of its containers.
func (a *app) reportUnfinished() {
	report := a.report(true)
	if report.Diagnostics == "" && a.submission.Obstacle != nil {
		report.Diagnostics = a.submission.Obstacle()
	}
	for c := range a.heldContainers {
		a.rm.containers.reportEnd(c, model.NotExited)
	}
	if a.attempt != nil {
		report.Left = a.attempt.scheduled.Usage
	}
	a.tell(&report)
}

func (a *app) tell(report *model.AppReport) {
	if a.submission.Report != nil {
		a.submission.Report(report)
	} else {
		a.rm.observer.AppEnded(report)
	}
}
