package generic

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/sim"
	"yarnsim/traces"
)

// A resizer runs the tasks whose containers change their size. It outlives an attempt, as their containers may.
// A task that needs less goes on at once. One that needs more waits until its node has heard of the increase.
type resizer struct {
	master *am.Master // the latest
	// memoryOnly and autoUpdates say how the cluster treats an update.
	memoryOnly, autoUpdates bool
	tasks                   map[*model.Container]*resizedTask // from the launch until the AM hears of the update or the end
	toAsk                   []*resizedTask
}

// A resizedTask works in two parts.
type resizedTask struct {
	resizer   *resizer
	container *model.Container
	row       *traces.Tasks
	first     model.Task
	rest      model.Work
	isDue     bool // its first part is done
	waits     bool // for an increase
}

// newResizer returns nil for an application that resizes nothing.
func newResizer(app *traces.App) *resizer {
	if !slices.ContainsFunc(app.Tasks, func(row traces.Tasks) bool { return row.Sizing.Resizes() }) {
		return nil
	}
	return &resizer{}
}

// registered takes over the updates that an earlier attempt has not seen through.
func (z *resizer) registered(m *am.Master, response *model.RegisterResponse) {
	z.master, z.memoryOnly, z.autoUpdates = m, response.MemoryOnly, model.AutoUpdatesContainers(m.Env.Settings)
	earlier := z.tasks
	z.tasks, z.toAsk = map[*model.Container]*resizedTask{}, nil
	for _, c := range response.Kept {
		t := earlier[c]
		if t == nil {
			continue
		}
		z.tasks[c] = t
		switch {
		case !t.isDue:
		case t.waits && t.update().Type != model.IncreaseResource:
			m.Env.Nodes.UpdateContainer(model.UpdatedContainer{Container: c, Type: model.IncreaseResource})
		default:
			z.ask(t)
		}
	}
}

// process returns what runs a task of a row that is resized.
func (z *resizer) process(c *model.Container, row *traces.Tasks) model.Process {
	z.tasks[c] = &resizedTask{resizer: z, container: c, row: row}
	return z.tasks[c]
}

func (t *resizedTask) Launched(c *model.Container) {
	m := t.resizer.master
	first := m.Env.Work(c.ID.App, t.row)
	t.rest = first
	first.Delay, first.Length = m.Job.Timing.ContainerLaunch, sim.Time(t.row.Sizing.ResizeAfterMs)
	t.rest.Fetch = model.Fetch{}
	t.rest.Length -= first.Length
	m.InitTimer(&t.first.Done, t)
	c.Shell.RunTask(first, &t.first)
}

// Fire is the end of the first part.
func (t *resizedTask) Fire() {
	t.container.Shell.EndTask(&t.first)
	t.isDue = true
	t.waits = t.update().Type == model.IncreaseResource
	if !t.waits {
		t.runRest()
	}
	if z := t.resizer; z.tasks[t.container] == t {
		z.ask(t)
	}
}

func (t *resizedTask) runRest() {
	t.container.Shell.Run(t.rest, model.ExitSuccess)
	if stage := t.rest.Stage; stage != nil {
		stage.Tasks-- // the two parts are one task
	}
}

// Updated implements model.Updatable.
func (t *resizedTask) Updated(model.UpdatedContainer) {
	if t.waits {
		t.waits = false
		t.runRest()
	}
}

func (t *resizedTask) Exited(*model.Container) {}

func (t *resizedTask) Halted(c *model.Container) {
	c.Shell.EndTask(&t.first)
	t.waits = false
}

// update is an increase if the task needs more of anything that the scheduler counts.
func (t *resizedTask) update() model.UpdateContainerRequest {
	c, sizing := t.container, t.row.Sizing
	request := model.UpdateContainerRequest{Container: c, Type: model.DecreaseResource, Size: c.Size}
	request.Size.Memory = cmp.Or(int64(sizing.ResizeMemoryMB), c.Size.Memory)
	if !t.resizer.memoryOnly {
		request.Size.VCores = cmp.Or(int64(sizing.ResizeVCores), c.Size.VCores)
	}
	if !request.Size.FitsIn(c.Size) {
		request.Type = model.IncreaseResource
	}
	return request
}

func (z *resizer) ask(t *resizedTask) {
	z.toAsk = append(z.toAsk, t)
	z.master.Wake()
}

// appendUpdates appends those that have come due, the oldest container's first.
func (z *resizer) appendUpdates(updates []model.UpdateContainerRequest) []model.UpdateContainerRequest {
	slices.SortFunc(z.toAsk, func(a, b *resizedTask) int {
		x, y := a.container.ID, b.container.ID
		return cmp.Or(cmp.Compare(x.Attempt, y.Attempt), cmp.Compare(x.Number, y.Number))
	})
	for _, t := range z.toAsk {
		updates = append(updates, t.update())
	}
	z.toAsk = z.toAsk[:0]
	return updates
}

func (z *resizer) answered(response *model.AllocateResponse) {
	for _, status := range response.Completed {
		delete(z.tasks, status.Container)
	}
	for _, update := range response.Updated {
		delete(z.tasks, update.Container)
		if update.Type == model.IncreaseResource && !z.autoUpdates {
			z.master.Env.Nodes.UpdateContainer(update)
		}
	}
	for _, refusal := range response.UpdateErrors {
		if !errors.Is(refusal.Reason, model.ErrNotUpdatableNow) {
			z.master.GiveUp(model.FinalFailed, "a resize was refused: "+refusal.Reason.Error())
		} else if t := z.tasks[refusal.Request.Container]; t != nil {
			z.ask(t)
		}
	}
}

// Obstacle implements am.Explainer.
func (a *attempt) Obstacle() string {
	if a.resizer == nil {
		return ""
	}
	waiting := 0
	for _, t := range a.resizer.tasks {
		if t.waits {
			waiting++
		}
	}
	if waiting == 0 {
		return ""
	}
	return fmt.Sprintf("tasks that wait for a larger container: %d", waiting)
}
