package capacity

import (
	"testing"

	"yarnsim/schedulers"
	"yarnsim/schedulers/internal/rig"
	"yarnsim/sim"
)

// atOnce has a round select the whole excess.
const atOnce = preemption + "preemption.total_preemption_per_round=1 preemption.natural_termination_factor=1 "

// starve lets ann take all that is left of 32 GiB in root.a, and then has bob ask for some GiB in a queue.
func starve(t *testing.T, settings, queue string, wanted int32) (r *testRig, ann, bob *rig.App) {
	r = newRig(t, 4, elastic+settings)
	bob = r.Run("bob", queue)
	ann = r.runTasks("ann", "a", 30)
	bob.Ask(wanted, gib(1))
	return r, ann, bob
}

func TestAContainerIsKilledOnlyAfterTheWait(t *testing.T) {
	r, ann, _ := starve(t, halves+atOnce, "b", 4)
	oldest := ann.Tasks()[:26]
	r.Wait(14 * sim.Second)
	expect(t, "GiB held before 15 s", held(ann), []int64{31})
	r.Wait(5 * sim.Second)
	expect(t, "the tasks that are left", ann.Tasks(), oldest)
}

func TestHowMuchOneRoundTakes(t *testing.T) {
	for settings, want := range map[string]int64{
		"": 15,
		"preemption.natural_termination_factor=0.2":  3, // of 15
		"preemption.total_preemption_per_round=0.25": 8,
		"preemption.max_ignored_over_capacity=1":     0, // 31 is less than twice the guarantee
		"preemption.observe_only=true":               0,
		"root.a.disable_preemption=true":             0,
	} {
		r, ann, _ := starve(t, halves+atOnce+settings, "b", 100)
		r.Wait(18 * sim.Second)
		expect(t, "GiB taken with "+settings, 31-held(ann)[0], want)
	}
}

func TestNothingIsKilledIfTheDemandGoesInTime(t *testing.T) {
	r, ann, bob := starve(t, halves+atOnce, "b", 4)
	r.Wait(10 * sim.Second)
	bob.Ask(0, gib(1))
	r.Wait(sim.Minute)
	expect(t, "GiB held", held(ann), []int64{31})
}

func TestWithinAQueueAUserOverTheLimitGivesWay(t *testing.T) {
	const settings = oneQueue + atOnce + "minimum-user-limit-percent=50 preemption.intra-queue-preemption.enabled="
	for enabled, want := range map[string]int64{"true": 31 - 4, "false": 31} {
		r, ann, _ := starve(t, settings+enabled, "a", 4)
		r.Wait(18 * sim.Second)
		expect(t, "GiB held when it is "+enabled, held(ann), []int64{want})
	}
}

// reserveAgainst has ann hold 6 GiB of each of four nodes in root.a, and bob reserve the last node for 5 GiB in root.b.
func reserveAgainst(t *testing.T, settings string) (r *testRig, reserved *schedulers.Node) {
	r = newRig(t, 4, halves+elastic+atOnce+settings)
	ann, bob := r.Run("ann", "a"), r.Run("bob", "b")
	r.occupy(ann, 3, 3, 3, 3)
	r.occupy(ann, 1, 3, 3, 3)
	bob.Ask(1, gib(5))
	r.Heartbeat(r.Nodes[1])
	return r, r.Nodes[1]
}

func killedOn(node *schedulers.Node) (count int) {
	for _, c := range node.Containers {
		if c.Ended {
			count++
		}
	}
	return count
}

func TestAReservedNodeIsClearedIfTheSettingSaysSo(t *testing.T) {
	const settings = "root.a.capacity=25 root.b.capacity=75 preemption.select_based_on_reserved_containers="
	for enabled, want := range map[string]int{"true": 1, "false": 0} {
		r := newRig(t, 4, halves+elastic+atOnce+settings+enabled)
		ann, bob := r.Run("ann", "a"), r.Run("bob", "b")
		r.occupy(ann, 3, 3, 3, 3)
		r.occupy(ann, 3, 3, 4, 4)
		bob.Ask(1, gib(4))
		r.Heartbeat(r.Nodes[1])
		r.Wait(18 * sim.Second)
		expect(t, "containers killed on the node when it is "+enabled, killedOn(r.Nodes[1]), want)
	}
}

func TestAQueueOfHigherPriorityClearsANodeThatItHasLongReserved(t *testing.T) {
	r, node := reserveAgainst(t, "root.a.capacity=75 root.b.capacity=25 root.ordering-policy=priority-utilization root.b.priority=1 "+
		"ordering-policy.priority-utilization.underutilized-preemption.enabled=true")
	r.Wait(70 * sim.Second)
	expect(t, "containers killed before the delay and the wait have passed", killedOn(node), 0)
	r.Wait(10 * sim.Second)
	expect(t, "containers killed after", killedOn(node), 1)
}
