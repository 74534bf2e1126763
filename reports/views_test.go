package reports_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"yarnsim/internal/web/browser"
)

func TestAnApplicationOpensByItsRowItsBarAndItsLink(t *testing.T) {
	t.Parallel()
	tab := runSample.open(t, "")
	wantOpen := func(how string) {
		t.Helper()
		wantIn(t, "the heading after "+how, subjectOf(tab), oddID, hostile)
		wantList(t, "the address after "+how, placeOf(t, tab)["app"], oddID)
		wantList(t, "the state after "+how, []string{figuresOf(tab)["state"]}, "finished")
	}
	tab.Fill(`input[aria-label="Search Applications"]`, "%41")
	link := browser.Call[string](tab, `(selector) => probe.find(selector).hash`, inTable("Applications")+"a")
	tab.Click(inTable("Applications")+"td", "finished")
	wantOpen("a click on its row")

	tab.Click(".back a", "")
	bars := slices.IndexFunc(tab.Charts(), func(chart browser.Chart) bool { return strings.HasPrefix(chart.Title, "Each application") })
	longest := tab.Datum(bars)
	wantIn(t, "the tip of the longest bar", tab.Hover(longest), oddID, hostile)
	tab.ClickAt(longest)
	wantOpen("a click on its bar")

	tab = runSample.open(t, link)
	wantOpen("a link")
}

func TestALinkToWhatIsNotThereSaysSo(t *testing.T) {
	t.Parallel()
	for key, want := range map[string]string{"app": "no application", "queue": "No application"} {
		tab := rackSample.open(t, linkTo(key, markup))
		wantIn(t, "the page", tab.Text("main"), markup, want)
		wantList(t, "images", tab.Texts("img"))
	}
}

func TestAnApplicationShowsItsLife(t *testing.T) {
	t.Parallel()
	tab := rackSample.open(t, "#app=clicks")
	memory := chartOf(t, tab, "Its memory")
	if len(memory.Legend) != 2 || memory.Peaks[memory.Legend[0]] == 0 || memory.Peaks[memory.Legend[1]] == 0 {
		t.Errorf("it held and asked for %v", memory.Peaks)
	}
	wantIn(t, "the legend", fmt.Sprint(memory.Legend), "held", "asked")
	waits := shownTable(t, tab, "Each wait")
	waits.row(t, "cause", "cluster-full")
	wantIn(t, "the wait for the fault", fmt.Sprint(waits.row(t, "cause", "noticed")), "from:22m", "to:33m20s")
	wantIn(t, "the holders", fmt.Sprint(shownTable(t, tab, "Who held the room").column("application")), "sales")
	episodes := shownTable(t, tab, "Stages, attempts and losses")
	wantIn(t, "the episodes", fmt.Sprint(episodes.column("what")), "stage scan", "attempt 1", "loss")
	if loss := episodes.row(t, "what", "loss"); loss["from"] != "33m20s" || numberIn(t, loss["containers lost"]) == 0 {
		t.Errorf("its loss is %q", loss)
	}
	wantIn(t, "the faults that hit it", tab.Text(inTable(eventsTitle)), "r2")

	tab.Drag("Its memory", 20*minute, 30*minute)
	wantRange(t, tab, 20*minute, 30*minute)
	tab.Click(inTable("Who held the room")+"a", "sales")
	wantIn(t, "the heading", subjectOf(tab), "sales")
}

func TestAnApplicationLeadsUpstream(t *testing.T) {
	t.Parallel()
	tab := pipelineSample.open(t, "#app=report")
	wantList(t, "its workflow", shownTable(t, tab, "Its workflow").column("application"), "clicks", "join", "report")
	shownTable(t, tab, "Where its time went").row(t, "part", "own work")
	tab.Click(inTable("Its workflow")+"a", "join")
	wantIn(t, "the heading", subjectOf(tab), "join_sessions")
	workflow := shownTable(t, tab, "Its workflow")
	wantList(t, "the roles", []string{workflow.row(t, "application", "orders")["is"], workflow.row(t, "application", "report")["is"]}, "upstream", "downstream")
}

