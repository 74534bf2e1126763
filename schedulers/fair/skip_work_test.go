package fair

import (
	"slices"
	"testing"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// The tests in this file count the work that is left after skipping.

// needed counts the nodes whose next heartbeat would run.
func (c *testCluster) needed() int {
	return len(slices.DeleteFunc(slices.Clone(c.Nodes), func(node *schedulers.Node) bool { return !c.needs(node) }))
}

// visits counts the queues and applications that a node would be offered to if none took it.
func (c *testCluster) visits(node *schedulers.Node) int {
	o := &offer{node: c.s.nodes.get(node), available: c.s.available()}
	var below func(q *fsQueue) int
	below = func(q *fsQueue) (count int) {
		if q.isLeaf() {
			return len(slices.Collect(q.asLeaf.appsToOffer(o)))
		}
		for child := range q.asParent.childrenToOffer(o) {
			count += 1 + below(child)
		}
		return count
	}
	return below(&c.s.queues.root.fsQueue)
}

// A countingPolicy counts what is asked of the policy inside it.
type countingPolicy struct {
	schedulingPolicy
	keys, divisions, sizeChecks, shareChecks int
}

func (c *testCluster) countIn(path string) *countingPolicy {
	q := c.queue(path)
	counter := &countingPolicy{schedulingPolicy: q.policy}
	q.policy = counter
	return counter
}

func (p *countingPolicy) setFigures(figures *policyFigures, s schedulable) {
	p.keys++
	p.schedulingPolicy.setFigures(figures, s)
}

func (p *countingPolicy) computeAppShares(leaf *fsLeafQueue) {
	p.divisions++
	p.schedulingPolicy.computeAppShares(leaf)
}

func (p *countingPolicy) greaterThan(a, b model.Resource) bool {
	p.sizeChecks++
	return p.schedulingPolicy.greaterThan(a, b)
}

func (p *countingPolicy) isUsageBelowShare(usage, share model.Resource) bool {
	p.shareChecks++
	return p.schedulingPolicy.isUsageBelowShare(usage, share)
}

// unaudited runs the clock without the rig's checks, which ask the policies too.
func (c *testCluster) unaudited(span sim.Time) {
	end := c.Clock.Now() + span
	for c.Clock.Step(end) {
	}
	c.Clock.SkipTo(end)
}

func TestTheSchedulerIsIdleOnceEveryRequestIsServed(t *testing.T) {
	c := start(t, queue("p", queue("a")))
	c.AddNodes(2, 8)
	equal(t, "idle at first", c.s.Idle(), true)
	c.Run("u", "p.a").Ask(1, gib(1))
	c.update()
	equal(t, "idle with a request", c.s.Idle(), false)
	c.Heartbeat(c.Nodes[0])
	equal(t, "idle without", c.s.Idle(), true)
	c.AddNodes(1, 8)
	equal(t, "idle after a new node", c.s.Idle(), true)
}

func TestFullNodesSleepWhileNobodyMayReserve(t *testing.T) {
	c, greedy, starved := fullCluster(t, 3, twoQueues)
	starved.Ask(1, gib(1))
	c.update()
	equal(t, "nodes needed for a request below the threshold", c.needed(), 0)
	starved.Ask(0, gib(1))
	greedy.Ask(1, gib(2))
	c.Fill()
	equal(t, "nodes needed for an application that is not starved", c.needed(), 0)
	starved.Ask(1, gib(2))
	c.Fill()
	equal(t, "nodes needed once the starved one has its reservation", c.needed(), 0)
}

func TestAnOfferThatNobodyTakesLetsTheOtherNodesSleep(t *testing.T) {
	c, _, starved := fullCluster(t, 4, twoQueues)
	starved.Ask(1, gib(2))
	c.update()
	c.Heartbeat(c.Nodes[0])
	equal(t, "nodes needed after it has reserved all that it may", c.needed(), 3)
	c.Heartbeat(c.Nodes[1])
	equal(t, "nodes needed after one refusal", c.needed(), 0)
}

func TestAGroupThatEmptiesForgetsItsWakeCondition(t *testing.T) {
	c, greedy, _ := fullCluster(t, 2, twoQueues)
	c.Exit(greedy.Tasks()[0])
	greedy.Ask(1, gib(2))
	c.update()
	equal(t, "nodes needed for 2 GiB, with 1 GiB free", c.needed(), 0)
}

func TestNodesSleepWhileAMaximumRefusesEveryRequest(t *testing.T) {
	limit := set("maxResources", "4096 mb, 9 vcores")
	for _, allocations := range []string{queue("p", queue("a", limit)), queue("p", limit, queue("a")), queue("root", limit, queue("p", queue("a")))} {
		c := start(t, allocations)
		c.AddNodes(2, 8)
		c.runWith("p.a", 9, gib(2))
		equal(t, "idle", c.s.Idle(), true)
		equal(t, "a node is needed", c.s.Needs(c.Nodes[0]), false)
	}
}

func TestABacklogBehindTheAMShareCostsNothing(t *testing.T) {
	for limitedBy, node := range map[string]model.Resource{"memory": size(8, 64), "available vcores": size(64, 8)} {
		c := start(t, queue("a"))
		c.Join(model.NodeSpec{Capacity: node})
		apps := c.submitMany(20, "u", "a")
		c.Fill()
		equal(t, "idle, when limited by "+limitedBy, c.s.Idle(), true)
		apps[0].Ask(1, gib(1))
		c.update()
		equal(t, "visits, when limited by "+limitedBy, c.visits(c.Nodes[0]), 2)
	}
}

func TestANodeIsOfferedOnlyToThoseWhoCouldUseIt(t *testing.T) {
	c := start(t, noAMShare+queue("a")+queue("b"))
	node := c.AddNodes(1, 8)[0]
	app := c.runWith("a", 6, gib(1))
	app.Ask(1, gib(1))
	for _, queue := range []string{"a", "b"} {
		c.offer(schedulers.App{User: "u", QueueName: queue, AMSize: size(1, 4)})
	}
	c.update()
	equal(t, "visits: one queue, and one application in it", c.visits(node), 2)
}

func TestUnderAbsolutePriorityOnlyThoseWhoseTurnItIsAreVisited(t *testing.T) {
	c := start(t, queue("a"), "yarnsim.fair.absolute-priority", "true")
	node := c.AddNodes(1, 8)[0]
	c.Submit("u", "a")
	c.offer(schedulers.App{User: "u", QueueName: "a", AMSize: gib(1), Priority: 1})
	c.update()
	equal(t, "visits at priority 0", c.visits(node), 2)
}

func TestAHeartbeatThatNobodyCanUseReadsNoOrder(t *testing.T) {
	c, greedy, _ := fullCluster(t, 2, twoQueues)
	greedy.Ask(1, gib(3))
	c.Fill()
	counter := c.countIn("root")
	c.Exited(greedy.Tasks()[0], model.Succeeded, model.ExitSuccess)
	c.s.Heartbeat(c.Nodes[0])
	equal(t, "keys", counter.keys, 0)
}

func TestManyChangesMoveAnApplicationOnce(t *testing.T) {
	c, greedy, _ := fullCluster(t, 2, twoQueues)
	greedy.Ask(9, gib(1))
	c.update()
	counter := c.countIn("root.a")
	for _, task := range greedy.Tasks() {
		c.Exited(task, model.Succeeded, model.ExitSuccess)
	}
	c.s.Heartbeat(c.Nodes[0])
	equal(t, "keys", counter.keys, 1)
}

func TestARequestThatIsHeldUpWakesNoNode(t *testing.T) {
	c, greedy, _ := fullCluster(t, 2, twoQueues)
	c.Exit(greedy.Tasks()[0])
	c.ask(greedy, model.Ask{Priority: 1, Count: 1, Size: gib(2)}, model.Ask{Priority: 2, Count: 1, Size: gib(1)})
	c.Fill()
	equal(t, "nodes needed", c.needed(), 0)
}

func TestASmallNodeThatHasGoneOrGrownIsForgotten(t *testing.T) {
	c, greedy, _ := fullCluster(t, 2, twoQueues)
	small := c.AddNodes(2, 1)
	c.RemoveNode(small[0])
	c.ResizeNode(small[1], size(2, 2))
	c.update()
	equal(t, "2 GiB fit on every node", c.attempt(greedy).queue.alwaysAllows(gib(2)), true)
}

func TestAChangeLooksAtFewOfManyRequests(t *testing.T) {
	c := start(t, queue("a", set("maxResources", "2048 mb, 9 vcores")))
	c.AddNodes(1, 8)
	app := c.Run("u", "a")
	for priority := range int32(50) {
		c.ask(app, model.Ask{Priority: 2 + priority, Count: 1, Size: size(1, 2)})
	}
	app.Ask(1, gib(1))
	c.update()
	c.Heartbeat(c.Nodes[0]) // it grants the one smaller request
	counter := c.countIn("root.a")
	c.Exited(app.Tasks()[0], model.Succeeded, model.ExitSuccess)
	equal(t, "requests that were asked whether they may reserve", counter.sizeChecks, 1)
}

func TestNodesSleepOnceARequestStopsCountingOpportunities(t *testing.T) {
	c, greedy, _ := fullCluster(t, 2, twoQueues, "locality.threshold.node", "1", "locality.threshold.rack", "1")
	c.ask(greedy, model.Ask{Priority: 2, Count: 1, Size: gib(1)})
	c.update()
	equal(t, "nodes needed at first", c.needed(), 2)
	c.run(6)
	equal(t, "nodes needed in the end", c.needed(), 0)
}

func TestNewSharesWakeNoNodeForThoseWhoCouldNotReserveAnyway(t *testing.T) {
	c, greedy, _ := fullCluster(t, 2, twoQueues)
	greedy.Ask(1, gib(2)) // it could reserve for this, if it were starved
	c.Fill()
	greedy.Ask(0, gib(2))
	greedy.Ask(1, gib(1))
	c.Submit("u", "a")
	c.update()
	equal(t, "nodes needed", c.needed(), 0)
}

func TestUpdatesSleepWhileNothingChanges(t *testing.T) {
	c, _, _ := fullCluster(t, 2, twoQueues)
	before := c.s.updateThread.updates
	c.Wait(sim.Minute)
	equal(t, "updates", c.s.updateThread.updates-before, 0)
}

func TestAnUpdateLooksOnlyAtWhatHasChanged(t *testing.T) {
	c, greedy, starved := fullCluster(t, 2, twoQueues+queue("idle"))
	c.Submit("u", "idle").Finish()
	c.update()
	inA, inB := c.countIn("root.a"), c.countIn("root.b")
	c.queue("root.idle").steadyFairShare = none // an update that divided the steady shares would set it again
	for _, task := range greedy.Tasks() {
		c.Exit(task)
	}
	equal(t, "attempts to update", len(c.s.skip.changedAttempts), 1)
	starved.Finish()
	c.Submit("u", "b")
	equal(t, "queues to recompute: b and its parent", len(c.s.skip.changedQueues), 2)
	c.update()
	equal(t, "divisions of a", inA.divisions, 0)
	equal(t, "divisions of b", inB.divisions, 1)
	equal(t, "the steady share", c.queue("root.idle").steadyFairShare, none)
	equal(t, "children to share among", len(c.s.queues.root.childrenToShareAmong()), 2)
}

func TestAnUpdateThatFindsTheSameDemandMovesNoApplication(t *testing.T) {
	c := start(t, queue("a"))
	c.AddNodes(1, 8)
	a := c.attempt(c.runWith("a", 9, gib(1)))
	c.s.skip.visitAttempt(a, (*fsAppAttempt).updateDemand)
	equal(t, "in the order", a.skip.entry.index != nil, true)
	equal(t, "to be moved", a.skip.entry.isChanged, false)
}

func TestAnotherApplicationInAnActiveQueueLeavesTheParentsSharesAlone(t *testing.T) {
	c, _, _ := fullCluster(t, 2, twoQueues)
	c.Submit("u", "a")
	equal(t, "queues to update", len(c.s.skip.changedQueues), 1)
}

func TestAQueueThatBecomesActiveDividesItsNewShareOnce(t *testing.T) {
	c, _, _ := fullCluster(t, 2, twoQueues+queue("c"))
	counter := c.countIn("root.c")
	c.Submit("u", "c")
	c.update()
	equal(t, "divisions", counter.divisions, 1)
}

func TestDividingAShareDoesNotListTheApplications(t *testing.T) {
	c, _, _ := fullCluster(t, 2, twoQueues)
	equal(t, "allocations", testing.AllocsPerRun(1, c.queue("root.a").asLeaf.computeAppSharesByWeight), 0)
}

func TestANewNodeMovesNoApplicationUnderTheFairPolicy(t *testing.T) {
	c, _, _ := fullCluster(t, 2, twoQueues)
	c.submitMany(5, "u", "a")
	c.update()
	counter := c.countIn("root.a")
	c.s.Heartbeat(c.joinUnsettled("late"))
	equal(t, "keys", counter.keys, 0)
}

func TestANewQueueThatChangesNoSteadyShareLeavesTheOthersAlone(t *testing.T) {
	c := start(t, set("queueMaxResourcesDefault", "1024 mb, 1 vcores")+queue("a"))
	c.AddNodes(1, 8)
	c.Submit("u", "b")
	c.update()
	c.queue("root.a").steadyFairShare = none // a visit would set it again
	c.Submit("u", "c")
	c.update()
	equal(t, "the steady share", c.queue("root.a").steadyFairShare, none)
}

func TestNodesThatComeTogetherAreTakenInOnce(t *testing.T) {
	c := start(t, queue("a", set("maxResources", "50%")))
	c.AddNodes(1, 8)
	c.joinUnsettled("late")
	equal(t, "the maximum before anything needs it", c.queue("root.a").knownMaxShare, size(4, 4))
}

func TestAMaximumIsWorkedOutOnceForEachSizeOfTheCluster(t *testing.T) {
	bothWays(t, queue("a", set("maxResources", "50%")), nil, func(t *testing.T, c *testCluster) {
		c.AddNodes(1, 8)
		q := c.queue("root.a")
		q.knownMaxShare = gib(1) // working it out again would set it
		equal(t, "worked out again on the same cluster", q.maxShare() != gib(1), c.EveryHeartbeat)
		c.joinUnsettled("late")
		equal(t, "on a larger one", q.maxShare(), size(8, 8))
	})
}

func TestTheAMThresholdIsSearchedForOnce(t *testing.T) {
	c := start(t, queue("a"))
	c.AddNodes(1, 8)
	c.submitMany(20, "u", "a")
	c.Fill()
	equal(t, "searches since the last AM started", len(c.queue("root.a").asLeaf.skipApps.amThresholds), 1)
}

func TestContinuousSchedulingSleepsWhileNoNodeIsNeeded(t *testing.T) {
	c, greedy, _ := fullCluster(t, 2, twoQueues, "continuous-scheduling-enabled", "true")
	c.Exit(greedy.Tasks()[0])
	greedy.Ask(1, gib(2))
	c.Fill()
	equal(t, "an event runs in the next hour", c.Clock.Step(c.Clock.Now()+sim.Hour), false)
}

func TestAnIdleRoundOfContinuousSchedulingSortsNoNodes(t *testing.T) {
	c := start(t, queue("a"), "continuous-scheduling-enabled", "true")
	c.AddNodes(3, 8)
	equal(t, "allocations", testing.AllocsPerRun(1, c.s.schedulingThread.Fire), 0)
}

func TestOnlyLeavesWithAttemptsAreCheckedForStarvation(t *testing.T) {
	c, _, _ := fullCluster(t, 2, twoQueues+queue("idle")+queue("left"), "preemption", "true")
	c.Submit("u", "left").Finish()
	c.Submit("u", "a")
	equal(t, "leaves", len(slices.Collect(c.s.skip.leavesToCheckForStarvation())), 2)
}

func TestACheckForStarvationEndsWithTheFirstApplicationThatHasNone(t *testing.T) {
	c, _, _ := fullCluster(t, 2, twoQueues, "preemption", "true")
	c.submitMany(20, "u", "a")
	c.update()
	leaf := c.queue("root.a").asLeaf
	last := leaf.runnableApps[20]
	last.minshareStarvation = gib(1) // behind the count's back: a loop that came this far would clear it
	c.unaudited(500)
	equal(t, "the mark on the last application", last.minshareStarvation, gib(1))
}

// searchesOfStarved counts the containers that one update considers, for starved AMs of some sizes that can preempt nothing.
func searchesOfStarved(t *testing.T, amSizes ...model.Resource) int {
	c := start(t, noAMShare+set("defaultFairSharePreemptionTimeout", 0)+set("defaultFairSharePreemptionThreshold", 1)+
		queue("a", set("minResources", "29696 mb, 0 vcores"))+queue("b", set("minResources", "16384 mb, 0 vcores")), "preemption", "true")
	c.AddNodes(8, 4)
	c.runWith("a", 31, gib(1))
	for _, amSize := range amSizes {
		c.offer(schedulers.App{User: "u", QueueName: "b", AMSize: amSize})
	}
	counter := c.countIn("root.a")
	c.unaudited(500)
	return counter.shareChecks
}

func TestAFruitlessSearchOfTheClusterIsNotRepeated(t *testing.T) {
	// Queue a may lose 3 containers, and 4 would be needed.
	equal(t, "containers considered", searchesOfStarved(t, gib(4), gib(4), gib(4)), 32)
}

func TestANodeWithNothingToPreemptIsSearchedOnceInAnUpdate(t *testing.T) {
	// The first AM takes all that queue a may lose.
	first := searchesOfStarved(t, gib(3), gib(4))
	equal(t, "containers considered with one more size", searchesOfStarved(t, gib(3), gib(4), size(4, 2)), first)
}

// joinUnsettled adds a node, and lets no update run.
func (c *testCluster) joinUnsettled(name string) *schedulers.Node {
	return c.AddNode(model.NodeID(len(c.Nodes)), model.NodeSpec{Name: name, Capacity: size(8, 8)}, &sim.Pulse{})
}
