package traces

import (
	"errors"
	"fmt"

	"yarnsim/internal/files/table"
)

// This file has the columns for what an application asks of YARN besides containers of a given size.

// submissionColumns came with planVersion, and are read in a table of any version.
var submissionColumns = []column[App]{
	unmanagedColumn(),
	spanColumn("lifetime_ms", func(a *App) *int64 { return &a.LifetimeMs }),
	spanColumn("estimate_ms", func(a *App) *int64 { return &a.EstimateMs }),
	textColumn("modify_acl", func(a *App) *string { return &a.ModifyACL }),
	textColumn("submit_host", func(a *App) *string { return &a.SubmitHost }),
}

// A Sizing is what a row says of its containers' size besides the amounts. Copies of a row share it, so replace it whole.
type Sizing struct {
	// Profile names a resource profile. The row's own amounts overrule that, unless they are the trace's defaults.
	Profile string
	// A task that has worked for ResizeAfterMs needs these amounts from then on. One that is 0 stays as it is.
	ResizeAfterMs                int64
	ResizeMemoryMB, ResizeVCores int32
}

// Resizes reports whether a task's container changes its size. The Sizing may be nil.
func (s *Sizing) Resizes() bool { return s != nil && (s.ResizeMemoryMB > 0 || s.ResizeVCores > 0) }

// sizingColumns are like submissionColumns.
var sizingColumns = []column[Tasks]{
	ofSizing(textColumn("resource_profile", func(s *Sizing) *string { return &s.Profile })),
	ofSizing(spanColumn("resize_after_ms", func(s *Sizing) *int64 { return &s.ResizeAfterMs })),
	ofSizing(numberColumn("resize_memory_mb", 1, maxAmount, func(s *Sizing) *int32 { return &s.ResizeMemoryMB })),
	ofSizing(numberColumn("resize_vcores", 1, maxAmount, func(s *Sizing) *int32 { return &s.ResizeVCores })),
}

func ofSizing(c column[Sizing]) column[Tasks] {
	return optionalPart(c, func(t *Tasks) **Sizing { return &t.Sizing })
}

// checkSizing takes the application's type.
func (t *Tasks) checkSizing(appType string) error {
	switch s := t.Sizing; {
	case s == nil || *s == Sizing{}:
	case appType != Generic:
		return fmt.Errorf("only a generic application can name a resource_profile or resize a container, and this one is %s", appType)
	case !s.Resizes() && s.ResizeAfterMs > 0:
		return errors.New("resize_after_ms is given without a new size; fill in resize_memory_mb or resize_vcores")
	case !s.Resizes():
	case s.ResizeAfterMs < 0 || s.ResizeAfterMs >= t.DurationMs:
		return fmt.Errorf("resize_after_ms is %d; write how long the task works in its first size, which is less than duration_ms (%d)", s.ResizeAfterMs, t.DurationMs)
	case t.Execution != Guaranteed:
		return fmt.Errorf("execution_type is %v, and only a guaranteed container can be resized", t.Execution)
	case t.PeakMemoryMB > 0 || t.PeakVirtualMemoryMB > 0:
		return errors.New("a task that is resized has no one peak of memory; leave that empty")
	}
	return nil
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
