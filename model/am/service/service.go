// Package service is the ApplicationMaster of a long-running service. It keeps each container for its
// duration, counted from when it is first started, and replaces one that is lost for the time that is left.
package service

import (
	"slices"

	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/model/am/internal/work"
	"yarnsim/sim"
	"yarnsim/traces"
)

func init() {
	am.Register(traces.Service, func(env *am.Env) (am.Framework, error) { return framework{env}, nil })
}

type framework struct{ env *am.Env }

func (framework) KeepsContainers() {}

// Prepare keeps the instances across attempts, so a new AM replaces those that it does not inherit, and ends at the same time.
func (f framework) Prepare(job *am.Job) func(*am.Master) am.Attempt {
	s := &service{clock: f.env.Clock, stages: work.Stages(job.App)}
	s.progress, s.left = work.NewProgress(s.clock, job.ID, s.stages), make([]int, len(s.stages))
	return func(m *am.Master) am.Attempt {
		s.master, s.Requests = m, work.NewRequests(m)
		return s
	}
}

type service struct {
	*work.Requests
	master     *am.Master
	clock      *sim.Clock
	stages     []work.Stage
	progress   *work.Progress
	left       []int // instances that have yet to end, by stage
	running    am.ByContainer[instance]
	components []*component // of the stages that have begun, by priority
}

// A component is a row of the trace.
type component struct {
	row             *traces.Tasks
	stage, priority int
	unstarted       int
	nextNumber      int32       // of those, within the stage
	instances       []*instance // that have been started, in that order
	lost            []*instance // those of them that wait for a container
}

type instance struct {
	*component
	service         *service
	container       *model.Container // nil while it is lost
	number          int32
	endsAt          sim.Time
	timer           sim.Timer
	launched, ended bool
}

var _ am.Abandoner = (*service)(nil)

func (s *service) Registered(response *model.RegisterResponse) {
	kept := map[*model.Container]bool{}
	for _, c := range response.Kept {
		if i := s.running.Get(c); i != nil && !i.ended {
			kept[c] = true
		} else {
			s.master.Release(c)
		}
	}
	for _, c := range s.components {
		c.instances = slices.DeleteFunc(c.instances, func(i *instance) bool { return i.ended })
		c.lost = nil
		for _, i := range c.instances {
			if !kept[i.container] {
				i.container, c.lost = nil, append(c.lost, i)
			}
			s.clock.Set(&i.timer, max(i.endsAt, s.clock.Now()))
		}
		s.want(c, c.unstarted+len(c.lost))
	}
	s.progress.Run(s.begin)
	s.finishIfDone()
}

func (s *service) Abandon() {
	s.progress.Pause()
	for _, c := range s.components {
		for _, i := range c.instances {
			s.clock.Cancel(&i.timer)
		}
	}
}

func (s *service) begin(stage int) {
	s.left[stage] = s.stages[stage].Tasks
	var first int32
	for _, row := range s.stages[stage].Rows {
		c := &component{row: row, stage: stage, priority: len(s.components), unstarted: int(row.Count), nextNumber: first}
		first += row.Count
		s.components = append(s.components, c)
		s.want(c, c.unstarted)
	}
}

func (s *service) want(c *component, count int) {
	if count > 0 {
		s.Add(c.priority, c.row, count)
	}
}

func (s *service) Answered(response *model.AllocateResponse) {
	if response.Refusal != nil {
		s.master.GiveUp(model.FinalFailed, response.Refusal.Error())
		return
	}
	for _, container := range response.Allocated {
		if s.Remove(int(container.Priority)) {
			s.start(s.components[container.Priority], container)
		} else {
			s.master.Release(container)
		}
	}
	for _, status := range response.Completed {
		if i := s.running.Take(status.Container); i != nil && !i.ended {
			i.container, i.lost = nil, append(i.lost, i)
			s.want(i.component, 1)
		}
	}
}

func (s *service) start(c *component, container *model.Container) {
	var i *instance
	if len(c.lost) > 0 {
		i, c.lost = c.lost[0], c.lost[1:]
	} else {
		i = &instance{component: c, service: s, number: c.nextNumber, endsAt: s.clock.Now() + s.master.Job.Timing.ContainerLaunch + sim.Time(c.row.DurationMs)}
		c.unstarted, c.nextNumber, c.instances = c.unstarted-1, c.nextNumber+1, append(c.instances, i)
		work.InitTimer(&i.timer, s.master.Job.ID, sim.Func(i.end))
		s.clock.Set(&i.timer, i.endsAt)
	}
	i.container = container
	s.running.Set(container, i)
	container.Peak, container.Task = am.PeakOf(c.row), model.TaskID{Stage: c.row.Stage, Number: i.number}
	i.launched = false
	s.master.Start(container, i)
}

// end is the end of an instance's time, whether it has a container then or not.
func (i *instance) end() {
	s := i.service
	i.ended = true
	if i.container == nil {
		i.lost = slices.DeleteFunc(i.lost, func(other *instance) bool { return other == i })
		s.Remove(i.priority)
	} else if i.launched {
		i.container.Shell.ExitAt(s.clock.Now(), model.ExitSuccess)
	} else {
		s.master.Release(i.container)
	}
	s.left[i.stage]--
	if s.left[i.stage] == 0 {
		s.progress.Finish(i.stage)
		s.finishIfDone()
	}
}

func (s *service) finishIfDone() {
	if s.progress.Done() {
		s.master.Finish(model.FinalSucceeded, "")
	}
}

// Launched loads the node. An instance takes cores from its neighbours, but ends on time whatever it gets.
func (i *instance) Launched(c *model.Container) {
	if c != i.container {
		return
	}
	i.launched = true
	job := i.service.master.Job
	load := i.service.master.Env.Work(job.ID, i.row)
	load.Delay, load.Length = job.Timing.ContainerLaunch, model.Endless
	c.Shell.Run(load, model.ExitSuccess)
}

// The AM hears of an instance's death from the ResourceManager.
func (*instance) Exited(*model.Container) {}
func (*instance) Halted(*model.Container) {}
