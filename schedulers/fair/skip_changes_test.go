package fair

import (
	"fmt"
	"testing"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/internal/rig"
	"yarnsim/sim"
)

// The tests in this file hold the wakes and catch-ups that TestSkippingChangesNothing seldom or never meets.

func TestANewNodeCountsEvenBeforeItsUpdate(t *testing.T) {
	halfOfTheCluster := queue("a", set("maxResources", "50%"))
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

func TestAQueueCreatedOnDemandFreesRoomUnderItsParentsMaximum(t *testing.T) {
	c := start(t, noAMShare+queue("p", set("maxResources", "3072 mb, 9 vcores"), queue("a")))
	c.AddNodes(1, 8)
	newcomer := c.runWith("p.new", 1, gib(1))
	c.runWith("p.a", 1, gib(1))
	c.Exit(newcomer.Tasks()[0])
	equal(t, "nodes needed", c.needed(), 1)
}

func TestAnAttemptThatAsksForNothingStillSetsOffAnUpdate(t *testing.T) {
	c := start(t, queue("a"))
	c.AddNodes(1, 8)
	app := c.Run("u", "a")
	c.RemoveAttempt(app.Attempt)
	c.update()
	app.Attempt = app.Resumed()
	c.AddAttempt(app.Attempt, nil)
	c.update()
	equal(t, "the fair share", c.queue("root.a").fairShare, size(8, 0))
}

var preemption = []string{"preemption", "true"}

func TestANodeWithPreemptedRoomIsNeededBeforeTheNextUpdate(t *testing.T) {
	c, _, starved := fullCluster(t, 2, fairShareTimeout+twoQueues, preemption...)
	node := c.Nodes[0]
	starved.Ask(1, gib(1))
	c.update()
	starved.Ask(0, gib(1))
	c.Wait(15 * sim.Second)
	c.Exit(node.Containers[3])
	starved.Ask(1, gib(1))
	equal(t, "needed", c.needs(node), true)
	equal(t, "grants", len(c.Heartbeat(node)), 1)
}

// nearlyFull leaves 1 GiB free on the first of four nodes of 8 GiB. There an application of queue b holds its AM and, as the
// newest, some tasks. An application of queue a has all the rest, and starts on the first node or on the second.
func (c *testCluster) nearlyFull(greedyOnFirstNode bool, tasksOfStarved int32) (greedy, starved *rig.App) {
	first := c.AddNodes(1, 8)[0]
	starved = c.Run("u", "b")
	if greedyOnFirstNode {
		greedy = c.runWith("a", 5-tasksOfStarved, gib(1))
	}
	starved.Ask(tasksOfStarved, gib(1))
	c.Fill()
	c.AddNodes(3, 8)
	if !greedyOnFirstNode {
		greedy = c.Submit("u", "a")
		c.update()
		c.Heartbeat(c.Nodes[1])
	}
	c.UpdateBlacklist(greedy.Attempt, []model.ResourceName{first.Host}, nil)
	greedy.Ask(24, gib(1))
	c.Fill()
	greedy.Ask(0, gib(1))
	return greedy, starved
}

func (c *testCluster) askInTurn(app *rig.App, sizes ...model.Resource) {
	for i, size := range sizes {
		c.ask(app, model.Ask{Priority: int32(2 + i), Count: 1, Size: size})
	}
}

var onlyBPreempts = noAMShare + queue("a") + queue("b", set("fairSharePreemptionTimeout", 0), set("fairSharePreemptionThreshold", 1))

func TestASearchThatFoundRoomIsRepeatedOnceThatRoomIsSpokenFor(t *testing.T) {
	bothWays(t, onlyBPreempts, preemption, func(t *testing.T, c *testCluster) {
		greedy, starved := c.nearlyFull(true, 1)
		c.askInTurn(starved, gib(1), gib(2), gib(1))
		c.update()
		equal(t, "marked: none for the first, and one each for the others", c.attempt(greedy).resourcesToBePreempted, size(2, 2))
	})
}

func TestANodeWithNothingToPreemptStillCountsForASizeThatFitsThere(t *testing.T) {
	bothWays(t, onlyBPreempts, preemption, func(t *testing.T, c *testCluster) {
		greedy, starved := c.nearlyFull(false, 6)
		c.askInTurn(starved, gib(2), gib(1))
		c.update()
		equal(t, "marked: two for the first, and none for the second", c.attempt(greedy).resourcesToBePreempted, size(2, 2))
	})
}

func TestAFruitlessSearchOfOneDataCentreSaysNothingOfTheOthers(t *testing.T) {
	for bound := range 2 {
		c, greedy, _ := fullCluster(t, 4, onlyBPreempts, preemption...)
		starved := c.submitMany(2, "u", "b")
		starved[bound].App.DataCentre = "without nodes"
		c.update()
		equal(t, "marked", c.attempt(greedy).resourcesToBePreempted, gib(1))
	}
}

func TestAQueueCreatedForARefusedApplicationGetsItsSteadyShare(t *testing.T) {
	c := start(t, queue("a"))
	c.AddNodes(1, 8)
	if _, err := c.Offer(schedulers.App{User: "u", QueueName: "p.new", AMSize: gib(1), AMLabel: "gpu"}); err == nil {
		t.Fatal("a node label is accepted")
	}
	c.update()
	equal(t, "the steady share", c.queue("root.p.new").steadyFairShare, size(4, 0))
}

func TestEveryNewQueueGetsItsSteadyShare(t *testing.T) {
	c := start(t, queue("a"))
	c.Join(model.NodeSpec{Capacity: model.Resource{Memory: 1024, VCores: 1}})
	for queues := int64(2); queues < 100; queues++ {
		c.Submit("u", fmt.Sprint("q", queues))
		c.update()
		for _, leaf := range c.s.queues.leaves {
			equal(t, leaf.Path+", rounded up", leaf.steadyFairShare.Memory, (1024+queues-1)/queues)
		}
	}
}

func TestALowerMaximumCanEndTheNeedOfAParentBelowItsMinimum(t *testing.T) {
	allocations := func(maximum string) string {
		return queue("p", set("minResources", "8192 mb, 0 vcores"), queue("a", set("maxResources", maximum))) + queue("q")
	}
	c := start(t, allocations("8192 mb, 8 vcores"))
	c.AddNodes(1, 8)
	c.Run("u", "q").Ask(1, gib(8))
	c.runWith("p.a", 2, gib(1)).Ask(1, gib(8))
	c.update()
	first := func() string { return c.s.queues.root.skipChildren.childrenWithDemand.inOrder()[0].owner.Path }
	equal(t, "the first, with 3 GiB of the 8 that it wants", first(), "root.p")
	c.refresh(allocations("3072 mb, 8 vcores"))
	c.update()
	equal(t, "the first, when the other has all that it may", first(), "root.q")
}

func TestVCoresThatAnotherQueueGivesBackWakeTheNodesForAnAM(t *testing.T) {
	c := start(t, twoQueues)
	c.Join(model.NodeSpec{Capacity: size(64, 8)})
	greedy := c.runWith("a", 7, gib(1))
	c.Submit("u", "b")
	c.Fill()
	equal(t, "nodes needed with no vcore available", c.needed(), 0)
	c.Exit(greedy.Tasks()[0])
	equal(t, "nodes needed with one", c.needed(), 1)
}

func TestTheExitOfAKilledContainerWakesContinuousScheduling(t *testing.T) {
	c, greedy, starved := fullCluster(t, 1, twoQueues, "continuous-scheduling-enabled", "true")
	starved.Ask(1, gib(1))
	killed := greedy.Tasks()[0]
	c.Kill(killed)
	c.Wait(sim.Second)
	c.Exit(killed)
	c.Wait(5)
	equal(t, "tasks, without a heartbeat", len(starved.Tasks()), 1)
}
