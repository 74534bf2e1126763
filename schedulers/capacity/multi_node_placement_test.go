package capacity

import (
	"testing"

	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

const (
	multiNode = "multi-node-placement-enabled=true multi-node-sorting.policy.names=p " +
		"multi-node-sorting.policy.p.class=org.apache.hadoop.yarn.server.resourcemanager.scheduler.placement.ResourceUsageMultiNodeLookupPolicy "
	sorted     = multiNode + "multi-node-sorting.policy=p "
	everyOffer = "multi-node-sorting.policy.p.sorting-interval.ms=0 "
	manyAtOnce = "per-node-heartbeat.maximum-offswitch-assignments=100 "
)

// heldOn returns how many GiB each node holds.
func heldOn(nodes []*schedulers.Node) (all []int64) {
	for _, node := range nodes {
		all = append(all, (node.Total.Memory-node.Free.Memory)>>10)
	}
	return all
}

func TestTheOrderOfNodesDecidesWhereABurstLands(t *testing.T) {
	for settings, want := range map[string][]int64{
		sorted + everyOffer: {4, 4, 4},
		sorted:              {1, 8, 3}, // the order stands until the next sort
		multiNode:           {8, 0, 0}, // a queue without a policy knows only the first node
	} {
		r := newLiveRig(t, 3, oneQueue+elastic+manyAtOnce+settings, false)
		app := r.start("ann", "a")
		r.pass(2 * sim.Second)
		app.Ask(11, gib(1))
		r.pass(5 * sim.Second)
		expect(t, settings, heldOn(r.Nodes), want)
	}
}

func TestAQueueWithoutASortingPolicyWaitsBesideEmptyNodes(t *testing.T) {
	r := newLiveRig(t, 3, oneQueue+elastic+multiNode, false)
	app := r.start("ann", "a")
	app.Ask(20, gib(1))
	r.pass(20 * sim.Second)
	expect(t, "the wait", app.WaitsFor(), model.Refusal{Cause: model.NodeNotOffered, Setting: capacityconf.MultiNodeKey})
}

func TestOnlyTheLastNodeIsReserved(t *testing.T) {
	r := newLiveRig(t, 3, oneQueue+elastic+sorted+everyOffer, false)
	app := r.start("ann", "a")
	app.Ask(6, gib(5))
	r.pass(20 * sim.Second)
	var reserved []bool
	for _, node := range r.Nodes {
		reserved = append(reserved, node.Reservation != nil)
	}
	expect(t, "what the nodes hold", heldOn(r.Nodes), []int64{6, 5, 5})
	expect(t, "the reserved nodes", reserved, []bool{true, false, false})
}

func TestASilentNodeIsLeftOutAfterTwoIntervals(t *testing.T) {
	for silence, want := range map[sim.Time][]int64{0: {1, 1, 0}, 3 * sim.Second: {1, 0, 1}} {
		r := newLiveRig(t, 3, oneQueue+elastic+sorted+everyOffer, false)
		app := r.start("ann", "a")
		r.pass(2 * sim.Second)
		r.Nodes[1].Beat.Stop()
		r.pass(silence)
		app.Ask(1, gib(1))
		r.pass(sim.Second)
		expect(t, "what the nodes hold", heldOn(r.Nodes), want)
	}
}

func TestPassesStopOnceTheyChangeNothing(t *testing.T) {
	r := newLiveRig(t, 3, oneQueue+elastic+sorted, false)
	r.start("ann", "a").Ask(6, gib(5))
	r.pass(10 * sim.Minute)
	expect(t, "the heartbeats that run", r.heartbeatsIn(60), 0)
}

func TestARequestPassesOverNodesThatItRefusesOrDoesNotPrefer(t *testing.T) {
	r := newLiveRig(t, 4, oneQueue+sorted+everyOffer+"rack-locality-additional-delay=0", false)
	app := r.start("ann", "a")
	r.askOn(app, r.Nodes[3], 1, gib(2))
	r.pass(sim.Second)
	r.UpdateBlacklist(app.Attempt, []model.ResourceName{r.Nodes[1].Host}, nil)
	r.send(app, model.Ask{Priority: 2, Count: 1, Size: gib(4)})
	r.pass(sim.Second)
	expect(t, "what the nodes hold", heldOn(r.Nodes), []int64{1, 0, 4, 2})
}
