package table

import (
	"io"
	"slices"
	"unsafe"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
)

const (
	// batchRows keeps a batch of every column in the cache. A power of two would put them all in the same few cache lines.
	batchRows = 250
	pageBytes = 16 << 10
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
		parquet.PageBufferSize(pageBytes), parquet.DataPageStatistics(false), parquet.CreatedBy("yarnsim", "1", ""),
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

// The library's values are slow to pass and to read, so each is made in its place.
func (s *parquetSink) cell(column int) *parquet.Value { return &s.batches[column][s.rows] }

// textValue lends the library the string's own bytes, which it only copies.
func textValue(text string) parquet.Value {
	return parquet.ByteArrayValue(unsafe.Slice(unsafe.StringData(text), len(text)))
}

// markPresent tells the cells that have a value from the nulls, in a column that may have both.
func markPresent(cells []parquet.Value, column int) {
	var plain, marked parquet.Value // the latest, since neighbours are often alike
	for i := range cells {
		if cells[i] != plain {
			if plain, marked = cells[i], cells[i]; !plain.IsNull() {
				marked = plain.Level(0, 1, column)
			}
		}
		cells[i] = marked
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
		if !s.columns[i].Full {
			markPresent(s.batches[i][:rows], i)
		}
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
