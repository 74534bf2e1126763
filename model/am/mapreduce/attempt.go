package mapreduce

import (
	"fmt"

	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/sim"
)

type attemptState uint8

const (
	attemptNew attemptState = iota
	attemptUnassigned
	attemptAssigned
	attemptRunning
	attemptCommitPending
	attemptSuccessFinishing
	attemptSucceeded
	attemptFailFinishing
	attemptFailContainerCleanup
	attemptFailTaskCleanup
	attemptFailed
	attemptKillContainerCleanup
	attemptKillTaskCleanup
	attemptKilled
)

type attemptEvent uint8

const (
	taSchedule attemptEvent = iota
	taReschedule
	taRecover
	taAssigned
	taContainerLaunched
	taContainerLaunchFailed
	taCommitPending
	taDone
	taFailMsg
	taTimedOut
	taKill
	taTooManyFetchFailure
	taContainerCompleted
	taContainerCleaned
	taCleanupDone
)

var attemptTable *sim.Table[attemptState, attemptEvent, attempt]

func init() {
	live := sim.Of(attemptRunning, attemptCommitPending)
	attemptTable = sim.NewTable("TaskAttempt",
		"NEW UNASSIGNED ASSIGNED RUNNING COMMIT_PENDING SUCCESS_FINISHING_CONTAINER SUCCEEDED FAIL_FINISHING_CONTAINER "+
			"FAIL_CONTAINER_CLEANUP FAIL_TASK_CLEANUP FAILED KILL_CONTAINER_CLEANUP KILL_TASK_CLEANUP KILLED",
		"TA_SCHEDULE TA_RESCHEDULE TA_RECOVER TA_ASSIGNED TA_CONTAINER_LAUNCHED TA_CONTAINER_LAUNCH_FAILED TA_COMMIT_PENDING TA_DONE TA_FAILMSG "+
			"TA_TIMED_OUT TA_KILL TA_TOO_MANY_FETCH_FAILURE TA_CONTAINER_COMPLETED TA_CONTAINER_CLEANED TA_CLEANUP_DONE",
		[]sim.Rule[attemptState, attemptEvent, attempt]{
			{From: sim.Of(attemptNew), On: sim.Of(taSchedule), To: attemptUnassigned, Do: (*attempt).request},
			{From: sim.Of(attemptNew), On: sim.Of(taReschedule), To: attemptUnassigned, Do: (*attempt).requestUrgently},
			{From: sim.Of(attemptNew), On: sim.Of(taRecover), To: attemptSucceeded},
			{From: sim.Of(attemptUnassigned), On: sim.Of(taAssigned), To: attemptAssigned, Do: (*attempt).launch},
			{From: sim.Of(attemptUnassigned), On: sim.Of(taKill), To: attemptKilled, Do: (*attempt).withdraw},
			{From: sim.Of(attemptAssigned), On: sim.Of(taContainerLaunched), To: attemptRunning, Do: (*attempt).launched},
			{From: sim.Of(attemptAssigned), On: sim.Of(taContainerLaunchFailed), To: attemptFailed, Do: (*attempt).launchFailed},

			{From: sim.Of(attemptRunning), On: sim.Of(taCommitPending), To: attemptCommitPending, Do: (*attempt).askToCommit},
			{From: live, On: sim.Of(taDone), To: attemptSuccessFinishing, Do: (*attempt).reportSuccess},
			{From: sim.Of(attemptSuccessFinishing), On: sim.Of(taContainerCompleted), To: attemptSucceeded},
			{From: sim.Of(attemptSucceeded), On: sim.Of(taKill), To: attemptKilled, Do: (*attempt).reportKill},

			{From: sim.Of(attemptRunning), On: sim.Of(taFailMsg), To: attemptFailFinishing, Do: (*attempt).reportFailure},
			{From: sim.Of(attemptFailFinishing), On: sim.Of(taContainerCompleted), To: attemptFailed},
			{From: live, On: sim.Of(taContainerCompleted), To: attemptFailed, Do: (*attempt).reportFailure},
			{From: sim.Of(attemptSucceeded), On: sim.Of(taTooManyFetchFailure), To: attemptFailed, Do: (*attempt).reportFailure},
			{From: live, On: sim.Of(taTimedOut), To: attemptFailContainerCleanup, Do: (*attempt).stopContainer},
			{From: sim.Of(attemptFailContainerCleanup), On: sim.Of(taContainerCleaned), To: attemptFailTaskCleanup, Do: (*attempt).cleanUp},
			{From: sim.Of(attemptFailTaskCleanup), On: sim.Of(taCleanupDone), To: attemptFailed, Do: (*attempt).reportFailure},

			{From: live, On: sim.Of(taKill), To: attemptKillContainerCleanup, Do: (*attempt).stopContainer},
			{From: sim.Of(attemptKillContainerCleanup), On: sim.Of(taContainerCleaned), To: attemptKillTaskCleanup, Do: (*attempt).cleanUp},
			{From: sim.Of(attemptKillTaskCleanup), On: sim.Of(taCleanupDone), To: attemptKilled, Do: (*attempt).reportKill},
		})
}

