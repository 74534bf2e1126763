package tune

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"yarnsim/config"
	"yarnsim/internal/experiments"
	"yarnsim/internal/experiments/climb"
	"yarnsim/internal/experiments/runs"
	"yarnsim/internal/files/outdir"
	"yarnsim/results"
)

// A PolicyAnswer is the cheapest autoscaling policy that was found to meet the targets, or else the nearest.
type PolicyAnswer struct {
	results.Basis
	Met        bool             `json:"met"`
	CannotTell bool             `json:"cannot_tell,omitempty"` // as in an Answer
	Changes    []results.Change `json:"changes"`
	// Measure is what was made least: "cost", or "node-hours" without prices.
	Measure    string  `json:"measure"`
	CostBefore float64 `json:"cost_before"`
	CostAfter  float64 `json:"cost_after"`
	// Policy is the text of the vendor's file, with the changes. It is empty if the vendor has no such policy.
	Policy string        `json:"policy"`
	Before *results.Runs `json:"before"`
	After  *results.Runs `json:"after"`
	Runs   int           `json:"runs"`

	was, is    *config.ScalingPolicy
	policyFile string
	table      runs.Table
}

// The values of Measure.
const (
	byPrice     = "cost"
	byNodeHours = "node-hours"
)

// TunePolicy searches the scenario's autoscaling policy. With a MaxChanges of 0, any number of values may change.
func (q Question) TunePolicy(ctx context.Context) (*PolicyAnswer, error) {
	q.Inputs.TasksCompute = true
	scenario, err := q.Inputs.Resolve(q.Workload)
	if err != nil {
		return nil, err
	}
	if scenario.Scaling == nil {
		return nil, errors.New("the run has no autoscaling policy to tune")
	}
	knobs, err := q.freeKnobs(scenario.Scaling)
	if err != nil {
		return nil, err
	}
	var dir *outdir.Dir
	if q.Out != "" {
		dir, err = outdir.Begin(q.Out)
		if err != nil {
			return nil, err
		}
		defer dir.Discard()
	}
	a := &PolicyAnswer{Changes: []results.Change{}, was: scenario.Scaling, table: runs.Table{Keys: climb.Keys, Targets: q.Inputs.Targets}}
	a.chooseMeasure()
	a.warnOfSafeSpot(&scenario.Scenario)
	if err := a.find(ctx, q, knobs); err != nil {
		return nil, err
	}
	a.Basis = q.Basis(append(runs.Warnings(a.Before, a.After), a.Warnings...))
	a.Runs = len(a.table.Rows)
	if dir == nil {
		return a, nil
	}
	if a.Policy != "" {
		if err := os.WriteFile(dir.Path(a.policyFile), []byte(a.Policy), 0o666); err != nil {
			return nil, err
		}
	}
	return a, a.table.Write(dir, q.Tables, a.report(q.Command), a)
}

func (a *PolicyAnswer) chooseMeasure() {
	a.Measure = byPrice
	free := slices.IndexFunc(a.was.Pools, func(p config.Pool) bool { return p.Node.CostPerHour == 0 })
	if free < 0 {
		return
	}
	a.Measure = byNodeHours
	if slices.ContainsFunc(a.was.Pools, func(p config.Pool) bool { return p.Node.CostPerHour > 0 }) {
		a.Warnings = append(a.Warnings, fmt.Sprintf("the group %s has no cost_per_hour, so the search counts node-hours and ignores the other prices", a.was.Pools[free].Node.Group))
	}
}

// warnOfSafeSpot says where the search would take spot nodes for cheaper on-demand ones.
func (a *PolicyAnswer) warnOfSafeSpot(scenario *config.Scenario) {
	hasSpot := slices.ContainsFunc(a.was.Pools, func(p config.Pool) bool { return p.Spot })
	reclaims := slices.ContainsFunc(slices.Concat(scenario.Faults, scenario.Events), func(e config.Event) bool { return e.Action == "spot-reclaim" })
	if hasSpot && !reclaims {
		a.Warnings = append(a.Warnings, "the scenario never takes a spot node back, so the search sees no risk in them; add spot-reclaim to its faults")
	}
}

func (a *PolicyAnswer) cost(r *results.Runs) results.Estimate {
	return r.Estimate(func(s *results.Summary) float64 {
		if a.Measure == byPrice {
			return s.Cluster.Cost
		}
		return s.Cluster.NodeHours
	})
}

// find searches with summaries alone, and then runs the start and the best in full.
func (a *PolicyAnswer) find(ctx context.Context, q Question, knobs []knob) error {
	climber := &climb.Climber{Runner: experiments.Runner{Workload: q.Workload, Seeds: q.Seeds, Days: q.Days, SummariesOnly: true}, Start: q.Inputs,
		Score: shortfall, Table: &a.table, Part: "the whole trace", Progress: q.Progress}
	search := &policySearch{climber: climber, knobs: knobs, settings: a.was.Settings(), maxChanges: q.MaxChanges,
		cost: func(s *climb.State) float64 { return a.cost(&s.Runs).Mean }}
	best, err := search.run(ctx)
	if err != nil {
		return err
	}
	a.Changes = append(a.Changes, best.Changes...)
	climber.Runner.SummariesOnly = false
	both, err := climber.Run(ctx, experiments.Variant{Name: "before", Inputs: q.Inputs}, experiments.Variant{Name: "after", Inputs: best.Inputs})
	if err != nil {
		return err
	}
	tuned, err := best.Inputs.Resolve(q.Workload)
	if err = errors.Join(err, both[0].Err, both[1].Err); err != nil {
		return err
	}
	if q.Days != nil {
		if err := results.CheckDays(both[0].Verdicts()); err != nil {
			return err
		}
	}
	a.Before, a.After, a.is = &both[0].Runs, &both[1].Runs, tuned.Scaling
	a.Met, a.CostBefore, a.CostAfter = a.After.TargetsMet(), a.cost(a.Before).Mean, a.cost(a.After).Mean
	a.CannotTell = a.After.Ruling() == results.CannotTell
	a.policyFile, a.Policy, err = a.is.VendorFile()
	if err != nil {
		a.Warnings = append(a.Warnings, "the policy is not given in its vendor's form, since "+err.Error())
	}
	return nil
}
