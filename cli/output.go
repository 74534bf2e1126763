package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"yarnsim/config"
	"yarnsim/internal/human"
	"yarnsim/internal/page"
	"yarnsim/internal/plain"
	"yarnsim/results"
	"yarnsim/traces/source"
)

// A choice is a flag that takes one of a few words. The first is its default.
type choice struct {
	words  []string
	chosen int
}

func (c *choice) String() string { return c.words[c.chosen] }
func (c *choice) Type() string   { return strings.Join(c.words, "|") }

func (c *choice) Set(text string) error {
	at := slices.Index(c.words, strings.ToLower(text))
	if at < 0 {
		return fmt.Errorf("use one of %s", strings.Join(c.words, ", "))
	}
	c.chosen = at
	return nil
}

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

// print writes the answer to standard output: the page, or the data as JSON.
func (f *formatFlags) print(answer *page.Page, data any) error {
	out := f.cmd.OutOrStdout()
	switch format := f.format.String(); {
	case f.json || format == "json":
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(data)
	case format == "markdown":
		return answer.WriteMarkdown(out)
	default:
		return answer.WriteText(out)
	}
}

func addTablesFlag(cmd *cobra.Command) *choice {
	tables := &choice{words: []string{"parquet", "csv"}}
	cmd.Flags().Var(tables, "tables", "the format of the tables in --out")
	return tables
}

func printWarnings(cmd *cobra.Command, warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintf(cmd.ErrOrStderr(), "Warning: %s\n", plain.Text(warning))
	}
}

// provenance is what a result keeps of how it was made. Paths stay as they were typed.
func provenance(cmd *cobra.Command, args []string, trace source.Spec, scenario config.Inputs) results.Inputs {
	directory, _ := os.Getwd() // without one, paths are taken from wherever the result is read
	trace.Paths = args
	return results.Inputs{Command: commandLine(cmd, args), Directory: directory, Trace: trace, Scenario: scenario}
}

// commandLine returns a command that gives the same answer: this one, less the flags that only direct its output.
func commandLine(cmd *cobra.Command, args []string) string {
	words := slices.Concat(strings.Fields(cmd.CommandPath()), args)
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		if !flag.Changed {
			values = nil
			if value := os.Getenv("YARNSIM_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))); value != "" && fixedSettings(&config.Inputs{}).Lookup(flag.Name) != nil {
				values = []string{value}
			}
		}
		for _, value := range values {
			switch {
			case slices.Contains([]string{"out", "tables", "format", "json", "log-events", "log-app", "engine", "spark-arg", "spark-binary"}, flag.Name):
			case flag.NoOptDefVal == value && value != "":
				words = append(words, "--"+flag.Name)
			case flag.NoOptDefVal != "":
				words = append(words, "--"+flag.Name+"="+value)
			case flag.Shorthand != "":
				words = append(words, "-"+flag.Shorthand, value)
			default:
				words = append(words, "--"+flag.Name, value)
			}
		}
	})
	return human.Command(words)
}

// checkTargets refuses a target that cannot be read, before any work is done.
func checkTargets(texts []string) error {
	if _, err := results.ParseTargets(texts); err != nil {
		return usageError{err}
	}
	return nil
}

// maxSeeds is far above what narrows an interval usefully.
const maxSeeds = 1000

// A seedCount is the value of --seeds.
type seedCount int

func (n *seedCount) String() string { return strconv.Itoa(int(*n)) }
func (n *seedCount) Type() string   { return "N" }

func (n *seedCount) Set(text string) error {
	count, err := strconv.Atoi(text)
	if err != nil || count < 1 || count > maxSeeds {
		return fmt.Errorf("write a whole number from 1 to %d", maxSeeds)
	}
	*n = seedCount(count)
	return nil
}

func addSeedsFlag(cmd *cobra.Command) *seedCount {
	seeds := new(seedCount(1))
	cmd.Flags().Var(seeds, "seeds", "run each case this often, with heartbeats and arrivals nudged, to tell a difference from chance")
	return seeds
}
