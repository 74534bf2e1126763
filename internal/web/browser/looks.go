package browser

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/chromedp"

	"yarnsim/internal/files/testfiles"
)

var screenshots = flag.String("screenshots", "", "save pictures of each kind of report, wide, narrow and dark, and its print, in this folder")

// Texts returns the text of each element that matches a selector.
func (tab *Tab) Texts(selector string) []string {
	tab.t.Helper()
	return Call[[]string](tab, `(selector) => probe.all(selector).map((element) => element.textContent)`, selector)
}

// Text returns those texts as lines.
func (tab *Tab) Text(selector string) string {
	tab.t.Helper()
	return strings.Join(tab.Texts(selector), "\n")
}

// Await waits until an element that matches a selector has some text in it, and the page has settled.
func (tab *Tab) Await(selector, text string) {
	tab.t.Helper()
	Call[bool](tab, "probe.appears", selector, text)
}

// Picture gives the window a size, and returns what it shows, as a PNG file.
func (tab *Tab) Picture(width, height int64) []byte {
	tab.t.Helper()
	tab.act(chromedp.EmulateViewport(width, height))
	picture, err := chromedp.Run(tab.ctx, chromedp.CaptureScreenshot())
	tab.check(err)
	return picture
}

// Resize sets the width of the window.
func (tab *Tab) Resize(width int64) {
	tab.t.Helper()
	tab.act(chromedp.EmulateViewport(width, height))
}

// PreferDark loads the page again, for a reader whose system is dark.
func (tab *Tab) PreferDark() {
	tab.t.Helper()
	tab.emulate("", "dark")
	tab.Reload()
}

// CheckLayout requires, at both widths, that every chart is drawn and that the page needs no sideways scrolling.
func (tab *Tab) CheckLayout() {
	tab.t.Helper()
	for _, width := range []int64{Phone, Laptop} {
		tab.Resize(width)
		if used := Eval[int64](tab, "document.documentElement.scrollWidth"); used > width {
			tab.t.Errorf("the page is %d pixels wide on a screen of %d", used, width)
		}
		tab.CheckCharts(fmt.Sprint(width))
	}
}

// CheckCharts requires that every chart shows data and fits its room. The look names the screenshot.
func (tab *Tab) CheckCharts(look string) {
	tab.t.Helper()
	tab.keep(look+".png", chromedp.FullScreenshot(100))
	for _, fault := range Call[[]string](tab, "probe.chartFaults") {
		tab.t.Errorf("%s: %s", look, fault)
	}
}

// CheckAccess requires that axe-core finds nothing serious or critical.
func (tab *Tab) CheckAccess() {
	tab.t.Helper()
	if Eval[bool](tab, `typeof axe === "undefined"`) {
		source, err := os.ReadFile(filepath.Join(testfiles.Root(), "internal/web/front/node_modules/axe-core/axe.min.js"))
		if err != nil && os.Getenv("YARNSIM_REQUIRE_TOOLS") != "1" {
			tab.t.Skip("needs axe-core, which 'npm ci' installs in internal/web/front")
		}
		tab.check(err)
		Eval[bool](tab, string(source)+"\n;true")
	}
	for _, violation := range Call[[]string](tab, "probe.violations") {
		tab.t.Error(violation)
	}
}

// A Printed page is what the paper gets.
type Printed struct {
	Theme  string
	Tables []Table
	// Cut has the cells and charts that are hidden or beyond the margin.
	Cut []string
}

// Print prints the page to a PDF file, and returns what the page held meanwhile.
func (tab *Tab) Print() Printed {
	tab.t.Helper()
	Eval[bool](tab, `addEventListener("beforeprint", () => { probe.printed = probe.content() }, {once: true}), true`)
	pdf := chromedp.PrintToPDF(chromedp.PDFPaper(chromedp.PaperA4))
	_, err := chromedp.Run(tab.ctx, pdf)
	tab.check(err)
	printed := Eval[Printed](tab, "probe.printed")
	tab.keep("print.pdf", pdf)

	// No script sees the layout of a real print, so the window stands in for the paper.
	tab.emulate("print", "light")
	tab.Resize(paper)
	printed.Cut = Call[[]string](tab, "probe.cutOnPaper")
	tab.emulate("", "light")
	tab.Resize(Laptop)
	return printed
}

func (tab *Tab) keep(name string, capture chromedp.Action[[]byte]) {
	tab.t.Helper()
	if *screenshots != "" {
		content, err := chromedp.Run(tab.ctx, capture)
		tab.check(err)
		tab.check(os.WriteFile(filepath.Join(*screenshots, strings.ReplaceAll(tab.t.Name(), "/", "-")+"-"+name), content, 0o666))
	}
}

// A Table is one as it is shown.
type Table struct {
	Title    string
	Columns  []string
	IsNumber []bool
	Rows     [][]string
	// Total counts the rows of all its pages.
	Total int
	// LeftOut is the line below it that tells of rows that are not printed.
	LeftOut string
}

// Tables returns all the tables of the page.
func (tab *Tab) Tables() []Table {
	tab.t.Helper()
	return Eval[[]Table](tab, "probe.content().tables")
}

// A Chart is one as it is drawn.
type Chart struct {
	Title  string
	Legend []string
	// From and To are the ends of an axis of time.
	IsTimed  bool
	From, To int64
	// Marks are the names of the events that it marks, by their moments.
	Marks map[int64]string
	// Peaks has the highest value of each line, by its name.
	Peaks map[string]float64
	// Data is all that it draws, to tell whether it has changed.
	Data string
}

// Charts returns all the charts of the page.
func (tab *Tab) Charts() []Chart {
	tab.t.Helper()
	return Call[[]Chart](tab, "probe.charts")
}

// A Label is some text that a chart draws.
type Label struct {
	Text                     string
	Left, Right, Top, Bottom float64
}

// Ticks returns the labels below the x axis of the first chart whose title has some text.
func (tab *Tab) Ticks(title string) []Label {
	tab.t.Helper()
	return Call[[]Label](tab, "probe.ticks", title)
}

// Datum scrolls to the chart with some index, and returns where its largest datum is.
func (tab *Tab) Datum(chart int) Point {
	tab.t.Helper()
	return Call[Point](tab, "probe.datum", chart)
}
