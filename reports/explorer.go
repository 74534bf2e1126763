package reports

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/results"
	"yarnsim/sim"
)

// The files explorer*.go pack a result for the views that follow a range of time in the browser.
// internal/web/front/src/run/data.ts says what each field means.

// These bounds keep a report small enough to mail and quick to open. The runs of a comparison share them.
const (
	queueBytes   = 2_000_000
	sampledApps  = 80_000
	reportEvents = 1_500
	reportSizes  = 5_000
	heatRows     = 100
)

type packedRun struct {
	Name        string   `json:"name"`
	Origin      int64    `json:"origin"`
	End         sim.Time `json:"end"`
	Interval    sim.Time `json:"interval"`
	MeasureFrom sim.Time `json:"measureFrom"`
	KeepsSpans  bool     `json:"keepsSpans"`
	Resources   []string `json:"resources"`

	Sizes  []int64           `json:"sizes,omitempty"`
	Queues []json.RawMessage `json:"queues,omitempty"`
	Nodes  *packedNodes      `json:"nodes,omitempty"`
	Events []results.Event   `json:"events,omitempty"`

	*legend
	Apps    []json.RawMessage `json:"apps,omitempty"`
	Rest    []packedApp       `json:"rest,omitempty"`
	Sample  *packedSample     `json:"sample,omitempty"`
	LeftOut []string          `json:"leftOut,omitempty"`
}

// Explorer is the part of a page that shows some runs of one workload over any range of time.
func Explorer(runs []results.Runs) *Page { return mailed.explorer(runs) }

func (most bounds) explorer(runs []results.Runs) *Page {
	// All list the same applications: those that lose most against the first run, and then those that stand out in any.
	var losers, others [][]string
	for i := range runs {
		if i > 0 {
			losers = append(losers, worstLosers(&runs[0], &runs[i]))
		}
		others = append(others, byInterest(runs[i].Result))
	}
	order := append(inTurns(losers...), inTurns(others...)...)
	var packed []*packedRun
	for _, run := range runs {
		packed = append(packed, most.packRun(run.Name, run.Result, order, len(runs)))
	}
	p := &Page{}
	p.Explore(packed)
	return p
}

// packRun takes the applications with some ids, in that order, for as long as they fit in a run's share of the bounds.
func (most bounds) packRun(name string, r *results.Result, order []string, sharers int) *packedRun {
	s := &r.Summary
	run := &packedRun{Name: name, Origin: s.OriginMs, End: s.End, Interval: s.Interval, MeasureFrom: s.MeasureFrom,
		KeepsSpans: s.KeepsSpans, Resources: s.Resources, legend: newLegend(r)}
	if sharers == 1 {
		run.Nodes = packNodes(r)
	}
	run.packSizes(r, reportSizes/sharers)
	used := run.packQueues(r, queueBytes/sharers)
	run.packEvents(r.Events, reportEvents/sharers)
	used += len(encode(run.Events)) + len(encode(run.Sizes))
	if rest := run.packApps(r, order, most.runBytes/sharers-used); len(rest) > 0 {
		run.packRest(r, rest, sharers)
	}
	return run
}

// encode is for what has no value that JSON lacks.
func encode(value any) json.RawMessage {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}

// packColumns keeps one value of a column that never moves, as most limits are.
func packColumns(columns map[string][]float64) map[string]page.Floats {
	packed := map[string]page.Floats{}
	for name, values := range columns {
		if len(values) > 0 && slices.Min(values) == slices.Max(values) {
			values = values[:1]
		}
		packed[name] = values
	}
	return packed
}

// packSizes writes rows of: the time since the row before, the nodes that are active and paid for, and then both amounts of each resource.
func (run *packedRun) packSizes(r *results.Result, most int) {
	var step, latest sim.Time
	if len(r.Sizes) > most {
		step = r.Summary.End/sim.Time(most) + 1
		run.leaveOut("It has the cluster's size once in each %s.", human.Duration(step))
	}
	for i, size := range r.Sizes {
		if step > 0 && i+1 < len(r.Sizes) && r.Sizes[i+1].Time/step == size.Time/step {
			continue
		}
		run.Sizes = append(run.Sizes, int64(size.Time-latest), size.ActiveNodes, size.PaidNodes)
		for resource := range r.Summary.Resources {
			run.Sizes = append(run.Sizes, size.Active.Amount(resource), size.Paid.Amount(resource))
		}
		latest = size.Time
	}
}

