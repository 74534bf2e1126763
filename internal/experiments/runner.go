// Package experiments makes many runs to answer one question: which scheduler, which setting, how many nodes.
package experiments

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/sim"
	"yarnsim/traces"
	"yarnsim/traces/shape"
)

// A Runner runs variants of a scenario side by side, over one workload that they share.
// What it returns does not depend on how many run at once.
type Runner struct {
	Workload *traces.Workload
	// Seeds is how often each variant runs; 0 means once. The first run is the variant as it is.
	// Each further one takes the next seed, and has its heartbeats and arrivals nudged.
	Seeds int
	// Days, if set, stand in for the seeds: each variant runs once on each, as drawn from its own workload.
	Days []shape.Day
	// Traces, if set, stand in for the workload and the seeds in Compare: each variant runs once on each.
	Traces []Trace
	// Parallel is how many runs go at once; 0 means one for each core.
	Parallel int
	// SummariesOnly drops Result, Repeats and LaterApps, whose applications take nearly all the memory.
	SummariesOnly bool
	// Progress, if set, is told how many of a call's runs are done, with fractions. Calls do not overlap.
	Progress func(done float64, runs int)
}

// A Variant is one scenario to run.
type Variant struct {
	Name   string
	Inputs config.Inputs
	// Workload, if set, stands in for the runner's.
	Workload *traces.Workload
	// Draw, if set, makes the workload that is run. What is assumed still suits the whole one.
	Draw func(*traces.Workload) *traces.Workload
	// Adjust, if set, changes the scenario in ways that Inputs cannot say. It is called once.
	Adjust func(*config.Resolved) error
	// Options are for the first run, which alone can be written to a folder. Their Hooks are the runner's to set.
	Options yarnsim.Options
	// NewWatch, if set, is called for each run.
	NewWatch func() Watch

	byTrace []Variant // the same scenario on each of the runner's Traces
}

// A Watch follows a run, and has it stopped with ErrDropped once it is of no more use.
type Watch interface {
	model.Observer
	IsHopeless(now sim.Time) bool
}

// ErrDropped is the error of a variant whose Watch has stopped it.
var ErrDropped = errors.New("it was stopped once it could not win")

// An Outcome is what became of a variant. If its inputs were refused or a run failed, it has only its name and Err.
type Outcome struct {
	results.Runs
	Err error
}

// Run returns an outcome for each variant, in their order. One variant's failure does not stop
// the others, so the only error is that of the context.
func (r Runner) Run(ctx context.Context, variants []Variant) ([]Outcome, error) {
	seeds := cmp.Or(len(r.Traces), len(r.Days), max(r.Seeds, 1))
	outcomes := make([]Outcome, len(variants))
	errs := make([]error, len(variants)*seeds)
	progress := &tally{report: r.Progress, shares: make([]float64, len(errs))}
	var group errgroup.Group
	group.SetLimit(cmp.Or(max(r.Parallel, 0), runtime.GOMAXPROCS(0)))
	for i, variant := range variants {
		variant.Workload = cmp.Or(variant.Workload, r.Workload)
		outcome := &outcomes[i]
		outcome.Name, outcome.Summaries = variant.Name, make([]*results.Summary, seeds)
		if !r.SummariesOnly && r.isOverWorkloads() {
			outcome.LaterApps = make([][]results.AppTime, seeds-1)
		} else if !r.SummariesOnly {
			outcome.Repeats = make([][]float64, seeds-1)
		}
		resolve := sync.OnceValues(variant.resolve)
		for repeat := 0; repeat < seeds && ctx.Err() == nil; repeat++ {
			group.Go(func() error {
				at := i*seeds + repeat
				defer progress.set(at, 1)
				result, err := r.repeatOf(variant, repeat, resolve).run(ctx, func(share float64) { progress.set(at, share) })
				if err != nil && r.Traces != nil {
					err = onTrace(r.Traces[repeat].Inputs, err)
				}
				errs[at] = err
				if err == nil {
					r.keep(&outcome.Runs, repeat, result)
				}
				return nil
			})
		}
	}
	_ = group.Wait() // errors are in errs
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	for i := range outcomes {
		if err := cmp.Or(errs[i*seeds : (i+1)*seeds]...); err != nil {
			outcomes[i] = Outcome{results.Runs{Name: variants[i].Name}, err}
		}
	}
	return outcomes, nil
}

