package workbench_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"yarnsim/cli"
	"yarnsim/config"
	"yarnsim/internal/commands"
	"yarnsim/internal/commands/workbench"
	"yarnsim/results"
)

type (
	Draft    = workbench.Draft
	Order    = workbench.Order
	settings = map[string]string
)

const root = "yarn.scheduler.capacity.root."

// The queue a has a quarter of four nodes, and three times the work of b.
const files = `
-- trace.csv --
app_id,submit_ms,queue,user,count,duration_ms
a1,1700000000000,a,ann,60,60000
b1,1700000001000,b,bob,20,60000
-- nodes.csv --
node,rack,memory_mb,vcores,count
x,r1,8192,8,2
y,r2,8192,8,2
-- conf/capacity-scheduler.xml --
<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>a,b</value></property>
  <property><name>yarn.scheduler.capacity.root.a.capacity</name><value>25</value></property>
  <property><name>yarn.scheduler.capacity.root.b.capacity</name><value>75</value></property>
</configuration>
-- fair/fair-scheduler.xml --
<allocations>
  <queue name="a"><weight>1</weight><maxResources>8192 mb, 8 vcores</maxResources></queue>
  <queue name="b"><weight>3</weight></queue>
</allocations>
-- endless.csv --
app_id,submit_ms,queue,count,duration_ms
a1,0,a,10000000,1000
`

var evenShares = settings{root + "a.capacity": "50", root + "b.capacity": "50"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// inFolder makes the working directory a new one with the usual files, and more.
func inFolder(t *testing.T, more string) {
	t.Chdir(t.TempDir())
	if err := txtar.Write(txtar.Parse([]byte(files+more)), "."); err != nil {
		t.Fatal(err)
	}
}

func setupOf(in config.Inputs, paths ...string) commands.Setup {
	s := commands.Setup{Inputs: in, Out: "runs"}
	s.Trace.Paths = paths
	return s
}

func usual() commands.Setup {
	return setupOf(config.Inputs{Conf: "conf", Cluster: "nodes.csv"}, "trace.csv")
}

type quiet struct{}

func (quiet) Progress(float64, string, ...any) {}
func (quiet) EndProgress()                     {}
func (quiet) Warn([]string)                    {}
func (quiet) Note(string)                      {}

type bench struct {
	*workbench.Bench
	t *testing.T
}

func open(t *testing.T, s commands.Setup) bench { return openWithin(t, s, 4096) }

func openWithin(t *testing.T, s commands.Setup, memoryMB int64) bench {
	t.Helper()
	b, err := workbench.Open(t.Context(), s, memoryMB, quiet{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Close)
	return bench{b, t}
}

func (b bench) start(o Order) workbench.Job {
	b.t.Helper()
	job, err := b.Start(b.t.Context(), o)
	if err != nil {
		b.t.Fatal(err)
	}
	return job
}

func (b bench) await(id int) workbench.Job {
	for {
		job := must(b.Job(id))
		if job.State != "waiting" && job.State != "running" {
			return job
		}
		time.Sleep(2 * time.Millisecond)
	}
}

// do returns a job once it is done, and its baseline too.
func (b bench) do(o Order) workbench.Job {
	b.t.Helper()
	job := b.await(b.start(o).ID)
	if job.State != "done" {
		b.t.Fatalf("the job is %s: %s", job.State, job.Error)
	}
	if job.Baseline != 0 {
		b.await(job.Baseline)
	}
	return must(b.Job(job.ID))
}

func (b bench) run(d Draft) workbench.Job { return b.do(Order{Kind: workbench.Run, Draft: d}) }

func (b bench) summary(id int) results.Summary {
	return must(results.Read(must(b.ResultOf(id)))).Summary
}

type block struct {
	Text, Code string
	List       []string
	Findings   []struct {
		Text   string
		Remedy *struct{ Settings settings }
	}
	Runs []struct {
		Apps    []json.RawMessage
		LeftOut []string
	}
}

func (b bench) blocks(id int, view string) []block {
	var page struct{ Blocks []block }
	if err := json.Unmarshal(must(b.View(id, view)), &page); err != nil {
		b.t.Fatal(err)
	}
	return page.Blocks
}

// words returns all that a view says outside its tables and charts.
func (b bench) words(id int, view string) (text string) {
	for _, block := range b.blocks(id, view) {
		text += fmt.Sprintln(block.Text, block.Code, block.List)
		for _, finding := range block.Findings {
			text += finding.Text + "\n"
		}
	}
	return text
}

// commandLine runs a command that the workbench has given, from another folder, and returns its standard output.
func commandLine(t *testing.T, command string, more ...string) string {
	t.Helper()
	var words []string
	for _, word := range regexp.MustCompile(`'[^']*'|\S+`).FindAllString(command, -1) {
		words = append(words, strings.Trim(word, "'"))
	}
	here := must(os.Getwd())
	t.Chdir(t.TempDir())
	defer t.Chdir(here)
	var out, errors strings.Builder
	if status := cli.Main(append(words[1:], more...), &out, &errors); status != 0 && status != 3 {
		t.Fatalf("%s: %s", command, &errors)
	}
	return out.String()
}

// figuresOf leaves out how a run's inputs were named.
func figuresOf(s results.Summary) string {
	return string(must(json.Marshal([]any{s.Scheduler, s.Cluster, s.Totals, s.Queues, s.Targets, s.End, s.Hadoop.Version})))
}

func figuresOfCommand(t *testing.T, command string) string {
	t.Helper()
	var summary results.Summary
	if err := json.Unmarshal([]byte(commandLine(t, command, "--json")), &summary); err != nil {
		t.Fatal(err)
	}
	return figuresOf(summary)
}

func edit(t *testing.T, path, old, new string) {
	t.Helper()
	text := string(must(os.ReadFile(filepath.FromSlash(path))))
	if !strings.Contains(text, old) {
		t.Fatalf("%s has no %q", path, old)
	}
	if err := os.WriteFile(path, []byte(strings.ReplaceAll(text, old, new)), 0o666); err != nil {
		t.Fatal(err)
	}
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%.3000s", part, text)
		}
	}
}