// An attempt is one try at a task.
type attempt struct {
	task    *task
	earlier *attempt

	list           *attemptList // the allocator's list that holds it, if any
	previous, next *attempt

	run    *run     // its container and its work, from assignment until the RM reports the container's end
	since  sim.Time // when it was asked for; from its launch on, that; from its success on, that
	node   model.NodeID
	host   model.ResourceName
	number int32 // within the task, from 0
	state  attemptState
	urgent bool // it follows a failure, so it goes first and runs anywhere
	// opportunistic marks a map that was asked for as such. It may get any container all the same.
	opportunistic bool
	// outputLost marks a map that is in shuffle.lost.
	outputLost bool
	// located marks a map whose output is in shuffle.sources.
	located bool
	// inShuffle marks a reduce that was launched and has not begun its work, even if it has ended.
	inShuffle bool
	timedOut  bool
}

func (a *attempt) String() string { return fmt.Sprintf("%s attempt %d", a.task, a.number) }

// AppID says whose transitions these are.
func (a *attempt) AppID() model.AppID { return a.task.AppID() }

func (a *attempt) phase() *phase { return a.task.row.phase }

func (a *attempt) job() *job { return a.phase().job }

func (a *attempt) fire(event attemptEvent) { attemptTable.Fire(a.job().clock, a, &a.state, event) }

// isLive reports whether it has been launched, and has not ended as far as the AM knows.
func (a *attempt) isLive() bool { return a.state == attemptRunning || a.state == attemptCommitPending }

// kill ends an attempt, unless it has ended.
func (a *attempt) kill() {
	if a.state == attemptUnassigned || a.isLive() {
		a.fire(taKill)
	}
}

// containerEnded takes the RM's word that the container is gone. One that YARN took away is no fault of the task.
func (a *attempt) containerEnded(takenAway bool) {
	switch a.state {
	case attemptRunning, attemptCommitPending:
		if takenAway {
			a.fire(taKill)
		} else {
			a.fire(taContainerCompleted)
		}
	case attemptSuccessFinishing, attemptFailFinishing:
		a.fire(taContainerCompleted)
	default:
	}
}

func (a *attempt) request() {
	if j := a.job(); !j.uber {
		j.allocator.request(a)
	}
}

func (a *attempt) requestUrgently() {
	a.urgent = true
	a.request()
}

func (a *attempt) withdraw() {
	a.job().allocator.withdraw(a)
	a.reportKill()
}

func (a *attempt) launch() {
	a.since = a.job().clock.Now()
	if a.job().lacksShuffleService() {
		a.fire(taContainerLaunchFailed)
	} else {
		a.fire(taContainerLaunched)
	}
}

func (a *attempt) launchFailed() {
	a.job().allocator.withdraw(a)
	a.reportFailure()
}

func (a *attempt) launched() {
	a.task.fire(tAttemptLaunched)
	a.run.start()
	if j := a.job(); a.phase().isMaps() {
		a.run.work()
	} else {
		j.beginShuffle(a)
	}
}

func (a *attempt) stopContainer() {
	a.run.stop()
	a.fire(taContainerCleaned)
}

func (a *attempt) cleanUp() { a.fire(taCleanupDone) }

func (a *attempt) reportSuccess() {
	j := a.job()
	if !a.task.measured {
		a.task.measured = true
		a.phase().runtimes.add(j.clock.Now() - a.since)
	}
	a.since = j.clock.Now()
	j.locateOutput(a)
	a.task.fire(tAttemptSucceeded)
}

func (a *attempt) reportFailure() {
	a.task.failures++
	a.job().allocator.failedOn(a.host)
	a.task.fire(tAttemptFailed)
}

// cause ends the message about a task's last attempt. It names the limit on attempts only if another might succeed.
func (a *attempt) cause() string {
	j := a.job()
	limit := " (mapreduce." + a.phase().name + ".maxattempts)"
	if j.uber {
		limit = " (mapreduce.job.ubertask.enable allows no other)"
	}
	switch {
	case j.lacksShuffleService():
		return ", since " + auxServicesKey + " lacks " + shuffleService
	case a.run != nil && a.run.container != nil && a.run.container.KilledForMemory():
		return a.run.container.MemoryAdvice("")
	case a.launchNote() != "":
		return limit + a.launchNote()
	case a.timedOut:
		return fmt.Sprintf("%s: it reported no progress for %s (mapreduce.task.timeout)", limit, human.Duration(j.settings.timeout))
	default:
		return limit
	}
}

func (a *attempt) launchNote() string {
	if a.run == nil || a.run.container == nil {
		return ""
	}
	return a.job().master.Env.LaunchContexts.Of(a.AppID()).Note(a.run.container)
}

func (a *attempt) reportKill() { a.task.fire(tAttemptKilled) }
