package traces

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"yarnsim/internal/files/table"
	"yarnsim/internal/hadoopconf/secret"
)

// The version of the format rises when an older yarnsim would misread a trace. A trace is written
// with the lowest that it needs, in versionColumn.
const (
	firstVersion  = 1
	planVersion   = 2 // it has planColumns or useColumns
	formatVersion = planVersion
)

const (
	versionColumn    = "format_version"
	confPrefix       = "conf."
	resourcePrefix   = "resource."
	amResourcePrefix = "am_resource."
)

// A column ties a column of the file to a field of an App or of a Tasks.
type column[T any] struct {
	table.Column
	read  func(r *reader, cell int, into *T) // only called for a cell that is not empty
	write func(w *writer, from *T)
	used  func(*T) bool
}

// appColumns are an application's own, besides app_id and conf.<key>.
var appColumns = append([]column[App]{
	submitColumn(),
	textColumn("app_type", func(a *App) *string { return &a.Type }),
	textColumn("name", func(a *App) *string { return &a.Name }),
	tagsColumn(),
	textColumn("queue", func(a *App) *string { return &a.Queue }),
	textColumn("user", func(a *App) *string { return &a.User }),
	priorityColumn(),
	numberColumn("am_memory_mb", 1, maxAmount, func(a *App) *int32 { return &a.AMMemoryMB }),
	numberColumn("am_vcores", 1, maxAmount, func(a *App) *int32 { return &a.AMVCores }),
	textColumn("am_label", func(a *App) *string { return &a.AMLabel }),
	momentColumn("deadline_ms", func(a *App) **int64 { return &a.DeadlineMs }),
	momentColumn("killed_ms", func(a *App) **int64 { return &a.KilledMs }),
	listColumn("after_apps", func(a *App) *[]string { return &a.AfterApps }),
	spanColumn("think_ms", func(a *App) *int64 { return &a.ThinkMs }),
	textColumn("parent_app", func(a *App) *string { return &a.ParentApp }),
	recorded(momentColumn("recorded_start_ms", func(r *Recorded) **int64 { return &r.StartMs })),
	recorded(momentColumn("recorded_finish_ms", func(r *Recorded) **int64 { return &r.FinishMs })),
	recorded(numberColumn("recorded_memory_seconds", 0, math.MaxInt64, func(r *Recorded) *int64 { return &r.MemorySeconds })),
	recorded(textColumn("recorded_state", func(r *Recorded) *string { return &r.State })),
	recorded(estimatedColumn()),
	totalsOnlyColumn(),
}, laterAppColumns...)

// laterAppColumns came with planVersion.
var laterAppColumns = slices.Concat(submissionColumns, reservationColumns)

// taskColumns are a row's own, besides resource.<type>.
var taskColumns = append([]column[Tasks]{
	textColumn("stage", func(t *Tasks) *string { return &t.Stage }),
	listColumn("after", func(t *Tasks) *[]string { return &t.After }),
	spanColumn("delay_ms", func(t *Tasks) *int64 { return &t.DelayMs }),
	always(numberColumn("count", 0, maxAppTasks, func(t *Tasks) *int32 { return &t.Count })),
	always(spanColumn("duration_ms", func(t *Tasks) *int64 { return &t.DurationMs })),
	numberColumn("memory_mb", 1, maxAmount, func(t *Tasks) *int32 { return &t.MemoryMB }),
	numberColumn("vcores", 1, maxAmount, func(t *Tasks) *int32 { return &t.VCores }),
	numberColumn("peak_memory_mb", 0, maxAmount, func(t *Tasks) *int32 { return &t.PeakMemoryMB }),
	numberColumn("slots", 0, maxAmount, func(t *Tasks) *int32 { return &t.Slots }),
	listColumn("hosts", func(t *Tasks) *[]string { return &t.Hosts }),
	textColumn("label", func(t *Tasks) *string { return &t.Label }),
}, slices.Concat(useColumns, sizingColumns, placementColumns)...)

func textColumn[T any](name string, field func(*T) *string) column[T] {
	return column[T]{
		Column: table.Column{Name: name, Type: table.Text},
		read:   func(r *reader, cell int, into *T) { assign(r, cell, field(into), r.intern(r.Text(cell))) },
		write:  func(w *writer, from *T) { w.text(*field(from)) },
		used:   func(of *T) bool { return *field(of) != "" },
	}
}

// tagsColumn has commas between its items, as YARN has, since a tag may hold a blank.
func tagsColumn() column[App] {
	c := textColumn("tags", func(a *App) *string { return &a.Tags })
	c.read = func(r *reader, cell int, into *App) { assign(r, cell, &into.Tags, r.intern(r.Joined(cell, ","))) }
	return c
}

func listColumn[T any](name string, field func(*T) *[]string) column[T] {
	return column[T]{
		Column: table.Column{Name: name, Type: table.Text},
		read: func(r *reader, cell int, into *T) {
			list := r.internList(r.List(cell))
			if r.repeated && !slices.Equal(*field(into), list) {
				r.contradiction(cell, strings.Join(*field(into), " "))
			}
			*field(into) = list
		},
		write: func(w *writer, from *T) { w.text(strings.Join(*field(from), " ")) },
		used:  func(of *T) bool { return len(*field(of)) > 0 },
	}
}

func numberColumn[T any, N int32 | int64](name string, least, most int64, field func(*T) *N) column[T] {
	return column[T]{
		Column: table.Column{Name: name, Type: table.Int},
		read: func(r *reader, cell int, into *T) {
			if value, ok := r.number(cell, least, most); ok {
				assign(r, cell, field(into), N(value))
			}
		},
		write: func(w *writer, from *T) { w.IntIf(int64(*field(from)), *field(from) != 0) },
		used:  func(of *T) bool { return *field(of) != 0 },
	}
}

