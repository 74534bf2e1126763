package results

import (
	"cmp"
	"slices"
	"strings"

	"yarnsim/internal/files/table"
	"yarnsim/model"
	"yarnsim/sim"
)

func text(name string) table.Column    { return table.Column{Name: name, Type: table.Text} }
func whole(name string) table.Column   { return table.Column{Name: name, Type: table.Int} }
func decimal(name string) table.Column { return table.Column{Name: name, Type: table.Float} }
func flag(name string) table.Column    { return table.Column{Name: name, Type: table.Bool} }

// A field is a column with both directions of its cell, so that writing and reading cannot drift apart.
type field[T any] struct {
	table.Column
	write func(*table.Writer, *T)
	read  func(r *table.Reader, column int, row *T) // nil if it follows from the others
}

func textField[T any](name string, at func(*T) *string) field[T] {
	return field[T]{text(name),
		func(w *table.Writer, row *T) { w.Text(*at(row)) },
		func(r *table.Reader, column int, row *T) { *at(row) = strings.Clone(r.Text(column)) }}
}

func wholeField[T any, N ~int | ~int64](name string, at func(*T) *N) field[T] {
	return field[T]{whole(name),
		func(w *table.Writer, row *T) { w.Int(int64(*at(row))) },
		func(r *table.Reader, column int, row *T) { *at(row) = N(r.IntOr(column, 0)) }}
}

func momentField[T any](name string, at func(*T) *sim.Time) field[T] {
	return field[T]{whole(name),
		func(w *table.Writer, row *T) { w.IntIf(int64(*at(row)), *at(row) != sim.Never) },
		func(r *table.Reader, column int, row *T) { *at(row) = sim.Time(r.IntOr(column, int64(sim.Never))) }}
}

func flagField[T any](name string, at func(*T) *bool) field[T] {
	return field[T]{flag(name),
		func(w *table.Writer, row *T) { w.Bool(*at(row)) },
		func(r *table.Reader, column int, row *T) { *at(row) = r.Bool(column) }}
}

// resourceFields has a column for each type, such as need_memory_mb.
func resourceFields[T any](prefix string, types []string, at func(*T) *model.Resource) []field[T] {
	var fields []field[T]
	for i, name := range types {
		fields = append(fields, field[T]{whole(prefix + name),
			func(w *table.Writer, row *T) { w.Int(at(row).Amount(i)) },
			func(r *table.Reader, column int, row *T) { *at(row) = at(row).With(i, r.IntOr(column, 0)) }})
	}
	return fields
}

func columnsOf[T any](fields []field[T]) []table.Column {
	columns := make([]table.Column, len(fields))
	for i, f := range fields {
		columns[i] = f.Column
	}
	return columns
}

func writeTable[T any](path string, fields []field[T], rows func(yield func(*T))) error {
	return table.WriteFile(path, columnsOf(fields), func(w *table.Writer) {
		rows(func(row *T) {
			for i := range fields {
				fields[i].write(w, row)
			}
			w.EndRow()
		})
	})
}

func writeRows[T any](path string, fields []field[T], rows []T) error {
	return writeTable(path, fields, func(yield func(*T)) {
		for i := range rows {
			yield(&rows[i])
		}
	})
}

// readTable requires the first few fields, and takes the others as empty if their columns are missing.
func readTable[T any](path string, fields []field[T], required int, take func(*table.Reader, *T)) error {
	names := make([]string, required)
	for i := range names {
		names[i] = fields[i].Name
	}
	r, err := table.Open(path, names...)
	if err != nil {
		return err
	}
	defer r.Close()
	columns := make([]int, len(fields))
	for i, f := range fields {
		columns[i] = r.Column(f.Name)
	}
	for r.Next() {
		var row T
		for i, f := range fields {
			if f.read != nil {
				f.read(r, columns[i], &row)
			}
		}
		take(r, &row)
	}
	return r.Err()
}

// streamTable is readTable for a caller that keeps what it needs of each row, and may refuse one.
func streamTable[T any](path string, fields []field[T], required int, take func(*T) error) error {
	return readTable(path, fields, required, func(reader *table.Reader, row *T) {
		if err := take(row); err != nil {
			reader.Failf("%v", err)
		}
	})
}

