// Package reference holds policies from the literature, as baselines and as examples. They use
// nothing that a policy in another module could not. None of them reserves a node, and only easy ever preempts.
//
//   - shortest-work serves the application with the least work left. It is an oracle.
//   - least-attained serves the one that has had the least so far, which favours the short ones without knowing them.
//   - earliest-deadline serves the one whose deadline comes first, and those without one last.
//   - easy serves in order of submission, and backfills: a later job may start if that does not delay the first.
//   - packing gives a node to the request whose shape best matches the node's free room, in the manner of Tetris.
package reference

import (
	"cmp"
	"maps"
	"slices"

	"yarnsim/schedulers"
	"yarnsim/schedulers/simple"
)

var factories = map[string]schedulers.Factory{
	"shortest-work": simple.Policy{
		Oracle: true,
		Order:  func(a, b *simple.Job) int { return cmp.Compare(a.Remaining(), b.Remaining()) },
	}.New,
	"least-attained":    simple.Policy{Order: lessAttained}.New,
	"easy":              newEasy,
	"packing":           newPacking,
	"earliest-deadline": newEarliestDeadline,
}

func init() {
	for name, factory := range factories {
		schedulers.Register(name, factory)
	}
}

// Names returns the names under which the policies are registered, sorted.
func Names() []string { return slices.Sorted(maps.Keys(factories)) }

// lessAttained breaks ties by what is held, since a grant adds nothing to the attained service until time passes.
func lessAttained(a, b *simple.Job) int {
	return cmp.Or(cmp.Compare(a.Attained(), b.Attained()), cmp.Compare(a.Attempt.Used.Memory, b.Attempt.Used.Memory))
}
