package fair

import (
	"testing"

	"yarnsim/model"
)

func TestAMsMayHoldMaxAMShareOfTheFairShare(t *testing.T) {
	c := start(t, queue("a", set("maxAMShare", 0.25)))
	c.AddNodes(2, 8)
	apps := c.submitMany(6, "u", "a")
	c.Fill()
	equal(t, "AMs of 1 GiB in a quarter of 16 GiB", started(apps), 4)
	equal(t, "the cause", apps[4].WaitsFor().Cause, model.AMLimit)
	equal(t, "the setting", apps[4].WaitsFor().Setting, "root.a maxAMShare")
}

func TestTheAMShareShrinksWhenAnotherQueueBecomesActive(t *testing.T) {
	c := start(t, queue("a", set("maxAMShare", 0.25))+queue("b"))
	c.AddNodes(2, 8)
	c.Run("u", "b")
	apps := c.submitMany(6, "u", "a")
	c.Fill()
	equal(t, "AMs of 1 GiB in a quarter of 8 GiB", started(apps), 2)
}

func TestEvenTheFirstAMMustFitInTheAMShare(t *testing.T) {
	c := start(t, queue("a", set("maxAMShare", 0.1)))
	c.AddNodes(1, 8)
	app := c.Submit("u", "a")
	c.Fill()
	equal(t, "the limit, rounded up", app.WaitsFor().Limit.Memory, 820)
}

func TestUnderTheFairPolicyAMsGoByTheClustersAvailableVCores(t *testing.T) {
	c := start(t, queue("a"))
	c.Join(model.NodeSpec{Capacity: size(64, 8)})
	apps := c.submitMany(6, "u", "a")
	c.Fill()
	equal(t, "AMs, when a fourth would exceed half of the 5 vcores left", started(apps), 3)
}

func TestUnderDRFAMsGoByTheFairShareOfVCores(t *testing.T) {
	c := start(t, drf+queue("a"))
	c.Join(model.NodeSpec{Capacity: size(64, 8)})
	apps := c.submitMany(6, "u", "a")
	c.Fill()
	equal(t, "AMs in half of 8 vcores", started(apps), 4)
}

func TestAMaxAMShareOfMinusOneLimitsNothing(t *testing.T) {
	c := start(t, queue("a", set("maxAMShare", -1)))
	c.AddNodes(1, 4)
	apps := c.submitMany(4, "u", "a")
	c.Fill()
	equal(t, "AMs", started(apps), 4)
}

func TestAnApplicationThatEndsGivesBackItsAMShare(t *testing.T) {
	c := start(t, queue("a", set("maxAMShare", 0.125)))
	c.AddNodes(1, 8)
	apps := c.submitMany(2, "u", "a")
	c.Fill()
	equal(t, "AMs before", started(apps), 1)
	apps[0].Finish()
	c.Fill()
	equal(t, "AMs after", started(apps), 2)
}

func TestApplicationsOfOneQueueShareItEqually(t *testing.T) {
	c := start(t, queue("a"))
	c.AddNodes(3, 4)
	first, second := c.Run("u", "a"), c.Run("v", "a")
	first.Ask(20, gib(1))
	second.Ask(20, gib(1))
	c.Fill()
	equal(t, "the first", first.Live, 6)
	equal(t, "the second", second.Live, 6)
}

func TestASizeBasedWeightIsTheLogarithmOfTheDemand(t *testing.T) {
	c := start(t, queue("a"), "sizebasedweight", "true")
	c.AddNodes(3, 8)
	small, large := c.Run("u", "a"), c.Run("u", "a")
	large.Ask(1023, gib(1))
	c.update()
	equal(t, "GiB for 2^10 MB of demand", (c.attempt(small).fairShare().Memory+512)>>10, 8)
	equal(t, "GiB for 2^20 MB of demand", (c.attempt(large).fairShare().Memory+512)>>10, 16)
}
