package yarnsim_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/results"
	"yarnsim/sim"
	"yarnsim/traces"
)

// randomWorkflows links applications of every type. Links point backwards, and a child follows only its siblings, so there is no cycle.
func randomWorkflows(random *rand.Rand) *traces.Workload {
	types := []string{traces.Generic, traces.MapReduce, traces.Spark, traces.Tez, traces.Service, traces.Gang}
	apps := make([]traces.App, 12)
	for i := range apps {
		app := &apps[i]
		*app = traces.App{ID: fmt.Sprint("a", i), Type: types[random.IntN(len(types))], Queue: "default", User: "user", SubmitMs: int64(i) * 700,
			AMMemoryMB: 1024, AMVCores: 1, ThinkMs: 1000 * random.Int64N(3), DeadlineMs: new(random.Int64N(200_000)),
			Tasks: []traces.Tasks{{Stage: "map", Count: random.Int32N(4), MemoryMB: 1024, VCores: 1, DurationMs: 1000 * random.Int64N(30)}}}
		if random.IntN(12) == 0 {
			app.KilledMs = new(app.SubmitMs + random.Int64N(60_000))
		}
		if i > 0 && random.IntN(3) == 0 {
			app.ParentApp = apps[random.IntN(i)].ID
		}
		for _, earlier := range apps[:i] {
			if earlier.ParentApp == app.ParentApp && random.IntN(4) == 0 {
				app.AfterApps = append(app.AfterApps, earlier.ID)
			}
		}
	}
	return &traces.Workload{Apps: apps}
}

func TestRandomWorkflowsKeepTheirRules(t *testing.T) {
	var followers, launchers int
	for seed := range uint64(60) {
		workload := randomWorkflows(rand.New(rand.NewPCG(seed, 0)))
		scenario, err := config.Inputs{Scheduler: []string{"fifo", "capacity", "fair"}[seed%3], Nodes: 2}.Resolve(workload)
		if err != nil {
			t.Fatal(err)
		}
		scenario.CheckInvariants = true
		var runs [2]*results.Result
		for i := range runs {
			scenario.EveryHeartbeat = i == 1
			if runs[i], err = yarnsim.Run(t.Context(), scenario, workload, yarnsim.Options{}); err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
		}
		if !reflect.DeepEqual(runs[0].Apps, runs[1].Apps) || !reflect.DeepEqual(runs[0].Summary, runs[1].Summary) {
			t.Errorf("seed %d: running every heartbeat changes the result", seed)
		}
		workflows := runs[0].Workflows()
		for i := range runs[0].Apps {
			a := &runs[0].Apps[i]
			if fault := brokenRule(a, sim.Time(workload.Apps[i].ThinkMs), workflows); fault != "" {
				t.Errorf("seed %d: %s %s: %+v", seed, a.ID, fault, *a)
			}
			if len(a.After) > 0 && a.State == results.Finished {
				followers++
			}
			if a.WaitedForChildren > 0 {
				launchers++
			}
		}
	}
	if followers < 50 || launchers < 50 {
		t.Errorf("only %d followers finished and %d launchers waited", followers, launchers)
	}
}

func brokenRule(a *results.App, think sim.Time, workflows *results.Workflows) string {
	if path := workflows.CriticalPath(a); path != nil && !slices.Contains(path, a) {
		return "is not on its own critical path"
	}
	parent := workflows.App(a.Parent)
	if parent != nil && parent.State == results.Finished && (a.State != results.Finished || a.Finished > parent.Finished) {
		return "did not finish before its launcher"
	}
	if a.Submitted == sim.Never {
		if !strings.HasPrefix(a.Diagnostics, "never submitted: ") || strings.Contains(a.Diagnostics, "run ended") {
			return "was not submitted, for no reason"
		}
		return ""
	}
	if parent != nil && (parent.AMAllocated == sim.Never || a.Submitted < parent.AMAllocated+think) {
		return "came before its launcher"
	}
	var last sim.Time
	for _, id := range a.After {
		if workflows.App(id).State != results.Finished {
			return "followed " + id + ", which did not finish"
		}
		last = max(last, workflows.App(id).Finished)
	}
	if len(a.After) > 0 && a.Submitted != last+think {
		return "was not submitted think_ms after its predecessors"
	}
	return ""
}
