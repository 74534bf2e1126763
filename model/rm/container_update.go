package rm

import (
	"errors"
	"fmt"

	"yarnsim/model"
	"yarnsim/schedulers"
)

// This file changes the size of containers, as their ApplicationMasters ask.

// containerUpdates is what an attempt's next answer has to say or do about them. Most attempts have none.
type containerUpdates struct {
	decreases []decrease
	demotions []*container
	granted   []*container // the room for increases, which has yet to join the containers
	errors    []model.UpdateContainerError
}

type decrease struct {
	container *container
	size      model.Resource
}

func (a *attempt) pendingUpdates() *containerUpdates {
	if a.updates == nil {
		a.updates = &containerUpdates{}
	}
	return a.updates
}

// handleContainerUpdates comes before the releases and asks of the same heartbeat.
func (a *attempt) handleContainerUpdates(requests []model.UpdateContainerRequest) {
	for _, request := range requests {
		if err := a.handleContainerUpdate(request); err != nil {
			a.refuseUpdate(request, err)
		}
	}
}

func (a *attempt) refuseUpdate(request model.UpdateContainerRequest, reason error) {
	updates := a.pendingUpdates()
	updates.errors = append(updates.errors, model.UpdateContainerError{Request: request, Reason: reason})
}

func (a *attempt) handleContainerUpdate(request model.UpdateContainerRequest) error {
	c := a.rm.containers.get(request.Container)
	switch {
	case c == nil || c.Ended || a.rm.restarts.paused:
		return model.ErrNotUpdatableNow
	case c.IsUpdating():
		return errors.New("an earlier update of the container is under way")
	case request.Type == model.PromoteExecutionType || request.Type == model.DemoteExecutionType:
		return a.changeExecutionType(c, request.Type)
	default:
		return a.resize(c, request)
	}
}

// resize asks for an increase, or keeps a decrease for the end of the heartbeat. Neither moves any amount the other way.
func (a *attempt) resize(c *container, request model.UpdateContainerRequest) error {
	if c.Opportunistic {
		return errors.New("an opportunistic container has no room to change")
	}
	scheduler, app := a.rm.scheduler, &a.app.scheduled
	maximum := scheduler.MaxAllocationFor(app)
	if !request.Size.FitsIn(maximum) {
		return fmt.Errorf("it asks for %v, which is above the maximum allocation%s", request.Size, scheduler.SizeCause(app, request.Size))
	}
	if !scheduler.CanResize() {
		scheduler.Warn(model.Finding{Message: "only the Capacity scheduler resizes containers: under this one they keep their size, " +
			"and a task that needs a larger one waits for ever"})
	}
	size := scheduler.Round(request.Size, maximum)
	switch room := size.Max(c.Size).Minus(c.Size); {
	case !scheduler.Rules.GrantsUpdates:
	case request.Type == model.DecreaseResource:
		updates := a.pendingUpdates()
		updates.decreases = append(updates.decreases, decrease{c, size.Min(c.Size)})
	case !room.IsZero():
		scheduler.AskForUpdate(&c.Container, room)
	}
	return nil
}

// isRoom reports whether the container is only room for an update of another.
func (c *container) isRoom() bool { return c.Request.Updates != nil }

// takeRoom keeps room that was granted for an update. Under a policy that cannot resize, it is held until the attempt ends.
func (a *attempt) takeRoom(room *container) {
	room.NoteLaunching(false)
	if a.rm.scheduler.CanResize() || room.Request.Updates.Opportunistic {
		updates := a.pendingUpdates()
		updates.granted = append(updates.granted, room)
	}
}

// pullUpdatedContainers carries the updates out, and puts them into the answer.
func (a *attempt) pullUpdatedContainers(response *model.AllocateResponse) {
	updates, scheduler := a.updates, a.rm.scheduler
	a.updates = nil
	response.UpdateErrors = updates.errors
	for _, room := range updates.granted {
		switch target := room.Request.Updates; {
		case room.Ended:
		case target.Ended:
			room.Acquired = true // so that it is not asked for again
			scheduler.Revoke(&room.Container, model.Released)
		case target.Opportunistic:
			a.promote(room, response)
		default:
			room.Locality = model.NoPreference // it had no choice
			a.applyUpdate(target, model.IncreaseResource, response, func() { scheduler.Merge(&room.Container) })
		}
	}
	for _, d := range updates.decreases {
		if c := &d.container.Container; !c.Ended {
			a.applyUpdate(c, model.DecreaseResource, response, func() { scheduler.Shrink(c, d.size) })
		}
	}
	for _, c := range updates.demotions {
		a.demote(c, response)
	}
}

// applyUpdate makes a change, and tells the account, the observer, the ApplicationMaster and, if that is up to it, the node.
func (a *attempt) applyUpdate(scheduled *schedulers.Container, how model.ContainerUpdateType, response *model.AllocateResponse, change func()) {
	table := &a.rm.containers
	c := table.of(scheduled)
	before := *table.describe(c, model.NotExited)
	change()
	if !a.rm.scheduler.CanResize() && c.Opportunistic == before.Opportunistic {
		return
	}
	c.NoteResized(before.Room())
	table.reportChange(c, &before)
	update := model.UpdatedContainer{Container: c.token(), Type: how}
	response.Updated = append(response.Updated, update)
	if how == model.DecreaseResource || a.rm.nodes.autoUpdates {
		a.rm.nodes.orderUpdate(update)
	}
}

// loseUpdates is for a restart. The ApplicationMaster hears that it must ask again.
func (a *attempt) loseUpdates() {
	for _, r := range a.scheduled.Requests {
		if c := r.Updates; c != nil {
			request := model.UpdateContainerRequest{Container: &c.Container, Type: model.IncreaseResource, Size: c.Size.Plus(r.Size)}
			if c.Opportunistic {
				request.Type = model.PromoteExecutionType
			}
			a.refuseUpdate(request, model.ErrNotUpdatableNow)
		}
	}
}

// orderUpdate has a container's node told of an update. The order waits for a node that is away, even over a restart.
func (l *nodesList) orderUpdate(update model.UpdatedContainer) {
	id := update.Container.Node
	if l.updates == nil {
		l.updates = map[model.NodeID][]model.UpdatedContainer{}
	}
	l.updates[id] = append(l.updates[id], update)
	if n := l.get(id); n != nil {
		n.beat.Wake()
	}
}

func (l *nodesList) takeUpdates(id model.NodeID) []model.UpdatedContainer {
	updates := l.updates[id]
	delete(l.updates, id)
	return updates
}
