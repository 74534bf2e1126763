package shape_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"yarnsim/traces"
	"yarnsim/traces/shape"
)

const hourMs, dayMs = 3_600_000, 24 * 3_600_000

// weeks has a nightly workflow whose length tells its day, a job for weekdays, a stream of queries, and a service from long before.
// The work of the queries grows by a share each week.
func weeks(t *testing.T, days int, growth float64) *traces.Workload {
	random := rand.New(rand.NewPCG(1, 1))
	const beginMs = 40 * dayMs
	csv := fmt.Sprintf("app_id,name,user,queue,submit_ms,duration_ms,after_apps\nservice,kafka,ops,etl,0,%d,\n", 400*dayMs)
	for d := range days {
		at := beginMs + d*dayMs
		csv += fmt.Sprintf("l%d,load_%[1]d,etl,etl,%d,%d,\nc%[1]d,close,etl,etl,%[2]d,1000,l%[1]d\n", d, at+hourMs, 1000+d%7)
		if d%7 < 5 {
			csv += fmt.Sprintf("w%d,weekday,bi,etl,%d,1000,\n", d, at+6*hourMs)
		}
		for q := range 100 {
			ms := 1000 * math.Pow(1+growth, float64(d)/7) * (0.5 + random.Float64())
			csv += fmt.Sprintf("q%d_%d,query-%[1]d-%[2]d,hive,adhoc,%d,%.0f,\n", d, q, at+random.IntN(dayMs), ms)
		}
	}
	return workloadOf(t, csv)
}

