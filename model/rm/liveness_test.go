package rm_test

import (
	"testing"

	"yarnsim/model"
	"yarnsim/sim"
)

const nodeExpiry = "yarn.nm.liveness-monitor.expiry-interval-ms"

// With an interval of 30 s the monitor looks every 10 s. A node last heard at 15 s has expired from 45 s on.
func TestASilentNodeIsLostAtTheFirstLookAfterItsInterval(t *testing.T) {
	c := start(t, 1, nodeExpiry, "30000")
	c.runUntil(15_500)
	c.nodes.Crash(0, model.FaultCrash)
	c.runFor(sim.Minute)
	want(t, "it is lost at", c.left[0], 50*sim.Second)
}

func TestANodeThatIsSilentForExactlyTheIntervalIsNotYetLost(t *testing.T) {
	c := start(t, 1, nodeExpiry, "30000")
	c.runUntil(20_500)
	c.nodes.Crash(0, model.FaultCrash)
	c.runFor(sim.Minute)
	want(t, "it is lost at", c.left[0], 60*sim.Second)
}

func TestANodeWhoseHeartbeatsSleepIsAlive(t *testing.T) {
	c := start(t, 1, nodeExpiry, "30000")
	c.runFor(sim.Hour)
	want(t, "nodes lost", len(c.left), 0)
}

func TestANodeThatHeartbeatsMoreSlowlyThanTheIntervalIsLost(t *testing.T) {
	c := start(t, 1, nodeExpiry, "30000", "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", "60000")
	c.runUntil(50 * sim.Second)
	want(t, "it is lost at", c.left[0], 40*sim.Second)
}

// It is overdue for 1.5 s before each heartbeat. The first look to fall in such a span is that before the heartbeat at 220.5 s.
func TestANodeThatIsOnlyJustTooSlowIsLostWhenALookFallsInItsSilence(t *testing.T) {
	c := start(t, 1, nodeExpiry, "30000", "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", "31500")
	c.runUntil(219 * sim.Second)
	want(t, "nodes lost before", len(c.left), 0)
	c.runUntil(230 * sim.Second)
	want(t, "it is lost at", c.left[0], 220*sim.Second)
}

func TestTheContainersOfALostNodeAreAborted(t *testing.T) {
	c := start(t, 2, nodeExpiry, "30000")
	m := c.submit()
	onSecondNode := m.acquire(8)[7]
	c.nodes.StartContainer(onSecondNode, task(sim.Hour))
	c.nodes.Crash(onSecondNode.Node, model.FaultCrash)
	c.runFor(sim.Minute)
	want(t, "the first exit", m.finished[0], model.ContainerStatus{Container: onSecondNode, Exit: model.ExitAborted})
	want(t, "its fault", c.exits[0].Fault, model.FaultCrash)
}

func TestASilentApplicationMasterCostsItsAttempt(t *testing.T) {
	c := start(t, 1, "yarn.am.liveness-monitor.expiry-interval-ms", "30000")
	m := c.submit()
	m.beat.Stop()
	c.runFor(sim.Minute)
	want(t, "the attempt that runs", m.own.ID.Attempt, 2)
}

func TestOnlyTheContainersThatAreNeverStartedExpire(t *testing.T) {
	c := start(t, 1, "yarn.resourcemanager.rm.container-allocation.expiry-interval-ms", "30000")
	m := c.submit()
	first := m.acquire(3) // at 4 s
	c.nodes.StartContainer(first[0], task(sim.Hour))
	c.nodes.StartContainer(first[2], task(sim.Hour))
	c.runUntil(20 * sim.Second)
	later := m.acquire(1)[0] // at 22 s
	c.runFor(2 * sim.Minute)
	if len(c.exits) != 2 {
		t.Fatalf("got %+v, want two exits", c.exits)
	}
	for i, expected := range []struct {
		number int32
		at     sim.Time
	}{{first[1].ID.Number, 40 * sim.Second}, {later.ID.Number, 60 * sim.Second}} {
		want(t, "the container", c.exits[i].Number, expected.number)
		want(t, "its exit", c.exits[i].Exit, model.Expired)
		want(t, "its end", c.exits[i].Released, expected.at)
	}
}
