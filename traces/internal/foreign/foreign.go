// Package foreign holds what the readers of other tools' and archives' formats share.
package foreign

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"yarnsim/internal/files/table"
	"yarnsim/traces"
	"yarnsim/traces/importer"
)

const (
	// MaxRows bounds the rows that a file may expand to by repeating or sampling.
	MaxRows     = 10_000_000
	maxLine     = 1 << 20
	maxDocument = 256 << 20
)

// Lines calls each for every line that is not blank, and adds the line's number to its error.
func Lines(file *importer.File, each func(line string) error) error {
	in, err := file.Open()
	if err != nil {
		return err
	}
	defer in.Close()
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxLine)
	number := 1
	for ; lines.Scan(); number++ {
		if line := strings.TrimSpace(lines.Text()); line != "" {
			if err := each(line); err != nil {
				return fmt.Errorf("line %d: %w", number, err)
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d: it is longer than the limit of %d MiB; write one record a line", number, maxLine>>20)
	}
	return lines.Err()
}

// FirstLines returns a few lines from the start of a file, trimmed, without blank ones and comments.
func FirstLines(head []byte) (lines []string) {
	for line := range strings.Lines(string(head)) {
		line = strings.TrimSpace(line)
		if line != "" && !IsComment(line) {
			lines = append(lines, line)
			if len(lines) == 3 {
				break
			}
		}
	}
	return lines
}

// IsComment reports whether a trimmed line is a comment.
func IsComment(line string) bool { return line[0] == '#' || line[0] == ';' }

// Numbers parses the fields, which must all be finite numbers.
func Numbers(fields ...string) ([]float64, error) {
	numbers := make([]float64, len(fields))
	for i, field := range fields {
		n, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
		if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
			return nil, fmt.Errorf("%.40q is not a number; write digits, with a point for decimals", field)
		}
		numbers[i] = n
	}
	return numbers, nil
}

// Whole rounds x. One that is too large stays too large, for the trace's limits to refuse.
func Whole(x float64) int64 { return int64(max(-1<<60, min(1<<60, math.Round(x)))) }

// Amount is Whole for a count or a size, which it rounds up.
func Amount(x float64) int32 { return int32(max(math.MinInt32, min(math.MaxInt32, math.Ceil(x)))) }

// Add hands over an application, unless it breaks a rule of the trace.
func Add(out *importer.Output, part importer.Part) error {
	if err := part.Check(); err != nil {
		return err
	}
	out.Add(part)
	return nil
}

// Host returns the host of a path such as /rack/host. Old Rumen traces escape the dots.
func Host(path string) string {
	return strings.ReplaceAll(path[strings.LastIndex(path, "/")+1:], `\`, "")
}

// HasKey reports whether a file starts as JSON that has one of the keys.
func HasKey(head []byte, keys ...string) bool {
	head = bytes.TrimSpace(head)
	if len(head) == 0 || head[0] != '{' {
		return false
	}
	for _, key := range keys {
		if bytes.Contains(head, []byte(`"`+key+`"`)) {
			return true
		}
	}
	return false
}

// Objects decodes JSON objects that follow each other, and adds the line to any error.
func Objects[T any](file *importer.File, each func(*T) error) error {
	in, err := file.Open()
	if err != nil {
		return err
	}
	defer in.Close()
	limited := &io.LimitedReader{R: in, N: maxDocument}
	decoder := json.NewDecoder(limited)
	for decoder.More(); ; decoder.More() { // which moves to the start of the next object
		start := decoder.InputOffset()
		var object T
		err = decoder.Decode(&object)
		if limited.N == 0 {
			err = fmt.Errorf("it is larger than the limit of %d MiB", maxDocument>>20)
		} else if err == io.EOF {
			return nil
		} else if err == nil {
			err = each(&object)
		}
		if err != nil {
			return fmt.Errorf("the object at line %d: %w", lineAt(file, start), explain(err))
		}
		limited.N = maxDocument
	}
}

func explain(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be %s; correct it", cmp.Or(wrong.Field, "it"), wrong.Value)
	}
	if _, ok := errors.AsType[*json.SyntaxError](err); ok || err == io.ErrUnexpectedEOF {
		return fmt.Errorf("it is not valid JSON (%w); correct it, or copy the file again", err)
	}
	return err
}

// lineAt reads the file again, so that reading it the first time need not count lines.
func lineAt(file *importer.File, offset int64) int {
	line := 1
	if in, err := file.Open(); err == nil {
		defer in.Close()
		before := bufio.NewReader(io.LimitReader(in, offset))
		for b, err := before.ReadByte(); err == nil; b, err = before.ReadByte() {
			if b == '\n' {
				line++
			}
		}
	}
	return line
}

// A Number is a JSON number, which may be in quotes, as Hadoop's tools allow.
type Number float64

// UnmarshalJSON leaves the number as it is for null.
func (n *Number) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	numbers, err := Numbers(strings.Trim(string(text), `"`))
	if err == nil {
		*n = Number(numbers[0])
	}
	return err
}

// Whole returns the number rounded.
func (n Number) Whole() int64 { return Whole(float64(n)) }

// Amount returns the number as a count or a size.
func (n Number) Amount() int32 { return Amount(float64(n)) }

// WithoutName tidies the error of a table that was given no name, because the importer adds the file's.
func WithoutName(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(strings.TrimPrefix(err.Error(), ": "))
}

// Table calls read with the file's rows.
func Table(file *importer.File, read func(rows *table.Reader), required ...string) error {
	err := file.ReadAt(func(content *io.SectionReader) error {
		rows, err := table.NewReader("", content, required...)
		if err != nil {
			return err
		}
		read(rows)
		return rows.Err()
	})
	return WithoutName(err)
}

// HasColumns reports whether the file is Parquet with these columns.
func HasColumns(file *importer.File, head []byte, columns ...string) bool {
	return table.IsParquet(head) && Table(file, func(*table.Reader) {}, columns...) == nil
}

// Guessed returns the record of an application that has ended, and of whose work a part is not known.
func Guessed() *traces.Recorded { return &traces.Recorded{State: "FINISHED", Estimated: true} }
