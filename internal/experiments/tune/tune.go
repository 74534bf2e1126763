// Package tune searches for the fewest changes to a configuration that meet some targets, or for the cheapest autoscaling policy that does.
package tune

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"yarnsim/config"
	"yarnsim/internal/experiments"
	"yarnsim/internal/experiments/climb"
	"yarnsim/internal/experiments/runs"
	"yarnsim/internal/files/outdir"
	"yarnsim/internal/hadoopconf/confedit"
	"yarnsim/results"
	"yarnsim/traces"
	"yarnsim/traces/shape"
)

// A Question is what to tune. Its Inputs have the configuration and the targets.
type Question struct {
	experiments.Setup
	// Pins name what must not change: a queue, a setting, or its last word. * stands for any text.
	Pins []string
	// MaxChanges bounds how many values may change; for Tune, 0 means 4.
	MaxChanges int

	Progress func(runs int, trying string)
}

// An Answer is the best changes that were found, and their effect on the part of the trace that the search did not see.
type Answer struct {
	results.Basis
	Met bool `json:"met"`
	// CannotTell says that the targets are not met, but are missed under only one of the workloads that fit the totals.
	CannotTell bool             `json:"cannot_tell,omitempty"`
	Changes    []results.Change `json:"changes"`
	// Diff is empty if it would have to show more of a file than a run needs. Apply always makes the changes.
	Diff  string         `json:"diff"`
	Apply confedit.HowTo `json:"apply"`
	// Searched and Judged say which parts of the trace those were. They are the same if it was used whole.
	Searched    string        `json:"searched"`
	Judged      string        `json:"judged"`
	MetInSearch bool          `json:"met_in_search"`
	Before      *results.Runs `json:"before"`
	After       *results.Runs `json:"after"`
	Runs        int           `json:"runs"`
	// Nodes is the size of the cluster if an export gave it, since Hadoop's files cannot.
	Nodes int `json:"nodes,omitempty"`
	table runs.Table
}

type tuner struct {
	Question
	targets []results.Target
	files   *confedit.Files
	answer  *Answer
	asked   config.Inputs // before the size of the cluster is fixed

}

// Tune answers the question.
func (q Question) Tune(ctx context.Context) (*Answer, error) {
	q.Inputs.TasksCompute = true
	t := &tuner{Question: q, asked: q.Inputs, answer: &Answer{Changes: []results.Change{}, table: runs.Table{Keys: climb.Keys, Targets: q.Inputs.Targets}}}
	if err := t.open(); err != nil {
		return nil, err
	}
	dir, err := outdir.BeginOrScratch(q.Out, q.Inputs.Conf)
	if err != nil {
		return nil, err
	}
	defer dir.Discard()
	if err := t.tune(ctx, dir); err != nil {
		return nil, err
	}
	a := t.answer
	a.Basis = q.Basis(a.Warnings)
	a.Runs = len(a.table.Rows)
	if q.Out == "" {
		return a, nil
	}
	return a, a.table.Write(dir, q.Tables, a.Report(q.Command), a)
}

func (t *tuner) open() (err error) {
	t.targets, err = results.ParseTargets(t.Inputs.Targets)
	if err != nil {
		return err
	}
	scenario, err := t.Inputs.Resolve(t.Workload)
	if err != nil {
		return err
	}
	if scenario.Scheduler != "capacity" && scenario.Scheduler != "fair" {
		return fmt.Errorf("the %s scheduler has no queues to tune; use capacity or fair", scenario.Scheduler)
	}
	t.Inputs = t.Inputs.OnClusterOf(scenario) // an assumed cluster must not follow the part of the trace
	t.MaxChanges = cmp.Or(t.MaxChanges, 4)
	t.files = confedit.Open(t.Inputs.Conf, scenario.Hadoop)
	return nil
}

func (t *tuner) tune(ctx context.Context, dir *outdir.Dir) error {
	searched, judged, err := t.split(ctx)
	if err != nil {
		return err
	}
	if err := t.checkPins(slices.Concat(searched.start.Summaries[0].Queues, judged.start.Summaries[0].Queues)); err != nil {
		return err
	}
	if err := t.try(ctx, searched, judged, dir); err != nil {
		return err
	}
	a := t.answer
	for searches := 1; t.Days != nil && a.MetInSearch && !a.Met && searches < mostSearches; searches++ {
		searched, err = t.withDecidingDays(ctx, a.After, searched.Runner.Days)
		if err == nil {
			err = t.try(ctx, searched, judged, dir)
		}
		if err != nil {
			return err
		}
	}
	if err := t.writeChanges(dir); err != nil {
		return err
	}
	a.Warnings = append(runs.Warnings(&searched.start.Runs, a.Before, a.After), a.Warnings...)
	return nil
}

