package rm

import "yarnsim/model"

// This file is how a run begins with an application that is running already. Its first attempt gets the containers
// that it holds without the policy's consent, as after a restart. One that its node has no room for is asked for as usual.

func (a *attempt) inPlace() *model.InPlace {
	if a.scheduled.ID.Attempt > 1 {
		return nil
	}
	return a.app.submission.InPlace
}

func (a *attempt) putMasterInPlace() {
	if held := a.inPlace(); held != nil {
		a.putOn(held.AMNode, a.app.amAsk)
	}
}

func (a *attempt) putTasksInPlace() {
	held := a.inPlace()
	if held == nil || len(held.Nodes) == 0 {
		return
	}
	asks := []model.Ask{held.Ask}
	if a.vet(asks) != nil { // its own first heartbeat will hear why
		return
	}
	a.rm.scheduler.Update(a.scheduled, asks)
	for _, node := range held.Nodes {
		a.putOn(node, asks[0])
	}
	asks[0].Count = 0
	a.rm.scheduler.Update(a.scheduled, asks)
	a.rm.events.Drain()
}

func (a *attempt) putOn(id model.NodeID, ask model.Ask) {
	if n := a.rm.nodes.get(id); n != nil && n.scheduled != nil {
		a.rm.scheduler.PutInPlace(a.scheduled, n.scheduled, ask.Key())
	}
}
