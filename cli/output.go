package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"yarnsim/internal/commands"
	"yarnsim/internal/text/plain"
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

// answer shows what a command returns. Its warnings are repeated on standard error, unless that would show them twice in one place.
func (f *formatFlags) answer(answer *commands.Answer, err error) error {
	if err != nil {
		return err
	}
	if !sameDestination(f.cmd.OutOrStdout(), f.cmd.ErrOrStderr()) {
		printWarnings(f.cmd, answer.Warnings)
	}
	return f.print(answer)
}

// print writes an answer to standard output, as its page or as JSON, and returns its Failure.
func (f *formatFlags) print(answer *commands.Answer) (err error) {
	out := f.cmd.OutOrStdout()
	switch {
	case f.isJSON():
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(answer.Data)
	case answer.Page == nil: // the Failure says all
	case f.format.String() == "markdown":
		err = answer.Page.WriteMarkdown(out)
	default:
		err = answer.Page.WriteText(out)
	}
	return cmp.Or(err, answer.Failure)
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

func printWarnings(cmd *cobra.Command, warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintf(cmd.ErrOrStderr(), "Warning: %s\n", plain.Text(warning))
	}
}
