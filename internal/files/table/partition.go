package table

import (
	"io"
	"net/url"
	"slices"
	"strings"
)

// A Partition is a column whose value is the same in all rows of a file, and stands in the name of
// a folder above it, as Hive has it: queue=etl.
type Partition struct{ Column, Value string }

// PartitionOf reads a folder's name.
func PartitionOf(folder string) (p Partition, ok bool) {
	column, value, found := strings.Cut(folder, "=")
	if value == "__HIVE_DEFAULT_PARTITION__" || value == "NULL" { // the second is DuckDB's
		value = ""
	}
	return Partition{unescape(column), unescape(value)}, found && column != ""
}

// unescape leaves alone a name that was typed with a bare %.
func unescape(text string) string {
	if unescaped, err := url.PathUnescape(text); err == nil {
		return unescaped
	}
	return text
}

// NewPartReader is NewUncheckedReader for one file of a table. It gains the partitions' columns, unless it holds them itself.
func NewPartReader(name string, in io.Reader, partitions []Partition, expected ...string) (*Reader, error) {
	r, err := NewUncheckedReader(name, in, expected...)
	if err != nil {
		return nil, err
	}
	for _, p := range partitions {
		if r.Column(p.Column) >= 0 {
			continue
		}
		c := cell{kind: textCell, text: p.Value}
		if p.Value == "" {
			c.kind = emptyCell
		}
		r.columns, r.row = append(slices.Clip(r.columns), p.Column), append(r.row, c)
	}
	return r, nil
}

// IsPartition says whether a column comes from a folder's name.
func (r *Reader) IsPartition(column int) bool { return column >= r.stored }
