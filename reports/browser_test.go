package reports_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"yarnsim/cli"
	"yarnsim/internal/files/testfiles"
	"yarnsim/reports/internal/browser"
)

var reportFile = flag.String("report", "", "the absolute path of an HTML report, for TestAGivenReport to open and time")

const hostile = `</script><img src=x onerror=alert(1)>`

func yarnsim(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if status := cli.Main(args, &stdout, &stderr); status != 0 && status != 3 {
		t.Fatalf("yarnsim %q: status %d: %s", args, status, &stderr)
	}
	return stdout.String()
}

// openReport runs a command on 40 applications, of which job-i has tasks of 10+i seconds, and opens its report.
func openReport(t *testing.T, command ...string) *browser.Tab {
	t.Helper()
	testfiles.Tool(t, "chromium")
	dir := t.TempDir()
	trace := "app_id,name,queue,user,submit_ms,count,duration_ms,memory_mb\n"
	for i := range 40 {
		queue := []string{hostile, "etl", "adhoc", "ml"}[i%4]
		trace += fmt.Sprintf("job-%d,__f__alert(2)__f__,%s,%[2]s,%d,%d,%d,2048\n", i, queue, i*9000, 4+i%7, (10+i)*1000)
	}
	if err := os.WriteFile(filepath.Join(dir, "trace.csv"), []byte(trace), 0o666); err != nil {
		t.Fatal(err)
	}
	yarnsim(t, append(command, filepath.Join(dir, "trace.csv"), "--nodes", "4", "--node-memory", "16GiB", "--out", filepath.Join(dir, "out"))...)
	return browser.Open(t, filepath.Join(dir, "out", "report.html"))
}

func TestTheReportOfARun(t *testing.T) {
	tab := openReport(t, "run", "--scheduler", "fair")
	if charts := tab.CheckLayout(); charts != 9 {
		t.Errorf("%d charts, want 9", charts)
	}
	// A chart that is drawn later takes up the zoom too.
	browser.Eval[bool](tab, `{
		echarts.getInstanceByDom(document.querySelector(".chart")).dispatchAction({type: "dataZoom", start: 25, end: 50});
		const menu = [...document.querySelectorAll("select")].at(-1);
		menu.selectedIndex = [...menu.options].findIndex((option) => option.text.includes("<img"));
		menu.dispatchEvent(new Event("change"));
	}`)
	zooms := browser.Eval[[]float64](tab, charts+`.flatMap((chart) => chart.getOption().dataZoom.slice(0, 1)).map((zoom) => zoom.start)`)
	if !slices.Equal(zooms, slices.Repeat([]float64{25}, 6)) {
		t.Errorf("the charts of time start at %v%%, want six at 25%%", zooms)
	}
	if captions := texts(tab, "figcaption"); !slices.Contains(captions, "root."+hostile+": use") {
		t.Errorf("no chart of the chosen queue among %q", captions)
	}
	checkNamesStayText(t, tab)
	checkAppTable(t, tab)
}

func TestTheReportOfAComparison(t *testing.T) {
	tab := openReport(t, "compare", "--seeds", "2")
	if charts := tab.CheckLayout(); charts != 6 {
		t.Errorf("%d charts, want 6", charts)
	}
	checkNamesStayText(t, tab)
	checkAppTable(t, tab)
}

const charts = `[...document.querySelectorAll(".chart")].map((box) => echarts.getInstanceByDom(box))`

func texts(tab *browser.Tab, selector string) []string {
	return browser.Eval[[]string](tab, fmt.Sprintf(`[...document.querySelectorAll(%q)].map((e) => e.textContent)`, selector))
}

