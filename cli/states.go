package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"yarnsim/internal/commands/states"
	"yarnsim/sim"
)

func newStates() *cobra.Command {
	machines := sim.Machines()
	slices.SortFunc(machines, func(a, b sim.Machine) int { return strings.Compare(a.Name, b.Name) })
	var names []string
	for _, machine := range machines {
		names = append(names, machine.Name)
	}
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
		draw, chosen := states.Markdown, machines
		if len(args) == 1 {
			i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, args[0]) })
			if i < 0 {
				return usagef("there is no state machine %q: use one of %s", args[0], strings.Join(names, ", "))
			}
			draw, chosen = states.Mermaid, machines[i:i+1]
		}
		if format.String() == "graphviz" {
			draw = states.Graphviz
		}
		var drawings []string
		for _, machine := range chosen {
			drawings = append(drawings, draw(machine))
		}
		_, err := fmt.Fprint(cmd.OutOrStdout(), strings.Join(drawings, "\n"))
		return err
	}
	return cmd
}
