package table

import (
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"

	"yarnsim/internal/outdir"
)

// A Format is a way to store a table, and is also its file extension.
type Format string

// The formats.
const (
	Parquet Format = "parquet"
	CSV     Format = "csv"
)

// FormatOf returns the format that a file's name asks for.
func FormatOf(path string) (Format, error) {
	format := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
	if format != Parquet && format != CSV {
		return "", fmt.Errorf("%s: the name must end in .parquet or .csv", path)
	}
	return format, nil
}

// A Type is what a column holds.
type Type uint8

// The types.
const (
	Text Type = iota
	Int
	Float
	Bool
)

// A Column is a name and a type. Any of its cells may be null, unless it is Full.
type Column struct {
	Name string
	Type Type
	Full bool // such a column is quicker to write as Parquet, where a null becomes 0 or ""
}

// csvFlushBytes is how much CSV is gathered for one write.
const csvFlushBytes = 64 << 10

// A Writer takes each row as one call for each column, in order, and then EndRow. It allocates
// nothing per row, its memory is bounded, and the same rows give the same bytes.
// A cell of the wrong type, or a row of the wrong length, is a bug and panics.
type Writer struct {
	out     io.Writer
	columns []Column
	next    int          // the column of the next cell
	parquet *parquetSink // nil for CSV
	lines   []byte       // CSV not yet written; each cell is followed by a comma
	err     error
}

// NewWriter starts a table on out, which needs no buffer.
func NewWriter(out io.Writer, format Format, columns []Column) *Writer {
	w := &Writer{out: out, columns: columns}
	if format == Parquet {
		w.parquet = newParquetSink(out, columns)
		return w
	}
	for _, column := range columns {
		w.lines = append(appendCSVText(w.lines, column.Name), ',')
	}
	w.lines[len(w.lines)-1] = '\n'
	return w
}

// take returns the column of the next cell.
func (w *Writer) take(t Type) int {
	if w.columns[w.next].Type != t {
		panic("table: a cell does not have the type of its column")
	}
	w.next++
	return w.next - 1
}

// Null writes an empty cell, of any type.
func (w *Writer) Null() {
	if w.parquet != nil {
		*w.parquet.cell(w.next) = parquet.Value{}
	} else {
		w.lines = append(w.lines, ',')
	}
	w.next++
}

// Text writes text; the empty string is null. It must be valid UTF-8.
func (w *Writer) Text(value string) {
	if value == "" {
		w.Null()
	} else if column := w.take(Text); w.parquet != nil {
		*w.parquet.cell(column) = textValue(value)
	} else {
		w.lines = append(appendCSVText(w.lines, value), ',')
	}
}

// Int writes a whole number.
func (w *Writer) Int(value int64) {
	if column := w.take(Int); w.parquet != nil {
		*w.parquet.cell(column) = parquet.Int64Value(value)
	} else {
		w.lines = append(strconv.AppendInt(w.lines, value, 10), ',')
	}
}

// IntIf writes value if it is present, and otherwise null.
func (w *Writer) IntIf(value int64, present bool) {
	if present {
		w.Int(value)
	} else {
		w.Null()
	}
}

// Float writes a number; NaN and the infinities are null.
func (w *Writer) Float(value float64) {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		w.Null()
	} else if column := w.take(Float); w.parquet != nil {
		*w.parquet.cell(column) = parquet.DoubleValue(value)
	} else {
		w.lines = append(strconv.AppendFloat(w.lines, value, 'f', -1, 64), ',')
	}
}

// Bool writes true or false.
func (w *Writer) Bool(value bool) {
	if column := w.take(Bool); w.parquet != nil {
		*w.parquet.cell(column) = parquet.BooleanValue(value)
	} else {
		w.lines = append(strconv.AppendBool(w.lines, value), ',')
	}
}

// EndRow ends a row.
func (w *Writer) EndRow() {
	if w.next != len(w.columns) {
		panic("table: a row does not have one cell for each column")
	}
	w.next = 0
	if w.parquet != nil {
		w.keep(w.parquet.endRow())
		return
	}
	w.lines[len(w.lines)-1] = '\n'
	if len(w.lines) >= csvFlushBytes {
		w.flushCSV()
	}
}

func (w *Writer) flushCSV() {
	_, err := w.out.Write(w.lines)
	w.keep(err)
	w.lines = w.lines[:0]
}

func (w *Writer) keep(err error) {
	if w.err == nil {
		w.err = err
	}
}

// Err returns the first error, so that a long job can stop when the disk is full.
func (w *Writer) Err() error { return w.err }

// Close ends the table and returns the first error. It does not close the underlying writer.
func (w *Writer) Close() error {
	if w.parquet != nil {
		w.keep(w.parquet.close())
	} else {
		w.flushCSV()
	}
	return w.err
}

// WriteFile writes a table in the format of path's extension. The file appears whole or not at all.
func WriteFile(path string, columns []Column, writeRows func(*Writer)) error {
	format, err := FormatOf(path)
	if err != nil {
		return err
	}
	return outdir.StreamFile(path, func(out io.Writer) error {
		w := NewWriter(out, format, columns)
		writeRows(w)
		return w.Close()
	})
}
