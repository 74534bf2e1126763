package reports_test

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"yarnsim/internal/web/browser"
)

var reportFile = flag.String("report", "", "the absolute path of a run's HTML report, for BenchmarkReport to time")

var manyQueuesSample = &sample{write: func(t testing.TB, out string) {
	trace := filepath.Join(filepath.Dir(out), "trace.parquet")
	yarnsim(t, "generate", "--queues", "240", "--users", "500", "--nodes", "40", "--mix", "generic=1", "-o", trace)
	yarnsim(t, "run", trace, "--scheduler", "fair", "--nodes", "40", "--out", out)
}}

func megabytes(t testing.TB, path string) float64 {
	t.Helper()
	info, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	return float64(info.Size()) / 1e6
}

func TestTheReportOf200QueuesIsSmall(t *testing.T) {
	t.Parallel()
	if size := megabytes(t, manyQueuesSample.report(t)); size > 5 {
		t.Errorf("it has %.1f MB", size)
	}
	tab := manyQueuesSample.open(t, "")
	if queues := savedTable(t, tab, "Queues"); len(queues) < 200 {
		t.Errorf("it lists only %d queues", len(queues))
	}
	tab.CheckCharts("wide")
}

// timeRange changes the range, and returns the milliseconds until the next paint and until every chart is drawn.
const timeRange = `async (from, to) => {
	const changed = new Promise((done) => addEventListener("hashchange", done, { once: true }));
	const began = performance.now();
	location.hash = "from=" + from + "&to=" + to;
	await changed;
	await probe.painted();
	const painted = performance.now() - began;
	while (document.querySelector("[aria-busy=true]")) await probe.painted();
	return [painted, performance.now() - began];
}`

// BenchmarkReport opens a report, and with its first chart in sight chooses a 24th of the run, and then a half.
func BenchmarkReport(b *testing.B) {
	path := *reportFile
	if path == "" {
		path = manyQueuesSample.report(b)
	}
	var opened, painted, drawn float64
	for b.Loop() {
		tab := browser.Open(b, path, "")
		opened += browser.Eval[float64](tab, "probe.firstPainted")
		end := chartOf(b, tab, "whole run").To
		tab.Find(".strip .chart", "")
		for _, to := range []int64{end/4 + end/24, end * 3 / 4} {
			times := browser.Call[[2]float64](tab, timeRange, end/4, to)
			painted, drawn = painted+times[0]/2, drawn+times[1]/2
		}
		tab.Close()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(megabytes(b, path), "MB")
	b.ReportMetric(opened/float64(b.N), "ms-to-open")
	b.ReportMetric(painted/float64(b.N), "ms-to-paint-range")
	b.ReportMetric(drawn/float64(b.N), "ms-to-draw-all")
}
