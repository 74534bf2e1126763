package capacity

import (
	"strings"
	"testing"

	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/model"
	"yarnsim/schedulers/internal/rig"
)

// fillWithAMs submits ann's applications to root.a, beside one of bob's, and returns the first that must wait and how many run.
func fillWithAMs(t *testing.T, settings string) (waiting *rig.App, running int) {
	r := newRig(t, 5, settings) // 40 GiB
	for _, app := range []*rig.App{r.Run("bob", "a"), r.Run("ann", "a")} {
		app.Ask(1, gib(1)) // which makes its user active
	}
	for running = 2; ; running++ {
		waiting = r.Submit("ann", "a")
		if waiting.WaitsFor().Cause == model.AMLimit {
			return waiting, running
		}
	}
}

func TestAnAMLimitNamesASettingThatRaisesIt(t *testing.T) {
	const tenth = "root.queues=a,b root.a.capacity=10 root.b.capacity=90 maximum-am-resource-percent=1 "
	for _, c := range [][2]string{
		{oneQueue, "root.a.maximum-am-resource-percent=0.2"},
		{tenth + "root.a.user-limit-factor=2", "root.a.user-limit-factor=3"},
		{oneQueue + "maximum-am-resource-percent=0.2 minimum-user-limit-percent=10", "root.a.minimum-user-limit-percent=100"},
		{tenth + "root.a.user-limit-factor=9 root.a.maximum-capacity=20", "root.a.maximum-capacity=30"},
		{tenth + "root.a.user-limit-factor=-1", "root.a.capacity=20 root.b.capacity=80"},
	} {
		settings, remedy := c[0], c[1]
		waiting, before := fillWithAMs(t, settings)
		key, _, _ := strings.Cut(remedy, "=")
		expect(t, "the setting under "+settings, waiting.WaitsFor().Setting, capacityconf.Prefix+key)
		if _, after := fillWithAMs(t, settings+" "+remedy); after <= before {
			t.Errorf("%s lets %d AMs run, and %d ran without it", remedy, after, before)
		}
	}
}

func TestALabelWithoutCapacityNamesTheLeafsCapacity(t *testing.T) {
	r := newRig(t, 1, "yarn.node-labels.enabled=true root.queues=p root.p.capacity=100 root.p.queues=a root.p.a.capacity=100 "+
		"root.p.a.default-node-label-expression=gpu")
	r.addNode("rack", "gpu")
	app := r.Submit("ann", "a")
	r.Fill()
	expect(t, "the setting", app.WaitsFor().Setting, capacityconf.Prefix+"root.p.a.accessible-node-labels.gpu.capacity")
}

func TestAnIncreaseStallsOnANodeWithoutAFreeVCore(t *testing.T) {
	r := newRig(t, 0, oneQueue+elastic+"resource-calculator=org.apache.hadoop.yarn.util.resource.DominantResourceCalculator")
	r.Join(model.NodeSpec{Rack: "r1", Capacity: model.Resource{Memory: 8 << 10, VCores: 2}})
	app := r.runTasks("u", "a", 1)
	r.AskForUpdate(app.Tasks()[0], model.Resource{Memory: 1 << 10})
	r.Fill()
	expect(t, "GiB", held(app), []int64{2})
	expect(t, "its cause", r.cs.stallRefusal(app.Requests[0]).Cause, model.NoNodeFits)
}
