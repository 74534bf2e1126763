package capacity

import (
	"strings"
	"testing"

	"yarnsim/model"
	"yarnsim/schedulers/internal/rig"
)

func (r *testRig) move(app *rig.App, queue string) {
	r.t.Helper()
	if err := r.MoveApp(app.App, queue); err != nil {
		r.t.Fatal(err)
	}
	r.Settle()
}

func TestAMovedApplicationIsHeldToItsNewQueue(t *testing.T) {
	r := newRig(t, 2, halves+elastic+"root.a.maximum-capacity=50")
	app := r.runTasks("u", "a", 15)
	expect(t, "GiB under the maximum of a", held(app), []int64{8})
	r.move(app, "b")
	r.Fill()
	expect(t, "GiB in b", held(app), []int64{16})
	r.move(app, "a")
	expect(t, "GiB back in a, which takes nothing away", r.cs.queues.byPath["root.a"].record.Used.Memory>>10, 16)
	app.Finish()
}

func TestAMovedApplicationWaitsForTheAMLimitAgain(t *testing.T) {
	r := newRig(t, 2, halves+"maximum-am-resource-percent=0.05")
	other, app := r.Run("u", "b"), r.Run("u", "a")
	r.move(app, "b")
	app.Ask(2, gib(1))
	r.Fill()
	expect(t, "its cause", app.WaitsFor().Cause, model.AMLimit)
	other.Finish()
	r.Fill()
	expect(t, "GiB once the other has ended", held(app), []int64{3})
}

func TestAMoveIsRefused(t *testing.T) {
	for _, c := range []struct{ settings, to, want string }{
		{"", "root", "names no leaf"},
		{"", "c", "names no leaf"},
		{"root.b.state=STOPPED", "b", "STOPPED"},
		{labels + "root.b.accessible-node-labels=ssd root.a.default-node-label-expression=gpu", "b", `label "gpu"`},
	} {
		r := newRig(t, 1, halves+c.settings)
		r.addNode("r1", "gpu")
		app := r.Run("u", "a")
		if err := r.MoveApp(app.App, c.to); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q, a move to %s gets %v, want %q", c.settings, c.to, err, c.want)
		}
		expect(t, "its queue", app.App.Queue.Path, "root.a")
	}
}

// passAMLimit moves an application into root.b, whose one AM is running, and ends its task.
func passAMLimit(r *testRig) *rig.App {
	r.Run("u", "b")
	app := r.runTasks("u", "a", 1)
	r.move(app, "b")
	app.Ask(2, gib(1))
	r.Fill()
	expect(r.t, "GiB while it is pending", held(app), []int64{2})
	r.Exit(app.Tasks()[0])
	r.Fill()
	return app
}

func TestOnlyTheFairOrderServesAPendingApplicationOnceItsContainerEnds(t *testing.T) {
	for policy, want := range map[string]int64{"fifo": 1, "fair": 3} {
		r := newRig(t, 2, halves+"maximum-am-resource-percent=0.05 root.b.ordering-policy="+policy)
		expect(t, "GiB under "+policy, held(passAMLimit(r)), []int64{want})
	}
}

func TestAnApplicationThatEndsBothActiveAndPendingKeepsItsPlace(t *testing.T) {
	r := newRig(t, 2, halves+"maximum-am-resource-percent=0.05 root.b.ordering-policy=fair root.b.maximum-applications=2")
	passAMLimit(r).Finish()
	r.refusal("v", "b", "has 2 applications already")
}

func TestTheHeadroomIsTheOldQueuesUntilAnOfferInTheNew(t *testing.T) {
	r := newRig(t, 2, halves+elastic+"root.a.maximum-capacity=50")
	app := r.Run("u", "a")
	r.move(app, "b")
	expect(t, "GiB, of an empty a", r.Headroom(app.Attempt).Memory>>10, 8)
	r.runTasks("u", "b", 1)
	expect(t, "GiB of b, where the user holds 3 of 8, after an offer that another took", r.Headroom(app.Attempt).Memory>>10, 5)
}

func TestADroppedUserStaysRefusedUntilTheLimitsGoOutOfDate(t *testing.T) {
	r := newRig(t, 2, halves+"maximum-am-resource-percent=1 root.a.max-parallel-apps=2")
	other := r.runTasks("v", "a", 1)
	app := r.runTasks("u", "a", 12)
	expect(t, "GiB at the user limit", held(app), []int64{9})
	waiting := r.Submit("u", "a")
	r.Fill()
	r.move(waiting, "a")
	r.Fill()
	expect(t, "GiB once Hadoop has forgotten what the user holds", held(app), []int64{9})
	r.Exit(other.Tasks()[0])
	r.Fill()
	expect(t, "GiB once a container has ended", held(app), []int64{13})
}

func TestANewPriorityLetsAnApplicationPastMaxParallelApps(t *testing.T) {
	r := newRig(t, 2, oneQueue+elastic+"root.a.max-parallel-apps=1 yarn.cluster.max-application-priority=5")
	first, second, third := r.Run("u", "a"), r.Submit("u", "a"), r.Submit("u", "a")
	if err := r.SetPriority(third.App, "u", 3); err != nil {
		t.Fatal(err)
	}
	r.Fill()
	expect(t, "GiB before the next activation", held(second, third), []int64{0, 0})
	first.Finish()
	r.Fill()
	expect(t, "GiB after it", held(second, third), []int64{1, 1})
	second.Finish()
	third.Finish()
	expect(t, "GiB of AMs that stay counted", r.cs.queues.byPath["root.a"].inDefault().ams.used.Memory>>10, 1)
}