func checkNamesStayText(t *testing.T, tab *browser.Tab) {
	t.Helper()
	tips := browser.Eval[string](tab, charts+`.flatMap((chart) => chart.getOption().series.flatMap((series, seriesIndex) =>
		series.data.slice(0, 5).map((_, dataIndex) => {
			chart.dispatchAction({type: "showTip", seriesIndex, dataIndex});
			return chart.getDom().querySelector(".tip")?.textContent;
		}))).join("\n")`)
	if !strings.Contains(tips, hostile) {
		t.Errorf("no tooltip shows the queue's name:\n%s", tips)
	}
	if !slices.Contains(texts(tab, "td"), "root."+hostile) {
		t.Error("no cell shows the queue's name")
	}
	if images := texts(tab, "img"); len(images) > 0 {
		t.Error("the queue's name became an image")
	}
}

func checkAppTable(t *testing.T, tab *browser.Tab) {
	t.Helper()
	expect := func(after, pager string, first ...string) {
		t.Helper()
		ids, shown := texts(tab, ".searchable td:first-child"), texts(tab, ".pager span")[0]
		if shown != pager || len(ids) < len(first) || !slices.Equal(ids[:len(first)], first) {
			t.Errorf("after %s the table has %s: %q; want %s, starting with %q", after, shown, ids, pager, first)
		}
	}
	tab.Do(chromedp.Click(".searchable th:first-child button"))
	expect("a sort by id", "1 to 15 of 40", "job-0", "job-1", "job-2")
	tab.Do(chromedp.Click(".searchable .next"))
	expect("Next", "16 to 30 of 40", "job-15")
	tab.Do(chromedp.Click(".searchable th:first-child button"))
	expect("a second sort by id", "1 to 15 of 40", "job-39", "job-38")
	tab.Do(chromedp.SendKeys(".searchable input", "ETL job-3"))
	expect("a search", "1 to 2 of 2", "job-37", "job-33")
}

func TestTheReportOf200QueuesIsSmall(t *testing.T) {
	testfiles.Tool(t, "chromium")
	trace, out := filepath.Join(t.TempDir(), "trace.parquet"), filepath.Join(t.TempDir(), "out")
	yarnsim(t, "generate", "--queues", "240", "--users", "500", "--nodes", "40", "--mix", "generic=1", "-o", trace)
	yarnsim(t, "run", trace, "--scheduler", "fair", "--nodes", "40", "--out", out)
	if queues := texts(openLarge(t, filepath.Join(out, "report.html")), "option"); len(queues) < 202 {
		t.Errorf("the menus have only %d entries", len(queues))
	}
}

func TestAGivenReport(t *testing.T) {
	if *reportFile == "" {
		t.Skip("needs -report")
	}
	openLarge(t, *reportFile)
}

func openLarge(t *testing.T, path string) *browser.Tab {
	t.Helper()
	info, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	tab := browser.Open(t, path)
	tab.Painted()
	t.Logf("%.1f MB, painted after %.1f CPU seconds", float64(info.Size())/1e6, tab.CPUSeconds())
	if info.Size() > 10e6 {
		t.Errorf("the report has %d bytes, which is over 10 MB", info.Size())
	}
	tab.CheckLayout()
	return tab
}

func TestTheReportsOfExperiments(t *testing.T) {
	conf := filepath.Join(t.TempDir(), "fair-scheduler.xml")
	if err := os.WriteFile(conf, []byte("<allocations><queueMaxAppsDefault>1</queueMaxAppsDefault></allocations>"), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, command := range [][]string{
		{"sweep", "--vary", "scheduler=fifo,fair", "--vary", "load=1..2:0.5", "--seeds", "2", "--target", "p95(start) < 10s"},
		{"plan", "--target", "p95(start) < 10s", "--growth"},
		{"tune", "--conf", conf, "--target", "ml: max(start) < 10s", "--seeds", "1"},
		{"migrate", "--conf", conf, "--seeds", "1"},
	} {
		t.Run(command[0], func(t *testing.T) {
			if charts := openReport(t, command...).CheckLayout(); charts < 2 {
				t.Errorf("it has %d charts", charts)
			}
		})
	}
}
