package commands

import (
	"fmt"
	"slices"
	"strings"

	"yarnsim/sim"
)

// StateMachines returns the names of the machines that States can draw, in order.
func StateMachines() (names []string) {
	for _, machine := range sortedMachines() {
		names = append(names, machine.Name)
	}
	return names
}

func sortedMachines() []sim.Machine {
	machines := sim.Machines()
	slices.SortFunc(machines, func(a, b sim.Machine) int { return strings.Compare(a.Name, b.Name) })
	return machines
}

// States draws the named state machine from its table, or all of them if the name is nil.
// The language is Graphviz's or else Mermaid's; the Mermaid diagrams of all machines stand in one Markdown document.
func States(name *string, asGraphviz bool) (string, error) {
	machines := sortedMachines()
	draw := mermaidInMarkdown
	if name != nil {
		i := slices.IndexFunc(machines, func(m sim.Machine) bool { return strings.EqualFold(m.Name, *name) })
		if i < 0 {
			return "", Usagef("there is no state machine %q: use one of %s", *name, strings.Join(StateMachines(), ", "))
		}
		machines = machines[i : i+1]
		draw = mermaid
	}
	if asGraphviz {
		draw = graphviz
	}
	var drawings []string
	for _, machine := range machines {
		drawings = append(drawings, draw(machine))
	}
	return strings.Join(drawings, "\n"), nil
}

// An arrow is all the events that lead from one state to another.
type arrow struct {
	from, to string
	events   []string
}

// arrows leaves out the events that a state ignores.
func arrows(m sim.Machine) []arrow {
	var all []arrow
	for _, edge := range m.Edges {
		if edge.Ignored {
			continue
		}
		i := slices.IndexFunc(all, func(a arrow) bool { return a.from == edge.From && a.to == edge.To })
		if i < 0 {
			i = len(all)
			all = append(all, arrow{from: edge.From, to: edge.To})
		}
		all[i].events = append(all[i].events, edge.Event)
	}
	slices.SortStableFunc(all, func(a, b arrow) int { return slices.Index(m.States, a.from) - slices.Index(m.States, b.from) })
	return all
}

// ignored returns a comment for each state that ignores some events.
func ignored(m sim.Machine, comment string) string {
	var text strings.Builder
	for _, state := range m.States {
		var events []string
		for _, edge := range m.Edges {
			if edge.Ignored && edge.From == state {
				events = append(events, edge.Event)
			}
		}
		if len(events) > 0 {
			fmt.Fprintf(&text, "  %s %s ignores %s\n", comment, state, strings.Join(events, ", "))
		}
	}
	return text.String()
}

// mermaid returns a state diagram in Mermaid's language.
func mermaid(m sim.Machine) string {
	var text strings.Builder
	fmt.Fprintf(&text, "stateDiagram-v2\n  [*] --> %s\n", m.States[0])
	for _, a := range arrows(m) {
		fmt.Fprintf(&text, "  %s --> %s: %s\n", a.from, a.to, strings.Join(a.events, "<br>"))
	}
	return text.String() + ignored(m, "%%")
}

// graphviz returns a graph in the DOT language.
func graphviz(m sim.Machine) string {
	var text strings.Builder
	fmt.Fprintf(&text, "digraph %q {\n  label=%[1]q\n  node [shape=box style=rounded]\n  %q [penwidth=2]\n", m.Name, m.States[0])
	for _, a := range arrows(m) {
		fmt.Fprintf(&text, "  %q -> %q [label=%q]\n", a.from, a.to, strings.Join(a.events, "\n"))
	}
	return text.String() + ignored(m, "//") + "}\n"
}

// mermaidInMarkdown returns a heading and a Mermaid block.
func mermaidInMarkdown(m sim.Machine) string {
	return fmt.Sprintf("## %s\n\n```mermaid\n%s```\n", m.Name, mermaid(m))
}
