package reports_test

import (
	"fmt"
	"testing"

	"yarnsim/internal/web/browser"
)

func TestAReportWorksInFirefox(t *testing.T) {
	t.Parallel()
	firefox := browser.OpenInFirefox(t, rackSample.report(t))
	text := func(selector string) (text string) {
		t.Helper()
		firefox.Eval(fmt.Sprintf("probe.find(%q).textContent", selector), &text)
		return text
	}
	checkCharts := func() {
		t.Helper()
		var faults []string
		firefox.Eval(`probe.charts().length ? probe.chartFaults() : ["there is none"]`, &faults)
		wantList(t, "faults of charts", faults)
	}
	wantIn(t, "the findings", text(".findings"), "clicks", "r2")
	checkCharts()
	firefox.Mouse(`probe.moment("Backlog", 600000)`, `probe.moment("Backlog", 900000)`, `probe.moment("Backlog", 1800000)`)
	wantIn(t, "the range", text(".range output"), "from 10m to 30m")
	firefox.Mouse(`probe.reach("table[aria-label=Applications] a", "sales")`)
	wantIn(t, "the heading", text("h2"), "sales")
	checkCharts()
}
