package tez

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/model/am/internal/work"
	"yarnsim/sim"
)

// A scheduler is one attempt: it matches tasks with containers.
type scheduler struct {
	*settings
	*plan
	*work.Requests
	master *am.Master
	clock  *sim.Clock
	luck   work.Luck
	random *rand.Rand // of the idle timeouts

	containers *containerIndex
	requests   *requestIndex // a vertex asks while it has a queue
	kept       int           // containers that the session keeps

	granted am.ByContainer[container]

	lastPreemption int64     // the number of its heartbeat
	patience       sim.Timer // until preemption no longer trusts the headroom; the run is not stuck meanwhile
	closing        sim.Timer // the end of the session
}

var _ am.Abandoner = (*scheduler)(nil)

func newScheduler(m *am.Master, s *settings, p *plan, luck work.Luck) *scheduler {
	id := m.Container.ID
	a := &scheduler{settings: s, plan: p, Requests: work.NewRequests(m), master: m, clock: m.Env.Clock, luck: luck,
		containers: newContainerIndex(p), requests: newRequestIndex(p),
		random: sim.Stream(m.Env.Seed, "tez idle timeouts", uint64(id.App), uint64(id.Attempt))}
	work.InitTimer(&a.patience, id.App, sim.Func(func() {})) // every heartbeat runs meanwhile, and one of them preempts
	work.InitTimer(&a.closing, id.App, sim.Func(func() { a.shutDown(model.FinalSucceeded, "") }))
	return a
}

// Registered asks again for whatever an earlier attempt left unfinished.
func (s *scheduler) Registered(*model.RegisterResponse) {
	for _, v := range s.byPriority {
		v.queue = nil
		for i := range v.tasks[:v.scheduled] {
			if !v.tasks[i].done {
				s.request(&v.tasks[i])
			}
		}
	}
	s.progress.Run(s.vertexDue)
	s.closeIfDone()
}

func (s *scheduler) Abandon() {
	s.progress.Pause()
	s.clock.Cancel(&s.patience)
	s.clock.Cancel(&s.closing)
	for _, c := range slices.Collect(s.containers.held.All()) {
		c.become(gone)
	}
}

func (s *scheduler) vertexDue(stage int) {
	v := s.vertices[stage]
	v.due = true
	s.schedule(v, v.Tasks)
	s.resume(v)
}

func (s *scheduler) schedule(v *vertex, total int) {
	v.wanted = max(v.wanted, total)
	if s.mostTasks > 0 {
		total = min(v.wanted, v.done+s.mostTasks)
	}
	tasks := v.take(total)
	for i := range tasks {
		s.request(&tasks[i])
	}
}

// resume sets the tasks to work that were waiting for their input.
func (s *scheduler) resume(v *vertex) {
	waiting := &s.containers.fetching[v.index]
	for v.hasInput() && waiting.Len() > 0 {
		waiting.First().run()
	}
}

// request gives a task an idle container, or else asks YARN for one. A vertex must not take a container
// that is reused while an ancestor waits for one.
func (s *scheduler) request(t *task) {
	v := t.vertex
	blocked := s.requests.isBlocked(v)
	if c := s.containers.idleByShape[v.shape].First(); c != nil && !blocked {
		c.assign(t)
		return
	}
	v.queue = append(v.queue, t)
	if len(v.queue) == 1 {
		v.waitsFrom = s.clock.Now()
		s.requests.setAsking(v, true)
	}
	s.Add(v.priority, v.size, v.Rows[0].Label, 1)
	// A container that is kept without a timeout would else stand in the way of this request for ever.
	for c := s.containers.takeUntimed(); c != nil; c = s.containers.takeUntimed() {
		s.clock.Set(&c.timer, s.clock.Now()+s.reuseDelay)
	}
}

// serve gives a container to the first task in a vertex's queue.
func (s *scheduler) serve(v *vertex, c *container) {
	t := v.queue[0]
	s.Remove(v.priority)
	v.queue = v.queue[1:]
	v.waitsFrom = s.clock.Now()
	if len(v.queue) == 0 {
		s.requests.setAsking(v, false)
	}
	c.assign(t)
}

func (s *scheduler) Answered(response *model.AllocateResponse) {
	if response.Refusal != nil {
		s.master.GiveUp(model.FinalFailed, response.Refusal.Error())
		s.Abandon()
		return
	}
	for _, granted := range response.Allocated {
		if v := s.byPriority[granted.Priority]; len(v.queue) > 0 && !s.master.Finishing() {
			c := s.newContainer(granted, v)
			s.serve(v, c)
			s.master.Start(granted, c)
		} else {
			s.master.Release(granted)
		}
	}
	for _, status := range response.Completed {
		c := s.granted.Take(status.Container)
		if c != nil && c.state != gone {
			s.retry(c.forget(), work.OwnFault(status.Exit))
		}
	}
	if s.master.Finishing() {
		return
	}
	for _, node := range response.Unusable {
		s.loseOutputs(node)
	}
	s.preempt(response.Headroom)
}

