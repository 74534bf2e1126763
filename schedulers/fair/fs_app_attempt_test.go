package fair

import (
	"testing"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/internal/rig"
)

func TestTheMostUrgentRequestHoldsUpSmallerOnes(t *testing.T) {
	c := start(t, queue("a"))
	c.AddNodes(1, 8)
	app := c.Run("u", "a")
	c.ask(app, model.Ask{Priority: 1, Count: 1, Size: gib(8)}, model.Ask{Priority: 2, Count: 1, Size: gib(1)})
	c.Fill()
	equal(t, "tasks", len(app.Tasks()), 0)
}

func TestARequestOverTheMaximumShareHoldsUpNothing(t *testing.T) {
	c := start(t, queue("a", set("maxResources", "4096 mb, 9 vcores")))
	c.AddNodes(1, 8)
	app := c.Run("u", "a")
	c.ask(app, model.Ask{Priority: 1, Count: 1, Size: gib(4)}, model.Ask{Priority: 2, Count: 1, Size: gib(1)})
	c.Fill()
	equal(t, "tasks", len(app.Tasks()), 1)
}

func TestABlacklistedNodeIsPassedOver(t *testing.T) {
	c := start(t, queue("a"))
	node := c.AddNodes(1, 8)[0]
	app := c.Run("u", "a")
	c.UpdateBlacklist(app.Attempt, []model.ResourceName{node.Host}, nil)
	app.Ask(1, gib(1))
	c.Fill()
	equal(t, "tasks", len(app.Tasks()), 0)
}

// fullCluster has nodes of 4 GiB. They hold the AM of an application in queue b, and in all the rest an application of queue a.
func fullCluster(t *testing.T, nodes int, allocations string, properties ...string) (c *testCluster, greedy, starved *rig.App) {
	c = start(t, noAMShare+allocations, properties...)
	c.AddNodes(nodes, 4)
	starved = c.Run("u", "b")
	greedy = c.runWith("a", int32(4*nodes-2), gib(1))
	return c, greedy, starved
}

var twoQueues = queue("a") + queue("b")

func TestOnlyAnApplicationBelowItsFairShareReserves(t *testing.T) {
	c, greedy, starved := fullCluster(t, 2, twoQueues)
	greedy.Ask(1, gib(2))
	starved.Ask(1, gib(2))
	c.Fill()
	equal(t, "above its share", greedy.ReservedNodes, 0)
	equal(t, "below its share", starved.ReservedNodes, 1)
}

func TestARequestOfLessThanTwoIncrementsDoesNotReserve(t *testing.T) {
	c, _, starved := fullCluster(t, 2, twoQueues)
	starved.Ask(1, gib(1))
	c.Fill()
	equal(t, "reservations", starved.ReservedNodes, 0)
}

func TestAnApplicationReservesAtMostReservableNodesRoundedUp(t *testing.T) {
	c, _, starved := fullCluster(t, 5, twoQueues, "reservable-nodes", "0.3")
	starved.Ask(1, gib(2))
	c.Fill()
	equal(t, "reservations of 5 nodes", starved.ReservedNodes, 2)
}

func TestANodeLocalReservationIsBeyondTheLimit(t *testing.T) {
	c, _, starved := fullCluster(t, 5, twoQueues)
	c.askOn(starved, c.Nodes[4], 1, gib(2))
	c.Fill()
	equal(t, "one on the rack, and one on the host", starved.ReservedNodes, 2)
}

func TestAReservedNodeWaitsUntilTheReservationFits(t *testing.T) {
	c, greedy, starved := fullCluster(t, 1, twoQueues)
	starved.Ask(1, gib(2))
	greedy.Ask(1, gib(1))
	c.Fill()
	c.Exit(greedy.Tasks()[0])
	equal(t, "grants with 1 GiB free", len(c.Heartbeat(c.Nodes[0])), 0)
	c.Exit(greedy.Tasks()[0])
	equal(t, "the grant with 2 GiB free", c.Heartbeat(c.Nodes[0])[0].Attempt, starved.Attempt)
}

func TestAReservationThatIsNotWantedEndsAtTheNextHeartbeat(t *testing.T) {
	c, _, starved := fullCluster(t, 1, twoQueues)
	starved.Ask(1, gib(2))
	c.Fill()
	starved.Ask(0, gib(2))
	equal(t, "before", starved.ReservedNodes, 1)
	c.Heartbeat(c.Nodes[0])
	equal(t, "after", starved.ReservedNodes, 0)
}

// heartbeatsUntilGrant offers one node until it is taken.
func (c *testCluster) heartbeatsUntilGrant(node *schedulers.Node) int {
	heartbeats := 1
	for heartbeats < 100 && len(c.Heartbeat(node)) == 0 {
		heartbeats++
	}
	return heartbeats
}

func TestEachLevelOfLocalityIsGivenUpAfterItsFractionOfTheNodes(t *testing.T) {
	for rack, want := range map[string]int{"r1": 3, "r2": 3 + 5} {
		c := start(t, queue("a"), "locality.threshold.node", "0.5", "locality.threshold.rack", "1")
		wanted := c.AddNodes(3, 8)[0]
		other := c.Join(model.NodeSpec{Rack: rack, Capacity: size(8, 8)})
		c.askOn(c.Run("u", "a"), wanted, 1, gib(1))
		c.update()
		equal(t, "heartbeats of a node in "+rack+", of 4 nodes", c.heartbeatsUntilGrant(other), want)
	}
}

func TestARequestWaitsForLocalityOnceItNamesAHost(t *testing.T) {
	c := start(t, queue("a"), "locality.threshold.node", "1", "locality.threshold.rack", "1")
	nodes := c.AddNodes(3, 8)
	app := c.Run("u", "a")
	c.askOn(app, nodes[0], 1, gib(1))
	c.update()
	c.Heartbeat(nodes[1])
	app.Ask(0, gib(1))
	app.Ask(1, gib(1))
	equal(t, "the cause without a host", app.WaitsFor().Cause, model.Heartbeat)
	c.ask(app, model.Ask{Priority: 1, Count: 1, Name: nodes[0].Host})
	equal(t, "the cause with one", app.WaitsFor().Cause, model.LocalityDelay)
}

func TestDelaySchedulingNeedsBothThresholds(t *testing.T) {
	c := start(t, queue("a"), "locality.threshold.node", "1")
	nodes := c.AddNodes(2, 8)
	c.askOn(c.Run("u", "a"), nodes[0], 1, gib(1))
	c.update()
	equal(t, "heartbeats", c.heartbeatsUntilGrant(nodes[1]), 1)
}
