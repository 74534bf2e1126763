package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"yarnsim/internal/commands"
	"yarnsim/internal/text/plain"
)

func newReport() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report RESULT...",
		Short: "Write the HTML report of a result, or of several compared",
		Long: `Report writes one HTML file that needs no network. Of one folder it writes that folder's
report.html again. Of several it writes a comparison, in which the first is the one to beat.`,
		Example: `  yarnsim report today
  yarnsim report today proposed -o proposal.html`,
		Args: cobra.MinimumNArgs(1),
	}
	output := cmd.Flags().StringP("out", "o", "", "the HTML `FILE` to write (default: RESULT/report.html, or comparison.html for several)")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		path, err := commands.Report(args, *output)
		if err != nil {
			return err
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s.\n", plain.Text(path))
		return nil
	}
	return cmd
}
