package reference_test

import (
	"maps"
	"testing"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

// A run notes when each application's containers were granted.
type run struct {
	model.NopObserver
	model.Outcome
	apps       []traces.App
	ams, tasks map[string][]sim.Time
	states     map[string]string
}

func (r *run) ContainerAllocated(c *model.ContainerReport) {
	grants, id := r.tasks, r.apps[c.App].ID
	if c.IsAM {
		grants = r.ams
	}
	grants[id] = append(grants[id], c.Allocated)
}

func (r *run) AppEnded(app *model.AppReport) { r.states[r.apps[app.ID].ID] = app.State }

func play(t *testing.T, in config.Inputs, apps ...traces.App) *run {
	t.Helper()
	workload, err := traces.New(apps)
	if err != nil {
		t.Fatal(err)
	}
	resolved, err := in.Resolve(workload)
	if err != nil {
		t.Fatal(err)
	}
	r := &run{apps: workload.Apps, ams: map[string][]sim.Time{}, tasks: map[string][]sim.Time{}, states: map[string]string{}}
	if r.Outcome, err = yarnsim.Simulate(t.Context(), &resolved.Scenario, workload, r, yarnsim.Hooks{}); err != nil {
		t.Fatal(err)
	}
	return r
}

// minutes says in which minute each application was last granted an ApplicationMaster or, without one, its first task.
type minutes map[string]int

func (r *run) wantStarts(t *testing.T, want minutes) {
	t.Helper()
	got := minutes{}
	for id, times := range r.tasks {
		got[id] = int(times[0] / sim.Minute)
	}
	for id, times := range r.ams {
		got[id] = int(times[len(times)-1] / sim.Minute)
	}
	if !maps.Equal(got, want) {
		t.Errorf("they start in the minutes %v, want %v", got, want)
	}
	for id := range want {
		if r.states[id] != "FINISHED" {
			t.Errorf("%s is left %s", id, r.states[id])
		}
	}
}

func TestEarliestDeadlineServesByDeadlineAndThoseWithoutOneLast(t *testing.T) {
	app := func(id string, submitMs int64, deadline *int64) traces.App {
		return traces.App{ID: id, SubmitMs: submitMs, DeadlineMs: deadline, AMMemoryMB: 1024,
			Tasks: []traces.Tasks{{Count: 1, MemoryMB: 8192, DurationMs: 60_000}}}
	}
	r := play(t, config.Inputs{Scheduler: "earliest-deadline", Nodes: 1, NodeMemory: 12 << 10, NodeVCores: 8},
		app("first", 0, nil), app("none", 10_000, nil), app("late", 11_000, new(int64(900_000))), app("soon", 12_000, new(int64(600_000))))
	for minute, id := range []string{"first", "soon", "late", "none"} {
		if got := r.tasks[id][0]; got/sim.Minute != sim.Time(minute) {
			t.Errorf("%s gets its task at %v, want minute %d", id, got, minute)
		}
	}
}
