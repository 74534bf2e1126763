package cli

import (
	"github.com/spf13/cobra"

	"yarnsim/internal/commands"
	"yarnsim/internal/experiments/tune"
)

func newTune() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tune [TRACE...] --conf DIR --target TARGET",
		Short: "Find the fewest changes to a configuration that meet the targets",
		Long: `Tune tries capacities, weights, user and AM limits, ordering and preemption, led by what the
work waits for. It searches on one half of the trace and reports on the other, and shows who pays.
If no change meets every target, it gives the nearest, and the exit status is 3.

With --autoscaling it searches the scenario's autoscaling policy instead, for the least cost that
meets the targets, and prints it as Dataproc or EMR takes it. That needs no --conf.`,
		Example: `  yarnsim tune trace.parquet --conf conf --nodes 200 --target 'root.etl: p95(start) < 60s' --out tuned
  yarnsim tune trace.parquet --conf conf --target 'max(lateness) < 0s' --pin root.prod --pin '*preemption*'
  yarnsim tune trace.parquet --scenario dataproc.yaml --autoscaling --target 'p95(duration) < 30m'`,
	}
	flags := addExperimentFlags(cmd, commands.SearchSeeds, "write apply.sh, conf/, changes.diff, the runs table and report.html to this `DIR`")
	flags.addDaysFlags()
	format := addFormatFlags(cmd)
	var q tune.Question
	cmd.Flags().StringArrayVar(&q.Pins, "pin", nil, "leave this `NAME` as it is: a queue, a setting, or a pattern with *; repeatable")
	cmd.Flags().IntVar(&q.MaxChanges, "max-changes", 4, "change at most `N` values; with --autoscaling there is no limit unless this is given")
	autoscaling := cmd.Flags().Bool("autoscaling", false, "search the autoscaling policy for the least cost, and leave the queues alone")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if q.MaxChanges < 1 {
			return commands.Usagef("--max-changes must be at least 1")
		}
		setup, err := flags.setup(args)
		if err != nil {
			return err
		}
		switch {
		case !*autoscaling && setup.Inputs.Conf == "" && setup.Inputs.Autoscaling != nil:
			return commands.Usagef("--conf is missing; name the folder that holds the cluster's XML, or give --autoscaling to tune that policy")
		case !*autoscaling:
			return format.answer(commands.Tune(cmd.Context(), setup, q, newWatcher(cmd)))
		case !cmd.Flags().Changed("max-changes"):
			q.MaxChanges = 0
		}
		return format.answer(commands.TuneAutoscaling(cmd.Context(), setup, q, newWatcher(cmd)))
	}
	return cmd
}
