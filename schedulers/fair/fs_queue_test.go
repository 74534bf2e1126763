package fair

import (
	"testing"

	"yarnsim/model"
)

func TestActiveQueuesShareByWeight(t *testing.T) {
	c := start(t, queue("a", set("weight", 3))+queue("b")+queue("idle", set("weight", 4)))
	c.AddNodes(2, 8)
	c.Run("u", "a")
	c.Run("u", "b")
	equal(t, "the fair share of a", c.queue("root.a").fairShare, size(12, 0))
	equal(t, "the fair share of idle", c.queue("root.idle").fairShare, size(0, 0))
	equal(t, "the steady fair share of a", c.queue("root.a").steadyFairShare, size(6, 0))
}

func TestAQueueLosesItsFairShareWithItsLastApplication(t *testing.T) {
	c := start(t, queue("a")+queue("b"))
	c.AddNodes(1, 8)
	c.Run("u", "a")
	c.Run("u", "b").Finish()
	c.update()
	equal(t, "a", c.queue("root.a").fairShare, size(8, 0))
	equal(t, "b", c.queue("root.b").fairShare, size(0, 0))
}

func TestAParentsMaximumBindsItsChildrenTogether(t *testing.T) {
	c := start(t, queue("p", set("maxResources", "6144 mb, 99 vcores"), queue("a"), queue("b")))
	c.AddNodes(2, 8)
	a, b := c.Run("u", "p.a"), c.Run("u", "p.b")
	a.Ask(9, gib(1))
	b.Ask(9, gib(1))
	c.Fill()
	equal(t, "containers", a.Live+b.Live, 6)
	equal(t, "the setting", a.WaitsFor().Setting, "root.p maxResources")
}

func TestAMaximumInPercentFollowsTheCluster(t *testing.T) {
	c := start(t, queue("a", set("maxResources", "50%")))
	c.AddNodes(1, 8)
	app := c.runWith("a", 20, gib(1))
	equal(t, "containers on one node", app.Live, 4)
	c.AddNodes(1, 8)
	c.Fill()
	equal(t, "containers on two", app.Live, 8)
}

func TestDemandStopsAtEachMaximum(t *testing.T) {
	c := start(t, queue("p", queue("a", set("maxResources", "4096 mb, 99 vcores")), queue("b")))
	c.AddNodes(2, 8)
	c.runWith("p.a", 9, gib(1))
	c.runWith("p.b", 1, gib(1))
	equal(t, "the parent's demand", c.queue("root.p").demand.Memory, 6<<10)
}

func TestHeadroomIsWhatIsLeftOfTheQueuesFairShare(t *testing.T) {
	for policy, want := range map[string]model.Resource{"fair": size(5, 12), "drf": size(5, 5)} {
		c := start(t, set("defaultQueueSchedulingPolicy", policy)+queue("a")+queue("b"))
		c.AddNodes(2, 8)
		c.Run("u", "b")
		equal(t, policy, c.Headroom(c.runWith("a", 2, gib(1)).Attempt), want)
	}
}

func TestHeadroomLeavesOutBlacklistedNodes(t *testing.T) {
	c := start(t, queue("a"))
	nodes := c.AddNodes(2, 8)
	app := c.Run("u", "a")
	c.UpdateBlacklist(app.Attempt, []model.ResourceName{nodes[1].Host}, nil)
	equal(t, "headroom", c.Headroom(app.Attempt), size(7, 7))
}
