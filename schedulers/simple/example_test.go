package simple_test

import (
	"cmp"
	"context"
	"fmt"
	"log"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/simple"
	"yarnsim/sim"
	"yarnsim/traces"
)

// play runs applications on two nodes of 8 GiB, and prints how each fared.
func play(scheduler string, apps ...traces.App) {
	workload, err := traces.New(apps)
	if err != nil {
		log.Fatal(err)
	}
	scenario, err := config.Inputs{Scheduler: scheduler, Nodes: 2, NodeMemory: 8 << 10}.Resolve(workload)
	if err != nil {
		log.Fatal(err)
	}
	result, err := yarnsim.Run(context.Background(), scenario, workload, yarnsim.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, app := range result.Apps {
		fmt.Printf("%s finishes after %d s", app.ID, app.Finished/sim.Second)
		for _, wait := range app.Waits {
			if wait.Length > 2*sim.Second {
				fmt.Printf(", with %d s of %v", wait.Length/sim.Second, wait.Cause)
			}
		}
		fmt.Println()
	}
}

// An oracle that serves the application with the least work left.
func ExamplePolicy() {
	schedulers.Register("least-left", simple.Policy{
		Oracle: true,
		Order:  func(a, b *simple.Job) int { return cmp.Compare(a.Remaining(), b.Remaining()) },
	}.New)

	play("least-left",
		traces.App{ID: "long", Tasks: []traces.Tasks{{Count: 8, DurationMs: 60_000, MemoryMB: 6144}}},
		traces.App{ID: "short", SubmitMs: 10_000, Tasks: []traces.Tasks{{Count: 2, DurationMs: 10_000, MemoryMB: 6144}}})
	// Output:
	// long finishes after 262 s, with 193 s of no-node-fits
	// short finishes after 79 s, with 51 s of no-node-fits
}

// Delay scheduling needs a memory, so each run makes its own: a request holds out for its hosts for up to 20 s.
func ExamplePolicy_New() {
	schedulers.Register("patient", func(cluster *schedulers.Cluster) (schedulers.Scheduler, error) {
		firstPassed := map[*schedulers.Request]sim.Time{}
		return simple.Policy{Place: func(node *schedulers.Node, jobs []*simple.Job) *simple.Job {
			for _, job := range jobs {
				since, passed := firstPassed[job.Next]
				if job.Next.Places() == 0 || job.Next.LocalityOn(node) == model.NodeLocal || passed && cluster.Clock.Now() >= since+20*sim.Second {
					delete(firstPassed, job.Next)
					return job
				}
				if !passed {
					firstPassed[job.Next] = cluster.Clock.Now()
				}
			}
			return nil
		}}.New(cluster)
	})

	play("patient", traces.App{ID: "picky", Tasks: []traces.Tasks{{Count: 2, DurationMs: 60_000, MemoryMB: 6144, Hosts: []string{"n2"}}}})
	// Output:
	// picky finishes after 89 s, with 20 s of declined
}
