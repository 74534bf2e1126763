// Package page holds an answer as findings, tables and charts, and writes it for a terminal, as
// Markdown, or as one offline HTML file. Whatever text it is given stays text in all three.
package page

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"yarnsim/internal/text/human"
)

// A Page is a title and what has been added under it, in order.
type Page struct {
	Title    string
	Subtitle string
	blocks   []block
}

// A block has one of its fields set.
type block struct {
	Heading  string      `json:"heading,omitempty"`
	Text     string      `json:"text,omitempty"`
	List     []string    `json:"list,omitempty"`
	Findings []Note      `json:"findings,omitempty"`
	Code     string      `json:"code,omitempty"`
	Table    *Table      `json:"table,omitempty"`
	Charts   *chartGroup `json:"charts,omitempty"`
	Runs     any         `json:"runs,omitempty"`
}

// A Tone says whether something is good or bad news. Only HTML shows it, so the words must say it too.
type Tone string

// The tones. The empty one is neutral.
const (
	Good  Tone = "good"
	Bad   Tone = "bad"
	Doubt Tone = "doubt"
)

// A Note is text with a tone: a finding, or a cell of a table.
type Note struct {
	Text string `json:"text"`
	Tone Tone   `json:"tone,omitempty"`
	// The rest is for HTML. Value is the number in the text, by which a cell is sorted and saved, and Heat shades it by a share of 1.
	Link  Link   `json:"link,omitzero"`
	Value *Float `json:"value,omitempty"`
	Heat  *Float `json:"heat,omitempty"`
	// Remedy is what a finding proposes.
	Remedy *Remedy `json:"remedy,omitempty"`
}

// A Remedy is some changes, in the form in which the workbench lays them over a draft.
type Remedy struct {
	Text     string            `json:"text"`
	Settings map[string]string `json:"settings,omitempty"`
	WhatIf   []string          `json:"what_if,omitempty"`
	Nodes    string            `json:"nodes,omitempty"`
}

// A Link is a place in a report: an application or a queue, a range of time, and the heading of a section.
type Link struct {
	App     string `json:"app,omitempty"`
	Queue   string `json:"queue,omitempty"`
	FromMs  int64  `json:"from,omitempty"`
	ToMs    int64  `json:"to,omitempty"`
	Section string `json:"section,omitempty"`
}

// Heading starts a section.
func (p *Page) Heading(text string) { p.blocks = append(p.blocks, block{Heading: text}) }

// Textf adds a paragraph.
func (p *Page) Textf(format string, args ...any) {
	p.blocks = append(p.blocks, block{Text: fmt.Sprintf(format, args...)})
}

// List adds a list, unless it is empty.
func (p *Page) List(items ...string) {
	if len(items) > 0 {
		p.blocks = append(p.blocks, block{List: items})
	}
}

// Findings adds the sentences that a reader should take away.
func (p *Page) Findings(findings ...Note) {
	if len(findings) > 0 {
		p.blocks = append(p.blocks, block{Findings: findings})
	}
}

// Lead puts sentences before all that the page has under its title.
func (p *Page) Lead(notes ...Note) {
	if len(notes) > 0 {
		p.blocks = slices.Insert(p.blocks, 0, block{Findings: notes})
	}
}

// Explore adds the views of one run or of several, which only HTML shows. A page has at most one such part.
// The runs are encoded as ../front/src/run/data.ts describes.
func (p *Page) Explore(runs any) { p.blocks = append(p.blocks, block{Runs: runs}) }

// Code adds lines to copy, such as XML or a command.
func (p *Page) Code(text string) { p.blocks = append(p.blocks, block{Code: text}) }

// Table adds a table, unless it has no rows.
func (p *Page) Table(t Table) {
	if len(t.Rows) > 0 {
		p.blocks = append(p.blocks, block{Table: &t})
	}
}

// Append adds all that another page has under its title.
func (p *Page) Append(other *Page) { p.blocks = append(p.blocks, other.blocks...) }

// A Unit says how a column's or an axis's numbers are written.
type Unit string

// The units.
const (
	Words    Unit = ""         // text, aligned left
	Count    Unit = "count"    // 12,345
	Number   Unit = "number"   // about three digits
	Duration Unit = "duration" // of milliseconds
	Memory   Unit = "memory"   // of megabytes
	Percent  Unit = "percent"  // of a share of 1
	Ratio    Unit = "ratio"    // 2.5×
)

// Format writes a number in the unit, and NaN as a dash.
func (u Unit) Format(x float64) string {
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return "-"
	case u == Count:
		return human.Count(int64(math.Round(x)))
	case u == Duration:
		return human.Duration(x)
	case u == Memory:
		return human.Memory(x)
	case u == Percent:
		return human.Percent(x)
	case u == Ratio:
		return human.Number(x) + "×"
	default:
		return human.Number(x)
	}
}

// Estimate writes a number with its margin, unless that is too small to show.
func (u Unit) Estimate(x, margin float64) string {
	if text := u.Format(margin); margin > 0 && text != u.Format(0) && !strings.HasPrefix(text, "<") {
		return u.Format(x) + " ±" + text
	}
	return u.Format(x)
}

// Cell is Estimate for a table.
func (u Unit) Cell(x, margin float64) Note {
	return Note{Text: u.Estimate(x, margin), Value: new(Float(x))}
}

// A Table has a cell for each column in each row: a string, a Note, a number of any type, or nil for none.
type Table struct {
	Columns []Column
	Rows    [][]any
	// Searchable lets the reader of the HTML search, sort and page through it. It suits thousands of rows.
	Searchable bool
}

// A Column is aligned right unless its unit is Words.
type Column struct {
	Name string `json:"name"`
	Unit Unit   `json:"unit"`
}

// Col returns a column.
func Col(name string, unit Unit) Column { return Column{name, unit} }

// Add appends a row.
func (t *Table) Add(cells ...any) { t.Rows = append(t.Rows, cells) }

// Cell returns a cell as it is shown.
func (t *Table) Cell(row, column int) Note {
	switch cell := t.Rows[row][column].(type) {
	case Note:
		return cell
	case string:
		return Note{Text: cell}
	default:
		return Note{Text: t.Columns[column].Unit.Format(number(cell))}
	}
}

func number(cell any) float64 {
	switch value := reflect.ValueOf(cell); {
	case value.CanInt():
		return float64(value.Int())
	case value.CanUint():
		return float64(value.Uint())
	case value.CanFloat():
		return value.Float()
	default:
		return math.NaN()
	}
}
