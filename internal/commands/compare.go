package commands

import (
	"context"
	"fmt"
	"os"

	"yarnsim"
	"yarnsim/internal/experiments"
	"yarnsim/internal/files/outdir"
	"yarnsim/reports"
	"yarnsim/results"
)

// Compare runs a workload under each of the schedulers and each of the configurations. Either list may be empty,
// as in an experiments.Contest. A scheduler that is named here may be a command, which is then started.
// With federation each runs twice: as one cluster, and in its sub-clusters.
func Compare(ctx context.Context, s Setup, schedulers, confs []string, federation bool, w Watcher) (*Answer, error) {
	if len(schedulers) == 1 && len(confs) < 2 && !federation {
		return nil, Usagef("there is nothing to compare %s with; name another --scheduler, or two --conf", schedulers[0])
	}
	trace, err := s.Trace.open(ctx, w)
	if err != nil {
		return nil, err
	}
	s.Inputs.AllowCommand = len(schedulers) > 0
	contest := experiments.Contest{
		Inputs: s.Inputs, Schedulers: schedulers, Confs: confs, Federation: federation, Report: reports.ComparisonHTML,
		Options: yarnsim.Options{Out: s.Out, Tables: s.Tables, Report: reports.HTML, Inputs: s.provenance(trace), Warnings: trace.Warnings},
	}
	runner := experiments.Runner{Workload: trace.Workload, Seeds: s.Seeds, Progress: runsProgress(w)}
	defer w.EndProgress()
	comparison, err := runner.Compare(ctx, contest)
	if err != nil {
		return nil, err
	}
	return comparisonAnswer(comparison), nil
}

// CompareResults compares result folders, and writes the report to the folder out if that is set.
func CompareResults(dirs, targets []string, out string) (*Answer, error) {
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
	if out != "" {
		if err := writeReportFolder(out, comparison); err != nil {
			return nil, err
		}
	}
	return comparisonAnswer(comparison), nil
}

func comparisonAnswer(c *results.Comparison) *Answer {
	return &Answer{Page: reports.Comparison(c), Data: c, Warnings: c.Warnings, Failure: missedUnless(c.TargetsMet())}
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
