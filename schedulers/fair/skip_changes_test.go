package fair

import (
	"testing"

	"yarnsim/model"
	"yarnsim/schedulers"
)

// The tests in this file hold the wakes and catch-ups that TestSkippingChangesNothing seldom or never meets.

func TestANewNodeCountsEvenBeforeItsUpdate(t *testing.T) {
	halfOfTheCluster := queue("a", set("maxResources", "50%"), set("minResources", "0 mb, 0 vcores"))
	t.Run("in a heartbeat", func(t *testing.T) {
		c := start(t, halfOfTheCluster)
		c.AddNodes(1, 8)
		c.runWith("a", 9, gib(1))
		equal(t, "grants", len(c.Heartbeat(c.joinUnsettled("late"))), 1)
	})
	t.Run("in the headroom", func(t *testing.T) {
		c := start(t, halfOfTheCluster)
		c.AddNodes(1, 8)
		app := c.Run("u", "a")
		c.joinUnsettled("late")
		equal(t, "vcores", c.Headroom(app.Attempt).VCores, 7)
	})
	t.Run("in a submission", func(t *testing.T) {
		c := start(t, halfOfTheCluster)
		c.joinUnsettled("first")
		c.Submit("u", "a") // with a maximum of 0 it would be refused
	})
	t.Run("in a description", func(t *testing.T) {
		facts, err := schedulers.Inspect(New, configOf(t, halfOfTheCluster), nil, []model.NodeSpec{{Name: "n", Capacity: size(8, 8)}}, gib(1))
		equal(t, "the error", err, nil)
		equal(t, "the maximum", facts.Queues[1].Maximum, size(4, 4))
	})
}
