package table

import (
	"io"
	"math"
	"strconv"
	"strings"
)

// csvFlushBytes is how much CSV is gathered for one write.
const csvFlushBytes = 64 << 10

// A csvSink does without encoding/csv, which cannot be made to quote a semicolon or a tab. A spreadsheet
// may split a bare cell at those, and would then run the second half of "a;=1+1".
type csvSink struct {
	out   io.Writer
	lines []byte // not yet written
}

func newCSVSink(out io.Writer, columns []Column) *csvSink {
	s := &csvSink{out: out}
	for _, column := range columns {
		s.lines = append(appendCSVText(s.lines, column.Name), ',')
	}
	s.lines[len(s.lines)-1] = '\n'
	return s
}

func (s *csvSink) write(batches []batch, rows int) error {
	lines := s.lines
	for row := range rows {
		for i := range batches {
			lines = append(appendCSVCell(lines, &batches[i], row), ',')
		}
		lines[len(lines)-1] = '\n'
	}
	s.lines = lines
	if len(lines) < csvFlushBytes {
		return nil
	}
	return s.flush()
}

func appendCSVCell(line []byte, b *batch, row int) []byte {
	switch bits := b.numbers[row]; {
	case b.isNull[row]:
		return line
	case b.Type == Text:
		return appendCSVText(line, b.texts[row])
	case b.Type == Int:
		return strconv.AppendInt(line, int64(bits), 10)
	case b.Type == Float:
		return strconv.AppendFloat(line, math.Float64frombits(bits), 'f', -1, 64)
	default:
		return strconv.AppendBool(line, bits != 0)
	}
}

func (s *csvSink) flush() error {
	_, err := s.out.Write(s.lines)
	s.lines = s.lines[:0]
	return err
}

func (s *csvSink) close() error { return s.flush() }

var needsQuotes = [256]bool{',': true, '"': true, '\n': true, '\r': true, ';': true, '\t': true}

func appendCSVText(line []byte, text string) []byte {
	quoted := false
	for i := range len(text) {
		if needsQuotes[text[i]] {
			quoted = true
			break
		}
	}
	if quoted {
		line = append(line, '"')
		text = strings.ReplaceAll(text, `"`, `""`)
	}
	if looksLikeFormula(text) {
		line = append(line, '\'')
	}
	line = append(line, text...)
	if quoted {
		line = append(line, '"')
	}
	return line
}
