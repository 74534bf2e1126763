package workbench_test

import (
	"bytes"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"yarnsim/config"
	"yarnsim/internal/commands/workbench"
	"yarnsim/internal/files/testfiles"
)

func TestARunsCommandLineGivesTheSameFigures(t *testing.T) {
	scenarios, _ := filepath.Glob(filepath.Join(testfiles.Root(), "examples", "*", "scenario.yaml"))
	if len(scenarios) < 10 {
		t.Fatalf("found only %q", scenarios)
	}
	for _, path := range scenarios {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
			t.Chdir(filepath.Dir(path))
			s := setupOf(must(config.ReadScenario("scenario.yaml")), "trace.csv")
			s.Out = t.TempDir()
			b := open(t, s)
			asRun := figuresOfCommand(t, "yarnsim run "+filepath.Join(filepath.Dir(path), "trace.csv")+" --scenario "+path)
			if got := figuresOf(b.summary(b.run(b.State().Draft).ID)); got != asRun || figuresOf(b.summary(b.State().First)) != asRun {
				t.Errorf("the baseline, or a draft with no change, is not what run gives:\n%s\n%s", got, asRun)
			}
			draft := b.State().Draft
			draft.Settings = settings{"yarn.resourcemanager.nodemanagers.heartbeat-interval-ms": "1500"}
			draft.WhatIf = append(draft.WhatIf, "*: duration=0.5x")
			draft.Targets = append(draft.Targets, "p95(start) < 90s")
			draft.Timeline = append(draft.Timeline, workbench.Step{At: "61001ms", Action: workbench.Action{Name: "node-add", Target: "spare", Lasts: "1h"}})
			job := b.run(draft)
			if got, want := figuresOfCommand(t, job.Command), figuresOf(b.summary(job.ID)); got != want || got == asRun {
				t.Errorf("%s gives\n%s\nand the job\n%s", job.Command, got, want)
			}
		})
	}
}

func TestThePatchedFilesGiveTheSameFigures(t *testing.T) {
	for name, c := range map[string]struct {
		conf  string
		draft Draft
	}{
		"capacity":        {"conf", Draft{Settings: settings{root + "a.capacity": "50", root + "b.capacity": "50", root + "a.user-limit-factor": "1.5"}}},
		"a new file":      {"conf", Draft{Settings: settings{"yarn.scheduler.minimum-allocation-mb": "2048"}}},
		"fair":            {"fair", Draft{Settings: settings{"root.a maxResources": "16384 mb, 16 vcores", "root.b.maxRunningApps": "1"}}},
		"other scheduler": {"conf", Draft{Scheduler: "fair", Settings: settings{"root.a weight": "3"}}},
	} {
		for _, tool := range []string{"sh", "patch"} {
			t.Run(name+" by "+tool, func(t *testing.T) {
				inFolder(t, "")
				b := open(t, setupOf(config.Inputs{Conf: c.conf, Cluster: "nodes.csv"}, "trace.csv"))
				job, baseline := b.run(c.draft), must(b.Job(b.State().First))
				want := figuresOf(b.summary(job.ID))
				if figuresOfCommand(t, baseline.Command) == want {
					t.Fatal("the files have changed, or the draft changes nothing")
				}
				apply, file := exec.Command(testfiles.Tool(t, tool), "-p1", "-d", c.conf, "-i", "../download"), "changes.diff"
				if tool == "sh" {
					apply, file = exec.Command(testfiles.Tool(t, tool), "download", c.conf), "apply.sh"
				}
				if err := os.WriteFile("download", must(b.Download(job.ID, file)), 0o666); err != nil {
					t.Fatal(err)
				}
				if printed, err := apply.CombinedOutput(); err != nil {
					t.Fatalf("%v: %s", err, printed)
				}
				if got := figuresOfCommand(t, baseline.Command); got != want {
					t.Errorf("the patched files give\n%s\nand the job\n%s", got, want)
				}
			})
		}
	}
}

func (b bench) applyScript(id int) {
	b.t.Helper()
	apply := exec.Command(testfiles.Tool(b.t, "sh"), "-s", "conf")
	apply.Stdin = bytes.NewReader(must(b.Download(id, "apply.sh")))
	if printed, err := apply.CombinedOutput(); err != nil {
		b.t.Fatalf("%v: %s", err, printed)
	}
}

func TestThePatchOfATuningHasTheDraftToo(t *testing.T) {
	inFolder(t, "")
	b := open(t, usual())
	draft := Draft{Settings: settings{root + "a.capacity": "30", root + "b.capacity": "70", root + "b.max-parallel-apps": "7"}, Targets: []string{"root.a: max(duration) < 5m"}}
	job := b.do(Order{Kind: workbench.Tune, Draft: draft})
	wantIn(t, b.words(job.ID, "answer"), filepath.Join("jobs", "2", "apply.sh"))
	wantIn(t, string(must(b.Download(job.ID, "report.html"))), "jobs/2/apply.sh", "b.max-parallel-apps\\u003c/name")
	maps.Copy(draft.Settings, job.Remedies[0].Settings)
	want := figuresOf(b.summary(b.run(draft).ID))
	b.applyScript(job.ID)
	wantIn(t, string(must(os.ReadFile("conf/capacity-scheduler.xml"))), "max-parallel-apps")
	if got := figuresOf(b.summary(b.run(Draft{Targets: draft.Targets}).ID)); got != want {
		t.Errorf("the patched files give\n%s\nand the draft with the remedy\n%s", got, want)
	}
}

