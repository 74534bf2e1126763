// Package generic is the ApplicationMaster of the app_type generic: stages of tasks, one container each.
package generic

import (
	"cmp"
	"slices"

	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/traces"
)

func init() {
	am.Register(traces.Generic, func(*am.Env) (am.Framework, error) { return framework{}, nil })
}

type framework struct{}

func (framework) KeepsContainers() {}
func (framework) RunsUnmanaged()   {}

func (framework) Prepare(job *am.Job) func(*am.Master) am.Attempt {
	done := make([]int32, len(job.App.Tasks))
	rows, numberings := &am.ByContainer[row]{}, newNumberings(job.App)
	resizer := newResizer(job.App)
	return func(m *am.Master) am.Attempt {
		return &attempt{master: m, done: done, numberings: numberings, rows: rows, resizer: resizer}
	}
}

// An attempt runs the tasks that no earlier one knew to be done.
type attempt struct {
	master     *am.Master
	done       []int32              // by row
	numberings []numbering          // by row
	rows       *am.ByContainer[row] // of every attempt
	resizer    *resizer             // nil unless some task is resized
	profiles   map[string]model.Resource
	groups     []*group
	touched    []*group // those with counts to send
	ready      []*stage // those whose turn has come since the last heartbeat
	open       int      // stages with tasks left

	typeChanges *typeChanges // nil until a container is to be promoted or demoted
}

// A row is a row of the trace. Its tasks are alike, so it stands for any of them.
type row struct {
	*traces.Tasks
	index        int
	kept         int32 // tasks that run in the containers of earlier attempts
	stage        *stage
	group        *group
	hosts, racks []model.ResourceName
}

func (a *attempt) Registered(response *model.RegisterResponse) {
	if err := checkProfiles(a.master.Job.App.Tasks, response.Profiles); err != nil {
		a.master.GiveUp(model.FinalFailed, err.Error())
		return
	}
	a.profiles = response.Profiles
	if a.resizer != nil {
		a.resizer.registered(a.master, response)
	}
	rows := a.plan()
	for i := range a.numberings {
		a.numberings[i].restart()
	}
	for _, c := range response.Kept {
		if earlier := a.rows.Get(c); earlier != nil {
			r := &rows[earlier.index]
			a.rows.Set(c, r)
			a.numberings[r.index].keep(c)
			r.kept++
			r.stage.resumed = true
		}
	}
	a.advance()
}

// Ask sends the groups in order of priority. The Fair scheduler preempts for requests in the order in which it first heard of them.
func (a *attempt) Ask(request *model.AllocateRequest) {
	slices.SortFunc(a.touched, func(x, y *group) int { return cmp.Compare(x.ask.Priority, y.ask.Priority) })
	for _, g := range a.touched {
		request.Asks = g.appendAsks(request.Asks)
	}
	a.touched = a.touched[:0]
	if a.resizer != nil {
		request.Updates = a.resizer.appendUpdates(request.Updates)
	}
	if a.typeChanges != nil {
		request.Updates = a.typeChanges.appendUpdates(request.Updates)
	}
}

func (a *attempt) Answered(response *model.AllocateResponse) {
	if response.Refusal != nil {
		a.master.GiveUp(model.FinalFailed, "a request was refused: "+response.Refusal.Error())
		return
	}
	for _, c := range response.Allocated {
		a.granted(c)
	}
	for _, status := range response.Completed {
		if r := a.rows.Get(status.Container); r != nil {
			a.completed(r, status)
		}
	}
	if a.resizer != nil {
		a.resizer.answered(response)
	}
	if a.typeChanges != nil {
		a.typeChanges.answered(a.master, response)
	}
	a.advance()
}

func (a *attempt) granted(c *model.Container) {
	r := a.groups[c.Priority-1].take(c.Host, c.Rack)
	if r == nil {
		a.master.Release(c)
		return
	}
	a.count(r, -1)
	a.rows.Set(c, r)
	c.Peak, c.Task = am.PeakOf(r.Tasks), model.TaskID{Stage: r.Stage, Number: a.numberings[r.index].take()}
	if r.Sizing.Resizes() {
		a.master.Start(c, a.resizer.process(c, r.Tasks))
		return
	}
	a.master.Start(c, a)
	if r.Execution != traces.Guaranteed {
		a.wantTypeChange(c, r.Tasks)
	}
}

func (a *attempt) completed(r *row, status model.ContainerStatus) {
	a.numberings[r.index].end(status)
	switch status.Exit {
	case model.ExitSuccess:
		a.done[r.index]++
		r.stage.left--
		if r.stage.left == 0 {
			a.stageDone(r.stage)
		}
	case model.ExitExceededMemory:
		a.master.GiveUp(model.FinalFailed, "a task of the stage "+r.Stage+" exceeded its memory"+status.Container.MemoryAdvice(""))
	default:
		a.ask(r, 1)
	}
}

// ask puts tasks of a row at the end of their group.
func (a *attempt) ask(r *row, tasks int32) {
	r.group.add(r, tasks)
	a.count(r, tasks)
}

func (a *attempt) count(r *row, tasks int32) {
	if !r.group.touched {
		a.touched = append(a.touched, r.group)
		a.master.Wake()
	}
	r.group.count(r, tasks)
}

// Launched implements model.Process for the tasks.
func (a *attempt) Launched(c *model.Container) {
	work := a.master.Env.Work(c.ID.App, a.rows.Get(c).Tasks)
	work.Delay = a.master.Job.Timing.ContainerLaunch
	c.Shell.Run(work, model.ExitSuccess)
}

// Exited and Halted do nothing: this AM hears of its tasks only through the ResourceManager.
func (a *attempt) Exited(*model.Container) {}
func (a *attempt) Halted(*model.Container) {}
