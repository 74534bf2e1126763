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
