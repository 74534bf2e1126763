package page

import (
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
			gap = "\n"
			if b.Heading != "" {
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
	writer := t.writer(plain.Text)
	style := writer.Style()
	style.Options = table.OptionsNoBordersAndSeparators
	style.Box.PaddingLeft, style.Box.PaddingRight = "  ", ""
	writer.SuppressTrailingSpaces()
	return writer.Render()
}

// writer hands the table to the library, with its numbers aligned to the right and all its text escaped.
func (t *Table) writer(escape func(string) string) table.Writer {
	writer := table.NewWriter()
	writer.Style().Format.Header = text.FormatDefault
	var header table.Row
	var configs []table.ColumnConfig
	for i, column := range t.Columns {
		header = append(header, escape(column.Name))
		if column.Unit != Words {
			configs = append(configs, table.ColumnConfig{Number: i + 1, Align: text.AlignRight, AlignHeader: text.AlignRight})
		}
	}
	writer.AppendHeader(header)
	writer.SetColumnConfigs(configs)
	for row := range t.Rows {
		cells := make(table.Row, len(t.Columns))
		for column := range cells {
			cells[column] = escape(t.Cell(row, column).Text)
		}
		writer.AppendRow(cells)
	}
	return writer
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
		return b.Table.writer(markdownCell).RenderMarkdown()
	default:
		return markdownText(b.Text)
	}
}

// markup matches what could start emphasis, a link, a tag, a heading or a mention.
var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>&~#@$]|://")

// markdownCell leaves the bars between cells for the library to escape.
func markdownCell(s string) string {
	// GitHub finds mentions after it has removed escapes, so an invisible joiner has to follow the sign.
	return strings.ReplaceAll(markup.ReplaceAllString(plain.Text(s), `\$0`), "@", "@&#8288;")
}

func markdownText(s string) string { return strings.ReplaceAll(markdownCell(s), "|", `\|`) }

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
