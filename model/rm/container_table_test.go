package rm_test

import (
	"testing"

	"yarnsim/model"
	"yarnsim/sim"
)

// The second container takes the first one's slot in the table.
func TestTheTokenOfAContainerThatIsGoneNamesNoOther(t *testing.T) {
	c := start(t, 1)
	m := c.submit()
	gone := m.acquire(1)[0]
	m.release(gone)
	c.nodes.StartContainer(m.acquire(1)[0], task(sim.Hour))
	m.release(gone)
	want(t, "containers that have ended", len(c.exits), 1)
	want(t, "the old token's number", gone.ID.Number, 2)
}

func TestAContainerThatStartsAfterItsReleaseIsKilled(t *testing.T) {
	c := start(t, 1)
	m := c.submit()
	gone, halted := m.acquire(1)[0], false
	m.release(gone)
	c.nodes.StartContainer(gone, watched{task(sim.Hour), &halted})
	c.runFor(3 * sim.Second)
	want(t, "its process is halted", halted, true)
	want(t, "containers that have ended", len(c.exits), 1)
}

// The ResourceManager takes no report from an unhealthy node, nor from the heartbeat that brings it back.
func TestAContainerThatStartsOnAnUnhealthyNodeIsKilledWhenItIsHealthy(t *testing.T) {
	c := start(t, 2, "yarn.nodemanager.health-checker.interval-ms", "5000")
	m := c.submit()
	granted := m.acquire(8)
	m.release(granted[0]) // so that the scheduler needs no heartbeat of the second node
	gone, halted := granted[7], false
	c.nodes.FailHealthCheck(gone.Node, true)
	c.runFor(sim.Minute)
	c.nodes.StartContainer(gone, watched{task(sim.Hour), &halted})
	c.runFor(sim.Minute)
	want(t, "its process is halted while the node is unhealthy", halted, false)
	c.nodes.FailHealthCheck(gone.Node, false)
	c.runFor(sim.Minute)
	want(t, "its process is halted", halted, true)
}

type watched struct {
	task
	halted *bool
}

func (w watched) Halted(*model.Container) { *w.halted = true }

func TestARunningContainerOutlivesARestartThatPreservesWork(t *testing.T) {
	c := start(t, 1, "yarn.resourcemanager.recovery.enabled", "true")
	m := c.submit()
	running := m.acquire(1)[0]
	c.nodes.StartContainer(running, task(5*sim.Minute))
	c.runFor(2 * sim.Second)
	c.Admin.Restart(sim.Minute)
	c.runFor(10 * sim.Minute)
	want(t, "what the ApplicationMaster hears", m.finished[0], model.ContainerStatus{Container: running, Exit: model.ExitSuccess})
	want(t, "containers that have ended", len(c.exits), 1)
}
