package page

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"yarnsim/internal/text/plain"
)

// WriteText writes the page for a terminal, without its charts. Sentences are left for the terminal to wrap.
func (p *Page) WriteText(w io.Writer) error {
	var out strings.Builder
	for _, line := range []string{p.Title, p.Subtitle} {
		if line != "" {
			out.WriteString(plain.Text(line) + "\n")
		}
	}
	gap := "\n"
	for _, b := range p.blocks {
		if part := b.asText(); part != "" {
			out.WriteString(gap + part + "\n")
			if gap = "\n"; b.Heading != "" {
				gap = ""
			}
		}
	}
	_, err := io.WriteString(w, strings.TrimPrefix(out.String(), "\n"))
	return err
}

func (b block) asText() string {
	switch {
	case b.Heading != "":
		return plain.Text(b.Heading) + ":"
	case b.List != nil:
		return joinLines(b.List, "  - ", plain.Text)
	case b.Findings != nil:
		return joinLines(texts(b.Findings), "", plain.Text)
	case b.Code != "":
		return joinLines(strings.Split(strings.TrimRight(b.Code, "\n"), "\n"), "    ", plain.Text)
	case b.Table != nil:
		return b.Table.asText()
	default:
		return plain.Text(b.Text)
	}
}

func (t *Table) asText() string {
	writer := table.NewWriter()
	style := writer.Style()
	style.Options, style.Format.Header = table.OptionsNoBordersAndSeparators, text.FormatDefault
	style.Box.PaddingLeft, style.Box.PaddingRight = "  ", ""
	var header table.Row
	var configs []table.ColumnConfig
	for i, column := range t.Columns {
		align := text.AlignRight
		if column.Unit == Words {
			align = text.AlignLeft
		}
		header = append(header, plain.Text(column.Name))
		configs = append(configs, table.ColumnConfig{Number: i + 1, Align: align, AlignHeader: align})
	}
	writer.AppendHeader(header)
	writer.SetColumnConfigs(configs)
	for row := range t.Rows {
		cells := make(table.Row, len(t.Columns))
		for column := range cells {
			cells[column] = plain.Text(t.Cell(row, column).Text)
		}
		writer.AppendRow(cells)
	}
	writer.SuppressTrailingSpaces()
	return writer.Render()
}

// WriteMarkdown writes the page as GitHub's Markdown, without its charts.
func (p *Page) WriteMarkdown(w io.Writer) error {
	var parts []string
	if p.Title != "" {
		parts = append(parts, "## "+markdownText(p.Title))
	}
	if p.Subtitle != "" {
		parts = append(parts, markdownText(p.Subtitle))
	}
	for _, b := range p.blocks {
		if part := b.asMarkdown(); part != "" {
			parts = append(parts, part)
		}
	}
	_, err := io.WriteString(w, strings.Join(parts, "\n\n")+"\n")
	return err
}

func (b block) asMarkdown() string {
	switch {
	case b.Heading != "":
		return "### " + markdownText(b.Heading)
	case b.List != nil:
		return joinLines(b.List, "- ", markdownText)
	case b.Findings != nil:
		return joinLines(texts(b.Findings), "- ", markdownText)
	case b.Code != "":
		fence := "```"
		for strings.Contains(b.Code, fence) {
			fence += "`"
		}
		return fence + "\n" + plain.Lines(strings.TrimRight(b.Code, "\n")) + "\n" + fence
	case b.Table != nil:
		return b.Table.asMarkdown()
	default:
		return markdownText(b.Text)
	}
}

func (t *Table) asMarkdown() string {
	var out strings.Builder
	rule := "|"
	for _, column := range t.Columns {
		fmt.Fprintf(&out, "| %s ", markdownText(column.Name))
		if rule += " ---"; column.Unit != Words {
			rule += ":"
		}
		rule += " |"
	}
	out.WriteString("|\n" + rule)
	for row := range t.Rows {
		out.WriteString("\n|")
		for column := range t.Columns {
			fmt.Fprintf(&out, " %s |", markdownText(t.Cell(row, column).Text))
		}
	}
	return out.String()
}

// markup matches what could start emphasis, a link, a tag, a cell, a heading or a mention.
var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~#@$]|://")

func markdownText(s string) string {
	// GitHub finds mentions after it has removed escapes, so an invisible joiner has to follow the sign.
	return strings.ReplaceAll(markup.ReplaceAllString(plain.Text(s), `\$0`), "@", "@&#8288;")
}

func joinLines(lines []string, prefix string, escape func(string) string) string {
	escaped := make([]string, len(lines))
	for i, line := range lines {
		escaped[i] = prefix + escape(line)
	}
	return strings.Join(escaped, "\n")
}

func texts(notes []Note) []string {
	lines := make([]string, len(notes))
	for i, note := range notes {
		lines[i] = note.Text
	}
	return lines
}
