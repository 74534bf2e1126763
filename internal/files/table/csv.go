package table

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// headerLines is how far down a file its header may be, under a title or comments.
const headerLines = 20

// maxLine keeps a file without line ends, or a quotation mark that is never closed, from filling the memory.
const maxLine = 16 << 20

type csvSource struct {
	budget  io.LimitedReader // of the line being read
	records *csv.Reader
	header  []string
	skipped int64 // lines above the header
	line    int64
}

// Decode turns a text file into UTF-8, going by its byte order mark.
func Decode(in io.Reader) io.Reader {
	return transform.NewReader(in, unicode.BOMOverride(transform.Nop))
}

func (r *Reader) openCSV(in io.Reader, required []string) error {
	text := bufio.NewReaderSize(Decode(in), 64<<10)
	head, err := text.Peek(text.Size())
	if err != nil && err != io.EOF {
		return err
	}
	if IsWorkbook(head) {
		return ErrWorkbook
	}
	if bytes.IndexByte(head, 0) >= 0 {
		return errors.New("it is neither Parquet nor CSV text; save it as one of them (CSV in UTF-8)")
	}
	if !bytes.Contains(head, []byte("\n")) && bytes.Contains(bytes.TrimSpace(head), []byte("\r")) {
		head, text = bytes.ReplaceAll(head, []byte("\r"), []byte("\n")), bufio.NewReader(macLines{text})
	}
	offset, delimiter := findHeader(head, required)
	s := &csvSource{budget: io.LimitedReader{R: text}, skipped: int64(bytes.Count(head[:offset], []byte("\n")))}
	if _, err := text.Discard(offset); err != nil {
		return err
	}
	s.records = csv.NewReader(&s.budget)
	s.records.Comma = delimiter
	s.records.FieldsPerRecord = -1
	s.records.ReuseRecord = true
	s.records.TrimLeadingSpace = delimiter != '\t'

	r.unit, r.source, r.decimalComma = "line", s, delimiter == ';'
	s.header = r.columns
	if s.header != nil {
		return nil
	}
	header, err := s.read()
	if err == io.EOF {
		return errors.New("it is empty; a table starts with a line that names its columns")
	} else if err != nil {
		return fmt.Errorf("line %d: %w", s.line, err)
	}
	s.header = slices.Clone(header)
	r.columns, r.position = s.header, s.line
	return nil
}

// macLines reads lines that end in a bare carriage return, as in Excel's "Macintosh CSV".
type macLines struct{ io.Reader }

func (m macLines) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	copy(p, bytes.ReplaceAll(p[:n], []byte("\r"), []byte("\n")))
	return n, err
}

// findHeader returns the line, among the first few, and the delimiter that give the most required
// columns; and between equals, the first line and the delimiter that gives the most cells.
func findHeader(head []byte, required []string) (offset int, delimiter rune) {
	delimiter = ','
	bestFound, bestCells, at, lines := 0, 0, 0, 0
	for line := range bytes.Lines(head) {
		for _, candidate := range ",;\t|" {
			cells, found := strings.Split(string(line), string(candidate)), 0
			for _, name := range required {
				if slices.ContainsFunc(cells, func(c string) bool { return fold(strings.Trim(c, "\" \r\n")) == fold(name) }) {
					found++
				}
			}
			if found > bestFound || found == bestFound && at == offset && len(cells) > bestCells {
				offset, delimiter, bestFound, bestCells = at, candidate, found, len(cells)
			}
		}
		at += len(line)
		lines++
		if lines == headerLines {
			break
		}
	}
	return offset, delimiter
}

// read returns the trimmed cells of the next line that has any.
func (s *csvSource) read() ([]string, error) {
	for {
		s.budget.N = maxLine
		record, err := s.records.Read()
		if s.budget.N == 0 {
			s.line++
			return nil, fmt.Errorf("it is longer than the limit of %d MiB; end each row with a line end, and close every quotation mark", maxLine>>20)
		}
		if err != nil {
			if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
				s.line = s.skipped + int64(syntax.StartLine)
				err = errors.New(`a quotation mark is out of place or never closed; put the whole cell in quotes, and double ("") those inside it`)
			}
			return nil, err
		}
		line, _ := s.records.FieldPos(0)
		s.line = s.skipped + int64(line)
		blank := true
		for i, field := range record {
			if !utf8.ValidString(field) {
				return nil, fmt.Errorf("cell %d is not UTF-8; save the file as CSV UTF-8", i+1)
			}
			record[i] = strings.TrimSpace(field)
			blank = blank && record[i] == ""
		}
		if !blank {
			return record, nil
		}
	}
}

func (s *csvSource) next(row []cell) (int64, error) {
	record, err := s.read()
	for err == nil && slices.Equal(record, s.header) { // files joined with cat
		record, err = s.read()
	}
	if err != nil {
		return s.line, err
	}
	for len(record) > len(row) && record[len(record)-1] == "" {
		record = record[:len(record)-1]
	}
	for len(record) < len(row) && s.header[len(record)] == "" {
		record = append(record, "")
	}
	if len(record) != len(row) {
		return s.line, fmt.Errorf("it has %d cells, and the header has %d; give every column a cell, and quote text that contains %q",
			len(record), len(row), s.records.Comma)
	}
	for i, field := range record {
		c := &row[i]
		c.kind, c.text = textCell, field
		if field == "" {
			c.kind = emptyCell
		} else if field[0] == '\'' && looksLikeFormula(field) {
			c.text = field[1:]
		}
	}
	return s.line, nil
}

// looksLikeFormula says whether a spreadsheet would run text, or would once an apostrophe is taken off.
// Such text is written with one more apostrophe, and read with one less.
func looksLikeFormula(text string) bool {
	for i := range len(text) {
		switch text[i] {
		case '\'':
		case '=', '+', '-', '@', '\t', '\r':
			return true
		default:
			return false
		}
	}
	return false
}
