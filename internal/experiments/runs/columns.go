package runs

import (
	"math"
	"slices"
	"strconv"

	"yarnsim/internal/files/table"
	"yarnsim/results"
)

// ReleaseKey is the key whose values are versions of Hadoop.
const ReleaseKey = "hadoop-version"

type column struct {
	table.Column
	write func(*table.Writer, *Row)
}

func (t *Table) columns() []column {
	var columns []column
	add := func(name string, kind table.Type, write func(*table.Writer, *Row)) {
		columns = append(columns, column{table.Column{Name: name, Type: kind}, write})
	}
	for i, key := range t.Keys {
		isNotWhole := func(r Row) bool {
			_, err := strconv.ParseInt(r.Settings[i], 10, 53)
			return err != nil
		}
		switch {
		case !slices.ContainsFunc(t.Rows, isNotWhole): // so that a row's value can be given to a flag again
			add(key, table.Int, func(w *table.Writer, r *Row) { w.Int(int64(Number(r.Settings[i]))) })
		case t.Numeric(i):
			add(key, table.Float, func(w *table.Writer, r *Row) { w.Float(Number(r.Settings[i])) })
		default:
			add(key, table.Text, func(w *table.Writer, r *Row) { w.Text(r.Settings[i]) })
		}
	}
	add("seed", table.Int, func(w *table.Writer, r *Row) { w.Int(int64(r.Seed)) })
	if slices.ContainsFunc(t.Rows, func(r Row) bool { return r.Day > 0 }) {
		add("day", table.Int, func(w *table.Writer, r *Row) { w.Int(int64(r.Day)) })
	}
	add("error", table.Text, func(w *table.Writer, r *Row) { w.Text(r.Error) })
	add("stuck", table.Bool, func(w *table.Writer, r *Row) { w.Bool(r.Stuck) })
	for _, name := range counts {
		add(name, table.Int, func(w *table.Writer, r *Row) { w.IntIf(int64(r.Figures[name]), r.Error == "") })
	}
	number := func(name string) {
		add(name, table.Float, func(w *table.Writer, r *Row) { w.Float(figureOf(r.Figures, name)) })
	}
	for _, name := range slices.Concat(timeColumns(), shares) {
		number(name)
	}
	add("top_cause", table.Text, func(w *table.Writer, r *Row) { w.Text(r.Cause) })
	add("top_setting", table.Text, func(w *table.Writer, r *Row) { w.Text(r.Setting) })
	if len(t.Targets) > 0 {
		add("targets_met", table.Bool, func(w *table.Writer, r *Row) { w.Bool(r.Met()) })
	}
	for i := range t.Targets {
		number(targetColumn(i))
	}
	if slices.ContainsFunc(t.Rows, func(r Row) bool { return r.Burstiest != nil }) {
		columns = append(columns, t.rangeColumns()...)
	}
	return columns
}

// rangeColumns follow the others where some applications have totals only.
func (t *Table) rangeColumns() (columns []column) {
	add := func(name string, figure func(*Row) float64) {
		columns = append(columns, column{table.Column{Name: name, Type: table.Float}, func(w *table.Writer, r *Row) { w.Float(figure(r)) }})
	}
	if len(t.Targets) > 0 {
		columns = append(columns, column{table.Column{Name: "cannot_tell", Type: table.Bool},
			func(w *table.Writer, r *Row) { w.Bool(r.Ruling() == results.CannotTell) }})
	}
	names := timeColumns()
	for i := range t.Targets {
		add("smoothest_"+targetColumn(i), func(r *Row) float64 { return figureOf(r.Smoothest, targetColumn(i)) })
		names = append(names, targetColumn(i))
	}
	for _, name := range names {
		add("burstiest_"+name, func(r *Row) float64 { return figureOf(r.Burstiest, name) })
	}
	return columns
}

// timeColumns names each statistic of each measure.
func timeColumns() (names []string) {
	for _, measure := range results.Measures {
		for _, statistic := range results.Statistics {
			names = append(names, measure.Column(statistic))
		}
	}
	return names
}

// Numeric reports whether every value of the i-th key is a number.
func (t *Table) Numeric(i int) bool {
	if t.Keys[i] == ReleaseKey { // 2.10 is not 2.1
		return false
	}
	for _, row := range t.Rows {
		if math.IsNaN(Number(row.Settings[i])) {
			return false
		}
	}
	return true
}

// Number returns a setting's value as a finite number, or NaN.
func Number(value string) float64 {
	number, err := strconv.ParseFloat(value, 64)
	if err != nil || math.IsInf(number, 0) {
		return math.NaN()
	}
	return number
}
