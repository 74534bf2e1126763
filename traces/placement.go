package traces

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/placementspec"
)

// This file has the columns that say where a task may run.

// A Placement is what makes a row's request one of YARN's scheduling requests. Rows may share it, so replace it whole.
type Placement struct {
	// Tags are the allocation tags of its containers. Without any, they have the name of their stage.
	Tags []string
	// Constraint is in the syntax of Hadoop's placement specs, or empty.
	Constraint string
}

// placementColumns came with planVersion.
var placementColumns = []column[Tasks]{
	placed(listColumn("allocation_tags", func(p *Placement) *[]string { return &p.Tags })),
	placed(textColumn("constraint", func(p *Placement) *string { return &p.Constraint })),
}

// placed makes a column of a row's Placement, which it may lack, a column of the row.
func placed(c column[Placement]) column[Tasks] {
	return column[Tasks]{
		Column: c.Column,
		read: func(r *reader, cell int, into *Tasks) {
			if into.Placement == nil {
				into.Placement = &Placement{}
			}
			c.read(r, cell, into.Placement)
			if len(into.Placement.Tags) == 0 && into.Placement.Constraint == "" {
				into.Placement = nil
			}
		},
		write: func(w *writer, from *Tasks) {
			if from.Placement == nil {
				w.Null()
			} else {
				c.write(w, from.Placement)
			}
		},
		used: func(of *Tasks) bool { return of.Placement != nil && c.used(of.Placement) },
	}
}

// HasPlacements reports whether any row has allocation tags or a constraint. The application then makes
// only scheduling requests, since Hadoop drops those that come in one heartbeat with ordinary ones.
func (a *App) HasPlacements() bool {
	return slices.ContainsFunc(a.Tasks, func(t Tasks) bool { return t.Placement != nil })
}

// AllocationTags returns those of a row in an application that HasPlacements, each once.
func (t *Tasks) AllocationTags() (tags []string) {
	if t.Placement == nil || len(t.Placement.Tags) == 0 {
		return []string{t.Stage}
	}
	for _, tag := range t.Placement.Tags {
		if !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	return tags
}

// PlacementKey is equal for rows whose tags and constraint are written alike.
func (t *Tasks) PlacementKey() string {
	if t.Placement == nil {
		return ""
	}
	return strings.Join(t.Placement.Tags, " ") + "," + t.Placement.Constraint
}

// Constraint returns a row's constraint, or nil. It cannot fail in a Workload.
func (t *Tasks) Constraint() (*placementspec.Constraint, error) {
	if t.Placement == nil || t.Placement.Constraint == "" {
		return nil, nil
	}
	return placementspec.Parse(t.Placement.Constraint)
}

// checkPlacements returns the first row that cannot be a scheduling request.
func (a *App) checkPlacements() (row int, err error) {
	if !a.HasPlacements() {
		return 0, nil
	}
	for i := range a.Tasks {
		t := &a.Tasks[i]
		if t.Placement != nil && a.Type != Generic && a.Type != Service {
			return i, fmt.Errorf("a %s application has no allocation_tags or constraint; only generic and service ones do", a.Type)
		}
		if err := t.checkPlacement(); err != nil {
			return i, err
		}
	}
	return 0, nil
}

func (t *Tasks) checkPlacement() error {
	constraint, err := t.Constraint()
	unreadable := func(tag string) bool { return strings.ContainsAny(tag, "/,:()=") }
	switch {
	case err != nil:
		return fmt.Errorf("constraint: %w", err)
	case t.Placement != nil && slices.ContainsFunc(t.Placement.Tags, unreadable):
		return fmt.Errorf("allocation_tags is %.80q; write names with blanks between, and with none of the signs / , : ( ) = in them", strings.Join(t.Placement.Tags, " "))
	case len(t.Hosts) > 0:
		return errors.New("it has allocation_tags or a constraint, and such requests name no hosts; leave hosts empty in all its rows")
	case t.Execution != Guaranteed:
		return errors.New("it has allocation_tags or a constraint, and such requests are guaranteed; leave execution_type empty in all its rows")
	case t.Label != "" && constraint != nil && constraint.IsComposite():
		return errors.New("a constraint with AND or OR hides the label from Hadoop; leave label empty, and set the queue's default-node-label-expression")
	}
	return nil
}

// ConstraintLeaves yields each part of each constraint that is not composite, with its application.
func (w *Workload) ConstraintLeaves() iter.Seq2[*App, *placementspec.Constraint] {
	return func(yield func(*App, *placementspec.Constraint) bool) {
		for i := range w.Apps {
			app := &w.Apps[i]
			for j := range app.Tasks {
				if app.Tasks[j].Placement == nil {
					continue
				}
				constraint, _ := app.Tasks[j].Constraint() // the workload has checked it
				for leaf := range constraint.Leaves() {
					if !yield(app, leaf) {
						return
					}
				}
			}
		}
	}
}