// An appRow is an App with its optional parts spelled out.
type appRow struct {
	App
	left    Left
	after   string
	forever bool // it can never stop waiting
}

func appFields(types []string) []field[appRow] {
	return slices.Concat([]field[appRow]{
		textField("app_id", func(a *appRow) *string { return &a.ID }),
		textField("queue", func(a *appRow) *string { return &a.Queue }),
		textField("user", func(a *appRow) *string { return &a.User }),
		textField("state", func(a *appRow) *string { return &a.State }),
		momentField("submit_ms", func(a *appRow) *sim.Time { return &a.Submitted }),
		momentField("am_allocated_ms", func(a *appRow) *sim.Time { return &a.AMAllocated }),
		momentField("finish_ms", func(a *appRow) *sim.Time { return &a.Finished }),
		textField("diagnostics", func(a *appRow) *string { return &a.Diagnostics }),
		{whole("wait_ms"), func(w *table.Writer, a *appRow) { w.IntIf(int64(a.Waited()), !a.forever) }, nil},
		textField("name", func(a *appRow) *string { return &a.Name }),
		textField("tags", func(a *appRow) *string { return &a.Tags }),
		textField("app_type", func(a *appRow) *string { return &a.Type }),
		textField("submitted_queue", func(a *appRow) *string { return &a.SubmittedQueue }),
		flagField("cancelled", func(a *appRow) *bool { return &a.Cancelled }),
		flagField("warm_up", func(a *appRow) *bool { return &a.WarmUp }),
		{whole("deadline_ms"), writeDeadline, readDeadline},
		wholeField("critical_path_ms", func(a *appRow) *sim.Time { return &a.CriticalPath }),
		textField("after_apps", func(a *appRow) *string { return &a.after }),
		textField("parent_app", func(a *appRow) *string { return &a.Parent }),
		wholeField("waited_for_children_ms", func(a *appRow) *sim.Time { return &a.WaitedForChildren }),
		wholeField("attempts", func(a *appRow) *int64 { return &a.Attempts }),
		wholeField("containers", func(a *appRow) *int64 { return &a.Containers }),
		wholeField("preempted_containers", func(a *appRow) *int64 { return &a.Preempted }),
		textField("fault", func(a *appRow) *string { return &a.Fault }),
		wholeField("memory_mb_ms", func(a *appRow) *int64 { return &a.MemoryMBMs }),
		wholeField("vcore_ms", func(a *appRow) *int64 { return &a.VCoreMs }),
		wholeField("held_tasks", func(a *appRow) *int64 { return &a.left.Tasks }),
	},
		resourceFields("held_", types, func(a *appRow) *model.Resource { return &a.left.Held }),
		resourceFields("pending_", types, func(a *appRow) *model.Resource { return &a.left.Pending }),
		[]field[appRow]{
			ratioField(Slowdown), ratioField(BoundedSlowdown),
			momentField("gang_wait_ms", func(a *appRow) *sim.Time { return &a.GangWait }),
		},
		useFields)
}

func ratioField(m Measure) field[appRow] {
	return field[appRow]{decimal(string(m)), func(w *table.Writer, a *appRow) {
		if value, has := m.Of(&a.App); has {
			w.Float(tidy(value))
		} else {
			w.Null()
		}
	}, nil}
}

// These columns are written only if some application has a value for them.
var (
	shiftedField   = wholeField("shifted_ms", func(a *appRow) *sim.Time { return &a.Shifted })
	unmanagedField = flagField("unmanaged_am", func(a *appRow) *bool { return &a.UnmanagedAM })
	priorityField  = field[appRow]{whole("priority"), writePriority, readPriority}
)

func writePriority(w *table.Writer, a *appRow) {
	w.IntIf(*cmp.Or(a.Priority, new(int64)), a.Priority != nil)
}

func readPriority(r *table.Reader, column int, a *appRow) {
	if priority, ok := r.Int(column); ok {
		a.Priority = &priority
	}
}

// A deadline may lie before the start, so no number can stand for none.
func writeDeadline(w *table.Writer, a *appRow) {
	if a.Deadline == nil {
		w.Null()
	} else {
		w.Int(int64(*a.Deadline))
	}
}

func readDeadline(r *table.Reader, column int, a *appRow) {
	if ms, ok := r.Int(column); ok {
		a.Deadline = new(sim.Time(ms))
	}
}

