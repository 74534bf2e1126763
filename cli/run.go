package cli

import (
	"github.com/spf13/cobra"

	"yarnsim/internal/commands"
)

func newRun() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [TRACE...]",
		Short: "Simulate a workload, and say how each queue fared and why work waited",
		Long: `Run replays a trace on a simulated cluster. With no trace it runs a built-in example.
What you leave out is assumed to suit the trace, and the summary says what that was.`,
		Example: `  yarnsim run
  yarnsim run trace.parquet --conf /etc/hadoop/conf --nodes 200 --out today
  yarnsim run trace.parquet --conf conf --target 'root.etl: p95(start) < 60s' --format markdown
  yarnsim run trace.parquet --conf conf --days 40 --target 'max(lateness) < 0s on 95% of days'`,
	}
	flags := addSetupFlags(cmd, "write the tables, summary.json and report.html to this `DIR`")
	flags.addTablesFlag()
	flags.addDaysFlags()
	flags.addDayFlag()
	format := addFormatFlags(cmd)
	var log commands.EventLog
	cmd.Flags().StringVar(&log.Path, "log-events", "", "write every transition of every state machine to this .csv or .parquet `FILE`")
	cmd.Flags().StringVar(&log.App, "log-app", "", "log only the application with this `APP_ID`")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		setup, err := flags.setup(args)
		if err != nil {
			return err
		}
		return format.answer(commands.Run(cmd.Context(), setup, log, newWatcher(cmd)))
	}
	return cmd
}
