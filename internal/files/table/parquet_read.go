package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"os"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"
)

const dayMs = 24 * 60 * 60 * 1000

type parquetSource struct {
	leaves []leaf
	groups []parquet.RowGroup // not yet opened
	rows   parquet.Rows
	batch  []parquet.Row
	unread []parquet.Row // the rest of batch
	done   int64
	total  int64
}

// A leaf is a column of the file's values, and says which cell they go to and how.
type leaf struct {
	column  int
	list    bool
	convert func(parquet.Value, *cell)
}

func damaged(cause any) error {
	return fmt.Errorf("the Parquet file is damaged or cut short (%.200s); copy or write it again", fmt.Sprint(cause))
}

// survive turns a panic into an error: the library panics on some damaged files.
func survive(err *error) {
	if cause := recover(); cause != nil {
		*err = damaged(cause)
	}
}

func randomAccess(in, buffered io.Reader) (io.ReaderAt, int64, error) {
	if section, ok := in.(*io.SectionReader); ok {
		return section, section.Size(), nil
	}
	if file, ok := in.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return file, info.Size(), nil
		}
	}
	content, err := io.ReadAll(buffered)
	return bytes.NewReader(content), int64(len(content)), err
}

func (r *Reader) openParquet(in, buffered io.Reader) (err error) {
	defer survive(&err)
	content, size, err := randomAccess(in, buffered)
	if err != nil {
		return err
	}
	file, err := openChecked(content, size)
	if err != nil {
		return err
	}
	units, err := durationUnits(file)
	if err != nil {
		return damaged(err)
	}
	s := &parquetSource{groups: file.RowGroups(), total: file.NumRows(), batch: make([]parquet.Row, 256)}
	for i, column := range file.Root().Columns() {
		r.columns = append(r.columns, strings.TrimSpace(column.Name()))
		values := leavesOf(column)
		for _, v := range values {
			l := leaf{column: i, list: v.MaxRepetitionLevel() > 0, convert: converter(v.Type())}
			if unit, ok := units[column.Name()]; ok {
				l.convert = spanConverter(unit)
			}
			if len(values) > 1 {
				l = leaf{column: i, convert: func(_ parquet.Value, c *cell) { c.kind = nestedCell }}
			}
			s.leaves = append(s.leaves, l)
		}
	}
	r.unit, r.source, r.declared = "row", s, s.total
	r.unedited = strings.HasPrefix(file.Metadata().CreatedBy, "yarnsim ")
	return nil
}

func leavesOf(column *parquet.Column) (leaves []*parquet.Column) {
	if column.Leaf() {
		return []*parquet.Column{column}
	}
	for _, child := range column.Columns() {
		leaves = append(leaves, leavesOf(child)...)
	}
	return leaves
}

// converter goes by the logical type first: the same 64 bits may be a count, a time or a decimal.
func converter(t parquet.Type) func(parquet.Value, *cell) {
	if converted := t.ConvertedType(); converted != nil && *converted == deprecated.Interval {
		return convertInterval
	}
	var logical format.LogicalTypeValue
	if t.LogicalType() != nil {
		logical = t.LogicalType().Value
	}
	switch logical := logical.(type) {
	case *format.TimestampType:
		perMs := int64(time.Millisecond / logical.Unit.Value.Duration())
		return func(v parquet.Value, c *cell) { c.kind, c.whole = timeCell, v.Int64()/perMs }
	case *format.TimeType: // which is how fastparquet stores a duration
		return spanConverter(logical.Unit.Value.Duration())
	case *format.DateType:
		return func(v parquet.Value, c *cell) { c.kind, c.whole = timeCell, int64(v.Int32())*dayMs }
	case *format.DecimalType:
		divisor := math.Pow10(int(logical.Scale))
		return func(v parquet.Value, c *cell) { c.kind, c.real = floatCell, unscaled(v)/divisor }
	case *format.UUIDType:
		return func(v parquet.Value, c *cell) { c.kind, c.text = textCell, uuid.UUID(v.ByteArray()).String() }
	case *format.IntType:
		if !logical.IsSigned {
			return convertUnsigned
		}
	}
	return convertPhysical
}

func convertUnsigned(v parquet.Value, c *cell) {
	switch {
	case v.Kind() == parquet.Int32:
		c.kind, c.whole = intCell, int64(v.Uint32())
	case v.Int64() < 0:
		c.kind, c.text = textCell, fmt.Sprint(v.Uint64())
	default:
		c.kind, c.whole = intCell, v.Int64()
	}
}

func convertPhysical(v parquet.Value, c *cell) {
	switch v.Kind() {
	case parquet.Boolean:
		c.kind, c.whole = boolCell, 0
		if v.Boolean() {
			c.whole = 1
		}
	case parquet.Int32:
		c.kind, c.whole = intCell, int64(v.Int32())
	case parquet.Int64:
		c.kind, c.whole = intCell, v.Int64()
	case parquet.Int96: // Spark's and Hive's timestamp: nanoseconds of the day, then the Julian day
		const epochDay = 2440588
		words := v.Int96()
		c.kind, c.whole = timeCell, (int64(words[2])-epochDay)*dayMs+(int64(words[1])<<32|int64(words[0]))/1e6
	case parquet.Float, parquet.Double:
		c.kind, c.real = floatCell, v.Double()
		if v.Kind() == parquet.Float {
			c.real = float64(v.Float())
		}
		if math.IsNaN(c.real) { // pandas' null
			c.kind = emptyCell
		}
	default:
		if text := v.ByteArray(); len(text) > 0 {
			c.kind = textCell
			if c.text != string(text) { // neighbouring rows often repeat a value
				c.text = string(text)
			}
		}
	}
}

// unscaled returns the digits of a decimal.
func unscaled(v parquet.Value) float64 {
	switch v.Kind() {
	case parquet.Int32:
		return float64(v.Int32())
	case parquet.Int64:
		return float64(v.Int64())
	}
	twosComplement := v.ByteArray()
	digits := new(big.Int).SetBytes(twosComplement)
	if len(twosComplement) > 0 && twosComplement[0] >= 0x80 {
		digits.Sub(digits, new(big.Int).Lsh(big.NewInt(1), uint(8*len(twosComplement))))
	}
	number, _ := digits.Float64()
	return number
}

func (s *parquetSource) next(row []cell) (position int64, err error) {
	position = s.done + 1
	defer survive(&err)
	for len(s.unread) == 0 {
		if err := s.fill(); err != nil {
			return position, err
		}
	}
	for i := range row {
		row[i].kind, row[i].items = emptyCell, row[i].items[:0]
	}
	for _, v := range s.unread[0] {
		if v.IsNull() {
			continue
		}
		l := &s.leaves[v.Column()]
		c := &row[l.column]
		l.convert(v, c)
		if l.list {
			c.items = append(c.items, c.String())
			c.kind = listCell
		}
	}
	s.unread = s.unread[1:]
	s.done++
	return position, nil
}

// fill reads a batch, which may be empty.
func (s *parquetSource) fill() error {
	if s.rows == nil {
		if len(s.groups) == 0 {
			if s.done != s.total {
				return damaged(fmt.Sprintf("it holds %d rows and declares %d", s.done, s.total))
			}
			return io.EOF
		}
		s.rows, s.groups = s.groups[0].Rows(), s.groups[1:]
	}
	n, err := s.rows.ReadRows(s.batch)
	s.unread = s.batch[:n]
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return damaged(err)
	case n == 0: // only now: closing takes back the memory that the last batch points into
		err, s.rows = s.rows.Close(), nil
		return err
	}
	return nil
}
