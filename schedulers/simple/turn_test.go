package simple_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/schedulers"
	"yarnsim/schedulers/simple"
	"yarnsim/sim"
	"yarnsim/traces"
)

var registered int

// grants keeps the containers of a run, in order of their ends.
type grants struct {
	model.NopObserver
	tasks []model.ContainerReport
}

func (g *grants) ContainerEnded(c *model.ContainerReport) {
	if !c.IsAM {
		g.tasks = append(g.tasks, *c)
	}
}

// tryPolicy runs applications on nodes of 8 GiB.
func tryPolicy(t *testing.T, policy simple.Policy, in config.Inputs, apps ...traces.App) (*results.Result, []model.ContainerReport, error) {
	t.Helper()
	registered++
	in.Scheduler, in.NodeMemory, in.Nodes, in.CheckInvariants = fmt.Sprint("turns", registered), 8<<10, max(in.Nodes, 1), true
	schedulers.Register(in.Scheduler, policy.New)
	workload, err := traces.New(apps)
	if err != nil {
		t.Fatal(err)
	}
	scenario, err := in.Resolve(workload)
	if err != nil {
		t.Fatal(err)
	}
	var seen grants
	result, err := yarnsim.Run(t.Context(), scenario, workload, yarnsim.Options{Observer: &seen})
	return result, seen.tasks, err
}

func runPolicy(t *testing.T, policy simple.Policy, in config.Inputs, apps ...traces.App) (*results.Result, []model.ContainerReport) {
	t.Helper()
	result, tasks, err := tryPolicy(t, policy, in, apps...)
	if err != nil {
		t.Fatal(err)
	}
	return result, tasks
}

func serveAll(turn *simple.Turn) {
	for _, job := range turn.Waiting() {
		turn.Serve(job, simple.All)
	}
}

func job(id string, submitMs int64, tasks, gib int32, durationMs int64) traces.App {
	return traces.App{ID: id, Name: id, SubmitMs: submitMs, Tasks: []traces.Tasks{{Count: tasks, MemoryMB: gib << 10, DurationMs: durationMs}}}
}

func TestAPolicySeesWhatUsersSayOfTheirJobs(t *testing.T) {
	for appType, want := range map[string]string{traces.Generic: "[ map reduce]", traces.MapReduce: "[ map reduce]", traces.Gang: "[ map reduce]",
		traces.Service: "[ map reduce]", traces.Tez: "[ map reduce]", traces.Spark: "[]"} {
		app := traces.App{ID: "a", Type: appType, Tags: "gold", DeadlineMs: new(int64(90_000)), EstimateMs: 70_000, Tasks: []traces.Tasks{
			{Stage: "map", Count: 2, DurationMs: 9000, MemoryMB: 1500}, {Stage: "reduce", After: []string{"map"}, Count: 1, DurationMs: 5000, MemoryMB: 3000}}}
		if appType == traces.MapReduce {
			app.Tasks[1].After = nil
		}
		if appType == traces.Spark {
			app.Tasks[1].MemoryMB = 1500
		}
		var asked []string
		var seen *simple.Job
		runPolicy(t, simple.Policy{Decide: func(turn *simple.Turn) {
			seen = turn.Waiting()[0]
			asked = append(asked, seen.Next.Stage)
			serveAll(turn)
		}}, config.Inputs{Nodes: 2}, app)
		if got := fmt.Sprint(slices.Compact(asked)); got != want {
			t.Errorf("%s asks for the stages %s, want %s", appType, got, want)
		}
		first, second := seen.Stages()[0], seen.Stages()[1]
		if seen.Deadline != 90_000 || seen.Estimate != 70_000 || seen.Tags != "gold" || first.Tasks != 2 || first.Size.Memory != 2048 || !slices.Equal(second.After, []string{"map"}) {
			t.Errorf("%s is seen as %+v, with %+v and %+v", appType, seen.Outline, first, second)
		}
		if oneTaskEach := appType != traces.Spark && appType != traces.Tez; oneTaskEach && (first.Done != 2 || second.Done != 1) {
			t.Errorf("%s ends with %d and %d tasks done", appType, first.Done, second.Done)
		}
	}
}