func (r Runner) isOverWorkloads() bool { return r.Days != nil || r.Traces != nil }

func (r Runner) keep(runs *results.Runs, repeat int, result *results.Result) {
	runs.Summaries[repeat] = new(result.Summary)
	switch {
	case r.SummariesOnly:
	case repeat == 0:
		runs.Result = result
	case r.isOverWorkloads():
		runs.LaterApps[repeat-1] = result.AppTimes()
	default:
		runs.Repeats[repeat-1] = result.Durations()
	}
}

// RunAll is Run for variants that must all work: the first failure is the error.
func (r Runner) RunAll(ctx context.Context, variants []Variant) ([]results.Runs, error) {
	outcomes, err := r.Run(ctx, variants)
	if err != nil {
		return nil, err
	}
	runs := make([]results.Runs, len(outcomes))
	for i, outcome := range outcomes {
		if outcome.Err != nil && outcome.Name != "" {
			return nil, fmt.Errorf("%s: %w", outcome.Name, outcome.Err)
		} else if outcome.Err != nil {
			return nil, outcome.Err
		}
		runs[i] = outcome.Runs
		if r.Days == nil {
			continue
		}
		if err := results.CheckDays(outcome.Verdicts()); err != nil {
			return nil, err
		}
	}
	return runs, nil
}

func (v Variant) resolve() (*config.Resolved, error) {
	scenario, err := v.Inputs.Resolve(v.Workload)
	if err == nil && v.Adjust != nil {
		err = v.Adjust(scenario)
	}
	return scenario, err
}

// A repeat is one run of a variant.
type repeat struct {
	Variant
	scenario  func() (*config.Resolved, error)
	laterSeed uint64 // by how much its seed is after the variant's
}

// repeatOf takes the variant's scenario, which its seeds and days share.
func (r Runner) repeatOf(v Variant, at int, scenario func() (*config.Resolved, error)) repeat {
	own := repeat{Variant: v, scenario: scenario}
	switch {
	case r.Traces != nil:
		own.Variant, own.scenario = v.byTrace[at], v.byTrace[at].resolve
	case r.Days != nil:
		own.Draw, own.Options.Inputs.Trace.Day = r.Days[at].Of, r.Days[at].Number
	default:
		own.laterSeed = uint64(at)
	}
	own.Options.Out = ""
	if at == 0 {
		own.Options.Out = v.Options.Out
	}
	return own
}

func (v repeat) run(ctx context.Context, progress func(share float64)) (*results.Result, error) {
	shared, err := v.scenario()
	if err != nil {
		return nil, err
	}
	scenario, options := *shared, v.Options
	options.Inputs.Scenario = v.Inputs
	if v.laterSeed > 0 {
		scenario.Seed, scenario.Nudge = scenario.Seed+v.laterSeed, true
		options.Inputs.Scenario.Seed, options.Inputs.Scenario.Nudge = config.Count(scenario.Seed), true
	}
	if v.Draw != nil {
		v.Workload = v.Draw(v.Workload)
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var watch Watch
	if v.NewWatch != nil {
		watch = v.NewWatch()
		options.Observer = watch
	}
	options.Hooks.Progress = func(now sim.Time, ended int) {
		progress(float64(ended) / float64(max(1, len(v.Workload.Apps))))
		if watch != nil && watch.IsHopeless(now) {
			stop(ErrDropped)
		}
	}
	return yarnsim.Run(ctx, &scenario, v.Workload, options)
}

// A tally sums the progress of runs that go at once.
type tally struct {
	mutex  sync.Mutex
	shares []float64
	done   float64
	report func(done float64, runs int)
}

func (t *tally) set(run int, share float64) {
	if t.report == nil {
		return
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.done += share - t.shares[run]
	t.shares[run] = share
	t.report(t.done, len(t.shares))
}
