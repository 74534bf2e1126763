// Package tune searches for the fewest changes to a configuration that meet some targets.
package tune

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"yarnsim/config"
	"yarnsim/experiments"
	"yarnsim/internal/climb"
	"yarnsim/internal/confedit"
	"yarnsim/internal/knob"
	"yarnsim/internal/outdir"
	"yarnsim/internal/runs"
	"yarnsim/results"
	"yarnsim/traces"
)

// A Question is what to tune. Its Inputs have the configuration and the targets.
type Question struct {
	experiments.Setup
	// Pins name what must not change: a queue, a setting, or its last word. * stands for any text.
	Pins []string
	// MaxChanges bounds how many values may change; 0 means 4.
	MaxChanges int

	Progress func(runs int, trying string)
}

// An Answer is the best changes that were found, and their effect on the part of the trace that the search did not see.
type Answer struct {
	Met     bool             `json:"met"`
	Changes []results.Change `json:"changes"`
	Diff    string           `json:"diff"`
	// Searched and Judged say which parts of the trace those were. They are the same if it was used whole.
	Searched    string        `json:"searched"`
	Judged      string        `json:"judged"`
	MetInSearch bool          `json:"met_in_search"`
	Before      *results.Runs `json:"before"`
	After       *results.Runs `json:"after"`
	Runs        int           `json:"runs"`
	Warnings    []string      `json:"warnings"`
	table       runs.Table
}

type tuner struct {
	Question
	targets    []results.Target
	files      *confedit.Folder
	answer     *Answer
	considered []string // the settings of all moves, allowed or not
}

// Tune answers the question.
func (q Question) Tune(ctx context.Context) (*Answer, error) {
	t := &tuner{Question: q, answer: &Answer{Changes: []results.Change{}, table: runs.Table{Keys: climb.Keys, Targets: q.Inputs.Targets}}}
	if err := t.open(); err != nil {
		return nil, err
	}
	dir, err := outdir.BeginOrScratch(q.Out, q.Inputs.Conf)
	if err != nil {
		return nil, err
	}
	defer dir.Discard()
	if err := t.tune(ctx, dir.Path("conf")); err != nil {
		return nil, err
	}
	a := t.answer
	if a.Runs = len(a.table.Rows); q.Out == "" {
		return a, nil
	}
	if err := os.WriteFile(dir.Path("changes.diff"), []byte(a.Diff), 0o666); err != nil {
		return nil, err
	}
	return a, a.table.Write(dir, q.Tables, a.report(q.Command), a)
}

func (t *tuner) open() (err error) {
	if t.targets, err = results.ParseTargets(t.Inputs.Targets); err != nil {
		return err
	}
	scenario, err := t.Inputs.Resolve(t.Workload)
	if err != nil {
		return err
	}
	if scenario.Scheduler != "capacity" && scenario.Scheduler != "fair" {
		return fmt.Errorf("the %s scheduler has no queues to tune; use capacity or fair", scenario.Scheduler)
	}
	t.Inputs.Nodes = config.Count(len(scenario.Nodes)) // an assumed cluster must not follow the part of the trace
	t.MaxChanges = cmp.Or(t.MaxChanges, 4)
	t.files, err = confedit.Open(t.Inputs.Conf, scenario.Hadoop)
	return err
}

func (t *tuner) tune(ctx context.Context, conf string) error {
	searched, judged, err := t.split(ctx)
	if err != nil {
		return err
	}
	best, err := t.search(ctx, searched)
	if err != nil {
		return err
	}
	a := t.answer
	a.Searched, a.Judged, a.Before = searched.Part, judged.Part, &judged.start.Runs
	a.Changes, a.MetInSearch = append(a.Changes, best.Changes...), best.TargetsMet()
	if err := t.write(conf); err != nil {
		return err
	}
	written := t.Inputs
	written.Conf = conf
	if a.After, err = judged.RunOne(ctx, "as written", written); err != nil {
		return fmt.Errorf("the changed files do not load: %w", err)
	}
	a.Before.Name, a.After.Name, a.Met = "before", "after", a.After.TargetsMet() && a.MetInSearch
	a.Warnings = append([]string{}, slices.Concat(a.Before.Summaries[0].Warnings, t.files.Warnings, a.Warnings, t.idlePins())...)
	runs.Relocate(a.After, conf, filepath.Join(cmp.Or(t.Out, "."), "conf"))
	return nil
}

// write makes the changed files, and sees that they say what was searched for.
func (t *tuner) write(conf string) error {
	for _, change := range t.answer.Changes {
		if err := t.files.Set(change.Setting, change.To); err != nil {
			return err
		}
	}
	if t.answer.Diff = t.files.Diff(); t.answer.Diff == "" && len(t.answer.Changes) > 0 {
		return fmt.Errorf("%s cannot be changed in these files", t.answer.Changes[0].Setting)
	}
	if err := t.files.Write(conf); err != nil {
		return err
	}
	written := t.Inputs
	written.Conf = conf
	scenario, err := written.Resolve(t.Workload)
	if err != nil {
		return fmt.Errorf("the changed files do not load: %w", err)
	}
	for _, change := range t.answer.Changes {
		if now, _ := knob.Find(scenario.Hadoop, change.Setting); now.Value != change.To {
			return fmt.Errorf("%s is still %q after the change; see whether another file makes it final", change.Setting, now.Value)
		}
	}
	return nil
}

// A part is some of the trace, and how it fares unchanged.
type part struct {
	*climb.Climber
	start *climb.State
}

func (t *tuner) begin(ctx context.Context, name string, workload *traces.Workload) (part, error) {
	c := &climb.Climber{Runner: experiments.Runner{Workload: workload, Seeds: t.Seeds}, Start: t.Inputs, Score: shortfall,
		Table: &t.answer.table, Part: name, Progress: t.Progress}
	states, err := c.Try(ctx, nil)
	if err != nil {
		return part{}, err
	}
	return part{c, states[0]}, nil
}
