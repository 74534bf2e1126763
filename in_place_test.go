package yarnsim_test

import (
	"testing"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/traces"
)

type grantsAtStart struct {
	model.NopObserver
	byNode map[model.NodeID]int
}

func (g *grantsAtStart) ContainerAllocated(c *model.ContainerReport) {
	if c.Allocated == 0 {
		g.byNode[c.Node]++
	}
}

// The hog holds seven of eight places, though it came last and its queue's limits would allow it four.
func TestARunBeginsWithContainersInPlace(t *testing.T) {
	for _, scheduler := range []string{"fifo", "capacity", "fair"} {
		w, err := traces.New([]traces.App{
			{ID: "waits", SubmitMs: 1, Queue: "a", AMMemoryMB: 2048, Tasks: []traces.Tasks{{Count: 1, DurationMs: 1000}}},
			{ID: "hog", SubmitMs: 1, Queue: "b", Type: traces.Malleable, Tasks: []traces.Tasks{{Count: 6, DurationMs: 60_000}},
				InPlace: &traces.InPlace{AMNode: 1, Nodes: []int32{0, 0, 0, 0, 1, 1}}},
		})
		if err != nil {
			t.Fatal(err)
		}
		in := config.Inputs{Scheduler: scheduler, Nodes: 2, NodeMemory: 4096, CheckInvariants: true}
		if scheduler == "capacity" {
			in = in.With("yarn.scheduler.capacity.root.b.maximum-capacity", "50")
		}
		scenario, err := in.Resolve(w)
		if err != nil {
			t.Fatal(err)
		}
		grants := &grantsAtStart{byNode: map[model.NodeID]int{}}
		result, err := yarnsim.Run(t.Context(), scenario, w, yarnsim.Options{Observer: grants})
		if err != nil {
			t.Fatalf("%s: %v", scheduler, err)
		}
		waits, hog := &result.Apps[0], &result.Apps[1]
		if grants.byNode[0] != 4 || grants.byNode[1] != 3 || hog.Containers != 7 {
			t.Errorf("%s: the nodes begin with %v, and the hog gets %d containers in all; want 4, 3 and 7", scheduler, grants.byNode, hog.Containers)
		}
		if hog.State != results.Finished || hog.Finished < 60_000 || hog.Finished > 60_500 || waits.AMAllocated < 60_000 {
			t.Errorf("%s: the hog ends at %d, and the other starts at %d; want both after its minute of work", scheduler, hog.Finished, waits.AMAllocated)
		}
	}
}
