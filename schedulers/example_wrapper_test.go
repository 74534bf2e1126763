package schedulers_test

import (
	"context"
	"fmt"
	"log"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/schedulers"
	"yarnsim/schedulers/capacity"
	"yarnsim/traces"
)

// uncrowded is the Capacity scheduler, but offers it no node that runs three containers already.
type uncrowded struct{ schedulers.Scheduler }

func (u uncrowded) Heartbeat(node *schedulers.Node) {
	if len(node.Containers) < 3 {
		u.Scheduler.Heartbeat(node)
	}
}

// A wrapper replaces some methods of another policy.
func ExampleScheduler_wrapper() {
	schedulers.Register("uncrowded", func(cluster *schedulers.Cluster) (schedulers.Scheduler, error) {
		inner, err := capacity.New(cluster)
		return uncrowded{inner}, err
	})

	workload, err := traces.New([]traces.App{{ID: "batch", Tasks: []traces.Tasks{{Count: 4, DurationMs: 60_000}}}})
	if err != nil {
		log.Fatal(err)
	}
	for _, name := range []string{"capacity", "uncrowded"} {
		scenario, err := config.Inputs{Scheduler: name, Nodes: 1}.Resolve(workload)
		if err != nil {
			log.Fatal(err)
		}
		result, err := yarnsim.Run(context.Background(), scenario, workload, yarnsim.Options{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("under %s it takes %d s\n", name, result.Apps[0].Finished/1000)
	}
	// Output:
	// under capacity it takes 71 s
	// under uncrowded it takes 130 s
}
