package traces

import "yarnsim/internal/files/table"

// This file has the columns for what an application asks of YARN besides containers of a given size.

// submissionColumns came with planVersion, and are read in a table of any version.
var submissionColumns = []column[App]{
	unmanagedColumn(),
	spanColumn("lifetime_ms", func(a *App) *int64 { return &a.LifetimeMs }),
}

func unmanagedColumn() column[App] {
	return column[App]{
		Column: table.Column{Name: "unmanaged_am", Type: table.Bool},
		read:   func(r *reader, cell int, into *App) { assign(r, cell, &into.UnmanagedAM, r.Bool(cell)) },
		write:  func(w *writer, from *App) { w.Bool(from.UnmanagedAM) },
		used:   func(of *App) bool { return of.UnmanagedAM },
	}
}

// appsUse is uses for a column of the applications.
func (w *Workload) appsUse(c column[App]) bool {
	for i := range w.Apps {
		if c.used(&w.Apps[i]) {
			return true
		}
	}
	return false
}
