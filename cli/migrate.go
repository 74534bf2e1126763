package cli

import (
	"github.com/spf13/cobra"

	"yarnsim/internal/commands"
	"yarnsim/internal/experiments/migrate"
)

func newMigrate() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "migrate [TRACE...] --conf DIR",
		Short: "Turn a Fair configuration into a Capacity one that behaves the same",
		Long: `Migrate converts the Fair scheduler's queues, limits and placement rules, replays the trace under
both schedulers, and tunes the differences away. It names who still loses, and what has no
equivalent. The result needs Hadoop 3.4 or later, for its weights and rules.`,
		Example: `  yarnsim migrate trace.parquet --conf conf --cluster nodes.csv --out migrated
  yarnsim migrate trace.parquet --conf conf --cluster nodes.csv --against fs2cs-output`,
	}
	flags := addExperimentFlags(cmd, 3, "write apply.sh, conf/, the runs table and report.html to this `DIR`", "scheduler")
	format := addFormatFlags(cmd)
	var q migrate.Question
	cmd.Flags().StringVar(&q.Against, "against", "", "also judge the conversion in this `DIR`, such as what fs2cs wrote")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		setup, err := flags.setup(args)
		if err != nil {
			return err
		}
		return format.answer(commands.Migrate(cmd.Context(), setup, q, newWatcher(cmd)))
	}
	return cmd
}
