package capacity

import (
	"testing"

	"yarnsim/model"
)

// twoQueues lets an application in root.a and one in root.b ask for everything, and returns what
// they hold after some heartbeats of a cluster of 32 GiB.
func twoQueues(t *testing.T, heartbeats int, settings string) []int64 {
	r := newRig(t, 4, halves+elastic+settings)
	a, b := r.Run("ann", "a"), r.Run("bob", "b")
	a.Ask(100, gib(1))
	b.Ask(100, gib(1))
	for i := range heartbeats {
		r.Heartbeat(r.Nodes[i%4])
	}
	return held(a, b)
}

func TestTheQueueThatUsesLeastOfItsGuaranteeComesFirst(t *testing.T) {
	expect(t, "GiB held", twoQueues(t, 14, "root.a.capacity=25 root.b.capacity=75"), []int64{4, 12})
}

func TestOfEquallyUsedQueuesTheLargerComesFirst(t *testing.T) {
	expect(t, "GiB held", twoQueues(t, 15, "root.a.capacity=25 root.b.capacity=75"), []int64{4, 13})
}

func TestAQueueWithoutAGuaranteeComesLast(t *testing.T) {
	expect(t, "GiB held", twoQueues(t, 40, "root.a.capacity=0 root.b.capacity=100 root.a.maximum-applications=1"), []int64{1, 31})
}

func TestPriorityCountsUntilAQueueHasItsGuarantee(t *testing.T) {
	const settings = "root.ordering-policy=priority-utilization root.b.priority=1"
	expect(t, "GiB held", twoQueues(t, 18, settings), []int64{4, 16})
}

func TestAParentsMaximumBindsItsChildren(t *testing.T) {
	r := newRig(t, 4, halves+elastic+"root.a.maximum-capacity=50 root.a.queues=x root.a.x.capacity=100")
	expect(t, "GiB held", held(r.runTasks("ann", "x", 100)), []int64{16})
}

func TestTheHeadroomOfABlockedQueueIsWithheldFromLaterOnes(t *testing.T) {
	r := newRig(t, 2, halves+elastic+"root.a.maximum-capacity=50")
	blocked, later := r.Run("ann", "a"), r.Run("bob", "b")
	blocked.Ask(1, gib(8)) // its headroom is 7
	later.Ask(100, gib(1))
	r.Fill()
	expect(t, "GiB held", held(blocked, later), []int64{1, 8})
}

func TestAHeartbeatAssignsAsManyContainersAsTheSettingsAllow(t *testing.T) {
	const offSwitch = "per-node-heartbeat.maximum-offswitch-assignments=5 "
	for settings, want := range map[string]int{
		"":        1,
		offSwitch: 5,
		offSwitch + "per-node-heartbeat.maximum-container-assignments=3":    3,
		offSwitch + "per-node-heartbeat.multiple-assignments-enabled=false": 1,
	} {
		r := newRig(t, 1, oneQueue+settings)
		r.Run("ann", "a").Ask(7, gib(1))
		expect(t, "containers with "+settings, len(r.Heartbeat(r.Nodes[0])), want)
	}
}

func TestOnlyTheDominantCalculatorCountsVCores(t *testing.T) {
	const dominant = "resource-calculator=org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"
	for settings, want := range map[string]int{"": 7, dominant: 2} {
		r := newRig(t, 1, oneQueue+settings)
		app := r.Run("ann", "a")
		app.Ask(10, model.Resource{Memory: 1024, VCores: 3})
		r.Fill()
		expect(t, "tasks with "+settings, len(app.Tasks()), want)
	}
}
