package am

import (
	"yarnsim/model"
	"yarnsim/traces"
)

// InPlacePriority is that of the containers which an application holds when a run begins. Its first heartbeat brings them.
const InPlacePriority = 1

func (e *Env) inPlace(app *traces.App) *model.InPlace {
	if app.InPlace == nil {
		return nil
	}
	held := &model.InPlace{AMNode: model.NodeID(app.InPlace.AMNode)}
	if len(app.Tasks) == 0 {
		return held
	}
	for _, node := range app.InPlace.Nodes {
		held.Nodes = append(held.Nodes, model.NodeID(node))
	}
	row := &app.Tasks[0]
	held.Ask = model.Ask{Priority: InPlacePriority, Name: model.Anywhere, Size: e.Size(row), Label: row.Label, Count: int32(len(held.Nodes))}
	return held
}
