package commands

import (
	"context"
	"fmt"

	"yarnsim/config"
	"yarnsim/internal/experiments"
	"yarnsim/internal/experiments/calibrate"
	"yarnsim/internal/experiments/migrate"
	"yarnsim/internal/experiments/plan"
	"yarnsim/internal/experiments/sweep"
	"yarnsim/internal/experiments/tune"
	"yarnsim/internal/text/human"
	"yarnsim/results"
)

// Plan, Tune, Migrate and Sweep take their experiment's own question, and fill in its Setup and Progress.

// SearchSeeds is under how many seeds plan and tune confirm what they find, unless they are told otherwise.
const SearchSeeds = 3

// open reads an experiment's trace. The checks come first, since the trace may take long.
func (s *Setup) open(ctx context.Context, w Watcher, checks ...func(config.Inputs) error) (experiments.Setup, error) {
	for _, check := range checks {
		if err := check(s.Inputs); err != nil {
			return experiments.Setup{}, err
		}
	}
	trace, err := s.OpenTrace(ctx, w)
	if err != nil {
		return experiments.Setup{}, err
	}
	return experiments.Setup{
		Workload: trace.Workload, Warnings: trace.Warnings, Inputs: s.Inputs,
		Seeds: s.Seeds, Days: s.daysOf(trace), History: trace.History, Out: s.Out, Tables: s.Tables, Command: s.Command,
	}, nil
}

// openForDays is open for an experiment that can run on drawn days.
func (s *Setup) openForDays(ctx context.Context, w Watcher, checks ...func(config.Inputs) error) (experiments.Setup, error) {
	if err := s.allowDays(); err != nil {
		return experiments.Setup{}, err
	}
	return s.open(ctx, w, checks...)
}

// Plan finds the fewest nodes that meet the targets.
func Plan(ctx context.Context, s Setup, q plan.Question, w Watcher) (_ *Answer, err error) {
	s.Inputs.OneScheduler = true
	s.Trace.ForTrends = q.Growth && q.MonthlyRate == 0
	q.Setup, err = s.openForDays(ctx, w, needsTarget)
	if err != nil {
		return nil, err
	}
	q.Progress = searchProgress(w)
	defer w.EndProgress()
	found, err := q.Plan(ctx)
	if err != nil {
		return nil, err
	}
	return &Answer{Page: found.Page(), Data: found, Warnings: found.Warnings, Failure: failureOf(found.Ruling(), found.Basis)}, nil
}

// Tune finds the fewest changes to a configuration that meet the targets.
func Tune(ctx context.Context, s Setup, q tune.Question, w Watcher) (_ *Answer, err error) {
	s.Inputs.OneScheduler = true
	q.Setup, err = s.openForDays(ctx, w, needsConf, needsTarget)
	if err != nil {
		return nil, err
	}
	release, err := q.Inputs.Release(q.Workload)
	if err != nil {
		return nil, err
	}
	q.Inputs = q.Inputs.WithRelease(release) // which also holds for the copies of the files
	q.Progress = searchProgress(w)
	defer w.EndProgress()
	found, err := q.Tune(ctx)
	if err != nil {
		return nil, err
	}
	return &Answer{Page: found.Page(), Data: found, Warnings: found.Warnings, Failure: failureOf(results.RulingOf(found.Met, found.CannotTell), found.Basis)}, nil
}

// Migrate turns a Fair configuration into a Capacity one that behaves the same.
func Migrate(ctx context.Context, s Setup, q migrate.Question, w Watcher) (_ *Answer, err error) {
	q.Setup, err = s.open(ctx, w, needsConf)
	if err != nil {
		return nil, err
	}
	q.Progress = searchProgress(w)
	defer w.EndProgress()
	found, err := q.Migrate(ctx)
	if err != nil {
		return nil, err
	}
	return &Answer{Page: found.Page(), Data: found, Warnings: found.Warnings, Failure: failureOf(found.Ruling(), found.Basis)}, nil
}

// Sweep runs a grid of settings. A run that fails is a row of the answer, and also its Failure.
func Sweep(ctx context.Context, s Setup, grid sweep.Sweep, w Watcher) (_ *Answer, err error) {
	if len(grid.Axes) == 0 {
		return nil, Usagef("--vary is missing; say what to vary, such as --vary nodes=100..500:100")
	}
	grid.Setup, err = s.openForDays(ctx, w)
	if err != nil {
		return nil, err
	}
	grid.Progress = runsProgress(w)
	found, err := grid.Run(ctx)
	w.EndProgress()
	if err != nil {
		return nil, err
	}
	if found.Resumed > 0 {
		w.Note(fmt.Sprintf("Kept %s from the sweep that was interrupted.", human.Plural(found.Resumed, "run")))
	}
	answer := &Answer{Page: found.Page(), Data: found, Warnings: found.Warnings, Failure: failureOf(found.Ruling(), found.Basis)}
	if found.Failed() > 0 {
		answer.Failure = fmt.Errorf("%s of %s failed", human.Count(found.Failed()), human.Plural(len(found.Rows), "run"))
	}
	return answer, nil
}

// Calibrate replays history and says how far the simulation is from it. With fit, it also fits the cluster's latencies.
// Metrics are paths with the queues' recorded use. Without any, the trace's collected folders give that.
func Calibrate(ctx context.Context, s Setup, fit bool, metrics []string, w Watcher) (*Answer, error) {
	trace, err := s.OpenTrace(ctx, w)
	if err != nil {
		return nil, err
	}
	named := len(metrics) > 0
	if !named {
		metrics = collectedFolders(s.Trace.Paths)
	}
	readings, err := calibrate.ReadMetrics(ctx, metrics)
	if err != nil {
		return nil, err
	}
	defer w.EndProgress()
	found, err := calibrate.Run(ctx, trace.Workload, s.Inputs, calibrate.Options{
		NoFit: !fit, Seeds: s.Seeds, Out: s.Out, Warnings: trace.Warnings,
		Readings: readings, NeedsReadings: named, SomeQueues: len(s.Trace.Queues) > 0,
		Progress: func(share float64) { w.Progress(share, "replaying") },
	})
	if err != nil {
		return nil, err
	}
	return &Answer{Page: found.Page(), Data: found, Warnings: found.Warnings}, nil
}
