package generic

import (
	"slices"

	"yarnsim/model"
	"yarnsim/traces"
)

// This file numbers the tasks, for the results alone. The AM only counts them, since those of a row are alike.

type taskState uint8

const (
	taskWaits taskState = iota
	taskRuns
	taskDone
)

// A numbering follows the tasks of one row, over all attempts.
type numbering struct {
	first  int32 // the number of its first task within the stage
	next   int32 // no task before this position waits
	states []taskState
}

func newNumberings(app *traces.App) []numbering {
	numberings, states := make([]numbering, len(app.Tasks)), make([]taskState, app.TaskCount())
	inStage := map[string]int32{}
	for i := range app.Tasks {
		row := &app.Tasks[i]
		numberings[i], states = numbering{first: inStage[row.Stage], states: states[:row.Count]}, states[row.Count:]
		inStage[row.Stage] += row.Count
	}
	return numberings
}

// take returns the number of the first task that waits, which then runs.
func (n *numbering) take() int32 {
	n.next += int32(slices.Index(n.states[n.next:], taskWaits))
	n.states[n.next] = taskRuns
	return n.first + n.next
}

// end follows the end of a task's container. A success counts only if this attempt knew that the task ran.
func (n *numbering) end(status model.ContainerStatus) {
	at := status.Container.Task.Number - n.first
	if status.Exit != model.ExitSuccess {
		n.states[at], n.next = taskWaits, min(n.next, at)
	} else if n.states[at] == taskRuns {
		n.states[at] = taskDone
	}
}

// restart has all that was running wait, as a new attempt finds it.
func (n *numbering) restart() {
	n.next = 0
	for i, state := range n.states {
		if state == taskRuns {
			n.states[i] = taskWaits
		}
	}
}

// keep follows restart, for a task that runs on in a container of an earlier attempt.
func (n *numbering) keep(c *model.Container) { n.states[c.Task.Number-n.first] = taskRuns }
