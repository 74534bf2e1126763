// Package states draws state machines from their tables.
package states

import (
	"fmt"
	"slices"
	"strings"

	"yarnsim/sim"
)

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
			i, all = len(all), append(all, arrow{from: edge.From, to: edge.To})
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

// Mermaid returns a state diagram in Mermaid's language.
func Mermaid(m sim.Machine) string {
	var text strings.Builder
	fmt.Fprintf(&text, "stateDiagram-v2\n  [*] --> %s\n", m.States[0])
	for _, a := range arrows(m) {
		fmt.Fprintf(&text, "  %s --> %s: %s\n", a.from, a.to, strings.Join(a.events, "<br>"))
	}
	return text.String() + ignored(m, "%%")
}

// Graphviz returns a graph in the DOT language.
func Graphviz(m sim.Machine) string {
	var text strings.Builder
	fmt.Fprintf(&text, "digraph %q {\n  label=%[1]q\n  node [shape=box style=rounded]\n  %q [penwidth=2]\n", m.Name, m.States[0])
	for _, a := range arrows(m) {
		fmt.Fprintf(&text, "  %q -> %q [label=%q]\n", a.from, a.to, strings.Join(a.events, "\n"))
	}
	return text.String() + ignored(m, "//") + "}\n"
}

// Markdown returns a heading and a Mermaid block.
func Markdown(m sim.Machine) string {
	return fmt.Sprintf("## %s\n\n```mermaid\n%s```\n", m.Name, Mermaid(m))
}
