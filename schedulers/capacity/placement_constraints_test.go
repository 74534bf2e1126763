package capacity

import (
	"strings"
	"testing"

	"yarnsim/internal/hadoopconf/placementspec"
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/internal/rig"
)

const byScheduler = model.PlacementHandlerKey + "=scheduler "

// askTagged asks for containers of 1 GiB with a tag, and lets the application take what it can.
func (r *testRig) askTagged(app *rig.App, priority, count int32, tag, constraint string) {
	r.t.Helper()
	wanted := &model.SchedulingRequest{Tags: []string{tag}, Apps: map[string]model.AppID{"first": 0}}
	if constraint != "" {
		var err error
		if wanted.Constraint, err = placementspec.Parse(constraint); err != nil {
			r.t.Fatal(err)
		}
	}
	r.send(app, model.Ask{Priority: priority, Count: count, Size: gib(1), Scheduling: wanted})
	r.Fill()
}

func hostsOf(app *rig.App) string {
	var hosts []string
	for _, c := range app.Tasks() {
		hosts = append(hosts, c.Node.Name)
	}
	return strings.Join(hosts, " ")
}

// twoRacks has n1 and n2 in one rack, and n3 in another.
func twoRacks(t *testing.T, settings string) *testRig {
	r := newRig(t, 2, settings)
	r.addNode("r2", "")
	return r
}

func TestAConstraintCountsTheContainersThatAreThereAlready(t *testing.T) {
	for constraint, want := range map[string]string{
		"NOTIN,NODE,a":           "n1 n2 n3",
		"NOTIN,RACK,a":           "n1 n3",
		"CARDINALITY,RACK,a,0,1": "n1 n2 n3 n3",
		"IN,NODE,a":              "",
		"OR(NOTIN,RACK,a:CARDINALITY,NODE,a,1,1)": "n1 n3 n1 n3",
		"AND(NOTIN,NODE,a:java=17)":               "",
		"AND(NOTIN,NODE,a:java!=17)":              "n1 n2 n3",
	} {
		r := twoRacks(t, oneQueue+byScheduler)
		app := r.Run("u", "a")
		r.askTagged(app, 1, 6, "a", constraint)
		expect(t, constraint, hostsOf(app), want)
		expect(t, "the cause of "+constraint, app.WaitsFor().Cause, model.PlacementConstraint)
	}
}

func TestANamespaceSaysWhoseTagsCount(t *testing.T) {
	for namespace, want := range map[string]string{
		"": "n1 n2 n3", "all/": "n2 n3", "not-self/": "n2 n3 n2 n3", "app-id/first/": "n2 n3 n2 n3",
		"app-tag/web/": "n2 n3 n2 n3", "app-tag/batch/": "n1 n2 n3 n1", "app-id/nobody/": "n1 n2 n3 n1",
	} {
		r := twoRacks(t, oneQueue+elastic+byScheduler)
		first := r.Run("u", "a")
		first.App.Tags = "Web,prod"
		r.askTagged(first, 1, 1, "a", "")
		second := r.Run("u", "a")
		r.askTagged(second, 1, 4, "a", "NOTIN,NODE,"+namespace+"a")
		expect(t, "away from "+namespace+"a", hostsOf(second), want)
	}
}

func TestAnUnmetConstraintLetsTheNextRequestGoFirst(t *testing.T) {
	r := twoRacks(t, oneQueue+byScheduler)
	app := r.Run("u", "a")
	r.askTagged(app, 1, 2, "follower", "IN,NODE,leader")
	r.askTagged(app, 2, 1, "leader", "")
	expect(t, "the hosts", hostsOf(app), "n1 n1 n1")
}

func TestTheTagsOfALostNodeStayOnItsRack(t *testing.T) {
	for deactivated, want := range map[bool]string{true: "n3", false: "n3 n1"} {
		r := twoRacks(t, oneQueue+byScheduler)
		app := r.Run("u", "a")
		r.send(app, model.Ask{Priority: 1, Count: 1, Size: gib(1), Scheduling: &model.SchedulingRequest{Tags: []string{"a"}}})
		lost := r.Nodes[1]
		r.Heartbeat(lost)
		r.Settle()
		r.askTagged(app, 2, 2, "a", "NOTIN,RACK,a")
		lost.Deactivated = deactivated
		r.RemoveNode(lost)
		r.Fill()
		expect(t, "the hosts", hostsOf(app), want)
	}
}

func TestAReservationWaitsUntilItsNodeMeetsTheConstraintAgain(t *testing.T) {
	r := newRig(t, 2, oneQueue+elastic+byScheduler)
	node, spec := r.Nodes[0], model.NodeSpec{}
	change := func(operation schedulers.AttributeOperation) {
		if err := r.MapAttributes(node.ID, spec, node, operation, "java=17"); err != nil {
			t.Fatal(err)
		}
		r.Fill()
	}
	change(schedulers.AddAttributes)
	app := r.Run("u", "a")
	filler := r.runTasks("u", "a", 0)
	constraint, _ := placementspec.Parse("java=17")
	r.send(app, model.Ask{Priority: 1, Count: 1, Size: gib(7), Scheduling: &model.SchedulingRequest{Tags: []string{"a"}, Constraint: constraint}})
	r.Fill()
	change(schedulers.RemoveAttributes)
	filler.Finish()
	r.Fill()
	expect(t, "the hosts without the attribute", hostsOf(app), "")
	expect(t, "the reserved nodes", app.ReservedNodes, 1)
	change(schedulers.AddAttributes)
	expect(t, "the hosts with it", hostsOf(app), "n1")
}

func TestAGrantedSchedulingRequestStaysPendingAndItsUserActive(t *testing.T) {
	r := twoRacks(t, oneQueue+byScheduler)
	app := r.Run("u", "a")
	r.askTagged(app, 1, 2, "a", "")
	r.askTagged(app, 1, 0, "a", "")
	a := r.cs.appOf(app.Attempt)
	expect(t, "what preemption sees as pending", a.leaf.totalPendingConsideringUserLimit(a.leaf.inDefault(), false).Memory, 2048)
	expect(t, "whether the user is active", a.user.active, true)
}
