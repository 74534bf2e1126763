package cli

import (
	"github.com/spf13/cobra"

	"yarnsim/internal/commands"
)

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
	seeds := seedCount(1)
	addSeedsFlag(cmd, &seeds)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("seeds") && !*try {
			return commands.Usagef("--seeds goes with --try")
		}
		subject := commands.Subject{Result: args[0], App: optionalArg(args, 1)}
		if *try {
			return format.answer(commands.Try(cmd.Context(), subject, int(seeds), newWatcher(cmd)))
		}
		return format.answer(commands.Explain(subject))
	}
	return cmd
}
