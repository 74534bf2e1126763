package capacity

import (
	"testing"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/internal/rig"
)

// The clusters here have 32 GiB, so each half is guaranteed 16.

func TestAUserAtTheLimitMayStillTakeOneContainer(t *testing.T) {
	r := newRig(t, 4, halves)
	ann := r.runTasks("ann", "a", 100)
	expect(t, "GiB held under a limit of 16", held(ann), []int64{17})
	expect(t, "the cause", ann.WaitsFor().Cause, model.UserLimit)
	expect(t, "the setting", ann.WaitsFor().Setting, "yarn.scheduler.capacity.root.a.user-limit-factor")
}

func TestTheUserLimitFactorMultipliesTheGuarantee(t *testing.T) {
	for factor, want := range map[string]int64{"0.5": 8 + 1, "1.5": 24 + 1, "-1": 32} {
		r := newRig(t, 4, halves+"root.a.user-limit-factor="+factor)
		expect(t, "GiB held with a factor of "+factor, held(r.runTasks("ann", "a", 100)), []int64{want})
	}
}

// twoUsers lets ann and then bob ask for the whole of a queue of 32 GiB, and returns what they get.
func twoUsers(t *testing.T, settings string) []int64 {
	r := newRig(t, 4, oneQueue+elastic+settings)
	ann, bob := r.Run("ann", "a"), r.Run("bob", "a")
	ann.Ask(100, gib(1))
	bob.Ask(100, gib(1))
	r.Fill()
	return held(ann, bob)
}

func TestByDefaultTheFirstUserMayTakeTheWholeQueue(t *testing.T) {
	expect(t, "GiB held", twoUsers(t, ""), []int64{31, 1})
}

func TestActiveUsersShareAQueueDownToTheMinimumPercent(t *testing.T) {
	expect(t, "GiB held at 50%", twoUsers(t, "minimum-user-limit-percent=50"), []int64{16 + 1, 15})
	expect(t, "GiB held at 75%", twoUsers(t, "minimum-user-limit-percent=75"), []int64{24 + 1, 7})
}

func TestAUsersWeightScalesTheLimit(t *testing.T) {
	settings := "minimum-user-limit-percent=50 root.a.user-settings.ann.weight=1.5"
	expect(t, "GiB held", twoUsers(t, settings), []int64{24 + 1, 7})
}

func TestAUserWhoAsksForNothingDoesNotShareTheLimit(t *testing.T) {
	r := newRig(t, 4, oneQueue+elastic+"minimum-user-limit-percent=25")
	r.Run("bob", "a")
	expect(t, "GiB held", held(r.runTasks("ann", "a", 100)), []int64{31})
}

func TestHeadroomIsTheLeastOfWhatTheUserTheQueueAndTheClusterHaveLeft(t *testing.T) {
	r := newRig(t, 4, halves+"root.b.user-limit-factor=10 root.b.maximum-capacity=75")
	ann, bob := r.runTasks("ann", "a", 1), r.runTasks("bob", "b", 3)
	expect(t, "ann's MB, under her limit", r.Headroom(ann.Attempt).Memory, (16-2)<<10)
	bob.Ask(20, gib(1))
	r.Fill()
	expect(t, "bob's MB, at his queue's maximum", r.Headroom(bob.Attempt).Memory, 0)
	expect(t, "ann's MB, in what bob has left", r.Headroom(ann.Attempt).Memory, (32-24-2)<<10)
}

func TestAUsersFirstContainerCanPutTheirNextApplicationOverTheLimit(t *testing.T) {
	r := newRig(t, 1, oneQueue+"root.a.maximum-am-resource-percent=10 root.a.user-limit-factor=0.1")
	var apps []*rig.App
	for range 2 {
		app, err := r.Offer(schedulers.App{User: "ann", QueueName: "a", AMSize: gib(2)})
		if err != nil {
			t.Fatal(err)
		}
		apps = append(apps, app)
	}
	r.Fill()
	expect(t, "the second's cause", apps[1].WaitsFor().Cause, model.UserLimit)
}
