package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"yarnsim"
	"yarnsim/internal/experiments"
	"yarnsim/internal/files/outdir"
	"yarnsim/reports"
	"yarnsim/results"
)

func newCompare() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare [TRACE... | RESULT...]",
		Short: "Run schedulers or configurations side by side, and say who gains and who loses",
		Long: `Compare runs a trace under Hadoop's schedulers, or under those named, or under several
configurations. Given result folders, it compares those. The first is the one to beat, so
only the others fail the command when they miss a --target.

A scheduler that has no queue file gets the nearest equivalent of the one that has.`,
		Example: `  yarnsim compare trace.parquet --nodes 200 --seeds 5 --out comparison
  yarnsim compare trace.parquet --conf conf --conf proposed --format markdown
  yarnsim compare before after`,
	}
	scenarioFlags, workloadFlags := addScenarioFlags(cmd, "scheduler", "conf"), addWorkloadFlags(cmd)
	format, tables, seeds := addFormatFlags(cmd), addTablesFlag(cmd), addSeedsFlag(cmd, 1)
	contest := experiments.Contest{Report: reports.ComparisonHTML}
	cmd.Flags().StringArrayVar(&contest.Schedulers, "scheduler", nil, "a scheduler's `NAME`: "+schedulerChoices()+"; repeatable (default: Hadoop's three and any that this program adds, or with several --conf the one that each names)")
	cmd.Flags().StringArrayVar(&contest.Confs, "conf", nil, "a `DIR` that holds Hadoop's XML; repeatable")
	out := cmd.Flags().StringP("out", "o", "", "write report.html, comparison.json and each result to this `DIR`")

	simulate := func(args []string) (_ *results.Comparison, err error) {
		if contest.Inputs, err = scenarioFlags.inputs(); err != nil {
			return nil, err
		}
		if contest.Schedulers = splitSchedulers(contest.Schedulers); len(contest.Schedulers) == 1 && len(contest.Confs) < 2 {
			return nil, usagef("there is nothing to compare %s with; name another --scheduler, or two --conf", contest.Schedulers[0])
		}
		trace, err := workloadFlags.open(args)
		if err != nil {
			return nil, err
		}
		contest.Inputs.AllowCommand = len(contest.Schedulers) > 0
		contest.Options = yarnsim.Options{
			Out: *out, Tables: tables.String(), Report: reports.HTML,
			Inputs: provenance(cmd, args, trace.Spec, contest.Inputs), Warnings: trace.Warnings,
		}
		progress := newBar(cmd)
		defer progress.clear()
		return experiments.Runner{Workload: trace.Workload, Seeds: int(*seeds), Progress: progress.runs}.Compare(cmd.Context(), contest)
	}

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		compare := simulate
		if slices.ContainsFunc(args, isResult) {
			compare = func(dirs []string) (*results.Comparison, error) { return compareFolders(cmd, dirs, *out) }
		}
		comparison, err := compare(args)
		if err != nil {
			return err
		}
		format.warn(comparison.Warnings)
		if err := format.print(reports.Comparison(comparison), comparison); err != nil {
			return err
		}
		if !comparison.TargetsMet() {
			return errMissed
		}
		return nil
	}
	return cmd
}

// splitSchedulers also takes "fair,capacity". A command keeps its commas.
func splitSchedulers(values []string) (names []string) {
	for _, value := range values {
		if strings.HasPrefix(value, "exec:") {
			names = append(names, value)
		} else {
			names = append(names, strings.Split(value, ",")...)
		}
	}
	return names
}

func compareFolders(cmd *cobra.Command, dirs []string, out string) (comparison *results.Comparison, err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if !slices.Contains([]string{"format", "json", "out", "target"}, flag.Name) {
			err = usagef("--%s describes a run, and these results have been run already", flag.Name)
		}
	})
	if err != nil {
		return nil, err
	}
	if len(dirs) == 1 && !results.IsComparison(dirs[0]) {
		return nil, usagef("there is nothing to compare %s with; name a second result folder", dirs[0])
	}
	texts, _ := cmd.Flags().GetStringArray("target")
	targets, err := parseTargets(texts)
	if err != nil {
		return nil, err
	}
	if comparison, err = results.ReadComparison(dirs); err != nil {
		return nil, err
	}
	if err := comparison.Judge(targets); err != nil || out == "" {
		return comparison, err
	}
	report, err := reports.ComparisonHTML(comparison)
	if err != nil {
		return nil, err
	}
	return comparison, writeReportFolder(out, report)
}

// writeReportFolder refuses to replace a result with the report about it.
func writeReportFolder(out string, report []byte) error {
	if isResult(out) {
		return fmt.Errorf("%s holds results, and would be left with a report alone; name a new folder", out)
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
