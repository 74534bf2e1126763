package simple_test

import (
	"slices"
	"testing"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/simple"
	"yarnsim/traces"
)

func TestRoomThatIsSetAsideIsNotGrantedInThatTurn(t *testing.T) {
	var grants []int
	schedulers.Register("sets-aside", simple.Policy{Decide: func(turn *simple.Turn) {
		if len(grants) == 1 { // the ApplicationMaster holds 1 GiB of the 8
			turn.SetAside(turn.Cluster().Nodes[0], model.Resource{Memory: 2048})
			turn.SetAside(turn.Cluster().Nodes[0], model.Resource{Memory: 3072})
		}
		if granted := turn.Serve(turn.Waiting()[0], simple.All); granted > 0 {
			grants = append(grants, granted)
		}
	}}.New)
	workload, err := traces.New([]traces.App{{ID: "a", AMMemoryMB: 1024, Tasks: []traces.Tasks{{Count: 7, MemoryMB: 1024, DurationMs: 10_000}}}})
	if err != nil {
		t.Fatal(err)
	}
	scenario, err := config.Inputs{Scheduler: "sets-aside", Nodes: 1, NodeMemory: 8 << 10, NodeVCores: 8}.Resolve(workload)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := yarnsim.Run(t.Context(), scenario, workload, yarnsim.Options{}); err != nil {
		t.Fatal(err)
	}
	if want := []int{1, 2, 5}; !slices.Equal(grants, want) {
		t.Errorf("the turns granted %v, want %v", grants, want)
	}
}
