package reference

import (
	"cmp"
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/simple"
	"yarnsim/sim"
	"yarnsim/traces"
)

const noEstimates = "the first applications have no estimate_ms, and without estimates easy can backfill nothing on time: " +
	"a job passes the head of the queue only on room that the head will not need"

// After a restart of the ResourceManager, nodes return one by one. Any that is this long behind the first counts as lost.
const nodesReturnWithin = sim.Minute

// easy is EASY backfilling (Lifka 1995; Mu'alem and Feitelson 2001). This file follows the jobs and
// serves those that have started, easy_backfill.go starts them, easy_claim.go keeps a gang's room, and easy_room.go packs.
type easy struct {
	cluster     *schedulers.Cluster
	nodes       []*schedulers.Node // by ID, which outlasts a restart of the ResourceManager; nil if it is out of service
	nodeChanges int
	nodesDue    sim.Time // until when it waits for the nodes after a restart
	jobs        map[*schedulers.App]*batchJob
	queue       []*batchJob // in order of submission
	running     []*batchJob // in order of start
	estimated   bool        // some job has had an estimate
}

// A batchJob is a gang, which starts only with room for all of it; or else is elastic, and starts with one container.
type batchJob struct {
	*simple.Job
	need
	gang    bool
	started bool
	evicted bool
	end     sim.Time // by its estimate, once it has started
	claim   []share  // a started gang's
}

func newEasy(cluster *schedulers.Cluster) (schedulers.Scheduler, error) {
	e := &easy{cluster: cluster, jobs: map[*schedulers.App]*batchJob{}}
	return simple.Policy{Decide: e.decide, Observe: e.observe}.New(cluster)
}

func (e *easy) observe(change simple.Change) {
	switch change.Kind {
	case simple.JobArrived:
		e.estimated = e.estimated || change.Job.Estimate > 0
		e.enqueue(change.Job)
	case simple.JobAsks:
		e.noteAsking(e.jobs[change.Job.App])
	case simple.JobEnded:
		e.remove(e.jobs[change.Job.App])
		if !e.estimated {
			e.cluster.Warn(model.Finding{Message: noEstimates})
		}
	case simple.NodeChanged, simple.NodeLeft:
		e.noteNode(change.Node)
	case simple.ContainerStarted, simple.ContainerEnded:
		if job := e.jobs[change.Container.Attempt.App]; job != nil {
			job.noteContainer(change.Container)
			if change.Kind == simple.ContainerStarted && !job.started && !job.gang { // it ran before the run began
				e.markStarted(job)
			}
		}
	}
}

func (e *easy) noteNode(node *schedulers.Node) {
	for len(e.nodes) <= int(node.ID) {
		e.nodes = append(e.nodes, nil)
	}
	e.nodes[node.ID] = node
	if node.Removed {
		e.nodes[node.ID] = nil
	}
	e.nodeChanges++
	if len(e.cluster.Nodes) == 0 {
		e.nodesDue = sim.EndOfTime
	} else if e.nodesDue == sim.EndOfTime {
		e.nodesDue = e.cluster.Clock.Now() + nodesReturnWithin
	}
}

func (e *easy) noteAsking(job *batchJob) {
	if job.Next == nil {
		return
	}
	if job.started && job.gang && job.Next.ForAM { // a new attempt does all the work again, so it waits in its old place
		e.remove(job)
		job = e.enqueue(job.Job)
	}
	if !job.started {
		job.need = needOf(job)
	}
}

func (e *easy) enqueue(of *simple.Job) *batchJob {
	job := &batchJob{Job: of, gang: of.Type == traces.Gang && !of.Unmanaged}
	e.jobs[of.App] = job
	e.queue = slices.Insert(e.queue, e.placeInQueue(job), job)
	return job
}

func (e *easy) placeInQueue(job *batchJob) int {
	i, _ := slices.BinarySearchFunc(e.queue, job, func(a, b *batchJob) int { return cmp.Compare(a.Sequence, b.Sequence) })
	return i
}

func (e *easy) dequeue(job *batchJob) {
	i := e.placeInQueue(job)
	e.queue = slices.Delete(e.queue, i, i+1)
}

func (e *easy) markStarted(job *batchJob) {
	e.dequeue(job)
	e.running = append(e.running, job)
	job.started, job.end = true, job.endIfStarted(e.cluster.Clock.Now())
}

// endIfStarted takes a job without an estimate to run for ever.
func (j *batchJob) endIfStarted(at sim.Time) sim.Time {
	if j.Estimate == 0 {
		return sim.EndOfTime
	}
	return at + j.Estimate
}

func (e *easy) remove(job *batchJob) {
	delete(e.jobs, job.App)
	if job.started {
		e.running = slices.DeleteFunc(e.running, func(other *batchJob) bool { return other == job })
	} else {
		e.dequeue(job)
	}
}

// decide serves the claims, then whatever else started jobs ask for, and only then the queue.
func (e *easy) decide(turn *simple.Turn) {
	for _, job := range e.running {
		e.grantClaimed(turn, job, job.claim)
	}
	if turn.Now() < e.nodesDue && len(e.cluster.Nodes) < len(e.nodes) { // or gangs would be evicted, and the head passed over
		turn.WakeAt(e.nodesDue)
		return
	}
	for _, job := range e.running {
		e.setAside(turn, job.claim)
	}
	for _, job := range e.running {
		switch {
		case job.Next == nil:
		case job.gang:
			e.mend(turn, job)
		default:
			turn.Serve(job.Job, simple.All)
		}
	}
	if len(e.queue) > 0 && turn.HasRoom() {
		e.backfill(turn)
	}
}
