package capacity

import (
	"testing"

	"yarnsim/model"
	"yarnsim/schedulers"
)

func (r *testRig) relabel(node *schedulers.Node, label string) {
	r.t.Helper()
	if err := r.ReplaceLabel(node.ID, model.NodeSpec{}, node, label); err != nil {
		r.t.Fatal(err)
	}
	r.Settle()
}

func TestALabelChangeMovesUseAndGuarantees(t *testing.T) {
	r := newRig(t, 2, oneQueue+labels)
	app := r.runTasks("u", "a", 4)
	r.relabel(app.AM.Node, "gpu")
	a := r.cs.appOf(app.Attempt)
	before, after := a.leaf.inDefault(), a.leaf.in(r.Partition("gpu"))
	expect(t, "the use left behind", before.used.Memory, 2048)
	expect(t, "the use moved", after.used.Memory, 3072)
	expect(t, "the user's use moved", a.user.usage.in(after.partition).used.Memory, 3072)
	expect(t, "the AMs moved", after.ams.used.Memory, 1024)
	expect(t, "the guarantee left behind", before.guarantee.Memory, 8192)
	expect(t, "the new guarantee", after.guarantee.Memory, 8192)
	app.Finish()
	expect(t, "what is left after the application", after.used.Plus(after.ams.used), resource{})
}

func TestALabelChangeDropsTheReservation(t *testing.T) {
	r := newRig(t, 2, oneQueue+labels)
	app := r.Run("u", "a")
	app.Ask(1, gib(8))
	r.Heartbeat(app.AM.Node)
	expect(t, "the reserved nodes before", app.ReservedNodes, 1)
	r.relabel(app.AM.Node, "gpu")
	expect(t, "the reserved nodes after", app.ReservedNodes, 0)
}

func TestALabelChangeMovesAKilledContainerForGood(t *testing.T) {
	r := newRig(t, 2, oneQueue+labels)
	app := r.runTasks("u", "a", 2)
	killed := app.Tasks()[1]
	r.Kill(killed)
	r.relabel(killed.Node, "gpu")
	r.Exit(killed)
	expect(t, "the use of an empty partition", r.cs.queues.root.in(r.Partition("gpu")).used.Memory, 1024)
}

func TestAnEnforcedPartitionIsForAllContainersOrNone(t *testing.T) {
	for amLabel, asked := range map[string]string{"gpu": "", "": "gpu"} {
		r := newRig(t, 1, oneQueue+labels+schedulers.EnforcedPartitionsKey+"=gpu")
		r.addNode("r1", "gpu")
		app, err := r.Offer(schedulers.App{User: "u", QueueName: "a", AMSize: gib(1), AMLabel: amLabel})
		if err != nil {
			t.Fatal(err)
		}
		r.Fill()
		r.send(app, model.Ask{Priority: 1, Count: 1, Size: gib(1), Label: asked})
		r.Fill()
		expect(t, "the partition of a task that asks for "+asked, app.Tasks()[0].Node.Partition.Name, amLabel)
	}
}

func TestMultiNodePlacementOverlooksANodeThatLosesItsLabel(t *testing.T) {
	r := newRig(t, 1, oneQueue+labels+sorted+everyOffer+"yarn.scheduler.skip.node.multiplier=1000")
	freed := r.addNode("r1", "gpu")
	if err := r.ReplaceLabel(freed.ID, model.NodeSpec{Label: "gpu"}, freed, ""); err != nil {
		t.Fatal(err)
	}
	app := r.runTasks("u", "a", 12)
	expect(t, "the GiB held", held(app), []int64{8})
	expect(t, "the cause", app.WaitsFor().Cause, model.NodeNotOffered)
}
