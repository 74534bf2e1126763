package table

import (
	"io"
	"math"
	"slices"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
)

const (
	// present is the definition level of a cell that is not null, in a column that may have nulls. That of a null is 0.
	present   = 1
	pageBytes = 16 << 10
	groupRows = 1 << 17 // a row group is held in memory, compressed, until it is complete
)

// A parquetSink hands the library a column at a time, which is several times faster than by rows.
type parquetSink struct {
	writer  *parquet.GenericWriter[any]
	values  [batchRows]parquet.Value
	bytes   []byte // of the texts among the values
	grouped int    // rows in the open row group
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
		writer: parquet.NewGenericWriter[any](out, slices.Concat(options, []parquet.WriterOption{parquet.NewSchema("table", root)})...),
	}
}

func (s *parquetSink) write(batches []batch, rows int) error {
	values := s.values[:rows]
	for i, column := range s.writer.ColumnWriters() {
		s.bytes = s.bytes[:0]
		if batches[i].Full {
			s.convert(values, &batches[i], 0)
		} else {
			s.convertOptional(values, &batches[i], i)
		}
		if _, err := column.WriteRowValues(values); err != nil {
			return err
		}
	}
	s.grouped += rows
	if s.grouped < groupRows {
		return nil
	}
	s.grouped = 0
	return s.writer.Flush()
}

// convert makes the library's values of the cells from some row on.
func (s *parquetSink) convert(values []parquet.Value, b *batch, from int) {
	numbers := b.numbers[from:][:len(values)]
	switch b.Type {
	case Text:
		for i, text := range b.texts[from:][:len(values)] {
			start := len(s.bytes)
			s.bytes = append(s.bytes, text...)
			values[i] = parquet.ByteArrayValue(s.bytes[start:])
		}
	case Int:
		for i, bits := range numbers {
			values[i] = parquet.Int64Value(int64(bits))
		}
	case Float:
		for i, bits := range numbers {
			values[i] = parquet.DoubleValue(math.Float64frombits(bits))
		}
	case Bool:
		for i, bits := range numbers {
			values[i] = parquet.BooleanValue(bits != 0)
		}
	}
}

// convertOptional is for a column that may have nulls. Marking a value as present is slow, and
// neighbours are often alike, so one value is made for each run of equal cells.
func (s *parquetSink) convertOptional(values []parquet.Value, b *batch, column int) {
	for from, to := 0, 0; from < len(values); from = to {
		var value parquet.Value
		if !b.isNull[from] {
			s.convert(values[from:from+1], b, from)
			value = values[from].Level(0, present, column)
		}
		to = b.endOfRun(from, len(values))
		for i := from; i < to; i++ {
			values[i] = value
		}
	}
}

// endOfRun returns the first row whose cell differs from that of an earlier one, or else the end.
func (b *batch) endOfRun(from, end int) int {
	row := from + 1
	if b.Type == Text {
		for row < end && b.texts[row] == b.texts[from] {
			row++
		}
	} else {
		for row < end && b.numbers[row] == b.numbers[from] && b.isNull[row] == b.isNull[from] {
			row++
		}
	}
	return row
}

func (s *parquetSink) close() error { return s.writer.Close() }
