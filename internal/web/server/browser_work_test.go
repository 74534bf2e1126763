package server_test

import (
	"flag"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"yarnsim/internal/web/browser"
)

func TestBrowserMovesAShareAndTakesItAway(t *testing.T) {
	t.Parallel()
	etl, adhoc := "settings."+browserCapacity("etl"), "settings."+browserCapacity("adhoc")
	page := browserServe(t, browserExample("nightly-pipeline", "-D", "yarn.scheduler.capacity.root.etl.user-limit-factor=1")...).visit("")
	page.want(".jobs", "baseline", "targets met")
	page.want(browserQueue("root.etl")+".amounts", "128 GiB")

	// Typing changes one share alone, so the two no longer add up, and nothing can be run.
	page.enter(etl, "25")
	page.wantValue(adhoc, "50")
	if mistake := page.mistakeAt(etl); !strings.Contains(mistake, "75") {
		t.Errorf("the share has %q beside it, and the editor says %q", mistake, page.Texts(".editor .finding"))
	}
	page.Click(".runbar button", "Run")
	page.wantNo(".jobs a + a, .progress")
	page.Click(`[aria-label="Undo the share of root.etl"]`, "")
	page.want(".runbar output", "No changes")

	page.Slide(browserSlider("root.etl"), 0.1, 0.25)
	page.wantValue(etl, "25")
	page.wantValue(adhoc, "75")
	page.want(browserQueue("root.etl")+".amounts", "64 GiB", "was 128 GiB")
	page.wantNo(".editor .finding.error")

	page.run()
	page.want(".jobs [aria-current]", "targets missed")
	page.want(".view", "root.etl", "MISSED")
	page.wantRunAsItsCommands()
	page.checkLooks()

	// The address holds the job, the view and the place in it.
	page.openView("Report")
	page.Click(".view td a", "root.etl")
	page.Reload()
	page.want("[data-view=report] h2", "Queue root.etl")
	page.wantValue(etl, "25")
	page.Back()
	page.want("[data-view=report] h2", "Queues")
	page.Back()
	page.want("[data-view=comparison] h2", "Side by side")

	page.openView("Take away")
	page.want(".view pre", "yarnsim run")
	page.Click(".view .code button", "Copy")
	page.Await(".view .code button", "Copied")
	patch := string(page.Save(`.origin a[download="changes.diff"]`).Content)
	if !strings.Contains(patch, "root.etl.capacity</name><value>25<") {
		t.Errorf("the patch is:\n%s", patch)
	}
}

func TestBrowserKeepsProportionsThroughADrag(t *testing.T) {
	t.Parallel()
	const root = "yarn.scheduler.capacity.root."
	page := browserServe(t, "-D", root+"etl.capacity=50", "-D", root+"ml.capacity=35", "-D", root+"adhoc.capacity=15").visit("")
	page.Slide(browserSlider("root.etl"), 0.98, 1, 0.8)
	page.wantValue("settings."+browserCapacity("ml"), "14")
	page.wantValue("settings."+browserCapacity("adhoc"), "6")
	page.Slide(browserSlider("root.etl"), 0.5)
	page.want(".runbar output", "No changes")

	// Where several shares are changed, a wrong sum is their parent's, and marks each of them.
	page.enter("settings."+browserCapacity("ml"), "14")
	page.enter("settings."+browserCapacity("adhoc"), "6")
	page.want(browserQueue("root")+".finding", "add up to 70")
	if mistake := page.mistakeAt("settings." + browserCapacity("ml")); !strings.Contains(mistake, "add up to 70") {
		t.Errorf("the share is tied to %q", mistake)
	}
}

