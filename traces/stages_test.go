package traces

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAStageWaitsForWhatItsEmptyParentsWaitedFor(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var app App
		want := map[string][]string{}
		passesOn := map[string][]string{} // a stage itself if it has tasks, or else what it waits for
		for i := range 12 {
			row := Tasks{Stage: fmt.Sprint("s", i), Count: random.Int32N(2)}
			waitsFor := map[string]bool{}
			for earlier := range i {
				if random.IntN(4) > 0 {
					continue
				}
				name := fmt.Sprint("s", earlier)
				row.After = append(row.After, name)
				for _, parent := range passesOn[name] {
					waitsFor[parent] = true
				}
			}
			want[row.Stage] = slices.Sorted(maps.Keys(waitsFor))
			passesOn[row.Stage] = want[row.Stage]
			if row.Count > 0 {
				passesOn[row.Stage] = []string{row.Stage}
			}
			app.Tasks = append(app.Tasks, row, Tasks{Stage: row.Stage, Count: row.Count})
		}
		random.Shuffle(len(app.Tasks), func(i, j int) { app.Tasks[i], app.Tasks[j] = app.Tasks[j], app.Tasks[i] })
		if _, err := app.linkStages(); err != nil {
			t.Fatal(err)
		}
		for _, row := range app.Tasks {
			if !slices.Equal(slices.Sorted(slices.Values(row.After)), want[row.Stage]) {
				t.Fatalf("%s waits for %v, want %v", row.Stage, row.After, want[row.Stage])
			}
		}
	}
}
