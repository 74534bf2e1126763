package shape

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"yarnsim/internal/human"
	"yarnsim/internal/workflow"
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
	w = inTurn(w)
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
				scaled.Apps = flow.appendCopy(scaled.Apps, w.Apps, fmt.Sprint(mark, layer), moveMs)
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
func originals(apps []traces.App, flows []flow, chosen []bool) (kept []traces.App) {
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

// appendCopy copies the flow. A copy never ran, so it has no record, except that a workflow needs
// its record to go on after a kill as the original did.
func (f flow) appendCopy(copies, apps []traces.App, suffix string, moveMs int64) []traces.App {
	survivesKill := len(f.apps) > 1 && slices.ContainsFunc(f.apps, func(i int) bool { return apps[i].KilledMs != nil })
	for _, i := range f.apps {
		app := apps[i]
		if !survivesKill {
			app.Recorded = nil
		}
		copies = append(copies, copyOf(app, suffix, moveMs))
	}
	return copies
}

func copyOf(app traces.App, suffix string, moveMs int64) traces.App {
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

// A flow is applications that are linked to each other, or one that stands alone.
type flow struct {
	apps []int // positions in the workload, rising
	work float64
}

// workflows returns the flows by queue, and within a queue from the least work to the most.
func workflows(apps []traces.App) (flows []flow) {
	for _, members := range workflow.Of(apps).Workflows(len(apps)) {
		f := flow{apps: members}
		for _, i := range members {
			f.work += apps[i].MemoryTime()
		}
		flows = append(flows, f)
	}
	slices.SortStableFunc(flows, func(a, b flow) int {
		return cmp.Or(cmp.Compare(apps[a.apps[0]].Queue, apps[b.apps[0]].Queue), cmp.Compare(a.work, b.work))
	})
	return flows
}
