package capacity

import (
	"testing"

	"yarnsim/model"
	"yarnsim/sim"
)

const (
	// onDemand has root.u make a queue for each user.
	onDemand = "root.queues=u root.u.capacity=1w root.u.auto-queue-creation-v2.enabled=true queue-mappings=u:%user:root.u.%user "
	// managed does so in the older way, with half of root.u for each of the first two.
	managed = "root.queues=u root.u.capacity=100 root.u.auto-create-child-queue.enabled=true " +
		"root.u.leaf-queue-template.capacity=50 queue-mappings=u:%user:root.u.%user "
	policies   = preemption + "yarn.resourcemanager.scheduler.monitor.policies=org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity."
	management = policies + "QueueManagementDynamicEditPolicy "
	deletion   = policies + "AutoCreatedQueueDeletionPolicy auto-queue-creation-v2.queue-expiration-time=10 "
)

// guarantees returns the GiB that each child of root.u is guaranteed.
func (r *testRig) guarantees() (all []int64) {
	for _, q := range r.cs.queues.byPath["root.u"].children {
		all = append(all, q.inDefault().guarantee.Memory>>10)
	}
	return all
}

func TestAnApplicationNeedsARunningLeafWithRoomForIt(t *testing.T) {
	r := newRig(t, 1, halves+"root.a.maximum-applications=1 root.b.state=STOPPED")
	r.refusal("ann", "root", "parent queue")
	r.refusal("ann", "c", "no queue c")
	r.refusal("ann", "b", "STOPPED")
	r.Submit("ann", "a")
	r.refusal("bob", "a", "maximum-applications")
}

func TestMaxParallelAppsOfAQueueRunsTheOldestNext(t *testing.T) {
	r := newRig(t, 1, oneQueue+elastic+"root.a.max-parallel-apps=1")
	first, second, third := r.Run("ann", "a"), r.Submit("bob", "a"), r.Submit("ann", "a")
	expect(t, "the cause", second.WaitsFor().Cause, model.RunningAppsLimit)
	first.Finish()
	r.Fill()
	expect(t, "GiB held", held(second, third), []int64{1, 0})
}

func TestMaxParallelAppsOfAUserCountsAllQueues(t *testing.T) {
	const settings = halves + elastic + "user.ann.max-parallel-apps="
	r := newRig(t, 1, settings+"1")
	r.Run("ann", "a")
	ann, bob := r.Submit("ann", "b"), r.Run("bob", "b")
	expect(t, "GiB held", held(ann, bob), []int64{0, 1})
	r.refresh(settings + "2")
	r.Fill()
	expect(t, "GiB held after a refresh", held(ann, bob), []int64{1, 1})
}

func TestAQueueMadeOnDemandTakesItsWeightFromItsSiblings(t *testing.T) {
	r := newRig(t, 4, onDemand)
	r.Run("ann", "")
	expect(t, "one queue", r.guarantees(), []int64{32})
	r.Run("bob", "")
	expect(t, "two", r.guarantees(), []int64{16, 16})
}

func TestAnIdleQueueThatWasMadeOnDemandIsRemoved(t *testing.T) {
	r := newRig(t, 4, onDemand+deletion)
	r.Run("ann", "").Finish()
	r.Run("bob", "")
	r.Wait(10 * sim.Second)
	expect(t, "after one round", r.guarantees(), []int64{16, 16})
	r.Wait(10 * sim.Second)
	expect(t, "after two", r.guarantees(), []int64{32})
}

func TestAManagedParentMovesGuaranteesToItsBusyChildren(t *testing.T) {
	r := newRig(t, 4, managed+management)
	r.Wait(sim.Second)
	ann := r.Run("ann", "")
	r.Run("bob", "")
	r.Run("eve", "")
	expect(t, "while all are busy", r.guarantees(), []int64{16, 16, 0})
	ann.Finish()
	r.Wait(2 * sim.Second)
	expect(t, "when the first is idle", r.guarantees(), []int64{0, 16, 16})
}

func TestARemovedApplicationIsForgotten(t *testing.T) {
	r := newRig(t, 1, oneQueue)
	app := r.runTasks("ann", "a", 2)
	app.Finish()
	expect(t, "its record", r.cs.apps.Get(app.App.ID), nil)
}
