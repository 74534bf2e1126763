package table

import (
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"

	"yarnsim/internal/files/outdir"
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

// batchRows keeps a batch of every column in the cache. A power of two would put them all in the same few cache lines.
const batchRows = 250

// A batch holds the cells of one column that have yet to be written.
type batch struct {
	Column
	numbers [batchRows]uint64 // the bits of whole numbers, floats and booleans
	texts   [batchRows]string
	isNull  [batchRows]bool
}

func (b *batch) setText(row int, value string) { b.texts[row], b.isNull[row] = value, value == "" }

func (b *batch) setFloat(row int, value float64) {
	if math.Abs(value) <= math.MaxFloat64 {
		b.numbers[row] = math.Float64bits(value)
	} else {
		b.numbers[row], b.isNull[row] = 0, true
	}
}

// A sink stores a table in one format.
type sink interface {
	write(batches []batch, rows int) error
	close() error
}

// A Writer takes each row as one call for each column, in order, and then EndRow. It allocates
// nothing per row, its memory is bounded, and the same rows give the same bytes.
// A cell of the wrong type, or a row of the wrong length, is a bug and panics.
type Writer struct {
	batches []batch
	next    int // the column of the next cell
	rows    int // in the batches
	sink    sink
	err     error
}

// NewWriter starts a table on out, which needs no buffer.
func NewWriter(out io.Writer, format Format, columns []Column) *Writer {
	w := &Writer{batches: make([]batch, len(columns))}
	for i, column := range columns {
		w.batches[i].Column = column
	}
	if format == Parquet {
		w.sink = newParquetSink(out, columns)
	} else {
		w.sink = newCSVSink(out, columns)
	}
	return w
}

// take returns the batch of the next cell.
func (w *Writer) take(t Type) *batch {
	b := &w.batches[w.next]
	w.next++
	if b.Type != t {
		panic("table: a cell does not have the type of its column")
	}
	return b
}

// Null writes an empty cell, of any type.
func (w *Writer) Null() {
	b := &w.batches[w.next]
	b.numbers[w.rows], b.texts[w.rows], b.isNull[w.rows] = 0, "", true
	w.next++
}

// Text writes text; the empty string is null. It must be valid UTF-8.
func (w *Writer) Text(value string) { w.take(Text).setText(w.rows, value) }

// Int writes a whole number.
func (w *Writer) Int(value int64) { w.take(Int).numbers[w.rows] = uint64(value) }

// IntIf writes value if it is present, and otherwise null.
func (w *Writer) IntIf(value int64, present bool) {
	if present {
		w.Int(value)
	} else {
		w.Null()
	}
}

// Float writes a number; NaN and the infinities are null.
func (w *Writer) Float(value float64) { w.take(Float).setFloat(w.rows, value) }

// Bool writes true or false.
func (w *Writer) Bool(value bool) {
	var bit uint64
	if value {
		bit = 1
	}
	w.take(Bool).numbers[w.rows] = bit
}

// EndRow ends a row.
func (w *Writer) EndRow() { w.endRows(1) }

// Series writes many rows in place of the calls for each. A column is a string or an int64 that all rows share,
// or an []int64 or []float64 with a value for each row.
func (w *Writer) Series(rows int, columns ...any) {
	for done := 0; done < rows; {
		count := min(rows-done, batchRows-w.rows)
		for _, column := range columns {
			w.fill(column, done, count)
		}
		w.endRows(count)
		done += count
	}
}

// fill writes some cells of the next column of a series.
func (w *Writer) fill(column any, from, count int) {
	switch first := w.rows; column := column.(type) {
	case string:
		b := w.take(Text)
		for i := range count {
			b.setText(first+i, column)
		}
	case int64:
		b := w.take(Int)
		for i := range count {
			b.numbers[first+i] = uint64(column)
		}
	case []int64:
		b := w.take(Int)
		for i, value := range column[from:][:count] {
			b.numbers[first+i] = uint64(value)
		}
	case []float64:
		b := w.take(Float)
		for i, value := range column[from:][:count] {
			b.setFloat(first+i, value)
		}
	default:
		panic("table: a series has a column of an unknown type")
	}
}

func (w *Writer) endRows(count int) {
	if w.next != len(w.batches) {
		panic("table: a row does not have one cell for each column")
	}
	w.next = 0
	w.rows += count
	if w.rows == batchRows {
		w.flush()
	}
}

func (w *Writer) flush() {
	w.keep(w.sink.write(w.batches, w.rows))
	w.rows = 0
	for i := range w.batches {
		clear(w.batches[i].isNull[:])
	}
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
	w.flush()
	w.keep(w.sink.close())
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