// try searches one part, and judges the configuration that it writes on the other.
func (t *tuner) try(ctx context.Context, searched, judged part, dir *outdir.Dir) error {
	best, err := t.search(ctx, searched)
	if err != nil {
		return err
	}
	a := t.answer
	a.Searched, a.Judged, a.Before = searched.Part, judged.Part, &judged.start.Runs
	a.Changes = append([]results.Change{}, best.Changes...)
	a.MetInSearch = best.TargetsMet()
	conf := dir.Path("conf")
	if err := cmp.Or(os.RemoveAll(conf), t.writeConf(conf)); err != nil {
		return err
	}
	written := t.Inputs
	written.Conf, written.Properties = conf, maps.Clone(written.Properties)
	delete(written.Properties, config.WithBehavioursKey) // the files have these, with any that assumed queues need
	delete(written.Properties, config.WithoutBehavioursKey)
	a.After, err = judged.RunOne(ctx, "as written", written)
	if err != nil {
		return fmt.Errorf("the changed files do not load: %w", err)
	}
	a.Before.Name, a.After.Name, a.Met = "before", "after", a.After.TargetsMet() && (a.MetInSearch || t.Days != nil)
	a.CannotTell = !a.Met && max(a.After.Ruling(), best.Ruling()) == results.CannotTell
	runs.Relocate(a.After, conf, filepath.Join(cmp.Or(t.Out, "."), "conf"))
	return nil
}

// writeConf writes what a run with the changes needs.
func (t *tuner) writeConf(conf string) error {
	scenario, err := climb.With(t.Inputs, t.answer.Changes).Resolve(t.Workload)
	if err != nil {
		return err
	}
	if err := confedit.WriteNeeded(conf, &scenario.Scenario); err != nil {
		return err
	}
	if err := confedit.WriteRelease(conf, scenario.Release); err != nil {
		return err
	}
	if scenario.HasOwnFiles() {
		t.answer.Warnings = append(t.answer.Warnings, "the changes were tried in all sub-clusters, and the script makes them only in the shared files; "+
			"make them too in the files under "+config.SubClustersFolder+" that replace those")
	}
	again := t.asked
	again.Conf = conf
	written, err := again.Resolve(t.Workload)
	if err != nil {
		return fmt.Errorf("the changed files do not load: %w", err)
	}
	if len(written.Nodes) != len(scenario.Nodes) {
		t.answer.Nodes = len(scenario.Nodes)
	}
	return nil
}

// writeChanges writes the script that changes the real files, and the diff if there can be one.
func (t *tuner) writeChanges(dir *outdir.Dir) (err error) {
	a := t.answer
	for _, change := range a.Changes {
		if err := t.files.Set(change.Setting, change.To); err != nil {
			return err
		}
	}
	a.Apply, err = t.files.WriteScript(dir.Path(confedit.ScriptFile), t.Out, t.Inputs.Properties)
	if err != nil {
		return err
	}
	diff, ok := t.files.Diff()
	if !ok {
		return nil
	}
	a.Diff = diff
	return os.WriteFile(dir.Path("changes.diff"), []byte(diff), 0o666)
}

// A part is some of the trace, and how it fares unchanged.
type part struct {
	*climb.Climber
	start *climb.State
	burst *experiments.Burst
	// milder has the smaller values of a move that was tried, by the flags of its first change.
	milder map[string][]climb.Move
}

func (t *tuner) begin(ctx context.Context, name string, workload *traces.Workload, days []shape.Day) (part, error) {
	c := &climb.Climber{Runner: experiments.Runner{Workload: workload, Seeds: t.Seeds, Days: days}, Start: t.Inputs, Score: shortfall,
		Table: &t.answer.table, Part: name, Progress: t.Progress}
	states, err := c.Try(ctx, nil)
	if err != nil {
		return part{}, err
	}
	if days != nil { // the evidence is of the first
		workload = days[0].Of(workload)
	}
	burst := &experiments.Burst{Workload: workload, Inputs: t.Inputs, Result: states[0].Result}
	return part{c, states[0], burst, map[string][]climb.Move{}}, nil
}
