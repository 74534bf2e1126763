// Package table reads and writes flat tables, as CSV or Parquet, one row at a time.
//
// Readers and writers keep their first error, as bufio.Scanner does, so a caller handles the
// cells of a row without a check after each and asks once, at the end.
package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"yarnsim/internal/files/input"
)

// A source is a file in one of the formats.
type source interface {
	// next fills row, or returns io.EOF. The position is the line or row that an error should name.
	next(row []cell) (position int64, err error)
}

// A Reader walks the rows of a table. Cells are addressed by the result of Column.
type Reader struct {
	name     string
	unit     string // what position counts: "line" or "row"
	position int64
	declared int64
	columns  []string
	source   source
	row      []cell
	stored   int // how many of the cells the source fills; partitions follow
	file     io.Closer
	err      error
	// decimalComma says that the file comes from a place where 1.000 may be a thousand.
	decimalComma bool
	unedited     bool
}

// Unedited reports whether the file is known to be as yarnsim wrote it. Only Parquet names its writer.
func (r *Reader) Unedited() bool { return r.unedited }

// Open opens a table, which must have the required columns. The content tells the format.
func Open(path string, required ...string) (*Reader, error) {
	file, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	r, err := NewReader(path, file, required...)
	if err != nil {
		file.Close()
		return nil, err
	}
	r.file = file
	return r, nil
}

// NewReader is Open for a stream; name is what errors call it.
// Parquet that does not come from a regular file is held in memory.
func NewReader(name string, in io.Reader, required ...string) (*Reader, error) {
	r, err := NewUncheckedReader(name, in, required...)
	if err == nil {
		err = r.Require(required...)
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

// NewUncheckedReader is NewReader for a table that may lack the columns: they only help to find its header.
func NewUncheckedReader(name string, in io.Reader, expected ...string) (*Reader, error) {
	return open(&Reader{name: name}, in, expected)
}

// NewBareReader is NewReader for CSV without a header, which has the given columns.
func NewBareReader(name string, in io.Reader, columns ...string) (*Reader, error) {
	return open(&Reader{name: name, columns: columns}, in, nil)
}

func open(r *Reader, in io.Reader, expected []string) (*Reader, error) {
	buffered := bufio.NewReaderSize(in, 64<<10)
	head, err := buffered.Peek(len(parquetMagic))
	switch {
	case err != nil && !errors.Is(err, io.EOF):
	case IsParquet(head) && r.columns != nil: // its own columns would replace those that the caller counts on
		err = errors.New("is Parquet, where CSV without a header was expected")
	case IsParquet(head):
		err = r.openParquet(in, buffered)
	default:
		err = r.openCSV(buffered, expected)
	}
	if err == nil {
		err = r.checkColumns()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.name, err)
	}
	r.row, r.stored = make([]cell, len(r.columns)), len(r.columns)
	return r, nil
}

const parquetMagic = "PAR1"

// IsParquet says whether a file that starts with head is Parquet.
func IsParquet(head []byte) bool { return bytes.HasPrefix(head, []byte(parquetMagic)) }

const maxColumns = 10_000

func (r *Reader) checkColumns() error {
	if len(r.columns) > maxColumns {
		return fmt.Errorf("%sit has more than %d columns, which is the limit; remove those that are not read", r.headerPlace(), maxColumns)
	}
	numbers := make(map[string]int, len(r.columns))
	for i, name := range r.Columns() {
		if earlier := numbers[name]; name != "" && earlier > 0 {
			return fmt.Errorf("%scolumns %d and %d have the same name; remove one", r.headerPlace(), earlier, i+1)
		}
		numbers[name] = i + 1
	}
	return nil
}

// Require names the first of these columns that the table lacks. Call it before Next.
// No error about a header quotes it: the file may be anything, such as one of passwords.
func (r *Reader) Require(required ...string) error {
	for _, name := range required {
		if r.Column(name) < 0 {
			return fmt.Errorf("%s: %sno column %s; add one (required: %s)", r.name, r.headerPlace(), name, strings.Join(required, ", "))
		}
	}
	return nil
}

func (r *Reader) headerPlace() string {
	if r.position == 0 {
		return ""
	}
	return r.place(r.position) + ": "
}

// fold makes "App ID" the same column as "app_id". What follows a dot is a name of the user's, and is kept.
func fold(name string) string {
	first, rest, dotted := strings.Cut(name, ".")
	first = strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(first, "-", " "))), "_")
	if dotted {
		return first + "." + rest
	}
	return first
}

// Columns returns the names of the columns, in the file's order, in lower case up to the first dot.
func (r *Reader) Columns() []string {
	names := make([]string, len(r.columns))
	for i, name := range r.columns {
		names[i] = fold(name)
	}
	return names
}

// Spelling returns a column's name as the file has it.
func (r *Reader) Spelling(column int) string { return r.columns[column] }

// Column returns the index of a column, or -1, all of whose cells are empty.
func (r *Reader) Column(name string) int { return slices.Index(r.Columns(), fold(name)) }

// Next moves to the next row. It returns false at the end, and after any error.
func (r *Reader) Next() bool {
	if r.err != nil {
		return false
	}
	position, err := r.source.next(r.row[:r.stored])
	if err == io.EOF {
		return false
	}
	r.position = position
	if err != nil {
		r.Failf("%w", err)
	}
	return err == nil
}

// Position returns the number of the current line (CSV) or row (Parquet), from 1.
func (r *Reader) Position() int64 { return r.position }

// Declared returns how many rows the file says that it has, which is 0 for CSV.
func (r *Reader) Declared() int64 { return r.declared }

// Unit returns what a position counts: "line" or "row".
func (r *Reader) Unit() string { return r.unit }

// place words a position: "line 7" or "row 6".
func (r *Reader) place(position int64) string { return fmt.Sprintf("%s %d", r.unit, position) }

// Failf records an error in the current row, unless there is one already, and adds the file and place.
func (r *Reader) Failf(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("%s: %s: %w", r.name, r.place(r.position), fmt.Errorf(format, args...))
	}
}

// Err returns the first error.
func (r *Reader) Err() error { return r.err }

// Close closes the file that Open opened.
func (r *Reader) Close() error {
	if r.file == nil {
		return nil
	}
	return r.file.Close()
}