func TestThePatchHasASchedulerThatAFlagChose(t *testing.T) {
	inFolder(t, "")
	s := usual()
	s.Inputs.Scheduler = "fair"
	b := open(t, s)
	job := b.run(Draft{Settings: settings{"root.a weight": "3"}})
	b.applyScript(job.ID)
	if got, want := figuresOf(open(t, usual()).summary(3)), figuresOf(b.summary(job.ID)); got != want {
		t.Errorf("the patched files give\n%s\nand the job\n%s", got, want)
	}
}

func TestWhatNoPatchCanDoIsSaid(t *testing.T) {
	inFolder(t, "")
	b := open(t, usual())
	job := b.run(Draft{Nodes: "8", WhatIf: []string{"user=bob: drop"}, Settings: settings{root + "a.capacity": "100", root + "b.capacity": ""}})
	wantIn(t, b.words(job.ID, "takeaway"), root+"b.capacity is to be taken out", "8 nodes", "user=bob: drop")
	if slices.Contains(job.Downloads, "changes.diff") {
		t.Error("there is a diff that makes only some of the changes")
	}
	wantIn(t, b.words(job.ID, "takeaway"), "There is no patch", "<name>"+root+"a.capacity</name>")

	b = open(t, setupOf(config.Inputs{Conf: "fair"}, "trace.csv"))
	wantIn(t, b.words(b.run(Draft{Settings: settings{"root maxRunningApps": "1"}}).ID, "takeaway"), "root maxRunningApps = 1", "no element for root")
}

func TestWithNoFileToPatchWholeOnesGiveTheSameFigures(t *testing.T) {
	t.Chdir(t.TempDir())
	b := open(t, setupOf(config.Inputs{}))
	job := b.run(Draft{Settings: settings{root + "etl.maximum-capacity": "50"}})
	path, name := t.TempDir(), ""
	for _, block := range b.blocks(job.ID, "takeaway") {
		if strings.HasSuffix(name, ".xml:") {
			if err := os.WriteFile(filepath.Join(path, strings.TrimSuffix(name, ":")), []byte(block.Code), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		name = block.Text
	}
	if got, want := figuresOfCommand(t, "yarnsim run --conf "+path), figuresOf(b.summary(job.ID)); got != want {
		t.Errorf("the files give\n%s\nand the job\n%s", got, want)
	}
}

func TestATargetThatIsAddedIsJudgedInTheBaselineToo(t *testing.T) {
	inFolder(t, "")
	b := open(t, usual())
	job := b.run(Draft{Settings: evenShares, WhatIf: []string{"user=bob: copy=risk"}, Targets: []string{"root.a: max(duration) < 7m", "user=*risk*: max(start) < 1h"}})
	const flip = "The target 'root.a: max(duration) < 7m' is missed under baseline-1, and met under run-2."
	wantIn(t, b.words(job.ID, "comparison"), flip)
	wantIn(t, string(must(b.Download(job.ID, "comparison.html"))), "is missed under baseline-1, and met under run-2.")
	for _, block := range b.blocks(job.ID, "takeaway") {
		if strings.HasPrefix(block.Code, "yarnsim compare") {
			wantIn(t, commandLine(t, block.Code), flip)
			return
		}
	}
	t.Error("there is no command for the comparison")
}

func TestASearchGivesWhatItsCommandLineDoesAndARemedyThatWorks(t *testing.T) {
	inFolder(t, "")
	b := open(t, usual())
	draft := Draft{Targets: []string{"root.a: max(duration) < 7m"}}
	missed := b.run(draft)
	for _, order := range []Order{{Kind: workbench.Plan, Draft: draft}, {Kind: workbench.Tune, Draft: draft}, {Kind: workbench.Try, Of: missed.ID, App: "a1"}} {
		job := b.do(order)
		printed := commandLine(t, job.Command)
		for _, block := range b.blocks(job.ID, "answer") {
			for _, finding := range block.Findings {
				wantIn(t, printed, finding.Text)
			}
		}
		mended := job.Draft
		mended.Settings, mended.Nodes = job.Remedies[0].Settings, job.Remedies[0].Nodes
		if got := b.run(mended).Targets; got != "met" || missed.Targets != "missed" {
			t.Errorf("%s: the target goes from %s to %s under %+v", order.Kind, missed.Targets, got, job.Remedies[0])
		}
	}
}

func TestAFindingsRemedyCanBeRun(t *testing.T) {
	inFolder(t, "")
	b := open(t, usual())
	for _, block := range b.blocks(1, "report") {
		for _, finding := range block.Findings {
			if finding.Remedy != nil {
				after := b.summary(b.run(Draft{Settings: finding.Remedy.Settings}).ID)
				if before := b.summary(1); after.End >= before.End {
					t.Errorf("%v takes the end from %d to %d", finding.Remedy, before.End, after.End)
				}
				return
			}
		}
	}
	t.Error("no finding has a remedy")
}

func TestTheBuiltInExampleCanBeTuned(t *testing.T) {
	t.Chdir(t.TempDir())
	b := open(t, setupOf(config.Inputs{}))
	job := b.do(Order{Kind: workbench.Tune, Draft: Draft{Targets: []string{"p95(start) < 5s"}}})
	if len(job.Remedies) != 1 || !must(b.Check(t.Context(), Draft{Settings: job.Remedies[0].Settings})).OK {
		t.Errorf("its remedies are %+v", job.Remedies)
	}
}
