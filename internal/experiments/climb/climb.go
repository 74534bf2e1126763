// Package climb searches among configurations, a few changed values at a time.
package climb

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"yarnsim/config"
	"yarnsim/internal/experiments"
	"yarnsim/internal/experiments/runs"
	"yarnsim/results"
)

// A Move is values that change together.
type Move []results.Change

// A State is a configuration that has been run. A lower score is better.
type State struct {
	Changes []results.Change // from the start
	Inputs  config.Inputs
	results.Runs
	Score float64
}

// A Climber runs the states that it is asked for, and none twice.
type Climber struct {
	Runner experiments.Runner
	Start  config.Inputs
	Score  func(*results.Runs) float64
	// Table gets a row for each run, under the keys Keys.
	Table    *runs.Table
	Part     string // the first of the keys
	Progress func(runs int, trying string)
	tried    map[string]bool
}

// Keys are the settings of a climb's rows.
var Keys = []string{"part", "changes"}

// After returns the changes from the start, once the move is made.
func (s *State) After(move Move) []results.Change {
	changes := results.LayOver(s.Changes, move)
	slices.SortStableFunc(changes, func(a, b results.Change) int { return cmp.Compare(a.Setting, b.Setting) })
	return changes
}

// With returns the inputs with some changes that hold for the whole cluster.
func With(in config.Inputs, changes []results.Change) config.Inputs {
	for _, change := range changes {
		in = in.With(change.Property(), change.To)
	}
	return in
}

// Forget lets Try run again what it has run before.
func (c *Climber) Forget() { c.tried = nil }

// Try runs the sets of changes that are new, and returns those that Hadoop would load, in their order.
// If the start itself cannot run, that is the error.
func (c *Climber) Try(ctx context.Context, sets ...[]results.Change) ([]*State, error) {
	if c.tried == nil {
		c.tried = map[string]bool{}
	}
	var states []*State
	var variants []experiments.Variant
	for _, changes := range sets {
		state, words := &State{Changes: changes, Inputs: With(c.Start, changes)}, []string{}
		for _, change := range changes {
			words = append(words, change.Setting+"="+change.To)
		}
		if name := strings.Join(words, "; "); !c.tried[name] {
			c.tried[name] = true
			states = append(states, state)
			variants = append(variants, experiments.Variant{Name: name, Inputs: state.Inputs})
		}
	}
	outcomes, err := c.Run(ctx, variants...)
	var loaded []*State
	for i, outcome := range outcomes {
		if outcome.Err == nil {
			states[i].Runs, states[i].Score = outcome.Runs, c.Score(&outcome.Runs)
			loaded = append(loaded, states[i])
		} else if len(states[i].Changes) == 0 {
			return nil, outcome.Err
		}
	}
	return loaded, err
}

// Run runs variants as they are, and adds their rows to the table.
func (c *Climber) Run(ctx context.Context, variants ...experiments.Variant) ([]experiments.Outcome, error) {
	runner, before := c.Runner, len(c.Table.Rows)
	if c.Progress != nil {
		runner.Progress = func(done float64, _ int) { c.Progress(before+int(done), c.Part) }
	}
	outcomes, err := runner.Run(ctx, variants)
	for i, outcome := range outcomes {
		if outcome.Err != nil {
			c.Table.Rows = append(c.Table.Rows, runs.Row{Settings: []string{c.Part, outcome.Name}, Seed: uint64(variants[i].Inputs.Seed), Error: outcome.Err.Error()})
		}
		for _, summary := range outcome.Summaries {
			c.Table.Rows = append(c.Table.Rows, runs.Of(summary, c.Part, outcome.Name))
		}
	}
	return outcomes, err
}

// RunOne is Run for one variant that must work.
func (c *Climber) RunOne(ctx context.Context, name string, in config.Inputs) (*results.Runs, error) {
	outcomes, err := c.Run(ctx, experiments.Variant{Name: name, Inputs: in})
	if err != nil {
		return nil, err
	}
	return &outcomes[0].Runs, outcomes[0].Err
}
