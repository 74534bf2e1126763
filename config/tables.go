package config

import (
	"errors"
	"io"
	"slices"
	"strings"

	"yarnsim/internal/files/table"
	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/model"
)

// openTable reads the header of a list of nodes or events. A file that has none of the required columns
// is something else, of which no error quotes anything. A known name that ends in a dot is a prefix.
func (r *resolver) openTable(path string, in io.Reader, required, optional []string) (*table.Reader, error) {
	known := slices.Concat(required, optional)
	rows, err := table.NewUncheckedReader(path, in, required...)
	if err != nil {
		return nil, errors.New(path + withoutQuotations(strings.TrimPrefix(err.Error(), path), known...))
	}
	if !slices.ContainsFunc(required, func(name string) bool { return rows.Column(name) >= 0 }) {
		return nil, refusal(model.Source{File: path}, "has no column %s; it must be a table whose header has %s", required[0], strings.Join(required, ", "))
	}
	if err := rows.Require(required...); err != nil {
		return nil, err
	}
	return rows, r.reviewColumns(path, rows.Columns(), known)
}

// reviewColumns refuses a near miss of a column that the table lacks, and warns of other columns that are not read.
func (r *resolver) reviewColumns(path string, names, known []string) error {
	for _, name := range names {
		prefix, _, dotted := strings.Cut(name, ".")
		if name == "" || slices.Contains(known, name) || dotted && slices.Contains(known, prefix+".") {
			continue
		}
		for _, column := range known {
			if !slices.Contains(names, column) && isNearMiss(name, column) {
				return refusal(model.Source{File: path}, "column %q is not read; did you mean %s? Rename it, or remove it", name, column)
			}
		}
		r.warn(model.Source{File: path}, "", "column %q is not read", name)
	}
	return nil
}

func isNearMiss(name, column string) bool {
	if prefix, _, dotted := strings.Cut(name, "."); dotted && strings.HasSuffix(column, ".") {
		name = prefix + "."
	}
	if column == "network_mb_per_s" && (strings.HasPrefix(name, "network_") || strings.HasPrefix(name, "bandwidth")) {
		return true // in some other unit
	}
	edits := 1
	if len(column) > len("count") {
		edits = maxSlip
	}
	return catalog.Distance(name, column) <= edits || strings.HasPrefix(column, name+"_") || strings.HasSuffix(name, "_"+column)
}

// columnsOf returns a quick way to find a table's columns.
func columnsOf(rows *table.Reader) func(string) int {
	names := rows.Columns()
	return func(name string) int { return slices.Index(names, name) }
}
