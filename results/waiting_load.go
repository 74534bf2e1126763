package results

import (
	"cmp"
	"slices"
	"sort"

	"yarnsim/model"
	"yarnsim/sim"
)

// A load is how much waiting there had been up to each moment at which its pace changes.
type load []loadStep

type loadStep struct {
	at           sim.Time
	before, pace float64
	spans        int // that go on after it
}

func newLoad(spans []model.Span) load {
	steps := make(load, 0, 2*len(spans))
	for _, span := range spans {
		pace := float64(span.Length) / float64(span.To-span.From)
		steps = append(steps, loadStep{at: span.From, pace: pace, spans: 1}, loadStep{at: span.To, pace: -pace, spans: -1})
	}
	slices.SortStableFunc(steps, func(a, b loadStep) int { return cmp.Compare(a.at, b.at) })
	for i := 1; i < len(steps); i++ {
		last, step := &steps[i-1], &steps[i]
		step.before = last.before + float64(last.pace*float64(step.at-last.at))
		step.pace += last.pace
		step.spans += last.spans
		if step.spans == 0 {
			step.pace = 0 // so that no rounding is left
		}
	}
	return steps
}

// after returns the index of the first step after a moment.
func (l load) after(moment sim.Time) int {
	return sort.Search(len(l), func(i int) bool { return l[i].at > moment })
}

func (l load) upTo(moment sim.Time) float64 {
	next := l.after(moment)
	if next == 0 {
		return 0
	}
	step := &l[next-1]
	return step.before + float64(step.pace*float64(moment-step.at))
}

func (l load) between(from, to sim.Time) float64 { return l.upTo(to) - l.upTo(from) }

// firstFrom returns the first moment, from one on, at which something waits. There must be one.
func (l load) firstFrom(moment sim.Time) sim.Time {
	next := l.after(moment)
	if next > 0 && l[next-1].spans > 0 {
		return moment
	}
	return l[next].at
}
