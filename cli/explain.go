package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"yarnsim/internal/experiments"
	"yarnsim/internal/text/human"
	"yarnsim/reports"
	"yarnsim/results"
)

// A story is what --json prints about some applications.
type story struct {
	results.Basis
	results.AppStats
}

func newExplain() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain RESULT [APP]",
		Short: "Say why work waited, and try the changes that might help",
		Long: `Explain ranks what cost the most in a result folder, with the numbers that decided it.
Given an application's id or name, it tells that one's story.

With --try it runs the workload again with each of the top settings changed, up and down,
and shows what improves, who pays for it, and the XML to paste.`,
		Example: `  yarnsim explain today
  yarnsim explain today 'etl_*'
  yarnsim explain today --try --seeds 3`,
		Args: cobra.RangeArgs(1, 2),
	}
	format := addFormatFlags(cmd)
	try := cmd.Flags().Bool("try", false, "run the workload again with each top setting changed")
	seeds := addSeedsFlag(cmd, 1)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("seeds") && !*try {
			return usagef("--seeds goes with --try")
		}
		result, err := results.Read(args[0])
		if err != nil {
			return err
		}
		var apps []*results.App
		if len(args) == 2 {
			if apps, err = result.Find(args[1]); err != nil {
				return err
			}
		}
		if *try {
			return tryChanges(cmd, format, result, apps, int(*seeds))
		}
		answer, data, waits := reports.Explain(result), any(result.Summary), result.Summary.Totals.Waits
		if apps != nil {
			stats := result.Describe(apps)
			answer, data, waits = reports.Story(result, apps), story{result.Summary.Basis, stats}, stats.Waits
		}
		if len(waits) > 0 && result.Summary.Inputs.QueuesFrom == "" {
			answer.Textf("To try changes: %s", human.Command(slices.Concat([]string{"yarnsim", "explain"}, args, []string{"--try"})))
		}
		return format.print(answer, data)
	}
	return cmd
}

func tryChanges(cmd *cobra.Command, format *formatFlags, result *results.Result, apps []*results.App, seeds int) error {
	spec := result.Summary.Inputs.Located().Trace
	if spec.Digest == "" {
		return fmt.Errorf("this result does not say which trace it ran; make one with 'yarnsim run --out DIR'")
	}
	trace, err := openWorkload(cmd, spec)
	if err != nil {
		return err
	}
	progress := newBar(cmd)
	runner := experiments.Runner{Workload: trace.Workload, Seeds: seeds, Progress: progress.runs}
	advice, err := runner.Try(cmd.Context(), result, results.LongestWaiter(apps))
	progress.clear()
	if err != nil {
		return err
	}
	format.warn(advice.Warnings)
	return format.print(reports.Advice(advice), advice)
}
