package reports_test

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"yarnsim/cli"
	"yarnsim/internal/files/testfiles"
	"yarnsim/internal/web/browser"
)

// A sample is a folder with a report.html, which is made when a test first needs it.
type sample struct {
	once  sync.Once
	dir   string
	write func(t testing.TB, out string)
}

var samplesDir string

func (s *sample) folder(t testing.TB) string {
	t.Helper()
	s.once.Do(func() {
		dir, err := os.MkdirTemp(samplesDir, "")
		if err != nil {
			t.Fatal(err)
		}
		s.write(t, filepath.Join(dir, "out"))
		s.dir = filepath.Join(dir, "out")
	})
	if s.dir == "" {
		t.Fatal("another test failed to make this report")
	}
	return s.dir
}

func (s *sample) report(t testing.TB) string {
	t.Helper()
	return filepath.Join(s.folder(t), "report.html")
}

func (s *sample) open(t testing.TB, fragment string) *browser.Tab {
	t.Helper()
	return browser.Open(t, s.report(t), fragment)
}

// oneCommand keeps parallel tests from sharing what a command sets for its process.
var oneCommand sync.Mutex

func yarnsim(t testing.TB, args ...string) string {
	t.Helper()
	oneCommand.Lock()
	defer oneCommand.Unlock()
	var stdout, stderr strings.Builder
	if status := cli.Main(args, &stdout, &stderr); status != 0 && status != 3 {
		t.Fatalf("yarnsim %q: status %d: %s", args, status, &stderr)
	}
	return stdout.String()
}

