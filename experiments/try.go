package experiments

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"yarnsim/config"
	"yarnsim/internal/knob"
	"yarnsim/model"
	"yarnsim/results"
)

// triedSettings is how many of the settings behind the top causes are tried.
const triedSettings = 3

// Try runs a result's workload again with each of the settings behind its longest waits changed, up
// and down. With an application it goes by that one's waits, and looks for what helps that one.
func (r Runner) Try(ctx context.Context, stored *results.Result, app *results.App) (*results.Advice, error) {
	if from := stored.Summary.Inputs.QueuesFrom; from != "" {
		return nil, fmt.Errorf("this run's queues were converted from the %s scheduler's, so there is no file to change; give it one of its own and run it again", from)
	}
	in := stored.Summary.Inputs.Located().Scenario
	scenario, err := in.Resolve(r.Workload)
	if err != nil {
		return nil, err
	}
	advice, apps := &results.Advice{Trials: []results.Trial{}}, stored.Select(nil)
	if app != nil {
		advice.Focus, apps = app.ID, []*results.App{app}
	}
	variants := []Variant{{Inputs: in}}
	for _, candidate := range candidates(in, scenario, stored, apps) {
		variants = append(variants, Variant{Name: candidate.Flags, Inputs: candidate.inputs})
		advice.Trials = append(advice.Trials, results.Trial{Change: candidate.Change})
	}
	outcomes, err := r.Run(ctx, variants)
	if err != nil {
		return nil, err
	} else if outcomes[0].Err != nil {
		return nil, outcomes[0].Err
	}
	advice.Before = outcomes[0].Runs
	advice.Drifted = advice.Before.Result.Summary.Totals.Duration != stored.Summary.Totals.Duration
	for i, outcome := range outcomes[1:] {
		judge(&advice.Trials[i], advice, outcome)
	}
	slices.SortStableFunc(advice.Trials, betterFirst)
	return advice, nil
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
	return cmp.Or(cmp.Compare(rank(&a), rank(&b)), cmp.Compare(incomplete(&a.After), incomplete(&b.After)),
		cmp.Compare(missed(&a.After), missed(&b.After)), b.Effect.Compare(a.Effect))
}

type candidate struct {
	results.Change
	inputs config.Inputs
}

// candidates returns the changes that are worth a run, going by what the applications waited for.
func candidates(in config.Inputs, scenario *config.Resolved, stored *results.Result, apps []*results.App) []candidate {
	var found []candidate
	scale := func(setting string, factors ...float64) bool {
		k, ok := knob.Find(scenario.Hadoop, setting)
		if !ok {
			return false
		}
		for _, factor := range factors {
			change := k.Scaled(factor)
			if change.To != change.From && !slices.ContainsFunc(found, func(c candidate) bool { return c.Change == change }) {
				found = append(found, candidate{change, in.With(setting, change.To)})
			}
		}
		return true
	}
	var settings int
	var crowded, full bool
	for i, wait := range stored.Describe(apps).Waits {
		if i > 0 && wait.Forever == 0 && wait.Share < 0.02 {
			break
		}
		factors := []float64{2, 5, 0.5}
		switch wait.Cause {
		case model.LocalityDelay.String():
			factors = []float64{0.5, 0, 2}
		case model.ClusterFull.String(), model.NoNodeFits.String():
			crowded, full = true, true
		case model.QueueMaximum.String(), model.UserLimit.String():
			crowded = crowded || wait.Forever > 0
		}
		if wait.Setting != "" && settings < triedSettings && scale(wait.Setting, factors...) {
			settings++
		}
	}
	if crowded { // a loose AM limit refuses nobody, so no wait names it
		scale(knob.AMLimit(scenario.Scheduler, scenario.Hadoop, longestWaitingQueue(stored)), 0.5, 0.25)
	}
	if nodes := len(scenario.Nodes); full {
		in.Nodes = config.Count(nodes + (nodes+3)/4)
		found = append(found, candidate{results.Change{Setting: "nodes", From: strconv.Itoa(nodes), To: in.Nodes.String(), Flags: "--nodes " + in.Nodes.String()}, in})
	}
	return found
}

func longestWaitingQueue(r *results.Result) (longest string) {
	waited := map[string]int64{}
	for _, a := range r.Select(nil) {
		if waited[a.Queue] += int64(a.Waited()); waited[a.Queue] > waited[longest] {
			longest = a.Queue
		}
	}
	return longest
}
