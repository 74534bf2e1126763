package airflow

import (
	"cmp"
	"math/big"
	"slices"
)

// maxLookBack bounds the earlier steps of a run that a step is compared with.
const maxLookBack = 1000

// An order is how one step came before another. The weaker is the smaller.
type order uint8

const (
	unordered order = iota
	// byIndex says that each instance began after that of the same index, as in a mapped task group.
	byIndex
	wholly
)

// edges are the steps that one step waits for.
type edges struct{ whole, paired []*step }

// orders remembers, for an earlier and a later task, the order that held in every run.
type orders map[[2]*task]order

// edgesOf returns those of each step of a run. It puts the steps in order of their start.
func (o orders) edgesOf(r *run) map[*step]edges {
	slices.SortFunc(r.steps, func(a, b *step) int {
		return cmp.Or(cmp.Compare(a.startMs, b.startMs), cmp.Compare(a.successMs, b.successMs), cmp.Compare(a.task.name, b.task.name))
	})
	all := map[*step]edges{}
	var earlier []ancestor
	for _, s := range r.steps {
		own, known := s.declaredEdges()
		implied := new(big.Int)
		if !known && (s.declared || s.hasMembers()) {
			own = o.inferEdges(s, earlier, implied)
		}
		all[s] = own
		// What succeeded before a step without applications also did so before that step's followers.
		if s.hasMembers() {
			earlier = append(earlier, ancestor{s, implied})
		}
		if gone := len(earlier) - maxLookBack - 1; gone >= 0 {
			earlier[gone].implied = nil
		}
	}
	return all
}

// declaredEdges fails if the export gives none, or lacks one of the steps that it names, through which the chain may go on.
func (s *step) declaredEdges() (own edges, known bool) {
	for _, name := range s.upstream {
		before := s.run.byTask[s.task.dag.tasks[name]]
		switch {
		case before == nil:
			return edges{}, false
		case orderOf(before, s) == byIndex:
			own.paired = append(own.paired, before)
		default:
			own.whole = append(own.whole, before)
		}
	}
	return own, s.declared
}

// An ancestor is a step that others may follow. The bits are the positions of all that it follows wholly, even indirectly.
type ancestor struct {
	*step
	implied *big.Int
}

// inferEdges leaves out the edges that others imply, and notes all of them in implied.
func (o orders) inferEdges(s *step, earlier []ancestor, implied *big.Int) (own edges) {
	for i := len(earlier) - 1; i >= max(0, len(earlier)-maxLookBack); i-- {
		before := earlier[i]
		if implied.Bit(i) == 1 || orderOf(before.step, s) == unordered {
			continue
		}
		switch o.inEveryRun(before.task, s.task) {
		case wholly:
			own.whole = append(own.whole, before.step)
			implied.Or(implied, before.implied)
			implied.SetBit(implied, i, 1)
		case byIndex:
			own.paired = append(own.paired, before.step)
			implied.Or(implied, before.implied)
		}
	}
	return own
}

// inEveryRun counts the runs in which the later task began, unless either was skipped or the earlier is not on record.
func (o orders) inEveryRun(earlier, later *task) order {
	weakest, known := o[[2]*task{earlier, later}]
	if known {
		return weakest
	}
	weakest = wholly
	for _, s := range later.steps {
		if before := s.run.byTask[earlier]; before != nil && !before.skipped && s.startMs != never {
			weakest = min(weakest, orderOf(before, s))
		}
	}
	if len(later.steps) > 1 { // otherwise nobody asks again
		o[[2]*task{earlier, later}] = weakest
	}
	return weakest
}

// orderOf says how far one step had succeeded before another of its run began.
func orderOf(before, s *step) order {
	if before.successMs != never && before.successMs <= s.startMs {
		return wholly
	}
	if before.startMs >= s.startMs || !s.isMapped() || len(before.instances) != len(s.instances) {
		return unordered
	}
	for _, in := range s.instances {
		partner := before.byIndex[in.index]
		if partner == nil || partner.successMs > in.startMs {
			return unordered
		}
	}
	return byIndex
}

func (s *step) hasMembers() bool {
	return len(s.unindexed) > 0 || slices.ContainsFunc(s.instances, func(in *instance) bool { return len(in.members) > 0 })
}
