package cli

import (
	"github.com/spf13/cobra"

	"yarnsim/internal/commands/inspect"
	"yarnsim/reports"
	"yarnsim/results"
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
		opened, err := workload.open(paths)
		if err != nil {
			return err
		}
		summary := inspect.Summarize(opened.Workload)
		basis, answer := results.BasisOf(opened.Workload, opened.Warnings), summary.Page()
		reports.Begin(answer, basis)
		format.warn(basis.Warnings)
		return format.print(answer, struct {
			results.Basis
			inspect.Summary
		}{basis, summary})
	}
	return cmd
}
