package rm_test

import (
	"testing"

	"yarnsim/model"
	"yarnsim/sim"
)

func TestAnIdleNodeIsDecommissionedAtItsNextHeartbeat(t *testing.T) {
	c := start(t, 1)
	c.runUntil(10_500)
	c.Admin.Decommission("n1", sim.Hour)
	c.runFor(sim.Minute)
	want(t, "it leaves at", c.left[0], 11*sim.Second)
}

// Its shuffle service may still have to serve the application.
func TestANodeStaysUntilTheApplicationsThatRanThereEnd(t *testing.T) {
	c := start(t, 2)
	m := c.submit()
	c.nodes.StartContainer(m.acquire(8)[7], task(sim.Second))
	c.runFor(5 * sim.Second)
	c.Admin.Decommission("n2", sim.Hour)
	c.runUntil(sim.Minute)
	want(t, "nodes that have left", len(c.left), 0)
	c.Clients.Kill(m.id, "")
	c.runFor(2 * sim.Second)
	want(t, "it leaves at", c.left[1], sim.Minute+sim.Second)
}

func TestTheTimeoutEndsTheContainersThatAreLeft(t *testing.T) {
	c := start(t, 1)
	c.submit()
	c.Admin.Decommission("n1", sim.Minute)
	c.runFor(2 * sim.Minute)
	want(t, "it leaves at", c.left[0], 63*sim.Second)
	want(t, "the fault", c.exits[0].Fault, model.FaultDecommission)
}
