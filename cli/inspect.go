package cli

import (
	"github.com/spf13/cobra"

	"yarnsim/internal/commands"
)

func newInspect() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inspect [TRACE...]",
		Short: "Check a trace and summarise it, without running it",
		Long: `Inspect reads a trace, or anything that import reads, and shows its size, its arrivals, and how its
load is spread over queues and frameworks. With no trace it shows the built-in example.`,
		Example: `  yarnsim inspect trace.parquet
  yarnsim inspect trace.parquet --from 8h --to 12h --only-queue etl --json`,
	}
	workload := addWorkloadFlags(cmd)
	format := addFormatFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if err := workload.check(); err != nil {
			return err
		}
		return format.answer(commands.Inspect(cmd.Context(), workload.trace(paths), newWatcher(cmd)))
	}
	return cmd
}