func historyOf(t *testing.T, w *traces.Workload) *shape.History {
	t.Helper()
	h, err := shape.NewHistory(w)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func countedByName(day *traces.Workload) map[string][]traces.App {
	byName := map[string][]traces.App{}
	for _, app := range shape.Counted(day).Apps {
		name := strings.TrimRight(app.Name, "-_0123456789")
		byName[name] = append(byName[name], app)
	}
	return byName
}

func TestADrawnDayHasEachJobOnItsScheduleAndTheRestVaries(t *testing.T) {
	w := weeks(t, 14, 0)
	h := historyOf(t, w)
	lengths, queries, weekdays := map[int64]bool{}, map[int]bool{}, 0
	for _, d := range h.Draw(28) {
		day := d.Of(w)
		if _, err := traces.New(slices.Clone(day.Apps)); err != nil {
			t.Fatalf("day %d is no trace: %v", d.Number, err)
		}
		byName := countedByName(day)
		loads, closes := byName["load"], byName["close"]
		if len(loads) != 1 || len(closes) != 1 || loads[0].SubmitMs%dayMs != hourMs || !slices.Equal(closes[0].AfterApps, []string{loads[0].ID}) {
			t.Fatalf("day %d has %+v and %+v", d.Number, loads, closes)
		}
		if day.Apps[0].ID != "service" || byName["kafka"] != nil {
			t.Errorf("on day %d the service does not just take its room", d.Number)
		}
		lengths[loads[0].Tasks[0].DurationMs], queries[len(byName["query"])] = true, true
		weekdays += len(byName["weekday"])
	}
	if h.Days() != 14 || len(lengths) < 6 || len(queries) < 10 || weekdays != 20 {
		t.Errorf("%d days of history give %d lengths of the load, %d numbers of queries and %d weekdays", h.Days(), len(lengths), len(queries), weekdays)
	}
}

func TestAChangedWorkloadHasTheSameDays(t *testing.T) {
	w := weeks(t, 7, 0)
	changed := must(t)(shape.WhatIf(w, "name=weekday: drop", "name=load*: shift=30m", "name=close: copy=risk"))
	for _, d := range historyOf(t, w).Draw(7) {
		before, after := countedByName(d.Of(w)), countedByName(d.Of(changed))
		sameQueries := slices.EqualFunc(before["query"], after["query"], func(a, b traces.App) bool { return a.ID == b.ID && a.SubmitMs == b.SubmitMs })
		if !sameQueries || after["weekday"] != nil || len(after["close"]) != 2 || after["load"][0].SubmitMs != before["load"][0].SubmitMs+hourMs/2 {
			t.Errorf("day %d differs by more than the changes", d.Number)
		}
	}
}

func TestOneDayOfHistorySaysWhatCannotVary(t *testing.T) {
	w := weeks(t, 1, 0)
	h := historyOf(t, w)
	if text := h.Describe(); !strings.Contains(text, "from 1 day") || !strings.Contains(text, "more runs of 2 jobs") {
		t.Error(text)
	}
	var queries float64
	for _, d := range h.Draw(50) {
		byName := countedByName(d.Of(w))
		if len(byName["close"]) != 1 || len(byName["weekday"]) != 1 {
			t.Fatalf("day %d lacks a job", d.Number)
		}
		queries += float64(len(byName["query"])) / 50
	}
	if math.Abs(queries-100) > 3 {
		t.Errorf("a day has %.1f queries on average, and the history 100", queries)
	}
}

func TestAWindowIsTheHistoryIfItHasADay(t *testing.T) {
	w := weeks(t, 14, 0)
	if h := historyOf(t, must(t)(shape.Window(w, 47*dayMs, 0))); h.Days() != 7 {
		t.Errorf("the last week has %d days", h.Days())
	}
	if h := historyOf(t, must(t)(shape.Window(w, 47*dayMs-12*hourMs, 0))); h.Days() != 7 {
		t.Errorf("half a day more makes %d days", h.Days())
	}
	if _, err := shape.NewHistory(must(t)(shape.Window(w, 47*dayMs, 47*dayMs+6*hourMs))); err == nil {
		t.Error("six hours pass for a day")
	}
}

// Two first steps race each other, and the workflow begins in the evening.
func TestEachNightHasItsWorkflowOnceAndTheEveningBefore(t *testing.T) {
	csv := "app_id,name,submit_ms,duration_ms,after_apps\n"
	for d := range 7 {
		at := d*dayMs + 20*hourMs
		csv += fmt.Sprintf("x%d,x,%d,1000,\ny%[1]d,y,%[3]d,1000,\nc%[1]d,close,0,1000,x%[1]d y%[1]d\n", d, at+min(1, d), at+1-min(1, d))
	}
	w := workloadOf(t, csv)
	h := historyOf(t, w)
	withEvening := 0
	for _, d := range h.Draw(70) {
		day := d.Of(w)
		if closes := countedByName(day)["close"]; len(closes) != 1 {
			t.Fatalf("day %d has %d", d.Number, len(closes))
		}
		if slices.ContainsFunc(day.Apps, func(app traces.App) bool { return app.Name == "x" && app.SubmitMs < day.MeasureFromMs }) {
			withEvening++
		}
	}
	if h.Days() != 7 || withEvening != 60 {
		t.Errorf("7 nights are %d days, and %d of 70 have the evening before", h.Days(), withEvening)
	}
}

func TestTheIntervalOfATrendHoldsTheTruth(t *testing.T) {
	const histories, monthly = 300, 0.1
	random := rand.New(rand.NewPCG(2, 2))
	for _, carried := range []float64{0, 0.4} { // of one day's excess into the next
		held := 0
		for range histories {
			csv, excess := "app_id,submit_ms,duration_ms\n", 0.0
			for d := range 28 {
				excess = carried*excess + 0.2*random.NormFloat64()
				ms := 1e6 * math.Pow(1+monthly, float64(d)*12/365.25) * math.Exp(excess) * float64(1+d%7/5)
				csv += fmt.Sprintf("a%d,%d,%.0f\n", d, d*dayMs, ms)
			}
			if trends, _ := historyOf(t, workloadOf(t, csv)).Trends(); trends[0].Low <= monthly && monthly <= trends[0].High {
				held++
			}
		}
		t.Logf("with %v carried over, %d of %d", carried, held, histories)
		if held < 0.87*histories || held > 0.99*histories {
			t.Errorf("with %v carried over, the interval holds the truth in %d of %d histories", carried, held, histories)
		}
	}
}

func TestEachQueueHasItsOwnTrend(t *testing.T) {
	h := historyOf(t, weeks(t, 56, 0.05))
	trends, without := h.Trends()
	monthly := math.Pow(1.05, 365.25/12/7) - 1
	if len(trends) != 2 || without != nil {
		t.Fatalf("got %+v, and none for %q", trends, without)
	}
	if adhoc := trends[0]; adhoc.Low > monthly || adhoc.High < monthly || adhoc.High-adhoc.Low > 0.06 {
		t.Errorf("work that grows by %.3f a month has %+v", monthly, adhoc)
	}
	if etl := trends[1]; etl != (shape.Trend{Queue: "root.etl"}) {
		t.Errorf("work that stays the same has %+v", etl)
	}
	if !strings.Contains(h.Describe(), "grows by") {
		t.Error("the days do not say that they come from lighter weeks")
	}
}
