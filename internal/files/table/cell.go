package table

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

type cellKind uint8

const (
	emptyCell cellKind = iota
	textCell
	intCell
	floatCell
	timeCell // whole holds epoch milliseconds
	spanCell // whole holds a duration, in milliseconds
	boolCell
	listCell
	nestedCell // a map or a struct, which is an error only if somebody asks for it
)

// A cell is a value as the file holds it. The accessors convert it to what the caller expects.
type cell struct {
	kind  cellKind
	whole int64
	real  float64
	text  string
	items []string
}

func (c *cell) String() string {
	switch c.kind {
	case textCell:
		return c.text
	case intCell:
		return strconv.FormatInt(c.whole, 10)
	case floatCell:
		return strconv.FormatFloat(c.real, 'f', -1, 64)
	case timeCell:
		return time.UnixMilli(c.whole).UTC().Format(time.RFC3339Nano)
	case spanCell:
		return strconv.FormatInt(c.whole, 10) + "ms"
	case boolCell:
		return strconv.FormatBool(c.whole != 0)
	case listCell:
		return strings.Join(c.items, " ")
	default:
		return ""
	}
}

var absent cell

func (r *Reader) cell(column int) *cell {
	if column < 0 {
		return &absent
	}
	if r.row[column].kind == nestedCell {
		r.Failf("column %s holds maps or structs; write plain values", r.columns[column])
	}
	return &r.row[column]
}

// Reject records that a cell is wrong, as in: count is "-1"; write a number above 0.
func (r *Reader) Reject(column int, fix string) {
	r.Failf("%s is %.80q; %s", r.columns[column], r.Text(column), fix)
}

// Empty says whether a cell is empty or null.
func (r *Reader) Empty(column int) bool { return r.cell(column).kind == emptyCell }

// Text returns a cell as text. It may share memory with its whole line: clone or intern what you keep.
func (r *Reader) Text(column int) string { return r.cell(column).String() }

// List returns the items of a Parquet list, or the words of any other cell. It is valid until Next.
func (r *Reader) List(column int) []string {
	c := r.cell(column)
	if c.kind == listCell {
		return c.items
	}
	return strings.Fields(c.String())
}

// Joined returns the items of a Parquet list with a separator between them, or the text of any other cell.
func (r *Reader) Joined(column int, separator string) string {
	if c := r.cell(column); c.kind == listCell {
		return strings.Join(c.items, separator)
	}
	return r.Text(column)
}

// isMissing knows how R, Spark and databases spell an empty number.
func isMissing(text string) bool {
	switch text {
	case "NA", "NaN", "nan", "NULL", "null", `\N`:
		return true
	}
	return false
}

var (
	groupedByDot = regexp.MustCompile(`^-?[1-9]\d{0,2}\.\d{3}$`)
	// A spreadsheet saves a long number as it shows it, with six digits.
	shortened = regexp.MustCompile(`^\d([.,]\d{1,5})?E\+1[1-9]$`)
)

// Peek returns a cell as a number, or 0 if it is none, and never records an error.
func (r *Reader) Peek(column int) float64 {
	switch c := r.cell(column); c.kind {
	case intCell:
		return float64(c.whole)
	case floatCell:
		return c.real
	case textCell:
		value, _ := strconv.ParseFloat(c.text, 64)
		return value
	default:
		return 0
	}
}