func TestAnApplicationOfAComparisonOpensUnderEachScenario(t *testing.T) {
	t.Parallel()
	tab := compareSample.open(t, "")
	row := shownTable(t, tab, "Applications")[0]
	tab.Click(inTable("Applications")+"a", row["application"])
	for _, scenario := range []string{"capacity", "fair", "fifo"} {
		tab.Choose("Under", scenario)
		wantList(t, "its duration under "+scenario, []string{figuresOf(tab)["duration"]}, row["duration, "+scenario])
	}
}

func TestAQueueOpensInTheSameRange(t *testing.T) {
	t.Parallel()
	tab := runSample.open(t, "#from=0&to=120000")
	tab.Click(inTable("Queues")+"a", hostile)
	wantIn(t, "the heading", subjectOf(tab), "root."+hostile)
	wantRange(t, tab, 0, 2*minute)
	apps := shownTable(t, tab, "Applications").column("application")
	slices.Sort(apps)
	wantList(t, "its applications", apps, oddID, "job-12", "job-4", "job-8")
	wantIn(t, "its limits", fmt.Sprint(chartOf(t, tab, "Use of memory by").Legend), "maximum")
	tab.Click(".back a", "")
	wantRange(t, tab, 0, 2*minute)
	wantList(t, "the queue in the address", placeOf(t, tab)["queue"])
}

func TestUseIsStackedByQueueUserOrApplication(t *testing.T) {
	t.Parallel()
	tab := pipelineSample.open(t, "")
	for _, stack := range [][]string{{"queue", "root.etl", "root.adhoc"}, {"user", "etl", "dana"}, {"application", "join_sessions", "notebook"}} {
		tab.Choose("Stack by", stack[0])
		wantIn(t, "the legend", fmt.Sprint(chartOf(t, tab, "Use of memory by "+stack[0]).Legend), stack[1:]...)
	}
	if peak := chartOf(t, tab, "by application").Peaks["notebook"]; peak < 8192 {
		t.Errorf("the notebook reaches %v MiB, which is not even one task", peak)
	}
	tab.Click(".legend button", "notebook")
	if _, isDrawn := chartOf(t, tab, "by application").Peaks["notebook"]; isDrawn {
		t.Error("a click on the legend does not hide a series")
	}
}

func TestEveryChartOfMemoryChangesToVcores(t *testing.T) {
	t.Parallel()
	for name, s := range map[string]*sample{"run": rackSample, "compare": compareSample, "queue": rackSample, "app": rackSample} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tab := s.open(t, map[string]string{"queue": "#queue=root.etl", "app": "#app=clicks"}[name])
			before := tab.Charts()
			tab.Choose("Resource", "vcores")
			for i, chart := range tab.Charts() {
				// The shades of nodes are shares, which may be the same for both.
				isSame := chart.Data == before[i].Data && len(chart.Peaks) > 0
				if strings.Contains(before[i].Title, "memory") && (!strings.Contains(chart.Title, "vcores") || isSame) {
					t.Errorf("%q has not changed", before[i].Title)
				}
			}
			labels := tab.Text("figcaption, dt, " + inTable("Queues") + "th, " + inTable("In this range") + "th")
			if strings.Contains(labels, "memory") || !strings.Contains(labels, "vcores") {
				t.Errorf("memory stays in:\n%s", labels)
			}
		})
	}
}

func TestLongIDsCanBeToldApart(t *testing.T) {
	t.Parallel()
	tab := weekSample.open(t, "")
	tab.Click(inTable("Applications")+"th button", "application")
	wantList(t, "the first ids", shownTable(t, tab, "Applications").column("application")[:2], weekID(0), weekID(1))
	tab.Choose("Stack by", "application")
	wantIn(t, "the legend", fmt.Sprint(chartOf(t, tab, "by application").Legend), "application_1798220405928_0")
	const cut = `probe.all("td, .legend button").filter((e) => e.scrollWidth > e.clientWidth || e.textContent.includes("…")).map((e) => e.textContent)`
	wantList(t, "what is cut short", browser.Eval[[]string](tab, cut))
}

