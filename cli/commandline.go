package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"yarnsim/config"
	"yarnsim/internal/text/human"
	"yarnsim/results"
)

// outputFlags say where and how an answer is made, and never change it.
var outputFlags = []string{"out", "tables", "format", "json", "log-events", "log-app", "engine", "spark-arg", "spark-binary",
	"port", "at", "play", "open-api", "max-memory"}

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
			if value := os.Getenv(variableOf(flag)); value != "" && fixedSettings(&config.Inputs{}).Lookup(flag.Name) != nil {
				values = []string{value}
			}
		}
		for _, value := range values {
			switch {
			case slices.Contains(outputFlags, flag.Name):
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
	return results.WithoutSecrets(human.Command(words))
}
