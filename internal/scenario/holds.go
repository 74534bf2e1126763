package scenario

import (
	"slices"

	"yarnsim/model"
)

// A condition is something about one node that several actions may impose at a time.
type condition struct {
	kind conditionKind
	node model.NodeID
}

type conditionKind uint8

const (
	stopped conditionKind = iota
	partitioned
	unhealthy
	diskFailed
	slowed
	resized
	excluded
	relabelled
)

// holds lists the actions that keep each condition up, oldest first, each as the function that imposes it.
// Without them the end of a short fault would also end a long one that overlaps it.
type holds map[condition][]*func()

// impose applies a condition, and returns what lifts it. The latest of the others then holds again,
// and if there is none the node is restored.
func (h holds) impose(c condition, apply, restore func()) (lift func()) {
	h[c] = append(h[c], &apply)
	apply()
	return func() {
		at := slices.Index(h[c], &apply)
		if at < 0 {
			return // an event such as node-up has ended it
		}
		left := slices.Delete(h[c], at, at+1)
		h[c] = left
		if len(left) == 0 {
			restore()
		} else if at == len(left) {
			(*left[at-1])()
		}
	}
}

func (h holds) has(c condition) bool { return len(h[c]) > 0 }