func TestBrowserTriesAndAppliesARemedyUnderFair(t *testing.T) {
	t.Parallel()
	page := browserServe(t, browserExample("idle-cluster")...).visit("")
	page.want(".jobs", "targets missed")

	// A weight moves alone.
	page.Slide(browserSlider("root.reports"), 0.6)
	page.want(".runbar output", "1 change")
	page.want(browserQueue("root.reports")+".amounts", "96 GiB")
	page.Click(".runbar button", "Reset draft")

	page.Click(".view .findings button", "Apply to draft")
	page.want(".setting.changed", "maxRunningApps")
	page.want(".view .findings button", "In the draft")
	page.Click(".runbar button", "Reset draft")

	page.order(".view .findings button", "Try remedies", "answer")
	page.wantAsItsCommand()
	page.CheckAccess()
	page.Click(".remedies button", "Apply to draft")
	page.want(".setting.changed", "maxRunningApps")
	page.run()
	page.want(".jobs [aria-current]", "targets met")
	page.want(".view td", "queue root.reports", "user bi")
	page.wantPrinted(page.wantRunAsItsCommands(), "Who gains and who loses")
}

func TestBrowserTriesRemediesForOneApplicationOrRange(t *testing.T) {
	t.Parallel()
	server := browserServe(t, browserExample("idle-cluster")...)
	for place, words := range map[string]string{"#app=report-09": "report-09", "#from=60000&to=300000": "--from 1m --to 5m"} {
		page := server.visit(place)
		// The finding about the place itself has no link.
		page.order(".view .findings li:not(:has(a)) button", "Try remedies", "answer")
		page.wantAsItsCommand()
		page.want(".origin pre", words)
	}
}

// browserHoldBack makes the next reply from some path wait until the page calls release.
const browserHoldBack = `(path) => {
	const usual = fetch;
	const released = new Promise((release) => Object.assign(globalThis, { release }));
	globalThis.fetch = async (address, options) => {
		if (!address.endsWith(path)) return usual(address, options);
		globalThis.fetch = usual;
		const body = await (await usual(address, options)).json();
		return { ok: true, json: () => released.then(() => body) };
	};
	return true;
}`

func TestBrowserDropsRepliesThatComeLate(t *testing.T) {
	t.Parallel()
	page := browserServe(t, browserExample("idle-cluster")...).visit("")
	release := func() { browser.Eval[bool](page.Tab, `release(), probe.settled()`) }

	browser.Call[bool](page.Tab, browserHoldBack, "api/check")
	page.Fill(browserField("nodes"), "x")
	page.Fill(browserField("nodes"), "12")
	release()
	page.want(".editor", "12 nodes")
	page.wantNo(".editor .finding.error")

	browser.Call[bool](page.Tab, browserHoldBack, "api/settings")
	page.Fill(`[aria-label="Find a setting"]`, "q")
	page.fill(`[aria-label="Find a setting"]`, "liveness expiry")
	found := page.Text(".setting")
	release()
	if now := page.Text(".setting"); now != found {
		t.Errorf("the search found:\n%s\nand then:\n%s", found, now)
	}

	browser.Call[bool](page.Tab, browserHoldBack, "views/takeaway")
	browser.Eval[bool](page.Tab, `probe.find("[aria-label=Views] a", "Take away").click(), probe.painted().then(() => true)`)
	page.openView("Report")
	release()
	page.want(".view h1", "Fair scheduler")
}

func TestBrowserPlansAndTunes(t *testing.T) {
	t.Parallel()
	page := browserServe(t, browserExample("idle-cluster")...).visit("")
	page.Click(`[aria-label="Remove target 1"]`, "")
	page.Click(".runbar button", "Plan")
	page.Await(".alerts", "target")
	page.Click(".runbar button", "Reset draft")

	page.enter("nodes", "9")
	page.order(".runbar button", "Tune", "answer")
	page.wantAsItsCommand()
	page.Click(".runbar button", "Reset draft")
	page.Click(".remedies button", "Apply to draft")
	page.wantValue("nodes", "9") // for which the remedy was found

	page.order(".runbar button", "Plan", "answer")
	page.wantAsItsCommand()
	page.Click(".remedies button", "Apply to draft")
	page.want(".remedies", page.value("nodes")+" node")
	page.run()
	page.want(".jobs [aria-current]", "targets met")
}

