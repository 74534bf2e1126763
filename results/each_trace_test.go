package results

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"yarnsim/internal/files/table"
)

// overTraces has a trace for each mean duration, in which a mean of 0 stands for no figure.
func overTraces(name string, means ...float64) Runs {
	runs := Runs{Name: name, Result: &Result{}}
	for i, mean := range means {
		s := &Summary{Resources: []string{memoryMB, vcores}, Seed: 7}
		s.Inputs.Trace.Paths = []string{fmt.Sprint("trace", i)}
		s.Totals.Duration = Distribution{Count: int(min(1, mean)), Mean: mean}
		runs.Summaries = append(runs.Summaries, s)
		if i > 0 {
			runs.LaterApps = append(runs.LaterApps, []AppTime{{ID: "a", Queue: "root.q", Duration: mean}})
		}
	}
	return runs
}

func TestTracesArePairedAndOneWithoutAFigureIsLeftOut(t *testing.T) {
	c := &Comparison{Runs: []Runs{overTraces("old", 100, 1000, 500, 10_000), overTraces("new", 91, 990, 0, 9989)}}
	c.Review()
	old, now := c.Runs[0].Paired["duration_mean_ms"], c.Runs[1].Paired["duration_mean_ms"]
	if old.Difference != nil || old.N != 4 || now.N != 3 || now.Values[2] != nil || *now.Values[3] != 9989 || c.Traces[3] != "trace3" {
		t.Errorf("got %+v and %+v on %v", old, now, c.Traces)
	}
	const student = 4.302653 // for 95% and two degrees of freedom
	if d := now.Difference; d.N != 3 || d.Mean != -10 || math.Abs(d.Margin-student/math.Sqrt(3)) > 1e-5 {
		t.Errorf("differences of -9, -10 and -11 give %+v", d)
	}
}

func TestARowOfTheRepeatsNamesItsRun(t *testing.T) {
	days, seeds := overTraces("by day", 1, 2), overTraces("by seed", 1, 2)
	for _, runs := range []Runs{days, seeds} {
		runs.Summaries[1].Inputs = runs.Summaries[0].Inputs
	}
	days.Summaries[0].Day, days.Summaries[1].Day, seeds.Summaries[1].Seed = 1, 2, 8
	seeds.Result.Apps, seeds.Repeats, seeds.LaterApps = []App{{ID: "b", Queue: "root.r", WarmUp: true}}, [][]float64{{5}}, nil
	dir, c := t.TempDir(), &Comparison{Runs: []Runs{overTraces("by trace", 1, 2), days, seeds}}
	if err := c.writeRepeats(dir); err != nil {
		t.Fatal(err)
	}
	r, err := table.Open(filepath.Join(dir, repeatsFile))
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	var got []string
	for r.Next() {
		text := func(name string) string { return r.Text(r.Column(name)) }
		got = append(got, fmt.Sprintln(text("scenario"), text("trace"), r.IntOr(r.Column("seed"), -1), r.IntOr(r.Column("day"), -1),
			text("app_id"), text("queue"), r.Bool(r.Column("warm_up"))))
	}
	want := []string{"by trace trace1 7 -1 a root.q false\n", "by day trace0 7 2 a root.q false\n", "by seed trace0 8 -1 b root.r true\n"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
