package shape_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"yarnsim/traces"
	"yarnsim/traces/shape"
)

func workBy(w *traces.Workload, groupOf func(*traces.App) string) map[string]float64 {
	work := map[string]float64{}
	for i := range w.Apps {
		work[groupOf(&w.Apps[i])] += w.Apps[i].MemoryTime()
	}
	return work
}

func queueOf(app *traces.App) string { return app.Queue }

func TestALoadChangesOnlyItsScope(t *testing.T) {
	w := traces.Example()
	before := workBy(w, queueOf)
	for _, factor := range []float64{0.4, 1.3, 2.5} {
		for queue, work := range workBy(whatIf(t, w, fmt.Sprint("queue=etl: load=", factor)), queueOf) {
			if got := work / before[queue]; queue == "etl" && math.Abs(got-factor) > 0.02 || queue != "etl" && got != 1 {
				t.Errorf("a load of %v for etl gives %s %.3f times its work", factor, queue, got)
			}
		}
	}
}

func TestANewTeamHasItsOwnUsersAndLeavesTheOldOneAlone(t *testing.T) {
	w := traces.Example()
	changed := whatIf(t, w, "*: copy=risk, load=0.3, queue=root.risk")
	before, after := workBy(w, queueOf), workBy(changed, queueOf)
	var all float64
	for queue, work := range before {
		all += work
		if after[queue] != work {
			t.Errorf("%s has %.0f, and had %.0f", queue, after[queue], work)
		}
	}
	if share := after["root.risk"] / all; math.Abs(share-0.3) > 0.01 {
		t.Errorf("the new team has %.3f of the old work", share)
	}
	ids := map[string]bool{}
	for _, app := range changed.Apps {
		isNew := app.Queue == "root.risk"
		if ids[app.ID] || isNew != strings.HasPrefix(app.User, "risk_") || isNew != strings.HasSuffix(app.ID, "+risk") {
			t.Errorf("%s of %s is in %s", app.ID, app.User, app.Queue)
		}
		ids[app.ID] = true
	}
}

func TestAWhatIfOnANameCoversTheCopiesOfALoad(t *testing.T) {
	changed := must(t)(shape.WhatIf(must(t)(shape.Load(traces.Example(), 2, shape.LoadSeed)), "name=etl_orders: drop"))
	if work := workBy(changed, func(app *traces.App) string { return app.Name }); work["etl_orders"] != 0 || work["etl_clicks"] == 0 {
		t.Errorf("left are %v", work)
	}
}

func TestAShiftMovesEachStepOnceAndNoDeadline(t *testing.T) {
	w := workloadOf(t, `app_id,submit_ms,duration_ms,after_apps,think_ms,deadline_ms,killed_ms
early,0,1,,,,
a,5000,1000,,,9000,8000
b,6000,1000,a,1500,,
`)
	for text, want := range map[string]string{
		"id=a: shift=2s":  "a@7000+0 b@6000+1500 due 9000, killed 10000",
		"id=?: shift=+2s": "a@7000+0 b@6000+1500 due 9000, killed 10000",
		"id=b: shift=2s":  "a@5000+0 b@6000+3500 due 9000, killed 8000",
		"id=b: shift=-2s": "a@5000+0 b@6000+0 due 9000, killed 8000, by less",
		"id=a: shift=-1m": "a@0+0 b@6000+1500 due 9000, killed 3000, by less",
	} {
		changed, byID := whatIf(t, w, text), map[string]traces.App{}
		for _, app := range changed.Apps {
			byID[app.ID] = app
		}
		a, b := byID["a"], byID["b"]
		got := fmt.Sprintf("a@%d+%d b@%d+%d due %d, killed %d", a.SubmitMs, a.ThinkMs, b.SubmitMs, b.ThinkMs, *a.DeadlineMs, *a.KilledMs)
		if strings.Contains(changed.LeftOut[0], "by less") {
			got += ", by less"
		}
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestLongerTasksKeepTheirCoresAndTheirShuffle(t *testing.T) {
	w := workloadOf(t, "app_id,name,submit_ms,duration_ms,cpu_ms,shuffle_mb\na,oozie:action:T=java,0,1000,500,64\n")
	row := whatIf(t, w, "name=oozie:action:T=java: duration=1.2x, memory=2GiB").Apps[0].Tasks[0]
	if row.DurationMs != 1200 || *row.CPUMs != 600 || row.ShuffleMB != 64 || row.MemoryMB != 2048 {
		t.Errorf("got %+v, with %d ms of a core", row, *row.CPUMs)
	}
}

func TestAShiftPassesThroughAStepOutsideItsScope(t *testing.T) {
	w := workloadOf(t, "app_id,queue,submit_ms,duration_ms,after_apps\na,etl,0,1,\nb,other,0,1,a\nc,etl,0,1,b\n")
	for _, app := range whatIf(t, w, "etl: shift=1h").Apps {
		if app.ThinkMs != 0 || (app.ID == "a") != (app.ShiftedMs == hourMs) {
			t.Errorf("%s is shifted by %d, and waits %d", app.ID, app.ShiftedMs, app.ThinkMs)
		}
	}
}

func TestANightlyJobGrowsEveryNight(t *testing.T) {
	w := weeks(t, 14, 0)
	night := func(app *traces.App) string { return fmt.Sprint(app.Name, app.SubmitMs/dayMs) }
	before := workBy(w, night)
	for _, factor := range []float64{0.5, 1.3} {
		for name, work := range workBy(whatIf(t, w, fmt.Sprint("name=weekday: load=", factor)), night) {
			if got := work / before[name]; strings.HasPrefix(name, "weekday") && math.Abs(got-factor) > 0.01 {
				t.Errorf("a load of %v gives %s %.2f times its work", factor, name, got)
			}
		}
	}
}

func TestAnEstimateFollowsTheLengthOfTheTasks(t *testing.T) {
	w := workloadOf(t, "app_id,submit_ms,duration_ms,estimate_ms,after_apps\na,0,10000,30000,\nb,0,10000,,a\n")
	for _, change := range []string{"duration=1.5x", "load=0.5"} { // a workflow keeps its steps, and these have one task each
		apps := whatIf(t, w, "*: "+change).Apps
		if length := apps[0].Tasks[0].DurationMs; length == 10_000 || apps[0].EstimateMs != 3*length || apps[1].EstimateMs != 0 {
			t.Errorf("%s: a task of %d ms is estimated at %d, and one without an estimate at %d", change, length, apps[0].EstimateMs, apps[1].EstimateMs)
		}
	}
}

func TestADrawnDayKeepsItsEstimates(t *testing.T) {
	w := weeks(t, 14, 0)
	for i := range w.Apps {
		w.Apps[i].EstimateMs = 2 * w.Apps[i].CriticalPathMs()
	}
	history, err := shape.NewHistory(w)
	if err != nil {
		t.Fatal(err)
	}
	for _, app := range history.Draw(1)[0].Of(w).Apps {
		if app.EstimateMs != 2*app.CriticalPathMs() {
			t.Errorf("%s takes %d ms, and is estimated at %d", app.ID, app.CriticalPathMs(), app.EstimateMs)
		}
	}
}