// spanColumn is a length of time.
func spanColumn[T any](name string, field func(*T) *int64) column[T] {
	c := numberColumn(name, 0, MaxSpanMs, field)
	c.read = func(r *reader, cell int, into *T) {
		if value, ok := r.within((*table.Reader).Span, cell, 0, MaxSpanMs); ok {
			assign(r, cell, field(into), value)
		}
	}
	return c
}

// always makes a number column write its zeros, because an empty cell would mean something else.
func always(c column[Tasks]) column[Tasks] {
	write, used := c.write, c.used
	c.used = func(*Tasks) bool { return true }
	c.write = func(w *writer, from *Tasks) {
		if used(from) {
			write(w, from)
		} else {
			w.Int(0)
		}
	}
	return c
}

func submitColumn() column[App] {
	return column[App]{
		Column: table.Column{Name: "submit_ms", Type: table.Int},
		read: func(r *reader, cell int, into *App) {
			if value, ok := r.moment(cell); ok {
				assign(r, cell, &into.SubmitMs, value)
			}
		},
		write: func(w *writer, from *App) { w.moment(&from.SubmitMs) },
		used:  func(*App) bool { return true },
	}
}

// momentColumn is an optional time on the scale of submit_ms.
func momentColumn[T any](name string, field func(*T) **int64) column[T] {
	return column[T]{
		Column: table.Column{Name: name, Type: table.Int},
		read: func(r *reader, cell int, into *T) {
			if value, ok := r.moment(cell); ok {
				assignOptional(r, cell, field(into), value)
			}
		},
		write: func(w *writer, from *T) { w.moment(*field(from)) },
		used:  func(of *T) bool { return *field(of) != nil },
	}
}

func priorityColumn() column[App] {
	return column[App]{
		Column: table.Column{Name: "priority", Type: table.Int},
		read: func(r *reader, cell int, into *App) {
			if value, ok := r.number(cell, math.MinInt32, math.MaxInt32); ok {
				assignOptional(r, cell, &into.Priority, value)
			}
		},
		write: func(w *writer, from *App) { w.optional(from.Priority, 0) },
		used:  func(of *App) bool { return of.Priority != nil },
	}
}

func estimatedColumn() column[Recorded] {
	return column[Recorded]{
		Column: table.Column{Name: "estimated", Type: table.Bool},
		read:   func(r *reader, cell int, into *Recorded) { assign(r, cell, &into.Estimated, r.Bool(cell)) },
		write:  func(w *writer, from *Recorded) { w.Bool(from.Estimated) },
		used:   func(*Recorded) bool { return true },
	}
}

func recorded(c column[Recorded]) column[App] {
	return optionalPart(c, func(a *App) **Recorded { return &a.Recorded })
}

// optionalPart makes a column of a part, which an application or a row may lack, a column of the whole.
func optionalPart[Whole, Part any](c column[Part], field func(*Whole) **Part) column[Whole] {
	return column[Whole]{
		Column: c.Column,
		read: func(r *reader, cell int, into *Whole) {
			if *field(into) == nil {
				*field(into) = new(Part)
			}
			c.read(r, cell, *field(into))
		},
		write: func(w *writer, from *Whole) {
			if *field(from) == nil {
				w.Null()
			} else {
				c.write(w, *field(from))
			}
		},
		used: func(of *Whole) bool { return *field(of) != nil && c.used(*field(of)) },
	}
}

func confColumn(key string) column[App] {
	return column[App]{
		Column: table.Column{Name: confPrefix + key, Type: table.Text},
		read: func(r *reader, cell int, into *App) {
			value := r.intern(r.Text(cell))
			// New drops a secret, and no message may quote one.
			if earlier, given := into.Conf[key]; given && earlier != value && !secret.Is(key, earlier) && !secret.Is(key, value) {
				r.contradiction(cell, earlier)
			}
			if into.Conf == nil {
				into.Conf = map[string]string{}
			}
			into.Conf[key] = value
		},
		write: func(w *writer, from *App) { w.text(from.Conf[key]) },
	}
}

func resourceColumn(resourceType string) column[Tasks] {
	return column[Tasks]{
		Column: table.Column{Name: resourcePrefix + resourceType, Type: table.Int},
		read: func(r *reader, cell int, into *Tasks) {
			if value, ok := r.number(cell, 0, maxAmount); ok && value > 0 {
				into.Resources = append(into.Resources, Amount{resourceType, value})
			}
		},
		write: func(w *writer, from *Tasks) {
			if i := slices.IndexFunc(from.Resources, func(a Amount) bool { return a.Type == resourceType }); i >= 0 {
				w.Int(from.Resources[i].Value)
			} else {
				w.Null()
			}
		},
	}
}

func amResourceColumn(resourceType string) column[App] {
	find := func(a *App) int {
		return slices.IndexFunc(a.AMResources, func(amount Amount) bool { return amount.Type == resourceType })
	}
	return column[App]{
		Column: table.Column{Name: amResourcePrefix + resourceType, Type: table.Int},
		read: func(r *reader, cell int, into *App) {
			value, _ := r.number(cell, 0, maxAmount)
			switch i := find(into); {
			case i >= 0 && into.AMResources[i].Value != value:
				r.contradiction(cell, strconv.FormatInt(into.AMResources[i].Value, 10))
			case i < 0 && value > 0:
				into.AMResources = append(into.AMResources, Amount{resourceType, value})
			}
		},
		write: func(w *writer, from *App) {
			if i := find(from); i >= 0 {
				w.Int(from.AMResources[i].Value)
			} else {
				w.Null()
			}
		},
	}
}
