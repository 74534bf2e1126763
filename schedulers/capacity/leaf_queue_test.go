package capacity

import (
	"testing"

	"yarnsim/model"
	"yarnsim/schedulers"
)

func TestAQueueStopsAtItsMaximumCapacity(t *testing.T) {
	r := newRig(t, 4, halves+elastic+"root.a.maximum-capacity=75")
	app := r.runTasks("ann", "a", 100)
	expect(t, "GiB held", held(app), []int64{24})
	expect(t, "the cause", app.WaitsFor().Cause, model.QueueMaximum)
}

func TestARequestOverTheHeadroomHoldsUpTheWholeLeaf(t *testing.T) {
	r := newRig(t, 2, halves+elastic+"root.a.maximum-capacity=50")
	large, small := r.Run("ann", "a"), r.Run("bob", "a")
	large.Ask(1, gib(7))
	small.Ask(1, gib(1))
	r.Fill()
	expect(t, "GiB held", held(large, small), []int64{1, 1})
	expect(t, "the small one's cause", small.WaitsFor().Cause, model.QueueMaximum)
}

func TestFifoServesTheHigherPriorityAndThenTheEarlierApplication(t *testing.T) {
	r := newRig(t, 1, oneQueue+elastic+"yarn.cluster.max-application-priority=5")
	first, second := r.Submit("ann", "a"), r.Submit("ann", "a")
	urgent, _ := r.Offer(schedulers.App{User: "ann", QueueName: "a", AMSize: gib(1), Priority: 3, HasPriority: true})
	r.Heartbeat(r.Nodes[0])
	expect(t, "after one heartbeat", held(first, second, urgent), []int64{0, 0, 1})
	r.Heartbeat(r.Nodes[0])
	expect(t, "after two", held(first, second, urgent), []int64{1, 0, 1})
}

func TestTheFairOrderServesTheApplicationThatHoldsLeast(t *testing.T) {
	expect(t, "GiB held", twoUsers(t, "root.a.ordering-policy=fair"), []int64{16, 16})
}

func TestASizeBasedWeightFavoursTheLargerDemand(t *testing.T) {
	r := newRig(t, 3, oneQueue+elastic+"root.a.ordering-policy=fair root.a.ordering-policy.fair.enable-size-based-weight=true")
	small, large := r.Run("ann", "a"), r.Run("ann", "a")
	small.Ask(15, gib(1))      // log2 of 16 GiB in MB is 14
	large.Ask(1<<18-1, gib(1)) // and this gives 28
	r.Fill()
	expect(t, "GiB held", held(small, large), []int64{8, 16})
}

func TestAMsMayHoldATenthOfTheQueue(t *testing.T) {
	r := newRig(t, 5, oneQueue) // 40 GiB
	first := r.Run("ann", "a")
	for range 3 {
		r.Run("ann", "a")
	}
	fifth := r.Submit("ann", "a")
	r.Fill()
	expect(t, "the fifth's cause", fifth.WaitsFor().Cause, model.AMLimit)
	first.Finish()
	r.Fill()
	expect(t, "GiB that it holds when the first has ended", held(fifth), []int64{1})
}

func TestTheFirstAMStartsWhateverItsSize(t *testing.T) {
	r := newRig(t, 1, oneQueue)
	app, _ := r.Offer(schedulers.App{User: "ann", QueueName: "a", AMSize: gib(4)})
	r.Fill()
	expect(t, "GiB held", held(app), []int64{4})
}

func TestActivationStepsOverAnAMThatDoesNotFit(t *testing.T) {
	r := newRig(t, 5, oneQueue)
	r.Run("ann", "a")
	large, _ := r.Offer(schedulers.App{User: "ann", QueueName: "a", AMSize: gib(4)})
	small := r.Submit("ann", "a")
	r.Fill()
	expect(t, "GiB held", held(large, small), []int64{0, 1})
}

func TestEachActiveUserHasAPartOfTheAMLimit(t *testing.T) {
	r := newRig(t, 5, oneQueue+"minimum-user-limit-percent=50")
	ann, bob := r.Run("ann", "a"), r.Run("bob", "a")
	r.Run("ann", "a")
	ann.Ask(1, gib(1))
	bob.Ask(1, gib(1))
	refusal := r.Submit("ann", "a").WaitsFor()
	expect(t, "the cause", refusal.Cause, model.AMLimit)
	expect(t, "MB of the limit", refusal.Limit.Memory, 2<<10)
}