func TestBrowserCancelsARunThatAnotherTabSees(t *testing.T) {
	t.Parallel()
	server := browserServe(t, browserExample("nightly-pipeline", "--every-heartbeat")...)
	first, second := server.visit(""), server.visit("")

	// With every heartbeat, this would take hours.
	first.set("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", "1")
	first.enter("nodes", "2000")
	second.enter("nodes", "9")
	first.Click(".runbar button", "Run")
	first.Await(".runbar .progress", "Job 2")
	second.Await(".jobs", "running")
	first.Click(".runbar button", "Cancel")
	first.Await(".job", "This job was cancelled")
	second.Await(".jobs", "cancelled")

	second.run()
	first.Await(".jobs a:first-child", "targets met")
	first.want(".job", "This job was cancelled")
	first.wantValue("nodes", "2000")

	first.Click(".jobs a", "")
	first.want(".view", second.Text(".view h1"))
	first.Click(".toolbar button", "Load its draft")
	first.wantValue("nodes", "9")
	first.want(".runbar output", "1 change")

	first.Click(".toolbar button", "Delete")
	first.Click(".toolbar button", "Delete for good?")
	second.Await("main h1", "There is no such job")
}

func TestBrowserFindsItsRunsAfterARestart(t *testing.T) {
	t.Parallel()
	server := browserServe(t, browserExample("nightly-pipeline")...)
	old := server.visit("")
	old.enter("nodes", "4")
	old.run()
	comparison, query := old.Text(".view table"), browser.Eval[string](old.Tab, "location.search")

	address, err := url.Parse(server.address)
	if err != nil {
		t.Fatal(err)
	}
	server.stop()
	old.Await(".alerts", "The server has stopped")
	server.start("--port", address.Port())
	old.Await(".alerts", "The server has restarted")

	page := server.visit(query)
	if got := page.Text(".view table"); got != comparison {
		t.Errorf("the comparison was:\n%s\nand is:\n%s", comparison, got)
	}
	page.Click(".toolbar button", "Load its draft")
	page.wantValue("nodes", "4")
}

func TestBrowserOnlyShowsAResultWhoseTraceIsGone(t *testing.T) {
	t.Parallel()
	dir := browserFiles(t, map[string]string{"trace.csv": "app_id,submit_ms,count,duration_ms\none,0,500,60000\ntwo,0,500,60000\n"})
	trace, result := filepath.Join(dir, "trace.csv"), filepath.Join(dir, "result")
	browserServe(t).shell("yarnsim run '" + trace + "' --nodes 1 --out '" + result + "' && rm '" + trace + "'")
	page := browserServe(t, result).visit("")
	page.want("main .warning", "Nothing can be changed or run", "trace.csv")
	page.want(".view h2", "Applications")
	page.wantNo(".editor, .buttons button")
}

var browserPicture = flag.String("picture", "", "save the README's picture of the workbench in this file")

func TestBrowserOpensTheBuiltInExample(t *testing.T) {
	t.Parallel()
	page := browserServe(t).visit("")
	page.Click(".editor button", "Add target")
	page.enter("targets.0", "root.etl: p95(start) < 90s")
	page.Slide(browserSlider("root.etl"), 0.6)
	page.fill(`[aria-label="Name of the job"]`, "60% for etl")
	page.run()
	page.want(".jobs [aria-current]", "60% for etl", "targets met")
	if *browserPicture != "" {
		if err := os.WriteFile(*browserPicture, page.Picture(1400, 850), 0o666); err != nil {
			t.Fatal(err)
		}
	}

	// On a narrow window the editor is a drawer, and Run stays in sight.
	page.Resize(browser.Phone)
	page.Click(".runbar button", "Edit")
	page.Slide(browserSlider("root.etl"), 0.2)
	page.run()
}
