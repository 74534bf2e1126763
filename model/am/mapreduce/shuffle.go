package mapreduce

import (
	"slices"

	"yarnsim/model"
	"yarnsim/model/am/internal/work"
	"yarnsim/sim"
)

// A shuffle follows map output that has died with its node. A reduce copies each output as soon as
// both exist, so one misses it only if it is launched after the loss, or is behind with its copying.
type shuffle struct {
	sources     *work.Sources // nil unless reduces have a shuffle_mb
	outagesSeen int
	lost        []lostOutput   // in order of loss
	unusable    []model.NodeID // what JOB_UPDATED_NODES is about
	reporter    *attempt       // who JOB_TASK_ATTEMPT_FETCH_FAILURE is from
}

// A lostOutput belongs to a map that the job still takes for done.
type lostOutput struct {
	attempt *attempt
	at      sim.Time
	reports int
}

// beginShuffle takes a reduce that has just been launched.
func (j *job) beginShuffle(reduce *attempt) {
	reduce.inShuffle = true
	j.noticeOutages()
	if j.missesOutput(reduce) {
		j.awaitFetchFailure(reduce)
	}
	j.resume(reduce)
}

// resume has a reduce copy what it can, or begin its work if it has all its input.
func (j *job) resume(reduce *attempt) {
	if !reduce.run.copyMore() && j.maps.isDone() && !j.missesOutput(reduce) {
		reduce.run.work()
	}
}

// mapEnded resumes the reduces if there is news for them.
func (j *job) mapEnded() {
	if news := j.shuffle.sources != nil && j.shuffle.sources.News(); !news && !j.maps.isDone() {
		return
	}
	for a := j.reduces.assigned.first; a != nil; a = a.next {
		if a.isShuffling() {
			j.resume(a)
		}
	}
}

func (a *attempt) isShuffling() bool { return a.state == attemptRunning && a.inShuffle }

// isShuffling goes by what each attempt last reported, as Hadoop does, so one that was killed meanwhile counts too.
func (t *task) isShuffling() bool {
	for a := t.latest; a != nil && t.state == taskRunning; a = a.earlier {
		if a.inShuffle {
			return true
		}
	}
	return false
}

func (j *job) missesOutput(reduce *attempt) bool {
	return len(j.shuffle.lost) > 0 && j.shuffle.lost[0].at <= reduce.missesFrom()
}

func (j *job) noticeOutages() {
	if !j.settings.loseOutput || j.uber {
		return
	}
	s, outages := &j.shuffle, j.master.Env.Nodes.Outages()
	known := len(s.lost)
	for _, outage := range outages[s.outagesSeen:] {
		for i := range j.maps.tasks {
			if a := j.maps.tasks[i].successful(); a != nil && a.node == outage.Node && a.since <= outage.Time && !a.outputLost {
				a.outputLost = true
				s.lost = append(s.lost, lostOutput{attempt: a, at: outage.Time})
			}
		}
	}
	s.outagesSeen = len(outages)
	if s.sources != nil && len(s.lost) > known {
		j.takeOutLost(s.lost[known:])
	}
}

// awaitFetchFailure has a reduce complain each time that it gives up connecting.
func (j *job) awaitFetchFailure(reduce *attempt) {
	j.after(j.settings.fetchTimeout, fetchFailureEvent{reduce})
}

// A fetchFailureEvent is the end of a reduce's wait for a connection.
type fetchFailureEvent struct{ reduce *attempt }

func (e fetchFailureEvent) Fire() {
	reduce, j := e.reduce, e.reduce.job()
	if j.state == jobRunning && reduce.isShuffling() && !reduce.run.isSilent() && j.missesOutput(reduce) {
		j.shuffle.reporter = reduce
		j.fire(jobFetchFailure)
		j.awaitFetchFailure(reduce)
	}
}

// countFetchFailures fails the maps of which enough of the shuffling reduces have complained.
func (j *job) countFetchFailures() {
	shuffling := 0
	for i := range j.reduces.tasks {
		if j.reduces.tasks[i].isShuffling() {
			shuffling++
		}
	}
	var failed []*attempt
	for i := range j.shuffle.lost {
		output := &j.shuffle.lost[i]
		if output.at > j.shuffle.reporter.missesFrom() {
			break
		}
		output.reports++
		if output.reports >= j.settings.fetchReports && float32(output.reports)/float32(shuffling) >= j.settings.fetchReportedShare {
			output.attempt.outputLost = false
			failed = append(failed, output.attempt)
		}
	}
	j.discardOutputs(failed, taTooManyFetchFailure)
}

// rerunMapsOfUnusableNodes does not wait for complaints, nor ask whether a reduce still needs the output.
func (j *job) rerunMapsOfUnusableNodes() {
	if !j.settings.loseOutput || j.uber || j.reduces.isDone() {
		return
	}
	if j.shuffle.sources != nil {
		j.noticeOutages() // for the reduces that are copying from those nodes
	}
	var outputs []*attempt
	for i := range j.maps.tasks {
		if a := j.maps.tasks[i].successful(); a != nil && slices.Contains(j.shuffle.unusable, a.node) {
			a.outputLost, a.task.hurried = false, true
			outputs = append(outputs, a)
		}
	}
	j.discardOutputs(outputs, taKill)
}

// discardOutputs takes back the success of maps, which must no longer be marked as lost.
func (j *job) discardOutputs(outputs []*attempt, event attemptEvent) {
	j.shuffle.lost = slices.DeleteFunc(j.shuffle.lost, func(o lostOutput) bool { return !o.attempt.outputLost })
	for _, a := range outputs {
		if j.state != jobRunning {
			return
		}
		j.dislocateOutput(a)
		a.containerEnded(false) // in case the RM has yet to say so
		a.fire(event)
	}
}
