package server_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"yarnsim/internal/web/browser"
)

// browserFiles writes some files by their names, and returns their folder.
func browserFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestBrowserShowsEachMistakeBesideItsField(t *testing.T) {
	t.Parallel()
	page := browserServe(t, browserExample("nightly-pipeline")...).visit("")
	for _, button := range []string{"Add what-if", "Add timed event", "Add random fault"} {
		page.Click(".editor button", button)
	}
	page.wantNo(".editor .finding.error")
	browser.Call[bool](page.Tab, `(selector) => (probe.find(selector).focus(), true)`, browserField("timeline.0.action"))
	page.Press("node-reboot")
	page.enter("timeline.0.target", "*")
	page.enter("timeline.0.at", "1h")

	for _, c := range []struct{ field, wrong, right string }{
		{"nodes", "many", "9"},
		{"node_memory", "huge", "48GiB"},
		{"targets.0", "p95(patience) < 1m", "p95(start) < 1m"},
		{"what_if.0", "user=dana: lod=2", "user=dana: load=2"},
		{"timeline.0.at", "soon", "2h"},
		{"settings." + browserCapacity("adhoc"), "half", "50"},
	} {
		page.enter(c.field, c.wrong)
		if mistake := page.mistakeAt(c.field); !strings.Contains(mistake, "Mistake") {
			t.Errorf("%s = %s has %q beside it, and the editor says %q", c.field, c.wrong, mistake, page.Texts(".editor .finding"))
		}
		page.enter(c.field, c.right)
		page.wantNo(".editor .finding.error, [aria-invalid]")
	}
	page.want(".runbar output", "5 changes")

	// A finding is never folded away with its field.
	page.enter("nodes", "many")
	mistake := page.mistakeAt("nodes")
	page.checkLooks()
	page.Click(".editor h2 button", "Nodes")
	page.want("#other-findings", mistake)
	page.Click(".editor h2 button", "Nodes")
	page.wantNo("#other-findings .error")

	page.Click(`[aria-label="Undo Count"]`, "")
	page.Click(`[aria-label="Undo target 1"]`, "")
	page.wantValue("targets.0", "name=morning_report: max(lateness) < 0s")
	page.Click(`[aria-label="Remove target 1"]`, "")
	page.Click(`[aria-label^="Undo the removal"]`, "")
	page.want(".runbar output", "3 changes")

	page.run()
	page.wantRunAsItsCommands()
	page.Click(".runbar button", "Reset draft")
	page.wantNo(".editor .changed")
}

func TestBrowserFindsSettingsByTheirMeaning(t *testing.T) {
	t.Parallel()
	const key = "yarn.nm.liveness-monitor.expiry-interval-ms"
	page := browserServe(t, browserExample("nightly-pipeline")...).visit("")
	page.fill(`[aria-label="Find a setting"]`, "liveness expiry")
	page.want(".setting", key, "Default: 600000")
	page.enter("settings."+key, "60000")
	page.fill(`[aria-label="Find a setting"]`, "")
	page.want(".setting.changed", key, "Was: 600000")

	// On its way to 6000000 it passes its base.
	page.enter("settings."+key, "600000")
	page.want(".runbar output", "No changes")
	page.Press("0")
	page.wantValue("settings."+key, "6000000")

	page.fill(`[aria-label="Find a setting"]`, "am.launch-ms <")
	page.Click(".setting button", "Fill in")
	page.Press("generic")
	page.enter("settings.yarnsim.am.launch-ms.generic", "9000")
	page.want(".runbar output", "2 changes")

	page.PressWithControl(kb.Enter)
	page.Await("[data-view=comparison] h1", "Comparison")
}

