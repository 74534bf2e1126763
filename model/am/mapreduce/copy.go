package mapreduce

import (
	"yarnsim/model"
	"yarnsim/model/am/internal/work"
	"yarnsim/sim"
)

// A copier is the shuffle of one attempt at a reduce. It fetches in rounds, each as far as the maps have got.
type copier struct {
	attempt *attempt
	host    *model.Container
	round   model.Task
	copying bool
	copied  work.Copied
	// began is when the latest round did, and has is when the latest that ended did: the reduce has all output from before then.
	began, has sim.Time
	// missed is when output was last lost that it had yet to copy.
	missed sim.Time
}

// locateOutput is called when a map succeeds, or is taken over from an earlier AM.
func (j *job) locateOutput(a *attempt) {
	if j.shuffle.sources != nil && a.phase().isMaps() {
		a.located = true
		j.shuffle.sources.Add(a.node)
	}
}

func (j *job) dislocateOutput(a *attempt) {
	if a.located {
		a.located = false
		j.shuffle.sources.Remove(a.node)
	}
}

func (j *job) prepareSources() {
	for i := range j.app.Tasks {
		if row := &j.app.Tasks[i]; row.ShuffleMB > 0 && j.phaseOf(row) == &j.reduces {
			j.shuffle.sources = work.NewSources(j.master.Env.Nodes, len(j.maps.tasks))
			return
		}
	}
}

// copyMore begins a round if there is something to fetch, and reports whether the reduce is copying.
// One whose container is still being launched counts as copying.
func (r *run) copyMore() bool {
	a, j := r.attempt, r.attempt.job()
	switch {
	case a.task.row.ShuffleMB == 0:
		return false
	case r.ready == sim.Never || r.isSilent():
		return true
	case r.copier == nil:
		r.copier = &copier{attempt: a, host: r.host(), began: sim.Never, has: sim.Never}
		r.copier.round.Done.Init(model.ContainerExit, uint64(a.node)<<32, r.copier)
	case r.copier.copying:
		return true
	}
	j.noticeOutages()
	c := r.copier
	fetch := j.shuffle.sources.Next(&c.copied, a.task.row.ShuffleMB, a.node)
	if fetch.MB == 0 {
		return false
	}
	c.copying = true
	c.began = j.clock.Now()
	round := model.Work{Delay: max(0, r.ready-c.began), Fetch: fetch, Use: j.master.Env.UseOf(j.AppID())}
	r.host().Shell.RunTask(round, &c.round)
	return true
}

// Fire is the end of a round.
func (c *copier) Fire() {
	a, j := c.attempt, c.attempt.job()
	c.copying = false
	c.host.Shell.EndTask(&c.round)
	if !a.isHeard() || a.run.isSilent() || j.state != jobRunning {
		return
	}
	j.noticeOutages()
	c.has = c.began
	j.resume(a)
	j.review()
}

// takeOutLost has the reduces miss what they had not finished copying of some output that has just been found lost.
func (j *job) takeOutLost(lost []lostOutput) {
	for _, output := range lost {
		j.dislocateOutput(output.attempt)
	}
	earlier := j.shuffle.lost[:len(j.shuffle.lost)-len(lost)]
	for a := j.reduces.assigned.first; a != nil; a = a.next {
		if !a.isShuffling() || a.run.copier == nil {
			continue
		}
		c, complains := a.run.copier, len(earlier) > 0 && j.missesOutput(a)
		for _, output := range lost {
			if output.attempt.since <= c.has {
				continue
			}
			c.missed = output.at
			if output.attempt.since <= c.began {
				j.shuffle.sources.Uncopy(&c.copied, a.task.row.ShuffleMB)
			}
		}
		if !complains && j.missesOutput(a) {
			j.awaitFetchFailure(a)
		}
	}
}

// missesFrom returns the time up to which the reduce lacks whatever output was lost.
func (a *attempt) missesFrom() sim.Time {
	if a.run != nil && a.run.copier != nil {
		return max(a.since, a.run.copier.missed)
	}
	return a.since
}
