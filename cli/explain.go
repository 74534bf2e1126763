package cli

import (
	"github.com/spf13/cobra"

	"yarnsim/internal/commands"
)

func newExplain() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain RESULT [APP]",
		Short: "Say where the time went and who held the room, and try the changes that might help",
		Long: `Explain says who suffered most in a result folder, when, why, and because of whom.
Given an application's id or name, it tells that one's story, and follows its workflow upstream.

With --try it runs the workload again with the changes that the evidence calls for, searches for
their values, and shows what improves, who pays for it, and the XML to paste.`,
		Example: `  yarnsim explain today
  yarnsim explain today 'etl_*'
  yarnsim explain today --from 01:00 --to 02:00
  yarnsim explain today --try --seeds 3 --out tried.html`,
		Args: cobra.RangeArgs(1, 2),
	}
	format := addFormatFlags(cmd)
	try := cmd.Flags().Bool("try", false, "run the workload again with the changes that the evidence calls for")
	var subject commands.Subject
	cmd.Flags().StringVar(&subject.From, "from", "", "look only at the run from this `TIME` on: 6h after the start, a time of day, or a timestamp")
	cmd.Flags().StringVar(&subject.To, "to", "", "look only at the run before this `TIME`")
	out := cmd.Flags().StringP("out", "o", "", "with --try, write the report with the trials to this `PATH`: a file that ends in .html, or a folder")
	seeds := seedCount(1)
	addSeedsFlag(cmd, &seeds)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		for _, name := range []string{"seeds", "out"} {
			if cmd.Flags().Changed(name) && !*try {
				return commands.Usagef("--%s goes with --try", name)
			}
		}
		subject.Result, subject.App = args[0], optionalArg(args, 1)
		if *try {
			return format.answer(commands.Try(cmd.Context(), subject, int(seeds), *out, newWatcher(cmd)))
		}
		return format.answer(commands.Explain(subject))
	}
	return cmd
}
