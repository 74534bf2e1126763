package reports_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"yarnsim/internal/web/browser"
)

// wantRange requires a range in the address, and on every chart of time but the strip that has the whole run.
func wantRange(t *testing.T, tab *browser.Tab, from, to int64) {
	t.Helper()
	place := placeOf(t, tab)
	wantList(t, "the range in the address", []string{place.Get("from"), place.Get("to")}, fmt.Sprint(from), fmt.Sprint(to))
	for _, chart := range tab.Charts() {
		if chart.IsTimed && !strings.Contains(chart.Title, "whole run") {
			wantList(t, "the range of "+chart.Title, []int64{chart.From, chart.To}, from, to)
		}
	}
}

func TestEverythingFollowsADraggedRange(t *testing.T) {
	t.Parallel()
	tab := rackSample.open(t, "")
	whole, curve := figuresOf(tab), chartOf(t, tab, "finished within")
	all := shownTable(t, tab, "Applications").column("application")

	tab.Drag("Backlog", 10*minute, 30*minute)
	wantRange(t, tab, 10*minute, 30*minute)
	wantIn(t, "the range", tab.Text(".range output"), "20m", "from 10m to 30m")
	if apps := shownTable(t, tab, "Applications").column("application"); slices.Contains(apps, "warm-up") || !slices.Contains(apps, "sales") {
		t.Errorf("the range has the applications %q", apps)
	}
	if maps.Equal(figuresOf(tab), whole) || chartOf(t, tab, "finished within").Data == curve.Data {
		t.Error("the figures or the distribution did not change")
	}

	tab.Click(".range button", "Reset")
	wantList(t, "the applications after Reset", shownTable(t, tab, "Applications").column("application"), all...)
	if figures := figuresOf(tab); !maps.Equal(figures, whole) || placeOf(t, tab).Has("from") {
		t.Errorf("after Reset the figures are %v, and they were %v", figures, whole)
	}
	tab.Back()
	wantRange(t, tab, 10*minute, 30*minute)
	tab.Back()
	wantIn(t, "the range at first", tab.Text(".range output"), "whole run")
}

func TestAnyChartOfTimeTakesADrag(t *testing.T) {
	t.Parallel()
	tab := rackSample.open(t, "")
	from, to := int64(0), int64(50*minute)
	for _, chart := range tab.Charts() {
		if chart.IsTimed {
			from, to = from+minute, to-minute
			tab.Drag(chart.Title, to, from) // backwards, which is as good
			wantRange(t, tab, from, to)
		}
	}
	if from < 5*minute {
		t.Errorf("there are only %d charts of time", from/minute)
	}
}

func TestAComparisonFollowsTheRange(t *testing.T) {
	t.Parallel()
	tab := compareSample.open(t, "")
	wantList(t, "submitted", shownTable(t, tab, "In this range").column("submitted"), "20", "20", "20")
	typeRange(tab, "1m", "2m")
	wantRange(t, tab, minute, 2*minute)
	wantList(t, "submitted in the range", shownTable(t, tab, "In this range").column("submitted"), "7", "7", "7")
}

func TestARangeIsTypedAndMoved(t *testing.T) {
	t.Parallel()
	tab := rackSample.open(t, "")
	typeRange(tab, "20m", "29m60s")
	wantRange(t, tab, 20*minute, 30*minute)
	for _, bad := range [][3]string{{markup, "30m", markup}, {"01:00", "02:00", "Cannot read"}, {"9m", "8m", "later"}, {"5h", "6h", "outside"}} {
		typeRange(tab, bad[0], bad[1])
		wantIn(t, "the message", tab.Text(".range output.bad"), bad[2])
		wantRange(t, tab, 20*minute, 30*minute)
	}
	tab.Click(".range button", "Later")
	wantRange(t, tab, 30*minute, 40*minute)
	wantList(t, "messages that stay", tab.Texts(".range output.bad"))
	tab.Click(".range button", "Wider")
	wantRange(t, tab, 25*minute, 45*minute)
	tab.Click(".range button", "Earlier")
	wantRange(t, tab, 5*minute, 25*minute)
}

func TestADatedRunShowsTheTimeOfDay(t *testing.T) {
	t.Parallel()
	tab := pipelineSample.open(t, "") // it begins at 02:00
	typeRange(tab, "03:00", "4:30")
	wantRange(t, tab, hour, 2*hour+30*minute)
	wantIn(t, "the range", tab.Text(".range output"), "2025-03-04 03:00", "04:30")
	wantIn(t, "the submission", shownTable(t, tab, "Applications").row(t, "application", "notebook")["submitted"], "02:30")
	if tip := tab.Hover(tab.Datum(1)); !regexp.MustCompile(`0[34]:\d\d`).MatchString(tip) {
		t.Errorf("the tip has no time of day: %q", tip)
	}
	typeRange(tab, "2025-03-04T02:30:00Z", "2h")
	wantRange(t, tab, 30*minute, 2*hour)
}

func TestAnHourOfAWeekIsEasyToPick(t *testing.T) {
	t.Parallel()
	const noon = (3*24 + 12) * hour
	tab := weekSample.open(t, "")
	checkTicks(t, tab, "03-05")
	tab.Drag("whole run", noon, noon+hour)
	wantRange(t, tab, noon, noon+hour)
	wantIn(t, "the range", tab.Text(".range output"), "2025-03-06 12:00", "13:00")
	wantIn(t, "the applications", tab.Text(inTable("Applications")), weekID(noon/hour))
	checkTicks(t, tab, "12:30")
	tab.Resize(browser.Phone)
	checkTicks(t, tab, "12:30")
}

// checkTicks requires that each axis of time has some labels that do not touch, and one of them a given text.
func checkTicks(t *testing.T, tab *browser.Tab, text string) {
	t.Helper()
	var all string
	for _, chart := range tab.Charts() {
		if !chart.IsTimed {
			continue
		}
		ticks := tab.Ticks(chart.Title)
		if len(ticks) < 2 {
			t.Errorf("%q has the ticks %v", chart.Title, ticks)
		}
		for i, a := range ticks {
			all += a.Text + " "
			for _, b := range ticks[:i] {
				if a.Left < b.Right+2 && b.Left < a.Right+2 && a.Top < b.Bottom-2 && b.Top < a.Bottom-2 {
					t.Errorf("in %q the ticks %v and %v touch", chart.Title, a, b)
				}
			}
		}
	}
	wantIn(t, "the ticks", all, text)
}

func TestAnAddressThatMakesNoSenseShowsTheWholeRun(t *testing.T) {
	t.Parallel()
	tab := oldSample.open(t, "#from=9&to=3&resource=%&section=none&scenario=none")
	wantIn(t, "the range", tab.Text(".range output"), "whole run")
}
