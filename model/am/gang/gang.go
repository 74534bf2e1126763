// Package gang is the ApplicationMaster of an MPI job. A stage starts only when it holds all its
// containers, and keeps those that it has while it waits for the rest, so two gangs can deadlock.
// The members end together, with the slowest. If one is lost, all start again once it is replaced.
package gang

import (
	"fmt"
	"slices"

	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/model/am/internal/work"
	"yarnsim/sim"
	"yarnsim/traces"
)

// maxFailures is how many members may fail by their own fault before the application does.
const maxFailures = 4

func init() {
	am.Register(traces.Gang, func(env *am.Env) (am.Framework, error) { return framework{}, nil })
}

type framework struct{}

func (framework) StartsAfresh() {}

// Prepare keeps nothing across attempts: a new AM starts from the first stage.
func (framework) Prepare(job *am.Job) func(*am.Master) am.Attempt {
	return func(m *am.Master) am.Attempt {
		stages := work.Stages(job.App)
		return &attempt{Requests: work.NewRequests(m), master: m, clock: m.Env.Clock,
			stages: stages, progress: work.NewProgress(m.Env.Clock, job.ID, stages)}
	}
}

type attempt struct {
	*work.Requests
	master   *am.Master
	clock    *sim.Clock
	stages   []work.Stage
	progress *work.Progress
	gangs    []*gang
	roles    []*role // by priority
	members  am.ByContainer[member]
	failures int
}

// A gang is a stage that has begun.
type gang struct {
	attempt *attempt
	stage   int
	members []*member // whose containers run
	working int       // members that have yet to do their work; 0 while the gang is not complete
	ended   bool
}

// A role is a row of the trace.
type role struct {
	*gang
	row      *traces.Tasks
	priority int
	// Its next member takes the number of one that is to be replaced, or else nextNumber.
	nextNumber int32
	toReplace  []int32
}

func (r *role) takeNumber() (number int32) {
	if len(r.toReplace) > 0 {
		number, r.toReplace = r.toReplace[0], r.toReplace[1:]
		return number
	}
	r.nextNumber++
	return r.nextNumber - 1
}

type member struct {
	*role
	container *model.Container
	task      model.Task
	lost      bool
}

var _ am.Abandoner = (*attempt)(nil)

func (a *attempt) Registered(*model.RegisterResponse) {
	a.progress.Run(a.begin)
	a.finishIfDone()
}

func (a *attempt) Abandon() {
	a.progress.Pause()
	for _, g := range a.gangs {
		g.ended = true
		g.interrupt()
	}
}

func (a *attempt) begin(stage int) {
	g := &gang{attempt: a, stage: stage}
	a.gangs = append(a.gangs, g)
	var first int32
	for _, row := range a.stages[stage].Rows {
		r := &role{gang: g, row: row, priority: len(a.roles), nextNumber: first}
		first += row.Count
		a.roles = append(a.roles, r)
		a.want(r, int(row.Count))
	}
}

func (a *attempt) want(r *role, count int) {
	a.Add(r.priority, r.row, count)
}

func (a *attempt) Answered(response *model.AllocateResponse) {
	if response.Refusal != nil {
		a.master.GiveUp(model.FinalFailed, response.Refusal.Error())
		return
	}
	for _, c := range response.Allocated {
		if !a.Remove(int(c.Priority)) {
			a.master.Release(c)
			continue
		}
		m := &member{role: a.roles[c.Priority], container: c}
		work.InitTimer(&m.task.Done, a.master.Job.ID, m)
		a.members.Set(c, m)
		c.Peak, c.Task = am.PeakOf(m.row), model.TaskID{Stage: m.row.Stage, Number: m.takeNumber()}
		a.master.Start(c, m)
	}
	for _, status := range response.Completed {
		if m := a.members.Take(status.Container); m != nil && !m.ended {
			a.replace(m, status.Exit)
		}
	}
}

func (a *attempt) replace(m *member, exit model.ExitStatus) {
	m.Halted(m.container)
	if work.OwnFault(exit) {
		a.failures++
		if a.failures >= maxFailures {
			a.master.GiveUp(model.FinalFailed, fmt.Sprintf("%d members of the gang failed%s", a.failures, m.container.MemoryAdvice("")))
		}
	}
	m.toReplace = append(m.toReplace, m.container.Task.Number)
	a.want(m.role, 1)
}

// Launched starts the run if this member is the last.
func (m *member) Launched(*model.Container) {
	a := m.attempt
	if m.lost || m.ended {
		return
	}
	m.members = append(m.members, m)
	if len(m.members) < a.stages[m.stage].Tasks {
		return
	}
	m.working = len(m.members)
	for _, each := range m.members {
		own := a.master.Env.Work(a.master.Job.ID, each.row)
		own.Delay = a.master.Job.Timing.ContainerLaunch
		each.container.Shell.RunTask(own, &each.task)
	}
}

// Fire is the end of the member's work. The gang ends with its slowest.
func (m *member) Fire() {
	m.container.Shell.EndTask(&m.task)
	m.working--
	if m.working == 0 {
		m.end()
	}
}

// interrupt throws away the work of every member.
func (g *gang) interrupt() {
	if g.working == 0 {
		return
	}
	g.working = 0
	for _, m := range g.members {
		m.container.Shell.EndTask(&m.task)
	}
}

// Halted stops the whole gang, which cannot go on without any of its members.
func (m *member) Halted(*model.Container) {
	if !m.lost && !m.ended {
		m.lost = true
		m.interrupt()
		m.members = slices.DeleteFunc(m.members, func(other *member) bool { return other == m })
	}
}

func (m *member) Exited(c *model.Container) { m.Halted(c) }

func (g *gang) end() {
	a := g.attempt
	g.ended = true
	for _, m := range g.members {
		m.container.Shell.ExitAt(a.clock.Now(), model.ExitSuccess)
	}
	g.members = nil
	a.progress.Finish(g.stage)
	a.finishIfDone()
}

func (a *attempt) finishIfDone() {
	if a.progress.Done() {
		a.master.Finish(model.FinalSucceeded, "")
	}
}