func TestBrowserCopesWithHundredsOfQueuesAndPartitions(t *testing.T) {
	t.Parallel()
	const teams, leaves = 4, 100
	scenario := "node_groups:\n- {name: cpu, count: 50, memory: 64GiB, vcores: 16}\n- {name: gpu, count: 4, memory: 64GiB, vcores: 16, label: gpu}\nproperties:\n  yarn.node-labels.enabled: true\n"
	set := func(key string, value any) {
		scenario += fmt.Sprintf("  yarn.scheduler.capacity.root.%s: %v\n", key, value)
	}
	var names []string
	for leaf := range leaves {
		names = append(names, fmt.Sprint("q", leaf))
	}
	set("queues", "t0,t1,t2,t3,a,b")
	set("accessible-node-labels.gpu.capacity", 100)
	for team := range teams {
		set(fmt.Sprintf("t%d.capacity", team), 20)
		set(fmt.Sprintf("t%d.queues", team), strings.Join(names, ","))
		for _, name := range names {
			set(fmt.Sprintf("t%d.%s.capacity", team, name), 1)
		}
	}
	for _, name := range []string{"a", "b"} {
		set(name+".capacity", 10)
		set(name+".accessible-node-labels", "gpu")
		set(name+".accessible-node-labels.gpu.capacity", 50)
	}
	dir := browserFiles(t, map[string]string{"scenario.yaml": scenario, "trace.csv": "app_id,queue,submit_ms,count,duration_ms\none,a,0,1,1000\n"})
	page := browserServe(t, filepath.Join(dir, "trace.csv"), "--scenario", filepath.Join(dir, "scenario.yaml")).visit("")

	page.wantNo(browserQueue("root.t2.q7"))
	page.Click(".queue button", "t2")
	page.Slide(browserSlider("root.t2.q7"), 0.9, 0.3)
	total := 0.0
	for _, text := range browser.Eval[[]string](page.Tab, `probe.all('[data-path^="root.t2."] [type=text]').map((field) => field.value)`) {
		share, err := strconv.ParseFloat(text, 64)
		if err != nil || share <= 0 || len(text) > len("30.1") {
			t.Errorf("a share is %q", text)
		}
		total += share
	}
	if math.Abs(total-100) > 1e-9 {
		t.Errorf("the shares add up to %v", total)
	}
	page.wantNo(".editor .finding.error")
	page.Click(".queue button", "Undo shares")
	page.want(".runbar output", "No changes")

	page.fill(`[aria-label="Find a queue"]`, "t3.q99")
	page.want(".queue .name", "root.t3.q99")
	page.fill(`[aria-label="Find a queue"]`, "")

	page.Choose("Partition", "gpu")
	page.Slide(browserSlider("root.a"), 0.75)
	page.Press(kb.ArrowRight)
	page.wantValue("settings."+browserCapacity("b.accessible-node-labels.gpu"), "24")
	page.want(".runbar output", "2 changes")
}

func TestBrowserKeepsHostileNamesAsText(t *testing.T) {
	t.Parallel()
	const hostile = `</script><img/src=x/onerror=alert(1)>`
	trace := "app_id,name,queue,user,submit_ms,count,duration_ms,memory_mb\n"
	for i := range 6 {
		trace += fmt.Sprintf("a&job=%[1]d#,%[2]s,%[2]s,%[2]s,0,20,60000,2048\n", i, hostile)
	}
	dir := browserFiles(t, map[string]string{"<img src=x>.csv": trace})
	page := browserServe(t, filepath.Join(dir, "<img src=x>.csv"), "--scheduler", "fair", "--nodes", "1").visit("")
	page.want(".masthead", "<img src=x>")
	page.enter("nodes", hostile)
	page.want(".editor .finding", hostile)
	page.enter("nodes", "2")
	page.fill(`[aria-label="Name of the job"]`, hostile)
	page.run()
	page.want(".jobs", hostile)
	page.want(".view td", hostile)
	page.wantNo("img, #page script")
	page.wantRunAsItsCommands()

	page.Click(".view td a", "a&job=3#")
	page.Reload()
	page.want(".view h2", "a&job=3#")
}
