package reports_test

import (
	"bytes"
	"encoding/csv"
	"log"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"yarnsim/internal/web/browser"
)

// This file has what the tests in a browser share.

func TestMain(m *testing.M) {
	var err error
	if samplesDir, err = os.MkdirTemp("", "reports"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(samplesDir)
	defer browser.Close()
	m.Run()
}

const (
	second = 1000
	minute = 60 * second
	hour   = 60 * minute
)

// wantIn requires that a text has each of some parts.
func wantIn(t testing.TB, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%.2000s", what, part, text)
		}
	}
}

// wantList requires some values in their order.
func wantList[T comparable](t testing.TB, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

// placeOf returns what the address says after its #.
func placeOf(t testing.TB, tab *browser.Tab) url.Values {
	t.Helper()
	place, err := url.ParseQuery(browser.Eval[string](tab, "location.hash.slice(1)"))
	if err != nil {
		t.Fatal(err)
	}
	return place
}

func linkTo(key, value string) string { return "#" + url.Values{key: {value}}.Encode() }

// subjectOf returns the first heading, which names the application or queue that is shown.
func subjectOf(tab *browser.Tab) string {
	return browser.Eval[string](tab, `probe.find("h2").textContent`)
}

// figuresOf returns the figures at the top of a view, by their labels.
func figuresOf(tab *browser.Tab) map[string]string {
	return browser.Eval[map[string]string](tab, `Object.fromEntries(probe.all(".figures dt").map((dt) => [dt.textContent, dt.nextSibling.textContent]))`)
}

func typeRange(tab *browser.Tab, from, to string) {
	tab.Fill(".range [name=from]", from)
	tab.Fill(".range [name=to]", to)
	tab.Press(kb.Enter)
}

func chartOf(t testing.TB, tab *browser.Tab, title string) browser.Chart {
	t.Helper()
	charts := tab.Charts()
	at := slices.IndexFunc(charts, func(chart browser.Chart) bool { return strings.Contains(chart.Title, title) })
	if at < 0 {
		t.Fatalf("no chart has %q in its title: %q", title, tab.Texts("figcaption .title"))
	}
	return charts[at]
}

// tipsOf points at each chart in turn.
func tipsOf(tab *browser.Tab) (tips []string) {
	for i := range tab.Texts(".chart") {
		tips = append(tips, tab.Hover(tab.Datum(i)))
	}
	return tips
}

// A sheet is the rows of a table, each by the names of its columns.
type sheet []map[string]string

func sheetOf(columns []string, rows [][]string) (s sheet) {
	for _, cells := range rows {
		row := map[string]string{}
		for i, name := range columns {
			row[name] = cells[i]
		}
		s = append(s, row)
	}
	return s
}

func (s sheet) column(name string) (cells []string) {
	for _, row := range s {
		cells = append(cells, row[name])
	}
	return cells
}

// row returns the first that has some text in a column.
func (s sheet) row(t testing.TB, column, text string) map[string]string {
	t.Helper()
	at := slices.IndexFunc(s, func(row map[string]string) bool { return strings.Contains(row[column], text) })
	if at < 0 {
		t.Fatalf("no row has %q as its %s: %q", text, column, s)
	}
	return s[at]
}

func inTable(title string) string { return `table[aria-label="` + title + `"] ` }

// shownTable returns the page of a table that is shown.
func shownTable(t testing.TB, tab *browser.Tab, title string) sheet {
	t.Helper()
	tables := tab.Tables()
	at := slices.IndexFunc(tables, func(table browser.Table) bool { return table.Title == title })
	if at < 0 {
		t.Fatalf("there is no table %q under %q", title, tab.Texts("h2"))
	}
	return sheetOf(tables[at].Columns, tables[at].Rows)
}

// savedTable returns all the rows of a table, with their numbers unrounded.
func savedTable(t testing.TB, tab *browser.Tab, title string) sheet {
	t.Helper()
	records := recordsOf(t, tab.Save(`button[aria-label="Save `+title+` as CSV"]`))
	return sheetOf(records[0], records[1:])
}

func recordsOf(t testing.TB, file browser.Download) [][]string {
	t.Helper()
	records, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(file.Content, []byte("\ufeff")))).ReadAll()
	if err != nil || len(records) < 2 || !strings.HasSuffix(file.Name, ".csv") {
		t.Fatalf("%s has %d records: %v", file.Name, len(records), err)
	}
	return records
}

func numberIn(t testing.TB, cell string) float64 {
	t.Helper()
	x, err := strconv.ParseFloat(cell, 64)
	if err != nil {
		t.Fatal(err)
	}
	return x
}
