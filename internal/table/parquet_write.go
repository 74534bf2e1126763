package table

import (
	"io"
	"math"
	"slices"
	"unsafe"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
)

const (
	batchRows = 512     // small enough for a batch of every column to stay in the cache
	groupRows = 1 << 17 // a row group is held in memory, compressed, until it is complete
)

// A parquetSink gathers rows and hands them to the library a column at a time, which is several
// times faster than by rows.
type parquetSink struct {
	writer  *parquet.GenericWriter[any]
	batches [][batchRows]parquet.Value
	columns []Column
	rows    int // in the batches
	grouped int // in the open row group
}

// orderedGroup keeps its fields in the order given, where parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

// quickSnappy gives up a little of the library's compression for speed.
type quickSnappy struct{ compress.Codec }

func (quickSnappy) Encode(dst, src []byte) ([]byte, error) {
	return s2.EncodeSnappy(dst[:cap(dst)], src), nil
}

func newParquetSink(out io.Writer, columns []Column) *parquetSink {
	nodes := [...]parquet.Node{
		Text:  parquet.Encoded(parquet.String(), &parquet.Plain),
		Int:   parquet.Int(64),
		Float: parquet.Leaf(parquet.DoubleType),
		Bool:  parquet.Leaf(parquet.BooleanType),
	}
	root := orderedGroup{Group: parquet.Group{}}
	options := []parquet.WriterOption{
		parquet.Compression(quickSnappy{&parquet.Snappy}), parquet.DataPageVersion(1),
		parquet.DataPageStatistics(false), parquet.CreatedBy("yarnsim", "1", ""),
	}
	for _, column := range columns {
		node := nodes[column.Type]
		if !column.Full {
			node = parquet.Optional(node)
		}
		root.Group[column.Name] = node
		root.fields = append(root.fields, parquet.Group{column.Name: node}.Fields()...)
		if column.Type == Text { // the least and greatest name cost much and help no query
			options = append(options, parquet.SkipPageBounds(column.Name))
		}
	}
	return &parquetSink{
		writer:  parquet.NewGenericWriter[any](out, slices.Concat(options, []parquet.WriterOption{parquet.NewSchema("table", root)})...),
		batches: make([][batchRows]parquet.Value, len(columns)),
		columns: columns,
	}
}

// The library's values are slow to make and to pass. So each is made in its place, and only if the
// one that the last batch left there differs.

func (s *parquetSink) int(column int, value int64) {
	if cell := &s.batches[column][s.rows]; cell.IsNull() || cell.Int64() != value {
		*cell = parquet.Int64Value(value)
		s.markPresent(column, cell)
	}
}

func (s *parquetSink) float(column int, value float64) {
	if cell := &s.batches[column][s.rows]; cell.IsNull() || cell.Uint64() != math.Float64bits(value) {
		*cell = parquet.DoubleValue(value)
		s.markPresent(column, cell)
	}
}

func (s *parquetSink) bool(column int, value bool) {
	if cell := &s.batches[column][s.rows]; cell.IsNull() || cell.Boolean() != value {
		*cell = parquet.BooleanValue(value)
		s.markPresent(column, cell)
	}
}

// text lends the library the string's own bytes, which it only copies.
func (s *parquetSink) text(column int, value string) {
	bytes := unsafe.Slice(unsafe.StringData(value), len(value))
	if cell := &s.batches[column][s.rows]; unsafe.SliceData(cell.ByteArray()) != &bytes[0] || len(cell.ByteArray()) != len(bytes) {
		*cell = parquet.ByteArrayValue(bytes)
		s.markPresent(column, cell)
	}
}

func (s *parquetSink) null(column int) { s.batches[column][s.rows] = parquet.Value{} }

func (s *parquetSink) markPresent(column int, cell *parquet.Value) {
	if !s.columns[column].Full {
		*cell = cell.Level(0, 1, column)
	}
}

func (s *parquetSink) endRow() error {
	if s.rows++; s.rows < batchRows {
		return nil
	}
	return s.flush()
}

func (s *parquetSink) flush() error {
	rows := s.rows
	s.rows = 0
	for i, column := range s.writer.ColumnWriters() {
		if _, err := column.WriteRowValues(s.batches[i][:rows]); err != nil {
			return err
		}
	}
	if s.grouped += rows; s.grouped < groupRows {
		return nil
	}
	s.grouped = 0
	return s.writer.Flush()
}

func (s *parquetSink) close() error {
	if err := s.flush(); err != nil {
		return err
	}
	return s.writer.Close()
}
