package reports_test

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/color"
	"image/png"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"yarnsim/internal/web/browser"
)

// This file has what must hold for every kind of report.

type kind struct {
	name     string
	sample   *sample
	fragment string
	// hostileIn are the places that must show a hostile name, as text.
	hostileIn string
}

var kinds = []kind{
	{"run", runSample, "", "cells legends tips findings svg csv"},
	{"application", runSample, linkTo("app", oddID), "cells heading"},
	{"queue", runSample, linkTo("queue", "root."+hostile), "cells legends tips findings heading svg csv"},
	{"compare", compareSample, "", "cells csv"},
	{"sweep", sweepSample, "", "cells svg"},
	{"plan", planSample, "", "cells svg"},
	{"tune", tuneSample, "", "cells csv"},
	{"migrate", migrateSample, "", "cells csv"},
	{"calibrate", calibrateSample, "", "cells"},
	{"tried-folder", triedFolderSample, "", "cells legends tips findings svg csv"},
	{"tried-file", triedFileSample, "", ""},
	{"federation", ofExample("federation", "scenario.yaml"), "", ""},
	{"version-1.0.0", oldSample, "", "cells legends tips svg csv"},
}

func TestEveryKindOfReport(t *testing.T) {
	t.Parallel()
	for _, k := range kinds {
		t.Run(k.name, func(t *testing.T) {
			t.Parallel()
			tab := k.sample.open(t, k.fragment)
			if len(tab.Charts()) == 0 || len(tab.Tables()) == 0 {
				t.Fatalf("it lacks charts or tables:\n%s", tab.Text("main"))
			}
			tab.CheckLayout()
			checkNamesStayText(t, tab, k, map[string]string{"tips": checkTips(t, tab), "svg": checkPictures(t, tab), "csv": checkSheets(t, tab)})
			checkDarkTheme(t, tab)
			checkPrint(t, tab)
		})
	}
}

func TestEveryKindOfReportIsAccessible(t *testing.T) {
	t.Parallel()
	for _, k := range kinds {
		t.Run(k.name, func(t *testing.T) {
			t.Parallel()
			tab := k.sample.open(t, k.fragment)
			tab.CheckAccess()
			tab.Click("header button", "Dark")
			tab.CheckAccess()
		})
	}
}

func checkNamesStayText(t *testing.T, tab *browser.Tab, k kind, places map[string]string) {
	t.Helper()
	for place, selector := range map[string]string{"cells": "th, td", "legends": ".legend", "findings": ".findings", "heading": "h2"} {
		places[place] = tab.Text(selector)
	}
	for place := range strings.FieldsSeq(k.hostileIn) {
		wantIn(t, place, places[place], hostile)
	}
	if made := tab.Texts("img, #page script, .tip *"); len(made) > 0 {
		t.Errorf("names became %d elements", len(made))
	}
}

var unnamed = regexp.MustCompile(`series\W?\d|\x00|undefined|NaN|\[object`)

// checkTips requires that each chart says something when pointed at, and names no series twice.
func checkTips(t *testing.T, tab *browser.Tab) string {
	t.Helper()
	charts, tips := tab.Charts(), tipsOf(tab)
	for i, tip := range tips {
		isTwice := func(name string) bool { return strings.Count(tip, "\n"+name+": ") > 1 }
		if tip == "" || unnamed.MatchString(tip) || slices.ContainsFunc(charts[i].Legend, isTwice) {
			t.Errorf("the tip of %q is %q", charts[i].Title, tip)
		}
	}
	return strings.Join(tips, "\n")
}

