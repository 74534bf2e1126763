// Package odds runs one scenario on many drawn days, and says how likely its targets are to be met.
package odds

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/stat"

	"yarnsim/internal/experiments"
	"yarnsim/internal/experiments/runs"
	"yarnsim/internal/files/outdir"
	"yarnsim/results"
)

// A Question is a scenario, and the Days to run it on.
type Question struct {
	experiments.Setup
	Progress func(done float64, runs int)
}

// An Answer is how the days went.
type Answer struct {
	results.Basis
	Days int `json:"days"`
	// Targets has the verdict that decides each, with its odds.
	Targets     []Target   `json:"targets"`
	Queues      []Queue    `json:"queues"`
	Rows        []runs.Row `json:"rows"`
	Assumptions []string   `json:"assumptions"`
	runs        results.Runs
}

// A Target is a verdict over all the days.
type Target struct {
	results.Verdict
	Spread *Spread `json:"spread"`
	// MissedOn lists the days on which it is not met, the worst first.
	MissedOn []int `json:"missed_on"`
}

// A Queue is a leaf, or "root" for all the work.
type Queue struct {
	Queue       string  `json:"queue"`
	Apps        *Spread `json:"apps"`
	Incomplete  *Spread `json:"incomplete"`
	StartP95    *Spread `json:"start_p95_ms"`
	DurationP95 *Spread `json:"duration_p95_ms"`
}

// A Spread is how a figure differs between the days that have it. It is nil if none has.
type Spread struct {
	Least  float64 `json:"least"`
	Median float64 `json:"median"`
	Most   float64 `json:"most"`
}

func spreadOf(values []float64) *Spread {
	if len(values) == 0 {
		return nil
	}
	slices.Sort(values)
	return &Spread{values[0], stat.Quantile(0.5, stat.Empirical, values, nil), values[len(values)-1]}
}

// Run answers the question.
func (q Question) Run(ctx context.Context) (*Answer, error) {
	dir, err := outdir.BeginOrScratch(q.Out, q.Inputs.Conf)
	if err != nil {
		return nil, err
	}
	defer dir.Discard()
	runner := q.Runner()
	runner.SummariesOnly, runner.Progress = true, q.Progress
	all, err := runner.RunAll(ctx, []experiments.Variant{{Inputs: q.Inputs}})
	if err != nil {
		return nil, err
	}
	days := all[0]
	a := &Answer{Basis: q.Basis(runs.Warnings(&days)), Days: len(q.Days), Targets: []Target{}, Queues: queuesOf(days.Summaries),
		Assumptions: days.Summaries[0].Assumptions, runs: days}
	for _, verdicts := range days.Verdicts() {
		a.Targets = append(a.Targets, targetOf(verdicts))
	}
	for _, s := range days.Summaries {
		a.Rows = append(a.Rows, runs.Of(s))
	}
	if q.Out == "" {
		return a, nil
	}
	report := a.Page()
	runs.AddCommand(report, q.Command)
	table := runs.Table{Targets: q.Inputs.Targets, Rows: a.Rows}
	return a, table.Write(dir, q.Tables, report, a)
}

// Ruling returns the worst of the targets'.
func (a *Answer) Ruling() results.Ruling { return a.runs.Ruling() }

func targetOf(verdicts []results.Verdict) Target {
	t := Target{Verdict: results.Overall(verdicts), MissedOn: []int{}}
	ranked, _ := results.Ranked(verdicts)
	var values []float64
	for _, v := range slices.Backward(ranked) {
		if v.Value != nil {
			values = append(values, *v.Value)
		}
		if !v.Met {
			t.MissedOn = append(t.MissedOn, v.Day)
		}
	}
	t.Spread = spreadOf(values)
	return t
}

// queuesOf puts the whole cluster last.
func queuesOf(days []*results.Summary) (queues []Queue) {
	var names []string
	byName := map[string][]*results.Stats{}
	for _, day := range days {
		for i := range day.Queues {
			if q := &day.Queues[i]; q.Leaf && q.Apps > 0 {
				names, byName[q.Queue] = append(names, q.Queue), append(byName[q.Queue], &q.Stats)
			}
		}
		byName[wholeCluster] = append(byName[wholeCluster], &day.Totals)
	}
	slices.Sort(names)
	for _, name := range append(slices.Compact(names), wholeCluster) {
		queues = append(queues, queueOf(name, byName[name]))
	}
	return queues
}

const wholeCluster = "root"

func queueOf(name string, days []*results.Stats) Queue {
	var apps, incomplete, starts, durations []float64
	for _, day := range days {
		apps, incomplete = append(apps, float64(day.Apps)), append(incomplete, float64(day.Incomplete()))
		if day.Start.Count > 0 {
			starts = append(starts, day.Start.P95)
		}
		if day.Duration.Count > 0 {
			durations = append(durations, day.Duration.P95)
		}
	}
	return Queue{name, spreadOf(apps), spreadOf(incomplete), spreadOf(starts), spreadOf(durations)}
}
