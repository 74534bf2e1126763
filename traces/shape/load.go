package shape

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/traces"
	"yarnsim/traces/workflow"
)

const (
	maxLoad = 1000
	maxApps = 20_000_000
	// maxMoveMs is how far a copy may be from its original: enough that the two do not arrive
	// together, too little to blur the day's shape.
	maxMoveMs = 15 * 60_000
	// tolerance is how far from the factor a queue's work may be without a word.
	tolerance = 0.02
)

// Load returns a workload with factor times the work, as memory times time, in each queue and on each side
// of the window's edges. Above 1 it adds copies, each near its original in time; below 1 it leaves
// applications out. A workflow keeps all its steps, and is made smaller where a whole one would be too much.
// With one seed, a higher factor only adds to what a lower one gives. LeftOut tells of a factor that was missed.
// If days are drawn from the workload, each of its days gets the factor.
func Load(w *traces.Workload, factor float64, seed uint64) (*traces.Workload, error) {
	if w.Drawn != "" && factor != 1 {
		return LoadBy(w, func(*traces.App) float64 { return factor })
	}
	scaled, err := load(w, factor, seed, copyMark(w.Apps))
	if err == nil && scaled != w && !countsAny(scaled) {
		return nil, fmt.Errorf("a load of %v leaves none of the trace's %s", factor, human.Plural(len(w.Apps), "application"))
	}
	return scaled, err
}

// load puts the mark in the ids of its copies.
func load(w *traces.Workload, factor float64, seed uint64, mark string) (*traces.Workload, error) {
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
	chooser := newChooser(w)
	scaled := *w
	for layer := 0; float64(layer) < factor; layer++ {
		portions := chooser.choose(factor-float64(layer), layer == 0, rand.New(rand.NewPCG(seed, uint64(2*layer))))
		if layer == 0 {
			scaled.Apps = originals(w.Apps, chooser.flows, portions)
			continue
		}
		scaled.CopyMark = cmp.Or(w.CopyMark, mark)
		moves := rand.New(rand.NewPCG(seed, uint64(2*layer+1)))
		for i, flow := range chooser.flows {
			moveMs := flow.move(w, moves)
			if portions[i] > 0 {
				scaled.Apps = flow.appendCopy(scaled.Apps, w.Apps, fmt.Sprint(mark, layer), moveMs, portions[i])
			}
		}
	}
	slices.SortStableFunc(scaled.Apps, func(a, b traces.App) int { return cmp.Compare(a.SubmitMs, b.SubmitMs) })
	countLinked(&scaled)
	sayWhatWasReached(&scaled, chooser.totals, factor)
	return &scaled, nil
}

// sayWhatWasReached names the queues whose counted work is not within the tolerance of the factor.
func sayWhatWasReached(scaled *traces.Workload, before map[account]float64, factor float64) {
	const mostNamed = 5
	after := workByAccount(scaled)
	var missed []string
	for _, a := range slices.SortedFunc(maps.Keys(before), account.compare) {
		reached := after[a] / before[a]
		if a.part == 0 && math.Abs(reached-factor) > tolerance {
			missed = append(missed, fmt.Sprintf("%.2f in %s", reached, a.queue))
		}
	}
	if more := len(missed) - mostNamed; more > 0 {
		missed = append(missed[:mostNamed], "and misses in "+human.Plural(more, "more queue"))
	}
	if len(missed) > 0 {
		leaveOut(scaled, "A load of %v is not reached in every queue, since the work does not divide that finely: it is %s.", factor, strings.Join(missed, ", "))
	}
}

// originals keeps the trace's order, which breaks ties between submissions.
func originals(apps []traces.App, flows []flow, portions []float64) (kept []traces.App) {
	byApp := make([]float64, len(apps))
	for i, flow := range flows {
		for _, app := range flow.apps {
			byApp[app] = portions[i]
		}
	}
	for i, portion := range byApp {
		if portion > 0 {
			kept = append(kept, thinned(apps[i], portion))
		}
	}
	return kept
}

// move draws how much later than the flow a copy comes. It stays within the trace's span, and no
// application crosses an edge of the window.
func (f flow) move(w *traces.Workload, random *rand.Rand) int64 {
	first, last, submitMs := w.Apps[0].SubmitMs, w.Apps[len(w.Apps)-1].SubmitMs, w.Apps[f.apps[0]].SubmitMs
	least, most := max(first-submitMs, -maxMoveMs), min(last-submitMs, maxMoveMs)
	for _, i := range f.apps {
		for _, edge := range [...]int64{w.MeasureFromMs, w.MeasureToMs} {
			if ahead := edge - w.Apps[i].SubmitMs; ahead > 0 {
				most = min(most, ahead-1)
			} else {
				least = max(least, ahead)
			}
		}
	}
	return least + random.Int64N(most-least+1)
}

// copyMark returns what to put between an id and the number of its copy, so that no id comes twice.
func copyMark(apps []traces.App) string { return markFor(apps, "+") }

// markFor repeats a sign until no id holds that.
func markFor(apps []traces.App, sign string) string {
	mark := sign
	for i := range apps {
		for strings.Contains(apps[i].ID, mark) {
			mark += sign
		}
	}
	return mark
}

// appendCopy copies a portion of the flow. A copy never ran, so it has no recorded times, except that a workflow needs
// its record to go on after a kill as the original did.
func (f flow) appendCopy(copies, apps []traces.App, suffix string, moveMs int64, portion float64) []traces.App {
	survivesKill := len(f.apps) > 1 && slices.ContainsFunc(f.apps, func(i int) bool { return apps[i].KilledMs != nil })
	for _, i := range f.apps {
		app := thinned(apps[i], portion)
		if !survivesKill {
			app.Recorded = doubtsOf(app.Recorded)
		}
		copies = append(copies, copyOf(app, suffix, moveMs))
	}
	return copies
}

// doubtsOf keeps what a record says of the tasks themselves: that they were estimated, or were still running.
func doubtsOf(record *traces.Recorded) *traces.Recorded {
	switch {
	case record.StillRunning():
		return record
	case record != nil && record.Estimated:
		return &traces.Recorded{Estimated: true, TotalsOnly: record.TotalsOnly}
	default:
		return nil
	}
}

func copyOf(app traces.App, suffix string, moveMs int64) traces.App {
	app = app.Shifted(moveMs)
	app.ID += suffix
	if app.ParentApp != "" {
		app.ParentApp += suffix
	}
	app.Reservation = app.Reservation.Renamed(func(name string) string { return name + suffix })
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
			f.work += workOf(&apps[i])
		}
		flows = append(flows, f)
	}
	slices.SortStableFunc(flows, func(a, b flow) int {
		return cmp.Or(cmp.Compare(apps[a.apps[0]].Queue, apps[b.apps[0]].Queue), cmp.Compare(a.work, b.work))
	})
	return flows
}
