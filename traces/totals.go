package traces

import (
	"slices"

	"yarnsim/internal/files/table"
)

const totalsOnlyName = "totals_only"

// HasTotalsOnly reports whether the application's rows only spread its memory-seconds evenly over its run.
func (a *App) HasTotalsOnly() bool { return a.Recorded != nil && a.Recorded.TotalsOnly }

// HasTotalsOnly reports whether any of the applications does.
func (w *Workload) HasTotalsOnly() bool {
	for i := range w.Apps {
		if w.Apps[i].HasTotalsOnly() {
			return true
		}
	}
	return false
}

func totalsOnlyColumn() column[App] {
	c := recorded(column[Recorded]{
		Column: table.Column{Name: totalsOnlyName, Type: table.Bool},
		read:   func(r *reader, cell int, into *Recorded) { assign(r, cell, &into.TotalsOnly, r.Bool(cell)) },
		write:  func(w *writer, from *Recorded) { w.Bool(from.TotalsOnly) },
	})
	// Without the column, a false would be taken for true when the trace is read again.
	c.used = func(a *App) bool { return a.HasTotalsOnly() || a.isSpreadAsInFirstRelease() }
	return c
}

// totalsOnlyBit is the column's bit in a reader's given.
var totalsOnlyBit = uint64(1) << slices.IndexFunc(appColumns, func(c column[App]) bool { return c.Name == totalsOnlyName })

// settleTotals completes an application that has been read. Release 1.0.0 had no column totals_only.
func (a *App) settleTotals(isStated bool) {
	if a.HasTotalsOnly() || !isStated && a.isSpreadAsInFirstRelease() {
		a.Recorded.TotalsOnly, a.Recorded.Estimated = true, true
	}
}

// isSpreadAsInFirstRelease recognises the rows that release 1.0.0 made of the totals of an application that had ended:
// tasks that last for its recorded run less a start-up, to the millisecond, and at most one shorter task of the same size.
func (a *App) isSpreadAsInFirstRelease() bool {
	record := a.Recorded
	if record == nil || !record.Estimated || record.FinishMs == nil || len(a.Tasks) == 0 || len(a.Tasks) > 2 {
		return false
	}
	runMs := *record.FinishMs - a.SubmitMs
	if record.StartMs != nil {
		runMs = *record.FinishMs - *record.StartMs
	}
	startUpMs := int64(5000)
	switch a.Type {
	case Spark:
		startUpMs = 13_500
	case Tez:
		startUpMs = 10_000
	}
	first, last := &a.Tasks[0], &a.Tasks[len(a.Tasks)-1]
	// One task for the whole run is what it gave an application without any totals.
	isPlaceholder := len(a.Tasks) == 1 && first.Count == 1 && first.DelayMs == 0
	hasOddRest := len(a.Tasks) == 2 && (last.Count != 1 || last.DurationMs >= first.DurationMs || last.MemoryMB != first.MemoryMB || last.Stage != first.Stage)
	return !isPlaceholder && !hasOddRest && first.DelayMs+first.DurationMs == max(runMs-startUpMs, runMs/2, 1)
}