// retry queues a task, if there is one, whose attempt has ended without success.
func (s *scheduler) retry(t *task, counts bool) {
	if t == nil {
		return
	}
	if counts {
		t.failures++
		if int(t.failures) >= s.maxTaskFailures {
			s.shutDown(model.FinalFailed, fmt.Sprintf("task %d of vertex %s failed %d times (tez.am.task.max.failed.attempts)",
				t.index, t.vertex.Name, t.failures))
			return
		}
	}
	s.request(t)
}

// succeeded records a task's end, and schedules what that allows.
func (s *scheduler) succeeded(t *task, node model.NodeID) {
	v := t.vertex
	t.done = true
	t.node = node
	s.countDone(v, 1)
	s.master.Env.Clock.Achieve()
	s.schedule(v, v.wanted)
	s.slowStarters.advance(v, func(sink *vertex) { s.schedule(sink, s.slowStart.tasksToSchedule(sink)) })
	if v.done == v.Tasks {
		s.progress.Finish(v.index)
		for _, sink := range v.sinks {
			s.resume(sink)
		}
		s.closeIfDone()
	}
}

// loseOutputs runs the tasks again whose output was on a node and has yet to be fetched.
func (s *scheduler) loseOutputs(node model.NodeID) {
	// Deeper vertices come first, since running them again needs their own input.
	for v := s.outputs.deepest(); v != nil; v = s.outputs.above(v) {
		if !slices.ContainsFunc(v.sinks, s.needsInput) {
			continue
		}
		for i := range v.tasks {
			if t := &v.tasks[i]; t.done && t.node == node {
				t.done = false
				s.countDone(v, -1)
				s.request(t)
			}
		}
	}
}

func (s *scheduler) needsInput(v *vertex) bool {
	return v.done+s.containers.working[v.index] < v.Tasks
}

// preempt ends tasks that hold containers while tasks that they depend on have none (maybePreempt).
// The heartbeats stay awake for as long as there are such tasks, since it needs their headroom.
func (s *scheduler) preempt(headroom model.Resource) {
	victims := s.blockedHolders()
	if len(victims) == 0 {
		return
	}
	s.master.Wake()
	top, heartbeat := s.requests.asking.First(), s.master.Beat().Count()
	if overdueAt := top.waitsFrom + s.preemptWait; top.size.Memory <= headroom.Memory && s.clock.Now() < overdueAt {
		s.clock.Set(&s.patience, overdueAt)
		return
	}
	if heartbeat-s.lastPreemption < s.heartbeatsApart || s.containers.idle.Len() > 0 {
		return
	}
	s.lastPreemption = heartbeat
	slices.SortStableFunc(victims, func(a, b *container) int { return cmp.Compare(b.assignedAt, a.assignedAt) })
	wanted := top.size.Memory * int64((len(top.queue)*s.preemptPercent+99)/100)
	for _, c := range victims {
		if wanted <= 0 {
			break
		}
		wanted -= c.Size.Memory
		s.retry(c.release(), false)
	}
}

// blockedHolders returns the containers that preemption may take, the latest to arrive first.
func (s *scheduler) blockedHolders() (holders []*container) {
	if s.preemptPercent == 0 || s.requests.blocked == 0 {
		return nil
	}
	for c := range s.containers.held.All() {
		if c.task != nil && s.requests.isBlocked(c.task.vertex) {
			holders = append(holders, c)
		}
	}
	slices.Reverse(holders)
	return holders
}

// closeIfDone sets the end. The AM and its idle containers stay a little, for the client to read the result.
func (s *scheduler) closeIfDone() {
	if !s.progress.Done() || s.closing.IsSet() {
		return
	}
	end := s.clock.Now() + s.sleepBeforeExit
	if s.session {
		end += s.sessionLinger
	}
	s.clock.Set(&s.closing, end)
}

func (s *scheduler) shutDown(status model.FinalStatus, diagnostics string) {
	for c := range s.containers.held.All() {
		if c.state == idle {
			c.Shell.ExitAt(s.clock.Now(), model.ExitSuccess)
		} else {
			s.master.Release(c.Container)
		}
	}
	for v := range s.requests.asking.All() {
		for range v.queue {
			s.Remove(v.priority)
		}
	}
	s.Abandon()
	s.master.Finish(status, diagnostics)
}