func TestATableIsSortedPagedAndSearched(t *testing.T) {
	t.Parallel()
	const within = `.table:has(table[aria-label=Applications]) `
	tab := limitsSample.open(t, "")
	want := func(after, pager string, first ...string) {
		t.Helper()
		ids := shownTable(t, tab, "Applications").column("application")
		wantList(t, "the first rows after "+after, ids[:min(len(first), len(ids))], first...)
		wantIn(t, "the pager after "+after, tab.Text(within+".pager output"), pager)
	}
	tab.Click(within+"th button", "application")
	want("a sort", "1 to 15 of 30", "job-0", "job-1", "job-2")
	tab.Click(within+".pager button", "Next")
	want("Next", "16 to 30 of 30", "job-15")
	tab.Click(within+"th button", "application")
	want("a second sort", "1 to 15 of 30", "job-29", "job-28")
	tab.Fill(within+"input", "CAPPED job-2")
	want("a search", "1 to 3 of 3", "job-27", "job-24", "job-21")
	tab.Fill(within+"input", "nobody")
	want("a search in vain", "Nothing")
}

const eventsTitle = "Faults, scaling and refreshes"

func TestEventsAreMarkedAndListed(t *testing.T) {
	t.Parallel()
	tab := eventsSample.open(t, "")
	events := shownTable(t, tab, eventsTitle)
	for _, event := range []struct {
		action, whom string
		at           int64
	}{{"am-crash", "victim", 2 * minute}, {"node-add", "", 6 * minute}, {"refresh-queues", "root.etl", 10 * minute}} {
		row := events.row(t, "event", event.action)
		wantList(t, "the time of "+event.action, []string{row["struck"]}, fmt.Sprint(event.at/minute, "m"))
		wantIn(t, "whom "+event.action+" hit", row["whom it hit"], event.whom)
		for _, chart := range tab.Charts() {
			if chart.IsTimed {
				wantIn(t, "the mark on "+chart.Title, chart.Marks[event.at], event.action)
			}
		}
	}
	wantIn(t, "the tip", tab.Hover(browser.Call[browser.Point](tab, "probe.moment", "Backlog", 2*minute)), "am-crash")

	tab.Click(inTable(eventsTitle)+"a", "node-add")
	if chart := chartOf(t, tab, "Backlog"); len(chart.Marks) != 1 || chart.Marks[6*minute] == "" || len(shownTable(t, tab, eventsTitle)) != 1 {
		t.Errorf("the time around an event is from %d to %d, with %v", chart.From, chart.To, chart.Marks)
	}
	tab = eventsSample.open(t, "#app=victim")
	wantIn(t, "the victim's attempts", tab.Text(inTable("Stages, attempts and losses")), "attempt 1", "attempt 2")
	wantIn(t, "the victim's events", tab.Text(inTable(eventsTitle)), "am-crash")
}

func TestAFaultIsListedWithWhenItWasNoticed(t *testing.T) {
	t.Parallel()
	row := shownTable(t, rackSample.open(t, ""), eventsTitle).row(t, "event", "r2")
	wantList(t, "the fault", []string{row["struck"], row["noticed"], row["containers lost"]}, "22m", "33m20s", "80")
	wantIn(t, "whom it hit", row["whom it hit"], "sales", "clicks")
}

func TestScalingAndReclaimsAreMarkedAndListed(t *testing.T) {
	t.Parallel()
	tab := spotSample.open(t, "")
	events := savedTable(t, tab, eventsTitle)
	wantIn(t, "the list", fmt.Sprint(events.column("event")), "scale", "spot-reclaim")
	wantIn(t, "whom they hit", fmt.Sprint(events.column("whom it hit")), "job-")
	wantIn(t, "the marks", fmt.Sprint(chartOf(t, tab, "Backlog").Marks), "scale", "spot-reclaim")
}
