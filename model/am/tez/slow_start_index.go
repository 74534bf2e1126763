package tez

import (
	"cmp"
	"slices"
	"sort"

	"yarnsim/model/am/internal/work"
)

// A slowStartIndex finds the sinks for which a task's success lets slow start schedule more.
//
// A sink can go on only when all its sources allow it. So it is enough that it watches one source that does
// not, and is looked at again when that source has done as many tasks as it takes.
type slowStartIndex struct {
	rule     slowStart
	watchers []work.SortedIndex[watch] // by source, and then by the tasks that it must have done
	watched  []int                     // by sink: the place among its sources at which the last search ended
}

type watch struct {
	sink *vertex
	done int
}

func (w *watch) key() int64 { return work.PairKey(w.done, w.sink.index) }

func newSlowStartIndex(rule slowStart, vertices []*vertex) *slowStartIndex {
	x := &slowStartIndex{rule: rule, watchers: make([]work.SortedIndex[watch], len(vertices)), watched: make([]int, len(vertices))}
	for _, sink := range vertices {
		if !sink.slowStarts {
			continue
		}
		// With fractions of 0 no source holds a sink back, and the first success of any sets it off.
		for _, source := range sink.sources {
			x.watch(source, 1, sink)
		}
	}
	return x
}

func (x *slowStartIndex) watch(source *vertex, done int, sink *vertex) {
	w := &watch{sink, done}
	x.watchers[source.index].Put(w.key(), w)
}

// advance is called when a task of source has succeeded. It calls schedule, in order of their numbers,
// for the sinks that are allowed more tasks than they want so far.
func (x *slowStartIndex) advance(source *vertex, schedule func(sink *vertex)) {
	var sinks []*vertex
	watchers := &x.watchers[source.index]
	for w := watchers.First(); w != nil && w.done <= source.done; w = watchers.First() {
		watchers.Remove(w.key())
		sinks = append(sinks, w.sink)
	}
	slices.SortFunc(sinks, func(a, b *vertex) int { return cmp.Compare(a.index, b.index) })
	for _, sink := range sinks {
		if sink.wanted < sink.Tasks && x.holdingBack(sink) == nil {
			schedule(sink)
		}
		if sink.wanted < sink.Tasks {
			x.watchAgain(sink)
		}
	}
}

func (x *slowStartIndex) watchAgain(sink *vertex) {
	source := x.holdingBack(sink)
	done := sort.Search(source.Tasks, func(done int) bool { return x.rule.allowedBy(source, done, sink) > sink.wanted })
	x.watch(source, done, sink)
}

// holdingBack returns a source that allows a sink no more tasks than it wants already, or nil.
// It goes on from where it last found one, so that it passes each source once for each step of the sink.
func (x *slowStartIndex) holdingBack(sink *vertex) *vertex {
	place := &x.watched[sink.index]
	for range sink.sources {
		source := sink.sources[*place]
		if x.rule.allowedBy(source, source.done, sink) <= sink.wanted {
			return source
		}
		*place = (*place + 1) % len(sink.sources)
	}
	return nil
}
