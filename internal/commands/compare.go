package commands

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"yarnsim"
	"yarnsim/internal/experiments"
	"yarnsim/internal/experiments/upgrade"
	"yarnsim/internal/files/outdir"
	"yarnsim/reports"
	"yarnsim/results"
)

// Compare runs a workload under the contest's schedulers, configurations and releases, and fills in the rest of the contest.
// A scheduler that is named there may be a command, which is then started. If the contest has no sides, the trace's what-ifs make one.
func Compare(ctx context.Context, s Setup, contest experiments.Contest, w Watcher) (*Answer, error) {
	if err := cmp.Or(s.Trace.check(), s.allowDays()); err != nil {
		return nil, err
	}
	switch {
	case contest.HasSides():
	case len(s.Trace.WhatIf) > 0:
		contest.WhatIf, s.Trace.WhatIf = s.Trace.WhatIf, nil
	case len(contest.Schedulers) == 1:
		return nil, Usagef("there is nothing to compare %s with; name another --scheduler, a --what-if, or two --conf or --hadoop-version", contest.Schedulers[0])
	case contest.NoWorseThan != nil:
		return nil, Usagef("--no-worse-than needs a change to judge; name two --conf, --scheduler or --hadoop-version, or a --what-if")
	}
	if len(slices.Compact(slices.Sorted(slices.Values(contest.Releases)))) < len(contest.Releases) {
		return nil, Usagef("--hadoop-version names a release twice")
	}
	runner := experiments.Runner{Seeds: s.Seeds, Progress: runsProgress(w)}
	contest.Options = yarnsim.Options{Out: s.Out, Tables: s.Tables, Report: reports.HTML}
	s.Inputs.AllowCommand = len(contest.Schedulers) > 0
	if err := s.openForContest(ctx, &runner, &contest.Options, w); err != nil {
		return nil, err
	}
	contest.Inputs, contest.Report = s.Inputs, reports.ComparisonHTML
	contest.Explain = func(c *results.Comparison) error {
		return upgrade.ExplainAll(ctx, c, false, func(*results.Runs) (experiments.Runner, error) {
			if runner.Days != nil {
				return runner, errors.New("that would take many more runs of every day; leave out --days")
			}
			if runner.Traces != nil {
				return runner, errors.New("that would take many more runs of every trace; leave out --each-trace")
			}
			return runner, nil
		})
	}
	defer w.EndProgress()
	comparison, err := runner.Compare(ctx, contest)
	if err != nil {
		return nil, err
	}
	return comparisonAnswer(comparison), nil
}

// openForContest gives the runner its workloads, and the options what a result keeps of a single one.
func (s *Setup) openForContest(ctx context.Context, runner *experiments.Runner, options *yarnsim.Options, w Watcher) (err error) {
	if s.EachTrace {
		runner.Traces, err = s.openEachTrace(ctx, w)
		return err
	}
	trace, err := s.OpenTrace(ctx, w)
	if err != nil {
		return err
	}
	runner.Workload, runner.Days = trace.Workload, s.daysOf(trace)
	options.Inputs, options.Warnings = s.provenance(trace), trace.Warnings
	return nil
}

// CompareResults compares result folders, and writes the report to the folder out if that is set.
// Unless noWorseThan is nil, it holds each queue to that share.
func CompareResults(ctx context.Context, dirs, targets []string, noWorseThan *float64, out string, w Watcher) (*Answer, error) {
	if len(dirs) == 1 && !results.IsComparison(dirs[0]) {
		return nil, Usagef("there is nothing to compare %s with; name a second result folder", dirs[0])
	}
	parsed, err := results.ParseTargets(targets)
	if err != nil {
		return nil, UsageError{err}
	}
	comparison, err := results.ReadComparison(dirs)
	if err != nil {
		return nil, err
	}
	if err := comparison.Judge(parsed); err != nil {
		return nil, err
	}
	if noWorseThan != nil {
		if err := comparison.HoldQueues(*noWorseThan); err != nil {
			return nil, err
		}
	}
	if len(dirs) > 1 { // a comparison's own folder has the reasons
		defer w.EndProgress()
		err := upgrade.ExplainAll(ctx, comparison, true, func(runs *results.Runs) (experiments.Runner, error) {
			return runnerOf(ctx, runs.Summaries[0], w)
		})
		if err != nil {
			return nil, err
		}
	}
	if out != "" {
		if err := writeReportFolder(out, comparison); err != nil {
			return nil, err
		}
	}
	return comparisonAnswer(comparison), nil
}

func comparisonAnswer(c *results.Comparison) *Answer {
	answer := &Answer{Page: reports.Comparison(c), Data: c, Warnings: c.Warnings, Failure: failureOf(c.Ruling(), c.Basis)}
	if c.Gate != nil && !c.Gate.Passed {
		answer.Failure = ErrWorse
	}
	return answer
}

// writeReportFolder refuses to replace a result with the report about it.
func writeReportFolder(out string, comparison *results.Comparison) error {
	if IsResult(out) {
		return fmt.Errorf("%s holds results, and would be left with a report alone; name a new folder", out)
	}
	report, err := reports.ComparisonHTML(comparison)
	if err != nil {
		return err
	}
	dir, err := outdir.Begin(out)
	if err != nil {
		return err
	}
	defer dir.Discard()
	if err := os.WriteFile(dir.Path("report.html"), report, 0o666); err != nil {
		return err
	}
	return dir.Commit()
}
