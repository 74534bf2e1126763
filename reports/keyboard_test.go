package reports_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"yarnsim/internal/web/browser"
)

// controls are what a mouse can use.
const controls = `probe.all("a, button, input, select, .chart, .scroll").filter((element) => element.checkVisibility())`

func TestTabReachesEveryControl(t *testing.T) {
	t.Parallel()
	for name, fragment := range map[string]string{"cluster": "", "application": "#app=clicks"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tab := rackSample.open(t, fragment)
			count := browser.Eval[int](tab, `{
				globalThis.reached = new Set();
				addEventListener("focusin", ({ target }) => getComputedStyle(target).outlineStyle !== "none" && reached.add(target));
				`+controls+`.length;
			}`)
			tab.Press(strings.Repeat(kb.Tab, count))
			missed := browser.Eval[[]string](tab, controls+`.filter((element) => !reached.has(element)).map((element) => element.outerHTML.slice(0, 100))`)
			wantList(t, "what Tab missed, or gave no outline", missed)
			wantList(t, "rows that only a click opens", tab.Texts("tr.leads:not(:has(a))"))
		})
	}
}

func TestTheKeyboardAloneExplores(t *testing.T) {
	t.Parallel()
	tab := rackSample.open(t, "")
	press := func(selector, text, keys string) {
		t.Helper()
		browser.Call[bool](tab, `(selector, text) => (probe.find(selector, text).focus(), true)`, selector, text)
		tab.Press(keys)
	}
	press(".findings a", "", kb.Enter)
	checkArrival(t, tab)
	wantIn(t, "the heading", subjectOf(tab), "clicks")

	press(".chart", "", kb.ArrowRight+kb.ArrowRight)
	first := tab.Text(".chart:focus .tip")
	tab.Press(kb.ArrowRight)
	if next := tab.Text(".chart:focus .tip"); !strings.Contains(first, "held") || next == first {
		t.Errorf("the arrow keys show %q, and then %q", first, next)
	}
	press(".legend button", "held", " ")
	wantList(t, "what is hidden", tab.Texts(".legend [aria-pressed=false]"), "held")
	textOfSVG(t, tab.SaveBy(func() { press("figure button", "SVG", kb.Enter) }))
	press("nav a", "Each wait", kb.Enter)
	checkArrival(t, tab)

	// A button that loses the focus would send the reader back to the top.
	typeRange(tab, "20m", "25m")
	press(".range button", "Later", kb.Enter)
	tab.Press(kb.Enter)
	wantRange(t, tab, 30*minute, 35*minute)
}
