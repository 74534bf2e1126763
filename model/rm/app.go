package rm

import (
	"fmt"
	"iter"
	"math/bits"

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

var appTable *sim.Table[appState, appEvent, app]

func init() {
	active := sim.Of(appAccepted, appRunning)
	appTable = sim.NewTable("RMApp",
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

// An app is Hadoop's RMApp.
type app struct {
	manager     *Manager
	state       appState
	target      appState     // where it goes from FINAL_SAVING
	node        model.NodeID // of the event being handled
	attempt     *attempt     // the latest
	ranOn       []uint64     // a bit for each node
	amAllocated sim.Time
	// What its ApplicationMaster has yet to hear of.
	completed []model.ContainerStatus
	unusable  []model.NodeID
	books     schedulers.App

	submission *model.Submission
	accepted   bool // the scheduler has it
	amAsk      model.Ask
	attempts   int32 // how many numbers they have used
	failures   failures
	lifetime   watch
	// unregistering is the ApplicationMaster that waits for its verdict to be saved.
	unregistering model.MasterHandler

	absent []*container // those from before a restart, of which some may be accounted for by now

	verdict      model.FinalStatus
	diagnostics  string
	finished     sim.Time
	older, newer *app
}

type appMessage struct {
	app   *app
	node  model.NodeID
	event appEvent
}

func (m appMessage) deliver() {
	m.app.node = m.node
	appTable.Fire(m.app.manager.clock, m.app, &m.app.state, m.event)
}

func (a *app) post(event appEvent) { a.manager.appEvents.Post(appMessage{app: a, event: event}) }

func (a *app) String() string { return fmt.Sprintf("application_%04d", a.books.ID+1) }

// AppID says whose transitions these are.
func (a *app) AppID() model.AppID { return a.books.ID }

// store has the state store save the application, and answer with an event.
func (a *app) store(saved appEvent) { a.manager.store.write(func() { a.post(saved) }) }

func (a *app) addToScheduler() {
	m := a.manager
	m.chores.Post(func() {
		a.reviewWait()
		var err error
		if a.amAsk, err = m.books.AddApp(&a.books); err != nil {
			a.diagnostics = err.Error()
			a.post(onAppRejected)
			return
		}
		a.accepted = true
		a.watchLifetime()
		a.post(onAppAccepted)
	})
}

func (a *app) watchLifetime() {
	if a.books.Lifetime > 0 {
		a.manager.monitors.lifetime.register(&a.lifetime, a, a.books.Submitted+a.books.Lifetime)
	}
}

func (a *app) expire() {
	a.kill(fmt.Sprintf("killed at the end of its lifetime of %d s", a.books.Lifetime/sim.Second))
}

func (a *app) kill(diagnostics string) {
	if a.finished == sim.Never {
		a.diagnostics = diagnostics
	}
	a.post(onAppKill)
}

func (a *app) startAttempt() {
	a.attempts++
	next := &attempt{manager: a.manager, app: a, books: &schedulers.Attempt{ID: model.AttemptID{App: a.books.ID, Attempt: a.attempts}, App: &a.books}}
	if a.attempt != nil && a.attempt.bequeaths {
		next.predecessor = a.attempt
	}
	if a.attempt = next; !a.submission.KeepContainers {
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
	a.diagnostics = fmt.Sprintf("attempt %d was the last allowed, and %s", a.attempts, a.failures.latest)
	a.saveAs(appFailed)
}

func (a *app) killAttempt() { a.attempt.post(onAttemptKill, nil) }

func (a *app) ranOnNode() {
	a.ranOn = grown(a.ranOn, int(a.node/64))
	a.ranOn[a.node/64] |= 1 << (a.node % 64)
}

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
	a.target, a.finished = target, a.manager.clock.Now()
	a.lifetime.unregister()
	a.reviewWait()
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
	m := a.manager
	for word, nodes := range a.ranOn {
		for ; nodes != 0; nodes &= nodes - 1 {
			id := model.NodeID(word*64 + bits.TrailingZeros64(nodes))
			m.nodeEvents.Post(nodeMessage{node: id, event: onCleanupApp, app: a.books.ID})
			m.addCleanup(id)
		}
	}
	m.prefetch.Drain()
	m.chores.Post(func() {
		if a.accepted {
			m.books.RemoveApp(&a.books)
		}
		m.apps[a.books.ID] = nil
		m.liveApps.remove(a)
		m.clock.Achieve()
		report := a.report(false)
		m.observer.AppEnded(&report)
		if a.submission.Ended != nil {
			a.submission.Ended(&report)
		}
	})
}

func (a *app) report(runEnds bool) model.AppReport {
	report := model.AppReport{ID: a.books.ID, State: appTable.StateName(a.state), Diagnostics: a.diagnostics,
		Submitted: a.books.Submitted, AMAllocated: a.amAllocated, Finished: a.finished}
	if a.state == appFinished {
		report.State = [...]string{model.FinalSucceeded: "FINISHED", model.FinalFailed: "FAILED", model.FinalKilled: "KILLED"}[a.verdict]
	}
	if a.attempt != nil {
		report.Queue, report.Attempts = a.books.Queue.Path, int(a.attempts)
	}
	report.Waits = a.manager.books.Waits(&a.books, runEnds)
	return report
}

// An appList holds applications in order of submission.
type appList struct{ oldest, newest *app }

func (l *appList) add(a *app) {
	if a.older = l.newest; a.older != nil {
		a.older.newer = a
	} else {
		l.oldest = a
	}
	l.newest = a
}

func (l *appList) remove(a *app) {
	if a.older != nil {
		a.older.newer = a.newer
	} else {
		l.oldest = a.newer
	}
	if a.newer != nil {
		a.newer.older = a.older
	} else {
		l.newest = a.older
	}
	a.older, a.newer = nil, nil
}

func (l *appList) all() iter.Seq[*app] {
	return func(yield func(*app) bool) {
		for a := l.oldest; a != nil && yield(a); {
			a = a.newer
		}
	}
}
