package reports_test

import (
	"fmt"
	"testing"

	"yarnsim/internal/web/browser"
)

// These tests follow an operator from a time or a list to a cause, and back.

// crashSample has 60 applications that take turns on two nodes, and loses the node of the even ones.
var crashSample = &sample{write: func(t testing.TB, out string) {
	trace := traceOf("app_id,submit_ms,count,duration_ms,memory_mb", 60, func(i int) []any { return []any{fmt.Sprint("v", i), 0, 8, 20 * minute, 1024} })
	events := beside(t, out, "events.csv", "time_ms,action,target\n600000,node-shutdown,n2\n")
	yarnsim(t, "run", beside(t, out, "trace.csv", trace), "--scheduler", "fair", "--nodes", "2", "--node-memory", "512GiB", "--node-vcores", "512",
		"--events", events, "--out", out)
}}

func TestEveryVictimOfAFaultIsToldOfIt(t *testing.T) {
	t.Parallel()
	tab := crashSample.open(t, "")
	wantIn(t, "whom it hit", shownTable(t, tab, "Faults, scaling and refreshes").column("whom it hit")[0], "and 22 more")
	last := crashSample.open(t, "#app=v58") // which the event does not name
	wantIn(t, "the findings of the last victim", last.Text(".findings .bad"), "node-shutdown of n2 struck at 10m")
	wantList(t, "the faults of another application", crashSample.open(t, "#app=v59").Texts(".findings .bad"))
}

func TestARangeNamesItsFaultAndHowToGetAdvice(t *testing.T) {
	t.Parallel()
	tab := rackSample.open(t, "#from=1200000&to=2400000")
	wantIn(t, "the findings", fmt.Sprint(tab.Texts(".figures + .findings li")), "clicks suffered most", "node-down of r2", "--from 20m --to 40m")
}

func TestComingBackFindsTheTableAsItWasLeft(t *testing.T) {
	t.Parallel()
	const search = `input[aria-label="Search Applications"]`
	tab := runSample.open(t, "")
	tab.Fill(search, "job-13")
	tab.Find(inTable("Applications")+"a", "job-13")
	left := browser.Eval[float64](tab, "scrollY")
	tab.Click(inTable("Applications")+"a", "job-13")
	wantIn(t, "the subject", subjectOf(tab), "job-13")
	tab.Back()
	wantList(t, "the rows", shownTable(t, tab, "Applications").column("application"), "job-13")
	if back := browser.Eval[float64](tab, "scrollY"); left == 0 || back != left {
		t.Errorf("the page was left at %v, and is back at %v", left, back)
	}
}

func TestADayOfTheWeekAndAnOffsetCanBeTyped(t *testing.T) {
	t.Parallel()
	tab := pipelineSample.open(t, "") // it begins on a Tuesday, at 02:00
	typeRange(tab, "Tue 03:00", "2025-03-04 06:00+02:00")
	wantRange(t, tab, hour, 2*hour)
	typeRange(tab, "Wednesday 03:00", "04:00")
	wantIn(t, "the message", tab.Text(".range output.bad"), "outside")
}

func TestAdviceLeadsToTheTimeThatItIsMeantFor(t *testing.T) {
	t.Parallel()
	tab := rackSample.open(t, "")
	wantIn(t, "the advice", tab.Texts(".findings li")[1], "expiry-interval-ms", "It is meant for", "in root.etl")
	tab.Click(".findings li:nth-child(2) a", "evidence")
	wantIn(t, "the subject", subjectOf(tab), "root.etl")
	wantList(t, "the longest part", shownTable(t, tab, "Where the time went").column("part")[:1], "a fault that was not yet noticed")
}