func TestOnlyAnOracleIsToldHowLongTasksTake(t *testing.T) {
	var told sim.Time
	policy := simple.Policy{Decide: func(turn *simple.Turn) {
		told = turn.Waiting()[0].Stages()[0].Duration()
		serveAll(turn)
	}}
	if _, _, err := tryPolicy(t, policy, config.Inputs{}, job("a", 0, 1, 1, 7000)); err == nil || !strings.Contains(err.Error(), "set Oracle") {
		t.Errorf("got %v", err)
	}
	policy.Oracle = true
	if runPolicy(t, policy, config.Inputs{}, job("a", 0, 1, 1, 7000)); told != 7000 {
		t.Errorf("it is told %d ms", told)
	}
}

func TestAPolicyChoosesTheStage(t *testing.T) {
	app := traces.App{ID: "a", Tasks: []traces.Tasks{{Stage: "first", Count: 1, MemoryMB: 4096, DurationMs: 9000}, {Stage: "second", Count: 1, MemoryMB: 5120, DurationMs: 9000}}}
	_, tasks := runPolicy(t, simple.Policy{Decide: func(turn *simple.Turn) {
		requests := turn.Waiting()[0].Attempt.Requests
		turn.Fill(requests[len(requests)-1], simple.All)
	}}, config.Inputs{}, app)
	if len(tasks) != 2 || tasks[0].Size.Memory != 5120 {
		t.Errorf("want the second stage first, got %+v", tasks)
	}
}

func TestFillPrefersHostsAndThenRacks(t *testing.T) {
	app := job("a", 20_000, 3, 8, 5000)
	app.Tasks[0].Hosts, app.UnmanagedAM = []string{"n4"}, true
	_, tasks := runPolicy(t, simple.Policy{Decide: serveAll}, config.Inputs{Nodes: 4, Racks: 2}, app)
	slices.SortFunc(tasks, func(a, b model.ContainerReport) int { return int(a.Number - b.Number) })
	if got := fmt.Sprint(tasks[0].Locality, tasks[1].Locality, tasks[2].Locality); got != "node rack off-switch" {
		t.Errorf("the grants are %s", got)
	}
}

func TestAReservationKeepsSmallTasksFromStarvingALargeOne(t *testing.T) {
	small := traces.App{ID: "small"}
	for i := range 60 {
		small.Tasks = append(small.Tasks, traces.Tasks{Count: 1, DurationMs: 10_000 + 3000*int64(i%4)})
	}
	finish := func(reserves bool) sim.Time {
		result, _ := runPolicy(t, simple.Policy{Decide: func(turn *simple.Turn) {
			for _, job := range slices.Backward(turn.Waiting()) {
				if turn.Serve(job, simple.All) == 0 && reserves && job.Name == "large" && !job.Next.ForAM {
					turn.Reserve(job.Next, turn.Nodes()[0])
				}
			}
		}}, config.Inputs{}, small, job("large", 2000, 1, 6, 1000))
		return result.Apps[1].Finished
	}
	if with, without := finish(true), finish(false); with > 35_000 || without < 120_000 {
		t.Errorf("the large job ends at %d ms with a reservation, and at %d ms without", with, without)
	}
}

func TestAKilledTaskGivesUpItsRoomAndRunsAgain(t *testing.T) {
	var changes []simple.ChangeKind
	killed := false
	result, tasks := runPolicy(t, simple.Policy{
		Decide: func(turn *simple.Turn) {
			for _, job := range slices.Backward(turn.Waiting()) {
				if turn.Serve(job, simple.All) == 0 && job.Name == "urgent" && !killed {
					killed = true
					turn.Kill(turn.Nodes()[0].Containers[1])
				}
			}
		},
		Observe: func(change simple.Change) {
			if c := change.Container; c != nil && c.Exit == model.Preempted {
				changes = append(changes, change.Kind)
			}
		},
	}, config.Inputs{}, job("long", 0, 1, 6, 600_000), job("urgent", 60_000, 1, 6, 1000))
	if len(tasks) != 3 || tasks[0].Exit != model.Preempted || result.Apps[1].Finished > 80_000 || result.Apps[0].Finished < 660_000 {
		t.Errorf("got the tasks %+v", tasks)
	}
	if !slices.Equal(changes, []simple.ChangeKind{simple.ContainerEnded, simple.ContainerLeft}) {
		t.Errorf("the policy hears %v of it", changes)
	}
}

