package traces

import (
	"slices"
	"strings"

	"yarnsim/internal/files/table"
)

// An Execution says in what kind of container a task runs.
type Execution uint8

// The values of the column execution_type.
const (
	Guaranteed    Execution = iota // the scheduler grants it room of its own
	Opportunistic                  // it waits in a node's queue, and gives way to guaranteed containers
	Promoted                       // it starts as Opportunistic, and its ApplicationMaster then asks to have it guaranteed
	Demoted                        // the other way round
)

var executionNames = []string{"guaranteed", "opportunistic", "promoted", "demoted"}

func (e Execution) String() string { return executionNames[e] }

// ParseExecution takes a name in either case, since Hadoop writes them in capitals.
func ParseExecution(name string) (Execution, bool) {
	i := slices.Index(executionNames, strings.ToLower(strings.TrimSpace(name)))
	return Execution(max(i, 0)), i >= 0
}

func executionColumn() column[Tasks] {
	return column[Tasks]{
		Column: table.Column{Name: "execution_type", Type: table.Text},
		read: func(r *reader, cell int, into *Tasks) {
			var known bool
			if into.Execution, known = ParseExecution(r.Text(cell)); !known {
				r.Reject(cell, "write one of "+strings.Join(executionNames, ", "))
			}
		},
		write: func(w *writer, from *Tasks) {
			if from.Execution == Guaranteed {
				w.text("")
			} else {
				w.text(from.Execution.String())
			}
		},
		used: func(of *Tasks) bool { return of.Execution != Guaranteed },
	}
}
