package scenario

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// killRank puts an owner's kill after the scripted events of its millisecond.
const killRank = 1 << 40

// poolRank has HiveServer2 open its sessions just before the first application arrives.
const poolRank = 1 << 50

// users are the people behind the workload: they submit its applications, and kill some.
type users struct {
	*world
	workflows workflows
	settled   []bool               // submitted, or reported as never submitted
	doomed    map[model.AppID]bool // killed by an event before their submission
	ended     int
	lastEnd   sim.Time
	awaited   int // the counted applications that have not ended
}

func (u *users) init() error {
	u.settled, u.doomed = make([]bool, len(u.workload.Apps)), map[model.AppID]bool{}
	for i := range u.workload.Apps {
		if u.workload.Counts(&u.workload.Apps[i]) {
			u.awaited++
		}
	}
	u.workflows.world = u.world
	u.workflows.init()
	return nil
}

func (u *users) start() error {
	for i := range u.workload.Apps {
		if u.workload.Apps[i].PooledSession {
			u.clock.At(sim.Time(u.workload.Apps[0].SubmitMs), model.ManagerStep, poolRank, func() { u.submit(model.AppID(i)) })
		}
		if u.workload.Apps[i].InPlace != nil {
			u.clock.At(0, model.AppSubmission, uint64(i), func() { u.submit(model.AppID(i)) })
		}
	}
	u.expect(0)
	return nil
}

// allEnded reports whether the counted applications have ended. The run does not wait for the others.
func (u *users) allEnded() bool { return u.awaited == 0 }

func (u *users) noteEnd(id model.AppID) {
	u.ended++
	u.lastEnd = u.clock.Now()
	if u.workload.Counts(&u.workload.Apps[id]) {
		u.awaited--
	}
}

// expect waits for one application's arrival, and only then for the next, so that those to come cost nothing.
func (u *users) expect(id model.AppID) {
	for u.workflows.submits(id) || int(id) < len(u.workload.Apps) && u.workload.Apps[id].InPlace != nil {
		id++
	}
	if int(id) == len(u.workload.Apps) || u.workload.Apps[id].PooledSession { // those come last
		return
	}
	u.clock.At(sim.Time(u.workload.Apps[id].SubmitMs), model.AppSubmission, uint64(id), func() {
		u.expect(id + 1)
		if !u.scenario.Nudge {
			u.submit(id)
			return
		}
		delay := sim.Time(sim.Stream(u.scenario.Seed, "arrivals", uint64(id)).Int64N(int64(sim.Second)))
		u.clock.At(u.clock.Now()+delay, model.AppSubmission, uint64(id), func() { u.submit(id) })
	})
}

func (u *users) submit(id model.AppID) {
	app := &u.workload.Apps[id]
	var kill *sim.Timer
	if app.KilledMs != nil {
		kill = u.clock.At(max(sim.Time(*app.KilledMs), u.clock.Now()), model.ScriptedEvent, killRank+uint64(id), func() { u.kill(id) })
	}
	account := u.accounts.Open(id)
	submission := u.workflows.submission(id, app)
	submission.Reservation = u.bookings.byApp[id]
	submission.Finished = func(status model.FinalStatus) {
		account.Finish()
		u.workflows.finished(id, status)
	}
	submission.Ended = func(*model.AppReport) {
		u.accounts.Close(id)
		u.noteEnd(id)
		if kill != nil {
			u.clock.Cancel(kill)
		}
	}
	u.settled[id] = true
	u.masters.Submit(submission)
	u.script.appSubmitted(id)
	if u.doomed[id] {
		u.kill(id)
	}
}

func (u *users) kill(id model.AppID) {
	if u.settled[id] {
		u.masters.Kill(id, "killed by its owner")
	} else {
		u.doomed[id] = true
	}
}

// stop reports the applications that the run ended before.
func (u *users) stop() {
	for id, settled := range u.settled {
		if !settled {
			u.neverSubmit(model.AppID(id), u.workflows.obstacle(model.AppID(id)))
		}
	}
}

func (u *users) neverSubmit(id model.AppID, why string) {
	u.settled[id] = true
	u.observer.AppEnded(&model.AppReport{ID: id, State: "NEW", Diagnostics: "never submitted: " + why,
		Submitted: sim.Never, AMAllocated: sim.Never, Finished: sim.Never})
}
