package check

import (
	"maps"
	"slices"
)

// The kinds of Change.
const (
	added   = "added"
	removed = "removed"
	changed = "changed"
)

// A Change is what one queue gains and loses in one partition.
type Change struct {
	Place
	Kind   string   `json:"change"`
	Before *Figures `json:"before"` // nil if it is added
	After  *Figures `json:"after"`  // nil if it is removed
	// Difference is After less Before. A figure that one side lacks counts as 0 there.
	Difference Figures `json:"difference"`
}

// changesBetween returns those of the queues that are left, in their order, and then those that are removed.
func changesBetween(before, after []Queue) []Change {
	changes := []Change{}
	unpaired := map[Place]*Figures{}
	for i := range before {
		unpaired[before[i].Place] = &before[i].Figures
	}
	for i := range after {
		queue := &after[i]
		change := newChange(queue.Place, unpaired[queue.Place], &queue.Figures)
		delete(unpaired, queue.Place)
		if change.Kind == added || !change.Difference.isZero() {
			changes = append(changes, change)
		}
	}
	for _, queue := range before {
		if figures := unpaired[queue.Place]; figures != nil {
			changes = append(changes, newChange(queue.Place, figures, nil))
		}
	}
	return changes
}

func newChange(place Place, before, after *Figures) Change {
	change := Change{Place: place, Kind: changed, Before: before, After: after}
	if before == nil {
		change.Kind = added
	}
	if after == nil {
		change.Kind = removed
	}
	was, is := before.orNone(), after.orNone()
	change.Difference = Figures{Guarantee: is.Guarantee.less(was.Guarantee), Maximum: is.Maximum.less(was.Maximum), UserMaximum: is.UserMaximum.less(was.UserMaximum)}
	if was.AMs != nil || is.AMs != nil {
		change.Difference.AMs = new(is.ams() - was.ams())
	}
	return change
}

func (f *Figures) orNone() Figures {
	if f == nil {
		return Figures{}
	}
	return *f
}

func (f Figures) ams() int {
	if f.AMs == nil {
		return 0
	}
	return *f.AMs
}

func (f Figures) isZero() bool {
	return f.Guarantee.isZero() && f.Maximum.isZero() && f.UserMaximum.isZero() && f.ams() == 0
}

func (a Amounts) isZero() bool {
	return !slices.ContainsFunc(slices.Collect(maps.Values(a)), func(amount int64) bool { return amount != 0 })
}

// less leaves out a resource that only one of the two counts: a scheduler that ignores vcores does not give 0 of them.
func (a Amounts) less(b Amounts) Amounts {
	if b == nil {
		return a
	}
	difference := Amounts{}
	for name, amount := range b {
		if _, counted := a[name]; counted || a == nil {
			difference[name] = a[name] - amount
		}
	}
	return difference
}
