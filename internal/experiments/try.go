package experiments

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"yarnsim/internal/experiments/shortlist"
	"yarnsim/results"
)

// Try runs a result's workload again with each of the settings behind its longest waits changed, up
// and down. With an application it goes by that one's waits, and looks for what helps that one.
func (r Runner) Try(ctx context.Context, stored *results.Result, app *results.App) (*results.Advice, error) {
	if from := stored.Summary.Inputs.QueuesFrom; from != "" {
		return nil, fmt.Errorf("this run's queues were converted from the %s scheduler's, so there is no file to change; give it one of its own and run it again", from)
	}
	in := stored.Summary.Inputs.Located().Scenario
	in.TasksCompute = true
	scenario, err := in.Resolve(r.Workload)
	if err != nil {
		return nil, err
	}
	advice, apps := &results.Advice{Trials: []results.Trial{}}, stored.Select(nil)
	if app != nil {
		advice.Focus, apps = app.ID, []*results.App{app}
	}
	variants := []Variant{{Inputs: in}}
	for _, candidate := range shortlist.For(in, scenario, r.Workload, stored, apps) {
		variants = append(variants, Variant{Name: candidate.Flags, Inputs: candidate.Inputs})
		advice.Trials = append(advice.Trials, results.Trial{Change: candidate.Change})
	}
	outcomes, err := r.Run(ctx, variants)
	if err != nil {
		return nil, err
	} else if outcomes[0].Err != nil {
		return nil, outcomes[0].Err
	}
	advice.Before = outcomes[0].Runs
	advice.Basis = results.BasisOf(r.Workload, warningsOf(stored, outcomes))
	advice.Drifted, err = r.drifted(ctx, stored, advice.Before.Result)
	if err != nil {
		return nil, err
	}
	for i, outcome := range outcomes[1:] {
		judge(&advice.Trials[i], advice, outcome)
	}
	slices.SortStableFunc(advice.Trials, betterFirst)
	return advice, nil
}

// warningsOf returns those that hold for the trials, in which computing is no longer free.
func warningsOf(stored *results.Result, outcomes []Outcome) []string {
	warnings := slices.Concat(stored.Summary.Warnings, outcomes[0].Summaries[0].Warnings)
	for _, outcome := range outcomes {
		if outcome.Err == nil && slices.Contains(outcome.Summaries[0].Warnings, results.BusyCoresWarning) {
			warnings = append(warnings, results.BusyCoresWarning)
		}
	}
	return slices.DeleteFunc(warnings, func(warning string) bool { return warning == results.FreeComputingWarning })
}

// drifted reports whether the inputs have changed since a result was stored. A run in which tasks compute may differ for that reason alone.
func (r Runner) drifted(ctx context.Context, stored, again *results.Result) (bool, error) {
	if again.Summary.Totals.Duration == stored.Summary.Totals.Duration {
		return false, nil
	}
	plain, err := Runner{Workload: r.Workload, SummariesOnly: true}.RunAll(ctx, []Variant{{Inputs: stored.Summary.Inputs.Located().Scenario}})
	if err != nil {
		return false, err
	}
	return plain[0].Summaries[0].Totals.Duration != stored.Summary.Totals.Duration, nil
}

func judge(trial *results.Trial, advice *results.Advice, outcome Outcome) {
	if outcome.Err != nil {
		trial.Refused = outcome.Err.Error()
		return
	}
	trial.After = outcome.Runs
	inFocus := func(a *results.App) string {
		if advice.Focus == "" || a.ID == advice.Focus {
			return cmp.Or(advice.Focus, "all")
		}
		return ""
	}
	if shifts := results.Shifts(&advice.Before, &trial.After, inFocus); len(shifts) > 0 {
		trial.Effect = shifts[0]
	}
	trial.Helps = cmp.Or(
		cmp.Compare(incomplete(&advice.Before), incomplete(&trial.After)),
		cmp.Compare(missed(&advice.Before), missed(&trial.After)),
		trial.Effect.Compare(results.Shift{})) > 0
}

// incomplete counts, over all seeds, the applications that did not complete.
func incomplete(runs *results.Runs) (n int) {
	for _, s := range runs.Summaries {
		n += s.Totals.Incomplete()
	}
	return n
}

// missed counts, over all seeds, the targets that were missed.
func missed(runs *results.Runs) (n int) {
	for _, s := range runs.Summaries {
		for _, verdict := range s.Targets {
			if !verdict.Met {
				n++
			}
		}
	}
	return n
}

// betterFirst puts a setting that helps before hardware that helps more, since it costs nothing.
func betterFirst(a, b results.Trial) int {
	rank := func(t *results.Trial) int {
		return slices.Index([]bool{t.Helps && t.XML != "", t.Helps, t.Refused == "", true}, true)
	}
	time := b.Effect.Compare(a.Effect)
	if a.Effect.Freed > 0 && a.Effect.Freed == b.Effect.Freed { // a gain leaves out those that were freed
		duration := func(s *results.Summary) float64 { return s.Totals.Duration.Mean }
		time = cmp.Compare(a.After.Estimate(duration).Mean, b.After.Estimate(duration).Mean)
	}
	return cmp.Or(cmp.Compare(rank(&a), rank(&b)), cmp.Compare(incomplete(&a.After), incomplete(&b.After)),
		cmp.Compare(missed(&a.After), missed(&b.After)), time)
}
