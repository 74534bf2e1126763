package results

import (
	"cmp"
	"slices"

	"yarnsim/internal/files/table"
	"yarnsim/model"
	"yarnsim/sim"
)

// A Size is a row of the cluster table: what the cluster has from a moment on.
type Size struct {
	Time sim.Time
	// Active is what the scheduler counts. Paid has the nodes that boot, drain or are broken too, from Summary.MeasureFrom on.
	ActiveNodes, PaidNodes int64
	Active, Paid           model.Resource
}

// addUp turns changes into the sizes that they lead to, with one for each moment.
func addUp(changes []Size) (sizes []Size) {
	slices.SortStableFunc(changes, func(a, b Size) int { return cmp.Compare(a.Time, b.Time) })
	var size Size
	for i, change := range changes {
		size = size.plus(change)
		if i+1 == len(changes) || changes[i+1].Time > change.Time {
			sizes = append(sizes, size)
		}
	}
	return slices.CompactFunc(sizes, func(a, b Size) bool {
		a.Time = b.Time
		return a == b
	})
}

// plus takes the time of the change.
func (s Size) plus(change Size) Size {
	return Size{change.Time, s.ActiveNodes + change.ActiveNodes, s.PaidNodes + change.PaidNodes, s.Active.Plus(change.Active), s.Paid.Plus(change.Paid)}
}

// noteSize keeps a change in what is active, or in the size of a node that is paid for.
func (t *tally) noteSize(change Size) {
	if last := len(t.sizeChanges) - 1; last >= 0 && t.sizeChanges[last].Time == change.Time {
		t.sizeChanges[last] = t.sizeChanges[last].plus(change)
	} else {
		t.sizeChanges = append(t.sizeChanges, change)
	}
}

func (r *Recorder) closeSizes(end sim.Time) []Size {
	changes := r.tally.sizeChanges
	for _, rented := range r.rentals {
		changes = append(changes, Size{Time: rented.from, PaidNodes: 1, Paid: rented.size})
		if rented.to < end {
			changes = append(changes, Size{Time: rented.to, PaidNodes: -1, Paid: rented.size.Times(-1)})
		}
	}
	return addUp(changes)
}

func sizeFields(types []string) []field[Size] {
	return slices.Concat([]field[Size]{
		wholeField("time_ms", func(s *Size) *sim.Time { return &s.Time }),
		wholeField("active_nodes", func(s *Size) *int64 { return &s.ActiveNodes }),
		wholeField("paid_nodes", func(s *Size) *int64 { return &s.PaidNodes }),
	},
		resourceFields("active_", types, func(s *Size) *model.Resource { return &s.Active }),
		resourceFields("paid_", types, func(s *Size) *model.Resource { return &s.Paid }))
}

func writeCluster(path string, r *Result) error {
	return writeRows(path, sizeFields(r.Summary.Resources), r.Sizes)
}

func readCluster(path string, r *Result) error {
	return readTable(path, sizeFields(r.Summary.Resources), 3, func(_ *table.Reader, row *Size) { r.Sizes = append(r.Sizes, *row) })
}