func writeApps(path string, r *Result) error {
	fields := append(appFields(r.Summary.Resources), homeFields(&r.Summary)...)
	if slices.ContainsFunc(r.Apps, func(a App) bool { return a.Shifted != 0 }) {
		fields = append(fields, shiftedField)
	}
	if slices.ContainsFunc(r.Apps, func(a App) bool { return a.UnmanagedAM }) {
		fields = append(fields, unmanagedField)
	}
	if slices.ContainsFunc(r.Apps, func(a App) bool { return a.Priority != nil }) {
		fields = append(fields, priorityField)
	}
	return writeTable(path, fields, func(yield func(*appRow)) {
		var row appRow
		for _, a := range r.Apps {
			row = appRow{App: a, after: strings.Join(a.After, " "), forever: r.Summary.Stuck && a.OpenWait() != nil}
			if a.Left != nil {
				row.left = *a.Left
			}
			yield(&row)
		}
	})
}

func readApps(path string, r *Result) error {
	fields := append(appFields(r.Summary.Resources), homeFields(&r.Summary)...)
	return readTable(path, append(fields, shiftedField, unmanagedField, priorityField), 7, func(_ *table.Reader, row *appRow) {
		if row.after != "" {
			row.After = strings.Fields(row.after)
		}
		if row.left != (Left{}) {
			row.Left = new(row.left)
		}
		if row.Use.CPU != nil {
			row.Use.CPU.VCoreMs = row.VCoreMs
		}
		r.Apps = append(r.Apps, row.App)
	})
}

type waitRow struct {
	model.Wait
	app, cause string
	forever    bool
}

func waitFields(types []string) []field[waitRow] {
	return slices.Concat([]field[waitRow]{
		textField("app_id", func(w *waitRow) *string { return &w.app }),
		textField("cause", func(w *waitRow) *string { return &w.cause }),
		{whole("wait_ms"), func(w *table.Writer, row *waitRow) { w.IntIf(int64(row.Length), !row.forever) }, nil},
		textField("setting", func(w *waitRow) *string { return &w.Setting }),
		wholeField("waited_ms", func(w *waitRow) *sim.Time { return &w.Length }),
		flagField("open", func(w *waitRow) *bool { return &w.Open }),
		textField("limit_queue", func(w *waitRow) *string { return &w.Queue }),
	},
		resourceFields("need_", types, func(w *waitRow) *model.Resource { return &w.Need }),
		resourceFields("used_", types, func(w *waitRow) *model.Resource { return &w.Used }),
		resourceFields("limit_", types, func(w *waitRow) *model.Resource { return &w.Limit }))
}

func writeWaits(path string, r *Result) error {
	return writeTable(path, waitFields(r.Summary.Resources), func(yield func(*waitRow)) {
		var row waitRow
		for i := range r.Apps {
			for _, wait := range r.Apps[i].Waits {
				row = waitRow{wait, r.Apps[i].ID, wait.Cause.String(), r.Summary.Stuck && wait.Open}
				yield(&row)
			}
		}
	})
}

// appsByID finds the application that a row of another table belongs to.
type appsByID map[string]*App

func (r *Result) byID() appsByID {
	apps := make(appsByID, len(r.Apps))
	for i := range r.Apps {
		apps[r.Apps[i].ID] = &r.Apps[i]
	}
	return apps
}

func (apps appsByID) find(reader *table.Reader, id string) *App {
	app := apps[id]
	if app == nil {
		reader.Failf("application %q is not in the apps table", id)
	}
	return app
}

func readWaits(path string, r *Result) error {
	apps := r.byID()
	return readTable(path, waitFields(r.Summary.Resources), 5, func(reader *table.Reader, row *waitRow) {
		row.Cause = causeNamed(row.cause)
		if row.Cause == model.NoCause {
			reader.Failf("%q is not a cause of waiting", row.cause)
		} else if app := apps.find(reader, row.app); app != nil {
			app.Waits = append(app.Waits, row.Wait)
		}
	})
}

func causeNamed(name string) model.Cause {
	for cause := model.RMUnavailable; cause <= model.Heartbeat; cause++ {
		if cause.String() == name {
			return cause
		}
	}
	return model.NoCause
}
