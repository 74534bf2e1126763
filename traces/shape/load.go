package shape

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"yarnsim/internal/human"
	"yarnsim/traces"
)

const (
	maxLoad = 1000
	maxApps = 20_000_000
	// maxMoveMs is how far a copy may be from its original: enough that the two do not arrive
	// together, too little to blur the day's shape.
	maxMoveMs = 15 * 60_000
)

// Load returns a workload with factor times the applications. Above 1 it adds copies, each near its
// original in time; below 1 it leaves applications out. A workflow is copied or left out whole.
//
// The choice is spread evenly over the sizes, so that the work grows by about the same factor even if a
// few applications hold most of it. With one seed, a higher factor only adds to what a lower one gives.
func Load(w *traces.Workload, factor float64, seed uint64) (*traces.Workload, error) {
	if !(factor > 0 && factor <= maxLoad) {
		return nil, fmt.Errorf("the load is %v; write a factor above 0 and up to %d, such as 1.5", factor, maxLoad)
	}
	if factor == 1 || len(w.Apps) == 0 {
		return w, nil
	}
	if factor*float64(len(w.Apps)) > maxApps {
		return nil, fmt.Errorf("a load of %v makes more than %s applications, which is the limit", factor, human.Count(maxApps))
	}
	flows := workflows(w.Apps)
	scaled := *w
	scaled.Apps = nil
	mark := copyMark(w.Apps)
	for layer := 0; float64(layer) < factor; layer++ {
		random := rand.New(rand.NewPCG(seed, uint64(layer)))
		chosen := choose(len(flows), factor-float64(layer), random)
		if layer == 0 {
			scaled.Apps = originals(w.Apps, flows, chosen)
			continue
		}
		for i, flow := range flows {
			if moveMs := move(w, w.Apps[flow.apps[0]].SubmitMs, random); chosen[i] {
				for _, app := range flow.apps {
					scaled.Apps = append(scaled.Apps, copyOf(w.Apps[app], fmt.Sprint(mark, layer), moveMs))
				}
			}
		}
	}
	if len(scaled.Apps) == 0 {
		return nil, fmt.Errorf("a load of %v leaves none of the trace's %s", factor, human.Plural(len(w.Apps), "application"))
	}
	slices.SortStableFunc(scaled.Apps, func(a, b traces.App) int { return cmp.Compare(a.SubmitMs, b.SubmitMs) })
	return &scaled, nil
}

// choose picks about share of n places. Steps of the golden ratio spread them evenly over any run of places.
func choose(n int, share float64, random *rand.Rand) []bool {
	const goldenStep = 0x9E3779B97F4A7C15
	chosen, position := make([]bool, n), random.Uint64()
	for i := range chosen {
		position += goldenStep
		chosen[i] = math.Ldexp(float64(position>>11), -53) < share
	}
	return chosen
}

// originals keeps the trace's order, which breaks ties between submissions.
func originals(apps []traces.App, flows []workflow, chosen []bool) (kept []traces.App) {
	var positions []int
	for i, flow := range flows {
		if chosen[i] {
			positions = append(positions, flow.apps...)
		}
	}
	slices.Sort(positions)
	for _, i := range positions {
		kept = append(kept, apps[i])
	}
	return kept
}

// move draws how much later than submitMs a copy comes. It stays within the trace's span.
func move(w *traces.Workload, submitMs int64, random *rand.Rand) int64 {
	first, last := w.Apps[0].SubmitMs, w.Apps[len(w.Apps)-1].SubmitMs
	earliest, latest := max(first, submitMs-maxMoveMs), min(last, submitMs+maxMoveMs)
	return earliest + random.Int64N(latest-earliest+1) - submitMs
}

// copyMark returns what to put between an id and the number of its copy, so that no id comes twice.
func copyMark(apps []traces.App) string {
	mark := "+"
	for i := range apps {
		for strings.Contains(apps[i].ID, mark) {
			mark += "+"
		}
	}
	return mark
}

func copyOf(app traces.App, suffix string, moveMs int64) traces.App {
	app.Recorded = nil // the copy never ran
	app = app.Shifted(moveMs)
	app.ID += suffix
	if app.ParentApp != "" {
		app.ParentApp += suffix
	}
	app.AfterApps = slices.Clone(app.AfterApps)
	for i := range app.AfterApps {
		app.AfterApps[i] += suffix
	}
	return app
}

// A workflow is applications that are linked to each other, or one that stands alone.
type workflow struct {
	apps []int // positions in the workload, rising
	work float64
}

// workflows returns the workflows by queue, and within a queue from the least work to the most.
func workflows(apps []traces.App) []workflow {
	index, leader := make(map[string]int, len(apps)), make([]int, len(apps))
	for i := range apps {
		index[apps[i].ID], leader[i] = i, i
	}
	find := func(i int) int {
		for leader[i] != i {
			leader[i] = leader[leader[i]]
			i = leader[i]
		}
		return i
	}
	for i := range apps {
		for _, id := range append([]string{apps[i].ParentApp}, apps[i].AfterApps...) {
			if other, linked := index[id]; linked {
				a, b := find(i), find(other)
				leader[max(a, b)] = min(a, b)
			}
		}
	}
	flows := make([]workflow, len(apps))
	for i := range apps {
		flow := &flows[find(i)]
		flow.apps = append(flow.apps, i)
		flow.work += apps[i].MemoryTime()
	}
	flows = slices.DeleteFunc(flows, func(flow workflow) bool { return flow.apps == nil })
	slices.SortStableFunc(flows, func(a, b workflow) int {
		return cmp.Or(cmp.Compare(apps[a.apps[0]].Queue, apps[b.apps[0]].Queue), cmp.Compare(a.work, b.work))
	})
	return flows
}
