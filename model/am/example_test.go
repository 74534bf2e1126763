package am_test

import (
	"context"
	"fmt"
	"log"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/sim"
	"yarnsim/traces"
)

// serial is a framework that runs the tasks of an application's first row one after another.
type serial struct{}

func (serial) Prepare(job *am.Job) func(*am.Master) am.Attempt {
	return func(master *am.Master) am.Attempt {
		return &serialAttempt{master: master, row: &job.App.Tasks[0], left: job.App.Tasks[0].Count}
	}
}

type serialAttempt struct {
	master *am.Master
	row    *traces.Tasks
	left   int32
	busy   bool // it has asked for a container, or has one
}

func (a *serialAttempt) Registered(*model.RegisterResponse) {}

func (a *serialAttempt) Ask(request *model.AllocateRequest) {
	if !a.busy && a.left > 0 {
		request.Asks, a.busy = append(request.Asks, model.Ask{Priority: 1, Count: 1, Size: a.master.Env.Size(a.row)}), true
	}
}

func (a *serialAttempt) Answered(response *model.AllocateResponse) {
	if response.Refusal != nil {
		a.master.GiveUp(model.FinalFailed, response.Refusal.Error())
	}
	for _, c := range response.Allocated {
		a.master.Start(c, a)
	}
	for _, status := range response.Completed {
		if status.Exit == model.ExitSuccess {
			a.left--
		}
		a.busy = false
		a.master.Wake() // heartbeats sleep, and the next has something to ask
		if a.left == 0 {
			a.master.Finish(model.FinalSucceeded, "")
		}
	}
}

// The attempt is also the model.Process that its containers run.
func (a *serialAttempt) Launched(c *model.Container) {
	c.Shell.ExitAt(a.master.Now()+sim.Time(a.row.DurationMs), model.ExitSuccess)
}
func (a *serialAttempt) Exited(*model.Container) {}
func (a *serialAttempt) Halted(*model.Container) {}

// A framework of one's own runs the applications whose app_type is its name.
func ExampleRegister() {
	am.Register("serial", func(*am.Env) (am.Framework, error) { return serial{}, nil })

	tasks := []traces.Tasks{{Count: 3, DurationMs: 60_000}}
	workload, err := traces.New([]traces.App{{ID: "one by one", Type: "serial", Tasks: tasks}, {ID: "all at once", Tasks: tasks}})
	if err != nil {
		log.Fatal(err)
	}
	scenario, err := config.Inputs{Scheduler: "fifo", Nodes: 1}.Resolve(workload)
	if err != nil {
		log.Fatal(err)
	}
	result, err := yarnsim.Run(context.Background(), scenario, workload, yarnsim.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, app := range result.Apps {
		fmt.Println(app.ID, app.State, "after", app.Finished/sim.Second, "s")
	}
	// Output:
	// one by one FINISHED after 191 s
	// all at once FINISHED after 68 s
}
