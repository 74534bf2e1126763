package reports

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"yarnsim/internal/web/page"
	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/sim"
)

type packedApp struct {
	ID          string `json:"id"`
	Name        string `json:"name,omitempty"`
	Queue       string `json:"queue"`
	User        string `json:"user"`
	SubCluster  string `json:"subCluster,omitempty"`
	Type        string `json:"type,omitempty"`
	State       string `json:"state,omitempty"`
	Diagnostics string `json:"diagnostics,omitempty"`

	Times      [3]sim.Time `json:"times"`    // due, submitted, finished
	Measures   page.Floats `json:"measures"` // start, duration, slowdown, lateness
	Deadline   *sim.Time   `json:"deadline,omitempty"`
	Containers int64       `json:"containers,omitempty"`
	OwnShare   page.Float  `json:"ownShare,omitempty"`
	Failed     bool        `json:"failed,omitempty"`
	Misses     bool        `json:"misses,omitempty"`
	WarmUp     bool        `json:"warmUp,omitempty"`

	After       []string `json:"after,omitempty"`
	Parent      string   `json:"parent,omitempty"`
	EndedBy     string   `json:"endedBy,omitempty"`
	SubmittedBy string   `json:"submittedBy,omitempty"`
	AtItsEnd    bool     `json:"atItsEnd,omitempty"`

	Waits    []string `json:"waits,omitempty"`
	Spans    []int64  `json:"spans,omitempty"`
	Holdings []int64  `json:"holdings,omitempty"`
	Asks     []int64  `json:"asks,omitempty"`
	Episodes [][6]any `json:"episodes,omitempty"`
}

// byInterest returns the ids of all applications, twice: in turns, the one that suffered most and the largest.
func byInterest(r *results.Result) []string {
	largest := make([]*results.App, len(r.Apps))
	for i := range r.Apps {
		largest[i] = &r.Apps[i]
	}
	sufferers := r.BySuffering(largest, results.Always)
	slices.SortStableFunc(largest, func(a, b *results.App) int { return cmp.Compare(b.MemoryMBMs, a.MemoryMBMs) })
	ids := make([]string, 0, 2*len(largest))
	for i := range largest {
		ids = append(ids, sufferers[i].ID, largest[i].ID)
	}
	return ids
}

// worstLosers returns the ids of the applications that lose most by a change.
func worstLosers(before, after *results.Runs) (ids []string) {
	const most = 300
	_, lose := affected(before, after, grouping{byApp.kind, idOf})
	for _, shift := range first(lose, most) {
		ids = append(ids, shift.Name)
	}
	return ids
}

// inTurns takes the first of each list, then the second of each, and so on.
func inTurns(lists ...[]string) (all []string) {
	for i := 0; slices.ContainsFunc(lists, func(list []string) bool { return i < len(list) }); i++ {
		for _, list := range lists {
			if i < len(list) {
				all = append(all, list[i])
			}
		}
	}
	return all
}

// packApps returns the applications that it leaves out. The others keep the order of the workload.
func (run *packedRun) packApps(r *results.Result, order []string, budget int) (rest []*results.App) {
	positions := make(map[string]int, len(r.Apps))
	for i := range r.Apps {
		positions[r.Apps[i].ID] = i
	}
	packer := appPacker{legend: run.legend, workflows: r.Workflows(), misses: map[*results.App]bool{}}
	for _, a := range r.Missing(r.Select(nil)) {
		packer.misses[a] = true
	}
	packed := make([][]byte, len(r.Apps))
	for _, id := range order {
		i, known := positions[id]
		if budget < run.bytes {
			break
		} else if known && packed[i] == nil {
			packed[i] = encode(packer.pack(&r.Apps[i]))
			budget -= len(packed[i])
		}
	}
	for i, text := range packed {
		if text == nil {
			rest = append(rest, &r.Apps[i])
		} else {
			run.Apps = append(run.Apps, text)
		}
	}
	return rest
}

type appPacker struct {
	*legend
	workflows *results.Workflows
	misses    map[*results.App]bool
}

func (p *appPacker) pack(a *results.App) packedApp {
	r, step := p.result, p.workflows.StepFrom(a)
	app := packedApp{
		ID: a.ID, Name: fmt.Sprintf("%.200s", a.Name), Queue: a.Queue, User: a.User, SubCluster: a.SubCluster, Type: a.Type, State: a.State,
		Diagnostics: fmt.Sprintf("%.1000s", a.Diagnostics),
		Times:       [3]sim.Time{p.workflows.Due(a), a.Submitted, a.Finished},
		Measures:    page.Floats{figureOf(results.Start, a), figureOf(results.Duration, a), figureOf(results.Slowdown, a), figureOf(results.Lateness, a)},
		Deadline:    a.Deadline, Containers: a.Containers, OwnShare: page.Float(r.OwnShare(a)), Failed: r.HasFailed(a), Misses: p.misses[a], WarmUp: a.WarmUp,
		After: a.After, Parent: a.Parent, EndedBy: idOf(step.EndedBy), SubmittedBy: idOf(step.SubmittedBy), AtItsEnd: step.AtItsEnd,
		Holdings: p.packHoldings(a.Holdings), Asks: p.packHoldings(a.Asks),
	}
	var spans spanRows
	for _, span := range a.Spans {
		spans.add(p.part(span.Part), p.room(a, span.Part), span)
	}
	app.Spans = spans.cells
	for i := range a.Waits {
		if wait := &a.Waits[i]; wait.Cause != model.Heartbeat || wait.Open {
			app.Waits = append(app.Waits, "It "+waitSentence(wait, &r.Summary)+".")
		}
	}
	for _, e := range a.Episodes {
		app.Episodes = append(app.Episodes, [6]any{e.Kind, e.Name, e.From, e.Length(), e.Count, e.Struck})
	}
	return app
}

func idOf(a *results.App) string {
	if a == nil {
		return ""
	}
	return a.ID
}

// figureOf returns NaN for an application that has none.
func figureOf(m results.Measure, a *results.App) float64 {
	if value, ok := m.Of(a); ok {
		return value
	}
	return math.NaN()
}

// spanRows and packHoldings write rows one after the other. Each starts with its time since the start of the row before, which is short.
type spanRows struct {
	cells  []int64
	latest sim.Time
}

func (rows *spanRows) add(part, room int, span model.Span) {
	rows.cells = append(rows.cells, int64(span.From-rows.latest), int64(span.To-span.From), int64(span.To-span.From-span.Length), int64(part), int64(room))
	rows.latest = span.From
}

func (l *legend) packHoldings(holdings []model.Holding) (cells []int64) {
	var latest sim.Time
	for i := range holdings {
		h := &holdings[i]
		cells = append(cells, int64(h.From-latest), int64(h.To-h.From), int64(l.partition(h.Partition)), h.AMMB, h.IdleMB)
		for resource := range l.result.Summary.Resources {
			cells = append(cells, h.Held.Amount(resource))
		}
		latest = h.From
	}
	return cells
}
