package cli

import (
	"github.com/spf13/cobra"

	"yarnsim/internal/commands"
)

func newCalibrate() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "calibrate TRACE...",
		Short: "Replay history, say how far the simulation is from it, and fit the cluster's latencies",
		Long: `Calibrate replays a trace with recorded times under the settings and nodes of that time, and
reports the error in start, duration and memory-seconds by queue and application. It gives each
framework the latencies that the history measured, or infers the AM's launch from a delay that all
its applications share, and keeps those that you set. It says so when no latency explains the error.
With --metrics, or a collected folder as TRACE, it also compares the memory that each queue held and
asked for over time. It takes up to four runs for each seed.`,
		Example: `  yarnsim calibrate trace.parquet --conf /etc/hadoop/conf --cluster nodes.csv --out fit
  yarnsim run trace.parquet --scenario fit/scenario.yaml --conf new-conf --cluster nodes.csv`,
		Args: cobra.MinimumNArgs(1),
	}
	flags := addSetupFlags(cmd, "write the latencies as scenario.yaml, and report.html with the plots, to this `DIR`", "target")
	format := addFormatFlags(cmd)
	noFit := cmd.Flags().Bool("no-fit", false, "only measure the error, with the latencies as they are")
	metrics := cmd.Flags().StringArray("metrics", nil, "also compare the queues' use over time with this `PATH`: a collected folder, or saved /jmx dumps; may be repeated")
	cmd.Flags().Var(&flags.seeds, "seeds", "how many runs, with nudged heartbeats and arrivals, judge each choice (default: 5 for a small trace, else 1)")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("load") {
			return commands.Usagef("--load changes the work, so its record no longer applies; leave it out")
		}
		setup, err := flags.setup(args)
		if err != nil {
			return err
		}
		return format.answer(commands.Calibrate(cmd.Context(), setup, !*noFit, *metrics, newWatcher(cmd)))
	}
	return cmd
}
