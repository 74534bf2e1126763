package table

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
)

// Parquet has no type for a duration. Arrow, and so pandas and Polars, and Spark store a plain number,
// and keep its unit in a schema of their own among the file's metadata.

// month is a unit that has no one length.
const month time.Duration = -1

// durationUnits returns the unit of each column that holds durations, by its name.
func durationUnits(file *parquet.File) (map[string]time.Duration, error) {
	if schema, ok := file.Lookup("ARROW:schema"); ok {
		return arrowUnits(schema)
	}
	if schema, ok := file.Lookup("org.apache.spark.sql.parquet.row.metadata"); ok {
		return sparkUnits(schema)
	}
	return nil, nil
}

func sparkUnits(text string) (map[string]time.Duration, error) {
	var schema struct {
		Fields []struct {
			Name string
			Type any // a name, or an object for a nested type
		}
	}
	if err := json.Unmarshal([]byte(text), &schema); err != nil {
		return nil, err
	}
	units := map[string]time.Duration{}
	for _, field := range schema.Fields {
		switch name, _ := field.Type.(string); {
		case strings.HasPrefix(name, "interval year"), strings.HasPrefix(name, "interval month"):
			units[field.Name] = month
		case strings.HasPrefix(name, "interval "):
			units[field.Name] = time.Microsecond
		}
	}
	return units, nil
}

// arrowUnits reads a message of Arrow's IPC format, whose layout is in Message.fbs and Schema.fbs.
// It panics if the message is damaged.
func arrowUnits(text string) (map[string]time.Duration, error) {
	const (
		messageHeader, schemaFields          = 2, 1
		fieldName, fieldKind, fieldType      = 0, 2, 3
		durationKind, durationUnit           = 18, 0
		continuation, lengthSize, offsetSize = "\xff\xff\xff\xff", 4, 4
	)
	encoded, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return nil, err
	}
	b := flatBuffer(strings.TrimPrefix(string(encoded), continuation)[lengthSize:])
	schema := b.follow(b.slot(b.follow(0), messageHeader))
	fields := b.follow(b.slot(schema, schemaFields))
	units := map[string]time.Duration{}
	for i := range b.uint32(fields) {
		field := b.follow(fields + lengthSize + i*offsetSize)
		kind, name := b.slot(field, fieldKind), b.slot(field, fieldName)
		if kind == 0 || name == 0 || b[kind] != durationKind {
			continue
		}
		unit := time.Millisecond // a default is not stored
		if at := b.slot(b.follow(b.slot(field, fieldType)), durationUnit); at != 0 {
			unit = [...]time.Duration{time.Second, time.Millisecond, time.Microsecond, time.Nanosecond}[b.uint16(at)]
		}
		if len(units) < maxColumns {
			units[b.text(b.follow(name))] = unit
		}
	}
	return units, nil
}

// A flatBuffer is data in the FlatBuffers encoding. Its methods take and return positions in it.
type flatBuffer []byte

func (b flatBuffer) uint16(at int) int { return int(binary.LittleEndian.Uint16(b[at:])) }
func (b flatBuffer) uint32(at int) int { return int(binary.LittleEndian.Uint32(b[at:])) }

// follow returns what the offset at this position points to.
func (b flatBuffer) follow(at int) int { return at + b.uint32(at) }

// text returns the start of a string, which is enough to tell columns apart.
func (b flatBuffer) text(at int) string { return string(b[at+4:][:min(b.uint32(at), 1024)]) }

// slot returns where a table holds its field of that number, or 0 if it lacks it.
func (b flatBuffer) slot(table, number int) int {
	index := table - int(int32(b.uint32(table)))
	entry := 4 + 2*number
	if entry >= b.uint16(index) || b.uint16(index+entry) == 0 {
		return 0
	}
	return table + b.uint16(index+entry)
}

// spanConverter is for whole numbers of a unit. It rounds to milliseconds.
func spanConverter(unit time.Duration) func(parquet.Value, *cell) {
	return func(v parquet.Value, c *cell) {
		convertPhysical(v, c)
		if unit == month {
			setMonths(c, c.whole)
			return
		}
		ms := math.Round(float64(c.whole) * float64(unit) / float64(time.Millisecond))
		c.kind, c.whole = spanCell, int64(max(-1<<60, min(1<<60, ms)))
	}
}

// convertInterval is for Parquet's INTERVAL, which DuckDB writes: months, days and milliseconds.
func convertInterval(v parquet.Value, c *cell) {
	part := func(i int) int64 { return int64(int32(binary.LittleEndian.Uint32(v.ByteArray()[4*i:]))) }
	if months := part(0); months != 0 {
		setMonths(c, months)
		return
	}
	c.kind, c.whole = spanCell, part(1)*dayMs+int64(uint32(part(2)))
}

// setMonths makes a cell that is refused as a number, in words that say why.
func setMonths(c *cell, months int64) { c.kind, c.text = textCell, fmt.Sprintf("%d months", months) }
