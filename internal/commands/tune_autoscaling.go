package commands

import (
	"context"

	"yarnsim/config"
	"yarnsim/internal/experiments/tune"
	"yarnsim/results"
)

// TuneAutoscaling finds the cheapest autoscaling policy that meets the targets.
func TuneAutoscaling(ctx context.Context, s Setup, q tune.Question, w Watcher) (_ *Answer, err error) {
	s.Inputs.OneScheduler = true
	q.Setup, err = s.openForDays(ctx, w, needsAutoscaling, needsTarget)
	if err != nil {
		return nil, err
	}
	q.Progress = searchProgress(w)
	defer w.EndProgress()
	found, err := q.TunePolicy(ctx)
	if err != nil {
		return nil, err
	}
	return &Answer{Page: found.Page(), Data: found, Warnings: found.Warnings, Failure: failureOf(results.RulingOf(found.Met, found.CannotTell), found.Basis)}, nil
}

func needsAutoscaling(in config.Inputs) error {
	if in.Autoscaling == nil && in.Conf == "" { // an export may bring its own
		return Usagef("--autoscaling needs a policy to start from; give a --scenario with an autoscaling section")
	}
	return nil
}
