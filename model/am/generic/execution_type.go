package generic

import (
	"errors"

	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/traces"
)

// typeChanges are the promotions and demotions that an attempt wants, and has yet to hear of.
// It asks for each in the heartbeat after it has started the container, as Hadoop's distributed shell can.
type typeChanges struct {
	wanted map[*model.Container]bool
	toAsk  []model.UpdateContainerRequest
}

// wantTypeChange takes a container that has just been started for a row with another type than Guaranteed.
func (a *attempt) wantTypeChange(c *model.Container, row *traces.Tasks) {
	request := model.UpdateContainerRequest{Container: c}
	switch {
	case row.Execution == traces.Promoted && c.Opportunistic:
		request.Type = model.PromoteExecutionType
	case row.Execution == traces.Demoted && model.AllocatesOpportunistic(a.master.Env.Settings):
		request.Type = model.DemoteExecutionType
	default:
		return
	}
	if a.typeChanges == nil {
		a.typeChanges = &typeChanges{wanted: map[*model.Container]bool{}}
	}
	a.typeChanges.wanted[c] = true
	a.typeChanges.ask(a.master, request)
}

func (t *typeChanges) ask(m *am.Master, request model.UpdateContainerRequest) {
	t.toAsk = append(t.toAsk, request)
	m.Wake()
}

func (t *typeChanges) appendUpdates(updates []model.UpdateContainerRequest) []model.UpdateContainerRequest {
	updates = append(updates, t.toAsk...)
	t.toAsk = t.toAsk[:0]
	return updates
}

// answered tells the nodes of the changes, unless the ResourceManager does, and asks again for those that a restart has lost.
func (t *typeChanges) answered(m *am.Master, response *model.AllocateResponse) {
	for _, status := range response.Completed {
		delete(t.wanted, status.Container)
	}
	for _, update := range response.Updated {
		if t.wanted[update.Container] && !model.AutoUpdatesContainers(m.Env.Settings) {
			m.Env.Nodes.UpdateContainer(update)
		}
		delete(t.wanted, update.Container)
	}
	for _, refusal := range response.UpdateErrors {
		if t.wanted[refusal.Request.Container] && errors.Is(refusal.Reason, model.ErrNotUpdatableNow) {
			t.ask(m, refusal.Request)
		}
	}
}
