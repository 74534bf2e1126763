package capacity

import (
	"testing"

	"yarnsim/model"
	"yarnsim/sim"
)

func TestAnOfferVisitsNoApplicationWhileAllUsersStayOverTheLimit(t *testing.T) {
	r := newRig(t, 4, halves)
	leaf := r.cs.appOf(r.runTasks("ann", "a", 100).Attempt).leaf
	expect(t, "applications to visit", len(leaf.appsToOffer(&offer{}, leaf.inDefault(), false)), 0)
}

func TestALeafWhoseUsersWereOverTheLimitIsVisitedAgain(t *testing.T) {
	const settings = halves + "maximum-am-resource-percent=1 "
	t.Run("when an application of an active user asks", func(t *testing.T) {
		sameAsWithEveryHeartbeat(t, 4, settings+"root.a.max-parallel-apps=3", func(r *liveRig) {
			ann, bob := r.start("ann", "a"), r.start("bob", "a")
			r.start("eve", "a")
			r.Submit("bob", "a") // it is not runnable, but it makes bob an active user
			ann.Ask(100, gib(1))
			r.pass(sim.Minute)
			bob.Ask(1, gib(1))
		})
	})
	t.Run("when a user whom Hadoop has dropped comes back", func(t *testing.T) {
		sameAsWithEveryHeartbeat(t, 4, settings+"root.a.max-parallel-apps=1", func(r *liveRig) {
			ann := r.start("ann", "a")
			second := r.Submit("ann", "a")
			ann.Ask(1, gib(1))
			second.Finish() // Hadoop's count of her applications falls to zero
			r.pass(sim.Minute)
			r.Submit("ann", "a")
		})
	})
	t.Run("on a node that ignores exclusivity, where the limit is higher", func(t *testing.T) {
		sameAsWithEveryHeartbeat(t, 1, oneQueue+labels+nonExclusive+"user-limit-factor=0.25", func(r *liveRig) {
			r.join(8, "gpu")
			app := r.start("ann", "a")
			r.send(app, model.Ask{Priority: 2, Count: 100, Size: gib(1), Label: "gpu"})
			r.pass(sim.Minute)
			app.Ask(100, gib(1))
		})
	})
}

func TestTheUserLimitIsComputedOnceForEachChange(t *testing.T) {
	r := newRig(t, 4, halves)
	leaf := r.cs.appOf(r.runTasks("ann", "a", 100).Attempt).leaf
	before := leaf.users.upToDateUserLimit(leaf.inDefault())
	leaf.inDefault().users.maxLimit = resource{} // computing it again would show this
	expect(t, "the limit", leaf.users.upToDateUserLimit(leaf.inDefault()), before)
}

func TestTheUserLimitFollowsTheRemovalOfAnActiveUser(t *testing.T) {
	r := newRig(t, 4, oneQueue+elastic+"minimum-user-limit-percent=10")
	ann, bob := r.runTasks("ann", "a", 15), r.Run("bob", "a")
	ann.Ask(1, gib(1))
	bob.Ask(1, gib(1))
	leaf := r.cs.appOf(ann.Attempt).leaf
	r.Exited(bob.AM, model.Failed, model.ExitFailure)
	expect(t, "MB when two share 16 GiB and a container", leaf.users.upToDateUserLimit(leaf.inDefault()).Memory, 9<<10)
	r.RemoveAttempt(bob.Attempt)
	expect(t, "MB when one does", leaf.users.upToDateUserLimit(leaf.inDefault()).Memory, 17<<10)
}

func TestTheUsersOfALeafWithinOneUsersLimitAreNotJudged(t *testing.T) {
	r := newRig(t, 4, halves)
	ann := r.runTasks("ann", "a", 4)
	expect(t, "no user is refused at 5 GiB", r.cs.noUserRefused(ann.App.Queue), true)
	ann.Ask(100, gib(1))
	r.Fill()
	expect(t, "no user is refused at 17 GiB", r.cs.noUserRefused(ann.App.Queue), false)
}

func TestAUserOfLowWeightIsRefusedThoughTheLeafIsWithinTheLimit(t *testing.T) {
	r := newRig(t, 4, halves+"root.a.user-settings.ann.weight=0.25")
	expect(t, "the cause", r.runTasks("ann", "a", 100).WaitsFor().Cause, model.UserLimit)
}

func TestAUserWhoFallsBelowTheLimitIsNoLongerRefusedByIt(t *testing.T) {
	r := newRig(t, 4, halves)
	ann := r.runTasks("ann", "a", 100)
	for _, task := range ann.Tasks()[:4] {
		r.Exit(task)
	}
	expect(t, "the cause", ann.WaitsFor().Cause, model.Heartbeat)
}
