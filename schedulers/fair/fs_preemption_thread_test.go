package fair

import (
	"testing"

	"yarnsim/sim"
)

var (
	fairShareTimeout = set("defaultFairSharePreemptionTimeout", 5)
	wholeFairShare   = fairShareTimeout + set("defaultFairSharePreemptionThreshold", 1)
)

func TestAStarvedApplicationPreemptsUpToTheThresholdOfItsFairShare(t *testing.T) {
	c, greedy, starved := fullCluster(t, 4, fairShareTimeout+twoQueues, "preemption", "true")
	starved.Ask(20, gib(1))
	c.Wait(20 * sim.Second)
	equal(t, "containers lost to one that has 1 GiB and is due half of 8", 15-greedy.Live, 3)
}

func TestAContainerIsKilledAfterWaitTimeBeforeKill(t *testing.T) {
	c, greedy, starved := fullCluster(t, 2, fairShareTimeout+twoQueues, "preemption", "true")
	starved.Ask(1, gib(1))
	c.update() // its clock has run since it started, because it has had no demand
	c.Wait(15*sim.Second - 1)
	equal(t, "before", greedy.Live, 7)
	c.Wait(1)
	equal(t, "after", greedy.Live, 6)
}

func TestNothingIsPreemptedWithoutATimeout(t *testing.T) {
	c, greedy, starved := fullCluster(t, 2, twoQueues, "preemption", "true")
	starved.Ask(9, gib(1))
	c.Wait(sim.Minute)
	equal(t, "containers", greedy.Live, 7)
}

func TestNothingIsPreemptedAtOrBelowTheUtilizationThreshold(t *testing.T) {
	c, greedy, starved := fullCluster(t, 2, fairShareTimeout+twoQueues, "preemption", "true", "preemption.cluster-utilization-threshold", "0.875")
	c.Exit(greedy.Tasks()[0])
	starved.Ask(1, gib(2))
	c.Wait(sim.Minute)
	equal(t, "containers", greedy.Live, 6)
}

func TestNothingIsPreemptedFromAQueueThatForbidsIt(t *testing.T) {
	c, greedy, starved := fullCluster(t, 2, fairShareTimeout+queue("a", set("allowPreemptionFrom", false))+queue("b"), "preemption", "true")
	starved.Ask(9, gib(1))
	c.Wait(sim.Minute)
	equal(t, "containers", greedy.Live, 7)
}

func TestAnApplicationIsNotPreemptedBelowItsFairShare(t *testing.T) {
	c, greedy, starved := fullCluster(t, 2, wholeFairShare+twoQueues, "preemption", "true")
	starved.Ask(9, gib(1))
	c.Wait(10 * sim.Minute)
	equal(t, "containers", greedy.Live, 4)
}

func TestAQueueBelowItsMinimumPreemptsAfterItsOwnTimeout(t *testing.T) {
	c, greedy, starved := fullCluster(t, 2, queue("a")+queue("b", set("minResources", "3072 mb, 0 vcores"), set("minSharePreemptionTimeout", 10)), "preemption", "true")
	starved.Ask(2, gib(1))
	c.Wait(25*sim.Second - 1)
	equal(t, "before the timeout and the wait", greedy.Live, 7)
	c.Wait(1)
	equal(t, "after them", greedy.Live, 5)
}

func TestTheNewestTaskOfTheFirstNodeIsPreempted(t *testing.T) {
	c, _, starved := fullCluster(t, 2, fairShareTimeout+twoQueues, "preemption", "true")
	newest := c.Nodes[0].Containers[3]
	starved.Ask(1, gib(1))
	c.Wait(20 * sim.Second)
	equal(t, "it has ended", newest.Ended, true)
}

func TestPreemptedRoomGoesToTheApplicationThatPreempted(t *testing.T) {
	c, _, starved := fullCluster(t, 2, queue("a")+queue("b", set("fairSharePreemptionTimeout", 5))+queue("c"), "preemption", "true")
	newest := c.Nodes[0].Containers[3]
	starved.Ask(1, gib(1))
	c.Wait(20 * sim.Second)
	c.Submit("u", "c") // it holds less, and so comes first in the policy's order
	c.update()
	c.Exit(newest)
	equal(t, "the grant", c.Heartbeat(c.Nodes[0])[0].Attempt, starved.Attempt)
}
