package rm

import (
	"errors"

	"yarnsim/model"
)

// This file promotes opportunistic containers to guaranteed ones, and demotes those.

// changeExecutionType asks for the room that a promotion needs, or keeps a demotion for the end of the heartbeat.
// As in Hadoop, a request for the type that the container has already is dropped.
func (a *attempt) changeExecutionType(c *container, how model.ContainerUpdateType) error {
	switch scheduler := a.rm.scheduler; {
	case a.opportunistic == nil:
		return errors.New("the container's execution type cannot change without " + model.OpportunisticKey)
	case !scheduler.Rules.GrantsUpdates:
		scheduler.Warn(model.Finding{Message: "only the Capacity and Fair schedulers promote and demote containers: under this one they keep their type"})
	case how == model.PromoteExecutionType && c.Opportunistic:
		scheduler.AskForUpdate(&c.Container, c.Size)
	case how == model.DemoteExecutionType && !c.Opportunistic:
		updates := a.pendingUpdates()
		updates.demotions = append(updates.demotions, c)
	}
	return nil
}

// promote gives an opportunistic container the room that was granted for it.
func (a *attempt) promote(room *container, response *model.AllocateResponse) {
	room.Locality = model.NoPreference // it had no choice
	a.applyUpdate(room.Request.Updates, model.PromoteExecutionType, response, func() { a.rm.scheduler.Promote(&room.Container) })
}

func (a *attempt) demote(c *container, response *model.AllocateResponse) {
	if !c.Ended && !c.Opportunistic {
		a.applyUpdate(&c.Container, model.DemoteExecutionType, response, func() { a.rm.scheduler.Demote(&c.Container) })
	}
}
