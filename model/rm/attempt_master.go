package rm

import (
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// This file is what passes between an attempt and its ApplicationMaster.

// startMaster is the launcher's call of a node that answers.
func (a *attempt) startMaster() {
	token := a.master.token()
	a.rm.nodeManagers.StartContainer(token, a.app.submission.NewMaster(token))
	a.post(onLaunched, nil)
}

func (a *attempt) register(beat *sim.Pulse) {
	a.scheduled.Beat = beat
	a.registerOpportunistic()
	a.liveness.follow(beat)
	a.post(onRegistered, nil)
	a.rm.events.Drain()
	a.passOnAsks()
	a.putTasksInPlace()
}

// inherited lists the containers of earlier attempts whose end the ApplicationMaster has yet to hear of.
func (a *attempt) inherited() (tokens []*model.Container) {
	if !a.app.submission.KeepContainers {
		return nil
	}
	for c := range a.scheduled.Containers() {
		if !c.IsAM() {
			tokens = append(tokens, &c.Container)
		}
	}
	for _, c := range a.app.absent {
		if c.absent && !c.IsAM() {
			tokens = append(tokens, c.token())
		}
	}
	for _, status := range a.app.completed {
		tokens = append(tokens, status.Container)
	}
	return tokens
}

// heard notes a heartbeat. If it comes late, the ApplicationMaster may have stopped them since.
func (a *attempt) heard() {
	if beat := a.scheduled.Beat; beat.Running() {
		a.liveness.heard(beat)
	}
}

// vet leaves for later the asks that are held during a pause.
func (a *attempt) vet(asks []model.Ask) (refusal error) {
	switch r := a.recovery; {
	case r != nil && r.refusal != nil:
		refusal, r.refusal = r.refusal, nil
	case !a.rm.restarts.paused:
		refusal = a.rm.scheduler.Vet(&a.app.scheduled, asks)
	}
	return refusal
}

// acquireGranted appends the tokens of the containers that the ApplicationMaster has yet to hear of.
func (a *attempt) acquireGranted(tokens []*model.Container) []*model.Container {
	for _, c := range a.granted {
		switch {
		case c.Ended:
		case c.isRoom():
			a.takeRoom(c)
		default:
			c.fire(onContainerAcquired)
			tokens = append(tokens, c.token())
		}
	}
	a.granted = slices.Delete(a.granted, 0, len(a.granted))
	return tokens
}
