package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"yarnsim/internal/commands"
	"yarnsim/internal/text/human"
	"yarnsim/internal/text/plain"
)

func newAnonymize() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "anonymize TRACE... --out DIR",
		Short: "Replace every name in a trace, a cluster and a configuration, so that they can be shared",
		Long: `Anonymize replaces users, groups, queues, labels, hosts, and the ids, names, tags and stages of
applications, and drops every property that yarnsim does not read. Names keep their order, so the
copy gives the same run. Times, sizes and the shape of the queue tree are not hidden.`,
		Example: `  yarnsim anonymize trace.parquet --conf conf --cluster nodes.csv --out shared
  yarnsim anonymize trace.parquet --conf conf --out shared --mapping private.csv`,
		Args: cobra.MinimumNArgs(1),
	}
	flags := addSetupFlags(cmd, "write trace.parquet, nodes.csv and conf/ to this `DIR`",
		"scenario", "target", "seed", "until", "every-heartbeat", "check-invariants")
	mapping := cmd.Flags().String("mapping", "", "also write each name and its pseudonym to this .csv `FILE`, outside --out; only you can read it")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		setup, err := flags.setup(args)
		if err != nil {
			return err
		}
		copied, err := commands.Anonymize(cmd.Context(), setup, *mapping, newWatcher(cmd))
		if err != nil {
			return err
		}
		printAnonymized(cmd.OutOrStdout(), copied)
		return nil
	}
	return cmd
}

func printAnonymized(out io.Writer, copied *commands.Anonymized) {
	for _, assumption := range copied.Assumptions {
		fmt.Fprintf(out, "Assumed: %s\n", plain.Text(assumption))
	}
	if copied.HasWindow {
		fmt.Fprintln(out, "The copy also holds the applications outside the window, since they take their room in a run.")
	}
	fmt.Fprintf(out, "Replaced %s and dropped %s that yarnsim does not read. Look the files over, and run them with:\n\n    %s\n",
		human.Plural(copied.Replaced, "name"), human.Plural(copied.Dropped, "setting"), plain.Text(copied.RunCommand))
}
