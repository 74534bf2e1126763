package reference

import (
	"cmp"
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers/simple"
	"yarnsim/sim"
)

const tooLarge = "easy passed over a job that was too large for the whole cluster, counting its ApplicationMaster; such a job waits until there are more nodes"

// A reservation is the promise to the head of the queue. It is worked out anew in each turn.
type reservation struct {
	shadow  sim.Time         // when the head will fit at the latest, if the estimates hold
	room    *room            // what will be free then
	refused map[refusal]bool // since the last start
}

// A refusal is a kind of job that cannot pass the head. A backlog has many jobs, and few kinds.
type refusal struct {
	total  model.Resource
	widest containers
	onTime bool
}

// backfill starts jobs in order up to the first that does not fit, which is the head, and then those that do not delay it.
func (e *easy) backfill(turn *simple.Turn) {
	free := e.freeRoom(turn)
	var head *batchJob
	var reserved *reservation
	for i := 0; i < len(e.queue); i++ {
		job := e.queue[i]
		if head != nil && !e.mayFit(&job.need, free) || job.Next == nil { // an unmanaged AM may not have asked yet
			continue
		}
		var shares []share
		if head == nil {
			if shares = e.pack(job, job.need, free); shares == nil && e.fitsEmptyCluster(job) {
				head = job
			}
		} else {
			if reserved == nil {
				reserved = e.reserve(turn, head)
			}
			shares = e.packBehind(head, reserved, job, free)
		}
		if shares == nil {
			continue
		}
		if !e.start(turn, job, shares) {
			return // nobody passes a job that only the limit on ApplicationMasters holds back
		}
		i-- // it has left the queue
		free.add(shares, -1)
		if job.Unmanaged { // it has taken more than its shares
			free = e.freeRoom(turn)
		}
	}
}

// packBehind finds room for a job that either ends by the shadow time, or leaves the head its room then.
func (e *easy) packBehind(head *batchJob, reserved *reservation, job *batchJob, free *room) []share {
	onTime := reserved.shadow != sim.EndOfTime && job.endIfStarted(e.cluster.Clock.Now()) <= reserved.shadow
	// An elastic job gets no extra room, since nothing bounds what it will take.
	if !onTime && (!job.gang || !e.cluster.Fits(job.total.Plus(head.total), reserved.room.total)) {
		return nil
	}
	kind := refusal{job.total, job.widest, onTime}
	plain := len(job.lanes) <= 2 && !job.Attempt.HasBlacklist() // so that its kind says all about it
	if plain && reserved.refused[kind] {
		return nil
	}
	shares := e.pack(job, job.need, free)
	if shares != nil && !onTime {
		reserved.room.add(shares, -1)
		if e.pack(head, head.need, reserved.room) == nil {
			reserved.room.add(shares, 1)
			shares = nil
		}
	}
	if shares != nil {
		clear(reserved.refused)
	} else if plain {
		reserved.refused[kind] = true
	}
	return shares
}

// reserve lets the running jobs end, as their estimates say, until the head fits. One that has overrun is expected to end now.
func (e *easy) reserve(turn *simple.Turn, head *batchJob) *reservation {
	r := &reservation{shadow: turn.Now(), room: e.emptyRoom(), refused: map[refusal]bool{}}
	for _, job := range e.running {
		r.room.add(job.holdings(), -1)
	}
	byEnd := func(a, b *batchJob) int { return cmp.Compare(a.end, b.end) }
	for _, job := range slices.SortedStableFunc(slices.Values(e.running), byEnd) {
		// Those without estimates end one by one, oldest first. If they ended together, new ones could pass the head for ever.
		if (job.end > r.shadow || job.end == sim.EndOfTime) && e.pack(head, head.need, r.room) != nil {
			break
		}
		r.shadow = max(r.shadow, job.end)
		r.room.add(job.holdings(), 1)
	}
	return r
}

// holdings returns a gang's claim, or another job's containers.
func (j *batchJob) holdings() []share {
	if j.gang {
		return j.claim
	}
	var shares []share
	for c := range j.Attempt.Containers() {
		shares = append(shares, share{node: c.Node.ID, size: c.Room(), count: 1})
	}
	return shares
}

// start grants the job's first container, unless the limit on ApplicationMasters forbids that.
func (e *easy) start(turn *simple.Turn, job *batchJob, shares []share) bool {
	first := &shares[slices.IndexFunc(shares, func(s share) bool { return s.lane.first })]
	if first.granted = turn.Grant(job.Next, e.nodes[first.node], 1); first.granted == 0 {
		return false
	}
	e.markStarted(job)
	if job.gang {
		job.claim = shares
		e.setAside(turn, shares)
	} else {
		turn.Serve(job.Job, simple.All) // an unmanaged AM has asked for its tasks already
	}
	return true
}

func (e *easy) fitsEmptyCluster(job *batchJob) bool {
	if job.checkedAt != e.nodeChanges {
		job.checkedAt, job.feasible = e.nodeChanges, e.pack(job, job.need, e.emptyRoom()) != nil
		if !job.feasible {
			e.cluster.Warn(model.Finding{Message: tooLarge})
		}
	}
	return job.feasible
}