// checkPictures saves a chart, one with a hostile name if it can, and returns the text in its SVG.
func checkPictures(t *testing.T, tab *browser.Tab) string {
	t.Helper()
	charts := tab.Charts()
	chart := charts[max(0, slices.IndexFunc(charts, func(c browser.Chart) bool { return strings.Contains(fmt.Sprint(c.Title, c.Legend), markup) }))]
	text := textOfSVG(t, tab.Save(saveButton(chart.Title, "SVG")))
	wantIn(t, "the SVG", text, append(chart.Legend, chart.Title)...)

	file := tab.Save(saveButton(chart.Title, "PNG"))
	picture, err := png.Decode(bytes.NewReader(file.Content))
	if err != nil || !strings.HasSuffix(file.Name, ".png") {
		t.Fatalf("%s: %v", file.Name, err)
	}
	size, colors := picture.Bounds().Size(), map[color.Color]bool{}
	for x := range size.X {
		colors[picture.At(x, size.Y/2)], colors[picture.At(x, size.Y*2/3)] = true, true
	}
	if _, _, _, alpha := picture.At(0, 0).RGBA(); size.X < 900 || len(colors) < 2 || alpha != 0xffff {
		t.Errorf("%s is small, blank or without a background: %v pixels, %d colours", file.Name, size, len(colors))
	}
	return text
}

func saveButton(title, format string) string {
	return fmt.Sprintf(`button[aria-label="Save %s as %s"]`, title, format)
}

// textOfSVG requires well-formed XML that runs nothing.
func textOfSVG(t *testing.T, file browser.Download) string {
	t.Helper()
	if !strings.HasSuffix(file.Name, ".svg") || !bytes.Contains(file.Content, []byte("<path")) {
		t.Errorf("%s is no drawing", file.Name)
	}
	var text strings.Builder
	for decoder := xml.NewDecoder(bytes.NewReader(file.Content)); ; {
		token, err := decoder.Token()
		if err == io.EOF {
			return text.String()
		} else if err != nil {
			t.Fatalf("%s: %v", file.Name, err)
		}
		switch token := token.(type) {
		case xml.CharData:
			text.Write(token)
		case xml.StartElement:
			isHandler := func(a xml.Attr) bool { return strings.HasPrefix(a.Name.Local, "on") }
			if token.Name.Local == "img" || token.Name.Local == "script" || slices.ContainsFunc(token.Attr, isHandler) {
				t.Errorf("%s has the element %v", file.Name, token)
			}
		}
	}
}

var (
	likeFormula  = regexp.MustCompile(`^[=+\-@\t\r]`)
	unitOfColumn = regexp.MustCompile(` \((ms|MiB|share of 1)\)$`)
	likeAmount   = regexp.MustCompile(`^'?[+\-<>]?\d`)
)

// checkSheets saves the first tables and that of the applications, and returns their text.
func checkSheets(t *testing.T, tab *browser.Tab) (text string) {
	t.Helper()
	for i, table := range tab.Tables() {
		if i >= 3 && table.Title != "Applications" {
			continue
		}
		file := tab.SaveBy(func() {
			tab.ClickAt(browser.Call[browser.Point](tab, `(i) => probe.middle(probe.all(".table button[aria-label$=CSV]")[i])`, i))
		})
		checkSheet(t, table, recordsOf(t, file))
		text += string(file.Content)
	}
	return text
}

// checkSheet allows more columns than are shown, since the page hides empty ones.
func checkSheet(t *testing.T, table browser.Table, records [][]string) {
	t.Helper()
	if len(records) != 1+table.Total || len(records[0]) < len(table.Columns) {
		t.Fatalf("%s is saved as %d lines of %q, and has %d rows of %q", table.Title, len(records), records[0], table.Total, table.Columns)
	}
	var formulas, amountsInWords []string
	for column, name := range records[0] {
		shown := slices.Index(table.Columns, unitOfColumn.ReplaceAllString(name, ""))
		for row, record := range records {
			cell := record[column]
			if _, err := strconv.ParseFloat(cell, 64); err == nil || isTimestamp(cell) {
				continue
			} else if likeFormula.MatchString(cell) {
				formulas = append(formulas, cell)
			} else if row > 0 && shown >= 0 && table.IsNumber[shown] && likeAmount.MatchString(cell) {
				amountsInWords = append(amountsInWords, cell)
			}
		}
	}
	wantList(t, "formulas in the CSV of "+table.Title, formulas)
	wantList(t, "amounts that are no numbers in the CSV of "+table.Title, amountsInWords)
}

