package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"yarnsim/internal/files/input"
	"yarnsim/internal/files/outdir"
	"yarnsim/internal/files/table"
	"yarnsim/internal/text/plain"
	"yarnsim/internal/web/page"
)

// formatFlags are --format and --json, which every command that gives an answer shares.
type formatFlags struct {
	cmd    *cobra.Command
	format choice
	json   bool
}

func addFormatFlags(cmd *cobra.Command) *formatFlags {
	f := &formatFlags{cmd: cmd, format: choice{words: []string{"text", "markdown", "json"}}}
	cmd.Flags().Var(&f.format, "format", "how to print the answer; markdown suits a pull request")
	cmd.Flags().BoolVar(&f.json, "json", false, "short for --format json")
	cmd.MarkFlagsMutuallyExclusive("format", "json")
	return f
}

func (f *formatFlags) isJSON() bool { return f.json || f.format.String() == "json" }

// print writes the answer to standard output: the page, or the data as JSON.
func (f *formatFlags) print(answer *page.Page, data any) error {
	out := f.cmd.OutOrStdout()
	switch {
	case f.isJSON():
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(data)
	case f.format.String() == "markdown":
		return answer.WriteMarkdown(out)
	default:
		return answer.WriteText(out)
	}
}

// warn repeats an answer's warnings on standard error, unless that would show them twice in one place.
func (f *formatFlags) warn(warnings []string) {
	if !sameDestination(f.cmd.OutOrStdout(), f.cmd.ErrOrStderr()) {
		printWarnings(f.cmd, warnings)
	}
}

func sameDestination(a, b io.Writer) bool {
	stat := func(w io.Writer) (info os.FileInfo) {
		if file, ok := w.(*os.File); ok {
			info, _ = file.Stat() // without one, they count as different
		}
		return info
	}
	return os.SameFile(stat(a), stat(b))
}

// beginTrace refuses a wrong --out for a trace before the long part begins.
func beginTrace(path string, inputs []string) (*outdir.File, error) {
	if path == "" {
		return nil, usagef("--out is missing; add -o trace.parquet")
	}
	if _, err := table.FormatOf(path); err != nil {
		return nil, usageError{err}
	}
	for _, named := range inputs {
		input.Note(named)
	}
	return outdir.BeginFile(path, outdir.Trace)
}

func printWarnings(cmd *cobra.Command, warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintf(cmd.ErrOrStderr(), "Warning: %s\n", plain.Text(warning))
	}
}
