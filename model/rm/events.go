package rm

import "yarnsim/sim"

// events is Hadoop's AsyncDispatcher: one queue for the whole ResourceManager, and a route for each type of event.
type events struct {
	sim.Dispatcher
	toApp       *sim.Route[appMessage]
	toAttempt   *sim.Route[attemptMessage]
	toNode      *sim.Route[nodeMessage]
	nodeUpdates *sim.Route[*node] // for the scheduler
	// others carries the rarer events of the scheduler, the state store and the launcher. Each is a type whose Fire handles it.
	others *sim.Route[sim.Handler]
}

func (e *events) init(rm *rmContext) {
	e.toApp = sim.Register(&e.Dispatcher, appMessage.Fire)
	e.toAttempt = sim.Register(&e.Dispatcher, attemptMessage.Fire)
	e.toNode = sim.Register(&e.Dispatcher, rm.nodes.deliver)
	e.nodeUpdates = sim.Register(&e.Dispatcher, (*node).nodeUpdate)
	e.others = sim.Register(&e.Dispatcher, sim.Handler.Fire)
}

func (e *events) post(event sim.Handler) { e.others.Post(event) }
