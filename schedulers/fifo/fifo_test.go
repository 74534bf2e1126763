package fifo_test

import (
	"testing"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/fifo"
	"yarnsim/schedulers/internal/rig"
	"yarnsim/sim"
)

func start(t *testing.T, nodes int) (*rig.Rig, []*schedulers.Node) {
	r := rig.New(t, fifo.New, model.Config{})
	return r, r.AddNodes(nodes, 8)
}

func wantTasks(t *testing.T, app *rig.App, want int) {
	t.Helper()
	if got := len(app.Tasks()); got != want {
		t.Errorf("%s has %d tasks, want %d", app.App.User, got, want)
	}
}

func TestTheEarlierApplicationTakesAllThatItCan(t *testing.T) {
	r, _ := start(t, 1)
	first, second := r.Run("ana", "default"), r.Run("bo", "default")
	second.Ask(10, rig.GiB(1))
	first.Ask(10, rig.GiB(1))
	r.Fill()
	wantTasks(t, first, 6)
	wantTasks(t, second, 0)
	if cause := second.WaitsFor().Cause; cause != model.ClusterFull {
		t.Errorf("the second waits for %v", cause)
	}
}

func TestALaterApplicationGetsTheRoomThatAnEarlierCannotUse(t *testing.T) {
	r, _ := start(t, 1)
	first, second := r.Run("ana", "default"), r.Run("bo", "default")
	first.Ask(2, rig.GiB(4))
	second.Ask(10, rig.GiB(1))
	r.Fill()
	wantTasks(t, first, 1)
	wantTasks(t, second, 2)
}

func TestAPriorityThatGetsNothingHoldsBackTheLaterOnes(t *testing.T) {
	r, _ := start(t, 1)
	app := r.Run("ana", "default")
	if err := app.Send(model.Ask{Priority: 1, Count: 1, Size: rig.GiB(8)}, model.Ask{Priority: 2, Count: 1, Size: rig.GiB(1)}); err != nil {
		t.Fatal(err)
	}
	r.Fill()
	wantTasks(t, app, 0)
}

func TestHeadroomIsWhatWasFreeAtTheLastHeartbeatOfANodeWithRoom(t *testing.T) {
	r, nodes := start(t, 2)
	app := r.Run("ana", "default")
	app.Ask(1, rig.GiB(4))
	r.Fill()
	r.Exit(app.Tasks()[0])
	stale := r.Headroom(app.Attempt).Memory
	r.Heartbeat(nodes[1])
	if fresh := r.Headroom(app.Attempt).Memory; stale != 11<<10 || fresh != 15<<10 {
		t.Errorf("the headroom is %d MB after an exit and %d MB after a heartbeat, want 11 and 15 GiB", stale, fresh)
	}
}

func TestNodesWithRoomHeartbeatUntilTheHeadroomIsUpToDate(t *testing.T) {
	changes := map[string]func(*rig.Rig, *rig.App){
		"a node joins":       func(r *rig.Rig, _ *rig.App) { r.AddNodes(1, 8) },
		"a container ends":   func(r *rig.Rig, app *rig.App) { r.Exit(app.Tasks()[0]) },
		"an attempt arrives": func(r *rig.Rig, _ *rig.App) { _, _ = r.Offer(schedulers.App{User: "bo", AMSize: rig.GiB(8)}) },
	}
	for name, change := range changes {
		r, nodes := start(t, 1)
		pacer, app := r.Policy().(schedulers.Pacer), r.Run("ana", "default")
		app.Ask(1, rig.GiB(4))
		r.Fill()
		if !pacer.Idle() || pacer.Needs(nodes[0]) {
			t.Errorf("the node is needed before %s", name)
		}
		change(r, app)
		if pacer.Idle() || !pacer.Needs(nodes[0]) {
			t.Errorf("the node sleeps after %s", name)
		}
	}
}

func TestAnApplicationThatReachesTheSchedulerAgainWaitsForWhatItDidBefore(t *testing.T) {
	r, _ := start(t, 1)
	app := r.Run("ana", "default")
	app.Ask(10, rig.GiB(1))
	r.Fill()
	r.SetUnavailable(app.App, true)
	r.Wait(sim.Second)
	r.SetUnavailable(app.App, false)
	r.Wait(sim.Second)
	if cause := app.WaitsFor().Cause; cause != model.ClusterFull {
		t.Errorf("it waits for %v", cause)
	}
}

func TestAllocationIDsKeepRequestsOfOnePriorityApart(t *testing.T) {
	r, _ := start(t, 1)
	app := r.Run("ana", "default")
	if err := app.Send(model.Ask{Priority: 1, AllocationID: 9, Count: 1, Size: rig.GiB(1)}, model.Ask{Priority: 1, AllocationID: 7, Count: 1, Size: rig.GiB(3)}); err != nil {
		t.Fatal(err)
	}
	r.Fill()
	tasks := app.Tasks()
	if len(tasks) != 2 || tasks[0].AllocationID != 7 || tasks[0].Size != rig.GiB(3) || tasks[1].AllocationID != 9 || tasks[1].Size != rig.GiB(1) {
		t.Errorf("got %d tasks, want 3 GiB for the id 7 and then 1 GiB for the id 9", len(tasks))
	}
}