func isTimestamp(cell string) bool {
	_, err := time.Parse(time.RFC3339, cell)
	return err == nil
}

// brightness is that of the page's background, from 0 to 1.
func brightness(tab *browser.Tab) float64 {
	return browser.Eval[float64](tab, `echarts.color.lum(getComputedStyle(document.body).backgroundColor, 0)`)
}

func checkDarkTheme(t *testing.T, tab *browser.Tab) {
	t.Helper()
	light := brightness(tab)
	tab.Click("header button", "Dark")
	if dark := brightness(tab); light < 0.8 || dark > 0.2 {
		t.Errorf("the brightness went from %.2f to %.2f", light, dark)
	}
	tab.CheckCharts("dark")
	const dimAxes = `probe.all(".chart").filter((box) =>
		echarts.color.lum(echarts.getInstanceByDom(box).getOption().xAxis[0].axisLabel.color, 0) < 0.5).map((box) => box.ariaLabel)`
	wantList(t, "charts with dark labels on the dark page", browser.Eval[[]string](tab, dimAxes))
}

// checkPrint requires every column, and every row or a line that counts those that are left out.
func checkPrint(t *testing.T, tab *browser.Tab) browser.Printed {
	t.Helper()
	shown, printed := tab.Tables(), tab.Print()
	wantList(t, "cut off on paper", printed.Cut)
	if printed.Theme != "light" || len(printed.Tables) != len(shown) {
		t.Fatalf("the print is %s, with %d of %d tables", printed.Theme, len(printed.Tables), len(shown))
	}
	for i, table := range printed.Tables {
		wantList(t, "the printed columns of "+table.Title, table.Columns, shown[i].Columns...)
		if missing := shown[i].Total - len(table.Rows); missing != 0 {
			wantIn(t, "the line below "+table.Title, table.LeftOut, fmt.Sprintf(" %d row", missing))
		}
		if after := tab.Tables()[i]; len(after.Rows) != len(shown[i].Rows) {
			t.Errorf("%s has %d rows after printing, and had %d", table.Title, len(after.Rows), len(shown[i].Rows))
		}
	}
	return printed
}

func TestALongTableSaysWhatThePrintLeavesOut(t *testing.T) {
	t.Parallel()
	tables := checkPrint(t, weekSample.open(t, "")).Tables
	if !slices.ContainsFunc(tables, func(table browser.Table) bool { return table.LeftOut != "" }) {
		t.Error("no table is too long to print, so this test needs more applications")
	}
}

func TestTheThemeFollowsTheSystem(t *testing.T) {
	t.Parallel()
	tab := planSample.open(t, "")
	tab.PreferDark()
	dark := brightness(tab)
	tab.Click("header button[aria-pressed=true]", "Dark")
	if light := brightness(tab); dark > 0.2 || light < 0.8 {
		t.Errorf("the brightness went from %.2f to %.2f", dark, light)
	}
}

func TestOddNamesSurviveSaving(t *testing.T) {
	t.Parallel()
	tab := runSample.open(t, "")
	tab.Choose("Stack by", "application")
	text := textOfSVG(t, tab.Save(saveButton(chartOf(t, tab, "by application").Title, "SVG")))
	wantIn(t, "the SVG", text, oddID, strings.TrimSuffix(oddName, "\x01"))
	apps := savedTable(t, tab, "Applications")
	wantIn(t, "the odd name", apps.row(t, "application", oddID)["name"], strings.TrimSuffix(oddName, "\x01"))
	wantList(t, "the name like a formula", []string{apps.row(t, "application", "job-7")["name"]}, "'"+formula)
}
