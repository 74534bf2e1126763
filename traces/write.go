package traces

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"maps"
	"slices"
	"strings"

	"yarnsim/internal/files/table"
)

// WriteFile writes the workload as a native trace, Parquet or CSV by path's extension, with the
// columns that it uses. The file appears whole or not at all.
func (w *Workload) WriteFile(path string) error {
	layout := w.layout()
	return table.WriteFile(path, layout.columns(), layout.writeRows)
}

// WriteCSV is WriteFile for a stream.
func (w *Workload) WriteCSV(out io.Writer) error { return w.layout().writeCSV(out) }

func (l layout) writeCSV(out io.Writer) error {
	rows := table.NewWriter(out, table.CSV, l.columns())
	l.writeRows(rows)
	return rows.Close()
}

// Digest identifies the workload's content, whatever file it came from, whatever was left out of that, and whichever Hadoop ran it.
func (w *Workload) Digest() string {
	hash := sha256.New()
	layout := (&Workload{Apps: w.Apps, OriginMs: w.OriginMs}).layout()
	// The results of release 1.0.0 have the digests of their traces without this column.
	layout.app = slices.DeleteFunc(layout.app, func(c column[App]) bool { return c.Name == totalsOnlyName })
	_ = layout.writeCSV(hash) // a hash takes every write
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// A layout is the columns that a workload needs.
type layout struct {
	*Workload
	app, conf []column[App]
	tasks     []column[Tasks]
	version   int64
}

func (w *Workload) layout() layout {
	l := layout{Workload: w, version: firstVersion}
	for _, c := range appColumns {
		if w.appsUse(c) {
			l.app = append(l.app, c)
		}
	}
	for _, c := range taskColumns {
		if w.uses(c) {
			l.tasks = append(l.tasks, c)
		}
	}
	if slices.ContainsFunc(slices.Concat(useColumns, sizingColumns, placementColumns), w.uses) || slices.ContainsFunc(laterAppColumns, w.appsUse) {
		l.version = planVersion
	}
	if slices.ContainsFunc(w.Apps, func(a App) bool { return a.hasPlans() }) {
		l.version = planVersion
		for _, c := range planColumns {
			if w.uses(c.ofTasks()) {
				l.tasks = append(l.tasks, c.ofTasks())
			}
		}
	}
	keys, types, amTypes := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for i := range w.Apps {
		for _, amount := range w.Apps[i].AMResources {
			amTypes[amount.Type] = true
		}
		for key := range w.Apps[i].Conf {
			keys[key] = true
		}
		for j := range w.Apps[i].Tasks {
			for _, amount := range w.Apps[i].Tasks[j].Resources {
				types[amount.Type] = true
			}
		}
	}
	for _, resourceType := range slices.Sorted(maps.Keys(amTypes)) {
		l.app = append(l.app, amResourceColumn(resourceType))
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		l.conf = append(l.conf, confColumn(key))
	}
	for _, resourceType := range slices.Sorted(maps.Keys(types)) {
		l.tasks = append(l.tasks, resourceColumn(resourceType))
	}
	return l
}

func (w *Workload) uses(c column[Tasks]) bool {
	for i := range w.Apps {
		for j := range w.Apps[i].Tasks {
			if c.used(&w.Apps[i].Tasks[j]) {
				return true
			}
		}
	}
	return c.used(&Tasks{})
}

func (l layout) columns() []table.Column {
	columns := []table.Column{{Name: "app_id", Type: table.Text}}
	for _, c := range l.app {
		columns = append(columns, c.Column)
	}
	for _, c := range l.tasks {
		columns = append(columns, c.Column)
	}
	for _, c := range l.conf {
		columns = append(columns, c.Column)
	}
	if l.HadoopVersion != "" {
		columns = append(columns, table.Column{Name: hadoopColumn, Type: table.Text})
	}
	if len(l.LeftOut) > 0 {
		columns = append(columns, table.Column{Name: leftOutColumn, Type: table.Text})
	}
	return append(columns, table.Column{Name: versionColumn, Type: table.Int})
}

func (l layout) writeRows(rows *table.Writer) {
	w := &writer{rows, l.OriginMs, strings.Join(l.LeftOut, leftOutSeparator)}
	noTasks := []Tasks{{}}
	for i := 0; i < len(l.Apps) && w.Err() == nil; i++ {
		app := &l.Apps[i]
		tasks := app.Tasks
		if len(tasks) == 0 {
			tasks = noTasks
		}
		for j := range tasks {
			l.writeRow(w, app, &tasks[j], j == 0)
		}
	}
}

// writeRow repeats the application's columns, which makes the table easy to filter, but not its properties, which are many.
func (l layout) writeRow(w *writer, app *App, tasks *Tasks, first bool) {
	w.text(app.ID)
	for i := range l.app {
		l.app[i].write(w, app)
	}
	for i := range l.tasks {
		l.tasks[i].write(w, tasks)
	}
	for i := range l.conf {
		if first {
			l.conf[i].write(w, app)
		} else {
			w.Null()
		}
	}
	if l.HadoopVersion != "" {
		w.text(l.HadoopVersion)
	}
	if len(l.LeftOut) > 0 {
		w.text(w.leftOut)
		w.leftOut = ""
	}
	w.Int(l.version)
	w.EndRow()
}

// A writer writes times on the scale that they were read on.
type writer struct {
	*table.Writer
	originMs int64
	leftOut  string // until the first row has taken it
}

func (w *writer) text(text string) { w.Text(storable(text)) }

func (w *writer) moment(ms *int64) { w.optional(ms, w.originMs) }

func (w *writer) optional(value *int64, offset int64) {
	if value == nil {
		w.Null()
	} else {
		w.Int(*value + offset)
	}
}