// beside writes a file beside a sample's folder, and returns its path.
func beside(t testing.TB, out, name, content string) string {
	t.Helper()
	path := filepath.Join(filepath.Dir(out), name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// traceOf has a header, and a row for each of some applications.
func traceOf(header string, apps int, row func(i int) []any) string {
	var text strings.Builder
	records := [][]string{strings.Split(header, ",")}
	for i := range apps {
		var record []string
		for _, cell := range row(i) {
			record = append(record, fmt.Sprint(cell))
		}
		records = append(records, record)
	}
	_ = csv.NewWriter(&text).WriteAll(records) // a Builder takes anything
	return text.String()
}

// Names that would be markup, a script, a formula, or more than one part of an address.
const (
	markup  = `<img src=x onerror=alert(1)>`
	hostile = `</script>` + markup
	formula = `=1+1`
	oddID   = `a&queue=b#c%41+d`
	oddName = hostile + "\"'&amp;]]>{a}__f__alert(2)__f__\x01"
)

// hostileTrace has 20 applications in four queues. The first has the odd names, and holds the most for longest.
var hostileTrace = traceOf("app_id,name,queue,user,submit_ms,count,duration_ms,memory_mb", 20, func(i int) []any {
	if i == 0 {
		return []any{oddID, oddName, hostile, hostile, 20 * second, 60, 60 * second, 2048}
	}
	queue := []string{hostile, "etl", "adhoc", "ml"}[i%4]
	return []any{fmt.Sprint("job-", i), formula, queue, queue, i * 9 * second, 4 + i%7, (10 + i) * second, 2048}
})

const oneAtATime = "<allocations><queueMaxAppsDefault>1</queueMaxAppsDefault></allocations>"

// onHostile runs a command on the hostile trace. The word CONF stands for a Fair scheduler's file.
func onHostile(command ...string) *sample {
	return &sample{write: func(t testing.TB, out string) {
		args := []string{command[0], beside(t, out, "trace.csv", hostileTrace), "--node-memory", "16GiB", "--out", out}
		for _, arg := range command[1:] {
			if arg == "CONF" {
				arg = beside(t, out, "fair-scheduler.xml", oneAtATime)
			}
			args = append(args, arg)
		}
		yarnsim(t, args...)
	}}
}

func ofExample(name, scenario string) *sample {
	return &sample{write: func(t testing.TB, out string) {
		dir := filepath.Join(testfiles.Root(), "examples", name)
		yarnsim(t, "run", filepath.Join(dir, "trace.csv"), "--scenario", filepath.Join(dir, scenario), "--out", out)
	}}
}

const hostileTarget = "user=" + hostile + ": p95(duration) < 4m"

var (
	runSample     = onHostile("run", "--nodes", "4", "--scheduler", "fair")
	compareSample = onHostile("compare", "--nodes", "4", "--seeds", "2")
	sweepSample   = onHostile("sweep", "--vary", "nodes=2..8:1", "--vary", "load=1..3.5:0.5", "--target", hostileTarget)
	planSample    = onHostile("plan", "--nodes", "2", "--target", hostileTarget, "--growth")
	tuneSample    = onHostile("tune", "--nodes", "4", "--conf", "CONF", "--target", hostileTarget, "--seeds", "1")
	migrateSample = onHostile("migrate", "--nodes", "4", "--conf", "CONF", "--seeds", "1")

	rackSample     = ofExample("rack-loss", "scenario.yaml")
	spotSample     = ofExample("spot", "scenario.yaml")
	fixedSample    = ofExample("spot", "fixed.yaml")
	pipelineSample = ofExample("nightly-pipeline", "scenario.yaml")
)

var calibrateSample = &sample{write: func(t testing.TB, out string) {
	trace := traceOf("app_id,name,queue,submit_ms,duration_ms,recorded_start_ms,recorded_finish_ms", 8, func(i int) []any {
		at, lasts := i*minute, (10+5*i)*second
		return []any{fmt.Sprint(oddID, i), formula, hostile, at, lasts, at + 300, at + lasts + 19*second + 100*i}
	})
	yarnsim(t, "calibrate", beside(t, out, "trace.csv", trace), "--nodes", "2", "--seeds", "1", "--out", out)
}}

var triedFolderSample = &sample{write: func(t testing.TB, out string) {
	yarnsim(t, "explain", runSample.folder(t), "--try", "--out", out)
}}

var triedFileSample = &sample{write: func(t testing.TB, out string) {
	yarnsim(t, "explain", rackSample.folder(t), "--try", "--out", beside(t, out, "out/report.html", ""))
}}

var costsSample = &sample{write: func(t testing.TB, out string) {
	yarnsim(t, "report", fixedSample.folder(t), spotSample.folder(t), "--out", beside(t, out, "out/report.html", ""))
}}

// oldSample is a result of version 1.0.0, with its queue renamed.
var oldSample = &sample{write: func(t testing.TB, out string) {
	specimens, _ := filepath.Glob(filepath.Join(testfiles.Root(), "results", "testdata", "format1-csv", "*"))
	for _, path := range specimens {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		beside(t, out, "out/"+filepath.Base(path), strings.ReplaceAll(string(content), "root.etl", "root."+hostile))
	}
	yarnsim(t, "report", out)
}}

// weekSample is dated, and has an application in each of 168 hours, with ids as a real cluster gives them.
var weekSample = &sample{write: func(t testing.TB, out string) {
	monday := time.Date(2025, 3, 3, 0, 0, 0, 0, time.UTC)
	trace := traceOf("app_id,queue,submit_ms,count,duration_ms,memory_mb", 168, func(i int) []any {
		return []any{weekID(i), []string{"etl", "adhoc"}[i%2], monday.Add(time.Duration(i) * time.Hour).Format(time.RFC3339), 4 + i%9, 20 * minute, 2048}
	})
	yarnsim(t, "run", beside(t, out, "trace.csv", trace), "--nodes", "2", "--node-memory", "8GiB", "--out", out)
}}

func weekID(i int) string { return fmt.Sprintf("application_1798220405928_%04d", i) }

// limitsSample has waits for a queue's maximum, a user's limit, an AM limit and a full cluster, and a workflow through them.
var limitsSample = &sample{write: func(t testing.TB, out string) {
	trace := traceOf("app_id,queue,user,submit_ms,after_apps,count,duration_ms,memory_mb", 30, func(i int) []any {
		after := ""
		if i >= 27 {
			after = fmt.Sprint("job-", i-4+i/28*3) // 23, 27, 28, 29
		}
		return []any{fmt.Sprint("job-", i), []string{"capped", "shared", "few"}[i%3], []string{"ann", "bob"}[i/3%2],
			i * 41 * second, after, 5 + i*7%13, (70 + i*37%110) * second, 2048}
	})
	args := []string{"run", beside(t, out, "trace.csv", trace), "--nodes", "4", "--node-memory", "16GiB", "--out", out}
	for _, setting := range []string{
		"queues=capped,shared,few",
		"capped.capacity=25", "capped.maximum-capacity=30", "capped.user-limit-factor=4", "capped.maximum-am-resource-percent=0.5",
		"shared.capacity=40", "shared.user-limit-factor=0.5", "shared.maximum-am-resource-percent=0.5",
		"few.capacity=35", "few.user-limit-factor=4", "few.maximum-am-resource-percent=0.01",
	} {
		args = append(args, "-D", "yarn.scheduler.capacity.root."+setting)
	}
	yarnsim(t, args...)
}}

// eventsSample has an AM that crashes, a node that joins and a refresh of the queues.
var eventsSample = &sample{write: func(t testing.TB, out string) {
	const queues = `<allocations><queue name="etl"><weight>%d</weight></queue><queue name="adhoc"/></allocations>`
	trace := "app_id,queue,submit_ms,count,duration_ms,memory_mb\nvictim,etl,0,20,300000,2048\nbystander,adhoc,0,20,300000,2048\n"
	events := fmt.Sprintf("time_ms,action,target\n%d,am-crash,victim\n%d,node-add,extra\n%d,refresh-queues,%s\n",
		2*minute, 6*minute, 10*minute, beside(t, out, "new/fair-scheduler.xml", fmt.Sprintf(queues, 5)))
	yarnsim(t, "run", beside(t, out, "trace.csv", trace), "--conf", beside(t, out, "fair-scheduler.xml", fmt.Sprintf(queues, 1)),
		"--events", beside(t, out, "events.csv", events), "--nodes", "2", "--node-memory", "16GiB", "--out", out)
}}
