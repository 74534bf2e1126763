package shape_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"yarnsim/traces"
	"yarnsim/traces/generate"
	"yarnsim/traces/shape"
)

const hour = 3_600_000

func day(t *testing.T) *traces.Workload {
	t.Helper()
	options := generate.Defaults()
	options.DailySwing = 0.8
	return must(t)(options.Workload(t.Context()))
}

// must also holds a shaped workload to the rules of a trace.
func must(t *testing.T) func(*traces.Workload, error) *traces.Workload {
	return func(w *traces.Workload, err error) *traces.Workload {
		t.Helper()
		if err == nil {
			_, err = traces.New(slices.Clone(w.Apps))
		}
		if err != nil {
			t.Fatal(err)
		}
		return w
	}
}

// profile returns the work in all, and the arrivals in each quarter of the day.
func profile(w *traces.Workload) (work float64, quarters [4]float64) {
	for _, app := range w.Apps {
		work += app.MemoryTime()
		quarters[app.SubmitMs/(6*hour)%4]++
	}
	return work, quarters
}

func checkScaled(t *testing.T, original, scaled *traces.Workload, factor float64) {
	t.Helper()
	work, quarters := profile(original)
	gotWork, gotQuarters := profile(scaled)
	if math.Abs(gotWork/work/factor-1) > 0.15 {
		t.Errorf("times %v: the work grew %.2f times", factor, gotWork/work)
	}
	for i := range quarters {
		if math.Abs(gotQuarters[i]/quarters[i]/factor-1) > 0.15 {
			t.Errorf("times %v: arrivals went from %v to %v", factor, quarters, gotQuarters)
		}
	}
}

func TestLoadKeepsTheDailyShape(t *testing.T) {
	w := day(t)
	digest := w.Digest()
	lower := map[string]bool{}
	for _, factor := range []float64{0.5, 1, 1.5, 3.2} {
		scaled := must(t)(shape.Load(w, factor, 1))
		checkScaled(t, w, scaled, factor)
		before := len(lower)
		for _, app := range scaled.Apps {
			lower[app.ID] = true
		}
		if len(lower) != len(scaled.Apps) || len(lower) == before {
			t.Errorf("a load of %v does not just add to the one below it", factor)
		}
	}
	if w.Digest() != digest {
		t.Error("the original changed")
	}
}

func TestResampleKeepsTheDailyShape(t *testing.T) {
	w := day(t)
	checkScaled(t, w, must(t)(shape.Resample(w, 5*24*hour, 1)), 5)
}

func TestWorkflowsAreCopiedWholeAndCutCleanly(t *testing.T) {
	w := must(t)(traces.New([]traces.App{{ID: "a"}, {ID: "b", SubmitMs: hour, AfterApps: []string{"a"}}, {ID: "c", SubmitMs: 2 * hour, ParentApp: "b"}}))
	if got := links(must(t)(shape.Load(w, 2, 1))); got != "b+1<a+1@0 b<a@0" {
		t.Errorf("doubled: %s", got)
	}
	window := must(t)(shape.Window(w, 2*hour, 3*hour))
	if links(window) != links(w) || window.Counts(&window.Apps[1]) || !window.Counts(&window.Apps[2]) {
		t.Errorf("window: %+v", window)
	}
}

func links(w *traces.Workload) string {
	var all []string
	for _, app := range w.Apps {
		for _, id := range app.AfterApps {
			all = append(all, fmt.Sprintf("%s<%s@%d", app.ID, id, app.ThinkMs))
		}
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func TestInferWorkflows(t *testing.T) {
	ran := func(id, user string, submitS, finishS int64, state string) traces.App {
		return traces.App{ID: id, User: user, SubmitMs: 1000 * submitS, Recorded: &traces.Recorded{FinishMs: new(1000 * finishS), State: state}}
	}
	w := must(t)(traces.New([]traces.App{
		ran("a1", "ann", 0, 100, "FINISHED"), ran("a2", "ann", 102, 200, "FINISHED"), ran("a3", "ann", 230, 300, "FINISHED"),
		ran("overlaps", "ann", 50, 1000, "FINISHED"), ran("late", "ann", 331, 400, "FAILED"), ran("retry", "ann", 401, 500, "FINISHED"),
		ran("b1", "bob", 101, 150, "FINISHED"), ran("b2", "bob", 150, 160, "FINISHED"), ran("second", "bob", 151, 170, "FINISHED"),
	}))
	linked, chains, n := shape.InferWorkflows(w)
	if got := links(must(t)(linked, nil)); got != "a2<a1@2000 a3<a2@30000 b2<b1@0" || chains != 2 || n != 3 || links(w) != "" {
		t.Errorf("%d chains, %d links: %s", chains, n, got)
	}
}
