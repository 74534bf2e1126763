package cli

import (
	"fmt"
	"strings"

	"yarnsim/internal/commands"

	"github.com/spf13/cobra"
)

func newStates() *cobra.Command {
	names := commands.StateMachines()
	cmd := &cobra.Command{
		Use:   "states [MACHINE]",
		Short: "Draw the state machines, as Mermaid or Graphviz",
		Long: `States draws a state machine from the table that the simulator runs. The machines are
` + strings.Join(names, ", ") + `.
Without a name it draws them all; Mermaid diagrams then stand in one Markdown document.`,
		Example: `  yarnsim states RMNode
  yarnsim states RMApp --format graphviz | dot -Tsvg > rmapp.svg`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: names,
	}
	format := &choice{words: []string{"mermaid", "graphviz"}}
	cmd.Flags().Var(format, "format", "the language of the diagrams")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		drawing, err := commands.States(optionalArg(args, 0), format.String() == "graphviz")
		if err != nil {
			return err
		}
		_, err = fmt.Fprint(cmd.OutOrStdout(), drawing)
		return err
	}
	return cmd
}