// packQueues begins with the root, and goes on from the longest wait down. It returns the bytes that they take.
func (run *packedRun) packQueues(r *results.Result, budget int) (used int) {
	s := &r.Summary
	var busy []int
	for i := range r.Timeline.Queues {
		if q := &s.Queues[i]; i == 0 || q.Apps > 0 || q.Utilisation[s.Resources[0]] > 0 {
			busy = append(busy, i)
		}
	}
	slices.SortStableFunc(busy, func(a, b int) int {
		return cmp.Or(cmp.Compare(min(a, 1), min(b, 1)), longestWaitFirst(&s.Queues[a], &s.Queues[b]))
	})
	for _, i := range busy {
		if used > budget || s.Queues[i].NoTimeline {
			continue
		}
		columns := map[string][]float64{"used_memory_mb_peak": r.Timeline.Queues[i].Columns["used_memory_mb_peak"]}
		for _, resource := range s.Resources {
			for _, name := range []string{"used_%s_mean", "pending_%s_mean", "reserved_%s_mean", "guarantee_%s", "maximum_%s"} {
				if values := r.Timeline.Queues[i].Columns[fmt.Sprintf(name, resource)]; values != nil {
					columns[fmt.Sprintf(name, resource)] = values
				}
			}
		}
		run.Queues = append(run.Queues, encode(map[string]any{"name": s.Queues[i].Queue, "columns": packColumns(columns)}))
		used += len(run.Queues[len(run.Queues)-1])
	}
	if len(run.Queues) < len(busy) {
		run.leaveOut("It has the guarantee and the maximum of the %s of %s that waited longest.", human.Count(len(run.Queues)), human.Plural(len(busy), "queue"))
	}
	return used
}

func (run *packedRun) leaveOut(format string, args ...any) {
	run.LeftOut = append(run.LeftOut, fmt.Sprintf(format, args...))
}

// packEvents keeps refreshes before all else, and then what hit most.
func (run *packedRun) packEvents(events []results.Event, most int) {
	run.Events = slices.Clone(events)
	if len(events) <= most {
		return
	}
	slices.SortStableFunc(run.Events, func(a, b results.Event) int {
		return cmp.Or(cmp.Compare(len(b.Queues), len(a.Queues)), cmp.Compare(b.Containers, a.Containers), cmp.Compare(b.Nodes, a.Nodes))
	})
	run.Events = run.Events[:most]
	slices.SortStableFunc(run.Events, func(a, b results.Event) int { return cmp.Compare(a.Struck, b.Struck) })
	run.leaveOut("It has the %s of %s that hit most. The events table has them all.", human.Count(most), human.Plural(len(events), "event"))
}

type packedNodes struct {
	Rows []string `json:"rows"`
	// Percents has a series for each row: of memory, and then of vcores.
	Percents [2][]page.Floats `json:"percents"`
}

func packNodes(r *results.Result) *packedNodes {
	timeline := &r.Timeline
	if len(timeline.Nodes) == 0 {
		return nil
	}
	nodes := &packedNodes{}
	for groups := range slices.Chunk(timeline.Nodes, divideUp(len(timeline.Nodes), heatRows)) {
		name := groups[0].First
		if len(groups) > 1 || groups[0].Nodes > 1 {
			name += " to " + groups[len(groups)-1].Last
		}
		nodes.Rows = append(nodes.Rows, name)
		var memory, vcores [][]float64
		for _, group := range groups {
			memory, vcores = append(memory, group.Utilisation), append(vcores, group.VCores)
		}
		nodes.Percents[0] = append(nodes.Percents[0], meanPercents(memory))
		nodes.Percents[1] = append(nodes.Percents[1], meanPercents(vcores))
	}
	return nodes
}

// meanPercents joins some series of shares. It leaves out the intervals in which
// a group had no active node, and has NaN where there are no others.
func meanPercents(series [][]float64) (percents page.Floats) {
	for interval := range series[0] {
		var sum, count float64
		for _, shares := range series {
			if !math.IsNaN(shares[interval]) {
				sum += shares[interval]
				count++
			}
		}
		percents = append(percents, math.Round(100*sum/count))
	}
	return percents
}

func divideUp(n, divisor int) int { return (n + divisor - 1) / divisor }