// Float returns a cell as a finite number; ok is false if it is empty or wrong.
func (r *Reader) Float(column int) (value float64, ok bool) {
	c := r.cell(column)
	switch {
	case c.kind == emptyCell || c.kind == textCell && isMissing(c.text):
		return 0, false
	case c.kind == intCell:
		return float64(c.whole), true
	case c.kind == floatCell:
		value, ok = c.real, true
	case c.kind == textCell:
		text := c.text
		if r.decimalComma {
			if groupedByDot.MatchString(text) || groupedByDot.MatchString(strings.Replace(text, ",", ".", 1)) {
				r.Reject(column, "that may be thousands or a fraction: write it without a thousands separator, or with another number of decimals")
				return 0, false
			}
			text = strings.Replace(text, ",", ".", 1)
		}
		if strings.Contains(text, "E+") && shortened.MatchString(text) {
			r.Reject(column, "a spreadsheet has cut off its digits: format the column as a number and save it again")
			return 0, false
		}
		var err error
		value, err = strconv.ParseFloat(text, 64)
		ok = err == nil
	}
	if !ok || math.IsInf(value, 0) || math.IsNaN(value) {
		r.Reject(column, "write a plain number, without a unit or thousands separators")
		return 0, false
	}
	return value, true
}

// Int returns a cell as a whole number; ok is false if it is empty or wrong.
// It takes 3.0, which is how pandas writes integers beside nulls, and the 1000.9999999999999 of 1.001 times 1000; but not 2.7.
func (r *Reader) Int(column int) (value int64, ok bool) {
	switch c := r.cell(column); c.kind {
	case emptyCell:
		return 0, false
	case intCell:
		return c.whole, true
	case textCell:
		if value, err := strconv.ParseInt(c.text, 10, 64); err == nil {
			return value, true
		}
	}
	number, ok := r.Float(column)
	switch {
	case math.Abs(number) > 1<<53:
		r.Reject(column, "that is too large")
		return 0, false
	case math.Abs(number-math.Round(number)) > 1e-6:
		r.Reject(column, "write a whole number")
		return 0, false
	}
	return int64(math.Round(number)), ok
}

// IntOr is Int with a default for an empty cell.
func (r *Reader) IntOr(column int, otherwise int64) int64 {
	if value, ok := r.Int(column); ok {
		return value
	}
	return otherwise
}

// Bool returns a cell as true or false; an empty one is false.
func (r *Reader) Bool(column int) bool {
	if c := r.cell(column); c.kind == boolCell {
		return c.whole != 0
	}
	value, ok := ParseBool(r.Text(column))
	if !ok {
		r.Reject(column, "write true or false")
	}
	return value
}

// ParseBool reads the text of a cell as Bool does.
func ParseBool(text string) (value, ok bool) {
	switch strings.ToLower(text) {
	case "true", "yes", "1", "1.0":
		return true, true
	case "false", "no", "0", "0.0", "":
		return false, true
	}
	return false, false
}

// The forms of ISO 8601 that databases and data frames write. Seconds may have a fraction in all of them.
var timeLayouts = []string{
	"2006-01-02T15:04:05Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04:05Z07", "2006-01-02T15:04:05Z0700",
	"2006-01-02T15:04:05 UTC", "2006-01-02T15:04Z07:00", "2006-01-02T15:04", "2006-01-02",
}

// Millis is Int for a column of milliseconds, in which a timestamp gives its epoch time, and a duration its length.
// A timestamp without a zone is taken as UTC.
func (r *Reader) Millis(column int) (value int64, ok bool) {
	c := r.cell(column)
	if c.kind == timeCell || c.kind == spanCell {
		return c.whole, true
	}
	// A bare 14:30:00 may be a time of any day.
	if c.kind == textCell && (strings.Contains(c.text, " day") || strings.HasPrefix(c.text, "INTERVAL")) {
		return r.Span(column)
	}
	if c.kind != textCell || !strings.ContainsAny(c.text, ":/") && strings.Count(c.text, "-") < 2 {
		return r.Int(column)
	}
	text := c.text
	if day := len(time.DateOnly); len(text) > day && text[day] == ' ' {
		text = text[:day] + "T" + text[day+1:]
	}
	for _, layout := range timeLayouts {
		if moment, err := time.Parse(layout, text); err == nil {
			return moment.UnixMilli(), true
		}
	}
	r.Reject(column, "write milliseconds, or a timestamp such as 2024-03-01T14:30:00Z")
	return 0, false
}