func TestATimerGivesATurnAndKeepsTheRunGoing(t *testing.T) {
	const opens = 5*sim.Hour + 1
	result, _ := runPolicy(t, simple.Policy{Decide: func(turn *simple.Turn) {
		if turn.Now() < opens {
			turn.WakeAt(opens)
			return
		}
		serveAll(turn)
	}}, config.Inputs{}, job("a", 0, 1, 1, 1000))
	if wait := result.Apps[0].Waits[0]; result.Apps[0].State != results.Finished || wait.Cause != model.Declined || wait.Length != opens {
		t.Errorf("it is %s, after %+v", result.Apps[0].State, result.Apps[0].Waits)
	}
}

func TestAPolicyThatOnlySetsTimersIsStuck(t *testing.T) {
	result, _ := runPolicy(t, simple.Policy{Decide: func(turn *simple.Turn) { turn.WakeAt(turn.Now() + sim.Minute) }}, config.Inputs{}, job("a", 0, 1, 1, 1000))
	if !result.Summary.Stuck {
		t.Error("it is not")
	}
}

func TestChangesShareATurnButATimerIsOnTime(t *testing.T) {
	var times []sim.Time
	runPolicy(t, simple.Policy{Decide: func(turn *simple.Turn) {
		times = append(times, turn.Now())
		if len(times) == 2 {
			turn.WakeAt(260)
		}
		serveAll(turn)
	}}, config.Inputs{}, job("a", 0, 0, 1, 0), job("b", 10, 0, 1, 0), job("c", 20, 0, 1, 0), job("d", 900, 0, 1, 0))
	if want := []sim.Time{0, 250, 260, 900}; !slices.Equal(times, want) {
		t.Errorf("its turns are at %v, want %v", times, want)
	}
}

func TestATimerInThePastIsAnError(t *testing.T) {
	_, _, err := tryPolicy(t, simple.Policy{Decide: func(turn *simple.Turn) { turn.WakeAt(60_000) }}, config.Inputs{}, job("a", 0, 1, 1, 1000))
	if err == nil || !strings.Contains(err.Error(), "a turn at 60000 ms, which is not in the future") {
		t.Errorf("got %v", err)
	}
}

func TestAPolicyThatKillsWhatItGrantsIsStuckSoon(t *testing.T) {
	turns := 0
	result, _ := runPolicy(t, simple.Policy{Decide: func(turn *simple.Turn) {
		turns++
		serveAll(turn)
		for _, c := range turn.Nodes()[0].Containers[1:] {
			turn.Kill(c)
		}
	}}, config.Inputs{}, job("a", 0, 1, 1, 1000))
	if seconds := int(result.Summary.End / sim.Second); !result.Summary.Stuck || turns > 2*seconds {
		t.Errorf("it has had %d turns in %d s", turns, seconds)
	}
}

func TestADeadNodeGetsNothingBeforeItExpires(t *testing.T) {
	in := config.Inputs{Nodes: 2, Timeline: []config.Step{{At: 5000, Action: "node-down", Target: "n1"}}}
	result, tasks := runPolicy(t, simple.Policy{Decide: serveAll}, in, job("a", 10_000, 2, 1, 1000))
	if len(tasks) != 2 || tasks[0].Node != 1 || result.Apps[0].Finished > 30_000 {
		t.Errorf("it ends at %d ms, with %+v", result.Apps[0].Finished, tasks)
	}
}

func TestAWaitForTheRoomOfADeadNodeIsNotThePolicysDoing(t *testing.T) {
	in := config.Inputs{Nodes: 2, Timeline: []config.Step{{At: 5000, Action: "node-down", Target: "n1"}}}
	result, _ := runPolicy(t, simple.Policy{Decide: serveAll}, in, job("a", 10_000, 3, 6, 60_000))
	if waits := result.Apps[0].Waits; len(waits) != 1 || waits[0].Cause != model.Heartbeat || waits[0].Length < 120_000 {
		t.Errorf("it waits %+v", waits)
	}
}

func TestAPolicyHasOneForm(t *testing.T) {
	policy := simple.Policy{Decide: serveAll, Order: func(_, _ *simple.Job) int { return 0 }}
	if _, _, err := tryPolicy(t, policy, config.Inputs{}, job("a", 0, 1, 1, 1000)); err == nil || !strings.Contains(err.Error(), "either Decide, or Order and Place") {
		t.Errorf("got %v", err)
	}
}
