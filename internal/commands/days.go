package commands

import (
	"context"

	"yarnsim/internal/experiments/odds"
	"yarnsim/results"
)

// MaxDays is far above what a history can fill with different days.
const MaxDays = 1000

// allowDays is for a command that can run on drawn days. A target with odds asks for them too, and gets
// enough for one miss not to decide.
func (s *Setup) allowDays() error {
	const leastByDefault = 20
	targets, err := results.ParseTargets(s.Inputs.Targets)
	if err != nil {
		return UsageError{err}
	}
	if s.Trace.Day > 0 {
		return nil
	}
	given := s.Days
	s.daysByDefault = given == 0
	for _, target := range targets {
		switch least := results.LeastDays(target.OnDays); {
		case target.OnDays == 0:
		case least > MaxDays:
			return Usagef("target %q: such odds take %d days to show, and at most %d are drawn", target, least, MaxDays)
		case given > 0 && given < least:
			return Usagef("target %q: such odds take at least %d days to show, and --days is %d", target, least, given)
		case given == 0:
			s.Days = min(MaxDays, max(s.Days, leastByDefault, 2*(least+1)))
		}
	}
	s.Trace.ForDays = s.Days > 0
	return nil
}

func runDays(ctx context.Context, s Setup, w Watcher) (_ *Answer, err error) {
	q := odds.Question{Progress: runsProgress(w)}
	q.Setup, err = s.open(ctx, w)
	if err != nil {
		return nil, err
	}
	defer w.EndProgress()
	found, err := q.Run(ctx)
	if err != nil {
		return nil, err
	}
	return &Answer{Page: found.Page(), Data: found, Warnings: found.Warnings, Failure: failureOf(found.Ruling(), found.Basis)}, nil
}
