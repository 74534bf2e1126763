package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"yarnsim/internal/files/outdir"
	"yarnsim/internal/text/plain"
	"yarnsim/reports"
	"yarnsim/results"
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
		path := *output
		switch extension := strings.ToLower(filepath.Ext(path)); {
		case path == "" && len(args) == 1:
			path = filepath.Join(args[0], "report.html")
		case path == "":
			path = "comparison.html"
		case extension != ".html" && extension != ".htm":
			return usagef("the name after --out must end in .html")
		}
		comparison, err := results.ReadComparison(args)
		if err != nil {
			return err
		}
		file, err := outdir.BeginFile(path, outdir.Report)
		if err != nil {
			return err
		}
		defer file.Discard()
		var report []byte
		if len(comparison.Runs) == 1 {
			report, err = reports.HTML(comparison.Runs[0].Result)
		} else {
			report, err = reports.ComparisonHTML(comparison)
		}
		if err != nil {
			return err
		}
		if err := file.Commit(func(path string) error { return os.WriteFile(path, report, 0o666) }); err != nil {
			return err
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s.\n", plain.Text(path))
		return nil
	}
	return cmd
}
