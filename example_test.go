package yarnsim_test

import (
	"context"
	"fmt"
	"log"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/traces"
)

func twoApplications() (*config.Resolved, *traces.Workload) {
	workload, err := traces.New([]traces.App{
		{ID: "etl", Type: traces.MapReduce, Tasks: []traces.Tasks{{Stage: "map", Count: 20, DurationMs: 30_000}, {Stage: "reduce", Count: 2, DurationMs: 60_000}}},
		{ID: "query", SubmitMs: 20_000, Tasks: []traces.Tasks{{Count: 4, DurationMs: 5000}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	scenario, err := config.Inputs{Scheduler: "fair", Nodes: 2, NodeMemory: 8 << 10}.Resolve(workload)
	if err != nil {
		log.Fatal(err)
	}
	return scenario, workload
}

func ExampleRun() {
	scenario, workload := twoApplications()
	result, err := yarnsim.Run(context.Background(), scenario, workload, yarnsim.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, app := range result.Apps {
		fmt.Printf("%s is %s after %d s\n", app.ID, app.State, (app.Finished-app.Submitted)/1000)
	}
	// Output:
	// etl is FINISHED after 134 s
	// query is FINISHED after 32 s
}

// A peak finds the most containers that are held at once.
type peak struct {
	model.NopObserver
	held, most int
}

func (p *peak) ContainerAllocated(*model.ContainerReport) { p.held++; p.most = max(p.most, p.held) }
func (p *peak) ContainerEnded(*model.ContainerReport)     { p.held-- }

func (p *peak) Close() error {
	_, err := fmt.Println("at most", p.most, "containers at once")
	return err
}

// Simulate keeps no result: the observer has all that there is.
func ExampleSimulate() {
	scenario, workload := twoApplications()
	var observer peak
	outcome, err := yarnsim.Simulate(context.Background(), &scenario.Scenario, workload, &observer, yarnsim.Hooks{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(observer.most, "containers at most, in", outcome.End/1000, "s")
	// Output:
	// 15 containers at most, in 140 s
}

// A program that calls this before cli.Main has its observer in every command.
func ExampleRegisterObserver() {
	scenario, workload := twoApplications()
	yarnsim.RegisterObserver(func(_ *config.Scenario, running *traces.Workload) model.Observer {
		if running != workload {
			return nil
		}
		return &peak{}
	})
	if _, err := yarnsim.Run(context.Background(), scenario, workload, yarnsim.Options{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// at most 15 containers at once
}
