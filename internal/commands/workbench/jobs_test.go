package workbench_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"yarnsim/config"
	"yarnsim/internal/commands"
	"yarnsim/internal/commands/workbench"
	"yarnsim/internal/files/testfiles"
)

func (b bench) listed() (jobs []string) {
	for _, job := range slices.Backward(b.State().Jobs) {
		text := fmt.Sprint(job.ID, " ", job.Kind, " ", job.State)
		if job.Baseline != 0 {
			text += fmt.Sprint(" against ", job.Baseline)
		}
		if job.Outdated {
			text += " outdated"
		}
		jobs = append(jobs, text)
	}
	return jobs
}

func (b bench) wantJobs(want ...string) {
	b.t.Helper()
	if got := b.listed(); !slices.Equal(got, want) {
		b.t.Errorf("the jobs are %q, want %q", got, want)
	}
}

// endless opens a workbench whose baseline is quick, and returns an order that takes far longer than any test.
func endless(t *testing.T, memoryMB int64) (bench, Order) {
	inFolder(t, "")
	s := usual()
	s.Trace.Paths, s.Trace.WhatIf = []string{"trace.csv", "endless.csv"}, []string{"id=*endless*: drop"}
	edit(t, "endless.csv", "a1,0,", "endless,1700000000000,")
	return openWithin(t, s, memoryMB), Order{Kind: workbench.Run, Draft: Draft{WhatIf: []string{"id=endless: load=100"}}}
}

func TestJobsAreThereAfterARestart(t *testing.T) {
	inFolder(t, "")
	b := open(t, usual())
	job := b.do(Order{Kind: workbench.Run, Name: "even", Draft: Draft{Settings: evenShares}})
	shown := b.words(job.ID, "comparison") + b.words(job.ID, "takeaway")
	b.Close()
	b = open(t, usual())
	b.wantJobs("1 baseline done", "2 run done against 1")
	if again := must(b.Job(2)); fmt.Sprint(again) != fmt.Sprint(job) || b.words(2, "comparison")+b.words(2, "takeaway") != shown {
		t.Errorf("it was %v, and is %v", job, again)
	}
}

func TestWithoutAFolderEachTraceHasAPrivateOneInTheCache(t *testing.T) {
	inFolder(t, "")
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, t.TempDir())
	}
	s := usual()
	s.Out = ""
	first, second, other := open(t, s), open(t, s), open(t, commands.Setup{})
	dir := first.State().Folder
	if !strings.HasPrefix(dir, must(os.UserCacheDir())) || second.State().Folder != dir || other.State().Folder == dir {
		t.Errorf("the folders are %s, %s and %s", dir, second.State().Folder, other.State().Folder)
	}
	if mode := must(os.Stat(dir)).Mode().Perm(); mode != 0o700 && runtime.GOOS != "windows" {
		t.Errorf("its mode is %o", mode)
	}
	if one, another := first.run(Draft{Nodes: "5"}), second.run(Draft{Nodes: "6"}); first.summary(one.ID).Cluster.Nodes != 5 || second.summary(another.ID).Cluster.Nodes != 6 {
		t.Error("one workbench has written over the job of another")
	}
}

func TestAFolderWithOtherFilesIsLeftAlone(t *testing.T) {
	inFolder(t, "-- logs/trace.csv --\napp_id,submit_ms,duration_ms\na,0,1\n")
	for out, want := range (settings{"conf": "holds other files", "logs/runs": "which is read", "trace.csv": "cannot be kept"}) {
		s := setupOf(config.Inputs{}, "logs")
		s.Out = out
		if _, err := workbench.Open(t.Context(), s, 4096, quiet{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", out, err, want)
		}
	}
}

func TestARunIsSetAgainstTheFilesAsTheyAreNow(t *testing.T) {
	inFolder(t, "")
	b := open(t, usual())
	b.run(Draft{Nodes: "5"})
	edit(t, "conf/capacity-scheduler.xml", "25", "50")
	if _, err := b.Check(t.Context(), Draft{}); !errors.Is(err, workbench.ErrConflict) {
		t.Errorf("while the files do not load: %v", err)
	}
	edit(t, "conf/capacity-scheduler.xml", "75", "50")
	same := b.run(Draft{})
	edit(t, "trace.csv", "ann,60,", "ann,120,")
	longer := b.run(Draft{})
	b.wantJobs("1 baseline done outdated", "2 run done against 1 outdated", "3 baseline done outdated", "4 run done against 3 outdated", "5 baseline done", "6 run done against 5")
	for _, job := range []workbench.Job{same, longer} {
		if figuresOf(b.summary(job.ID)) != figuresOf(b.summary(job.Baseline)) {
			t.Errorf("job %d changes nothing, and differs from its baseline", job.ID)
		}
	}
}

func TestAJobIsDroppedIfTheFilesChangeWhileItWaits(t *testing.T) {
	b, order := endless(t, 4096)
	ahead := []int{b.start(order).ID, b.start(order).ID}
	for strings.Count(fmt.Sprint(b.listed()), "running") < 2 {
		runtime.Gosched()
	}
	waiting := b.start(Order{Kind: workbench.Run})
	edit(t, "nodes.csv", "8192", "4096")
	if err := errors.Join(b.Cancel(ahead[0]), b.Cancel(ahead[1])); err != nil {
		t.Fatal(err)
	}
	wantIn(t, b.await(waiting.ID).Error, "your files changed")
}

func TestAJobKeepsItsRecordWhenItsOutputIsServed(t *testing.T) {
	inFolder(t, "")
	b := open(t, usual())
	job := b.run(Draft{Nodes: "5"})
	b = open(t, setupOf(config.Inputs{}, must(b.ResultOf(job.ID))))
	if again := must(b.Job(job.ID)); again.Name != "5 nodes" || again.Draft.Nodes != "5" || !errors.Is(b.Delete(job.ID), workbench.ErrConflict) {
		t.Errorf("it is %+v, or can be deleted", again)
	}
}

func TestOnlySoManyJobsAreKept(t *testing.T) {
	inFolder(t, "")
	open(t, usual()).Close()
	records := ""
	for id := 2; id < 500; id++ {
		records += fmt.Sprintf("-- jobs/%d/job.json --\n"+`{"id": %[1]d, "kind": "plan", "state": "done"}`+"\n", id)
	}
	if err := txtar.Write(txtar.Parse([]byte(records)), "runs"); err != nil {
		t.Fatal(err)
	}
	b := open(t, usual())
	last := b.run(Draft{})
	if _, err := b.Start(t.Context(), Order{Kind: workbench.Run}); !errors.Is(err, workbench.ErrBusy) || b.Delete(last.ID) != nil {
		t.Errorf("job 501: %v", err)
	}
	b.run(Draft{})
}

func TestAClusterThatIsAssumedDoesNotGrowWithAWhatIf(t *testing.T) {
	t.Chdir(t.TempDir())
	b := open(t, setupOf(config.Inputs{}))
	if before, after := b.summary(1), b.summary(b.run(Draft{WhatIf: []string{"*: load=2"}}).ID); after.Cluster.Nodes != before.Cluster.Nodes {
		t.Errorf("it goes from %d to %d nodes", before.Cluster.Nodes, after.Cluster.Nodes)
	}
}

func TestAListThatADraftLeavesOutStaysAndAnEmptyOneGoes(t *testing.T) {
	inFolder(t, "")
	s := usual()
	s.Trace.WhatIf = []string{"user=bob: drop"}
	b := open(t, s)
	kept, gone := b.run(Draft{}), b.run(Draft{WhatIf: []string{}})
	if b.summary(kept.ID).Totals.Apps != 1 || b.summary(gone.ID).Totals.Apps != 2 || gone.Name != "without user=bob: drop" {
		t.Errorf("the jobs are %v and %v", kept, gone)
	}
}

func TestAResultIsShownAndRunAgainAndNeverChanged(t *testing.T) {
	inFolder(t, "")
	here := must(os.Getwd())
	commandLine(t, fmt.Sprintf("yarnsim run %[1]s/trace.csv --conf %[1]s/conf --nodes 1 -D %[2]sa.user-limit-factor=2 --out %[1]s/today", here, root))
	b := open(t, setupOf(config.Inputs{}, "today"))
	b.wantJobs("1 result done")
	job := b.run(Draft{})
	b.wantJobs("1 result done", "2 baseline done", "3 run done against 2")
	if want := figuresOf(b.summary(1)); figuresOf(b.summary(job.ID)) != want || figuresOfCommand(t, job.Command) != want {
		t.Errorf("%s does not give the result again", job.Command)
	}
	b.Close()

	edit(t, "trace.csv", "ann", "eve")
	b = open(t, setupOf(config.Inputs{}, "today"))
	wantIn(t, b.State().ReadOnly, "has changed since that run")
	wantIn(t, b.words(1, "report"), "2 applications")
	if _, err := b.Start(t.Context(), Order{Kind: workbench.Run}); !errors.Is(err, workbench.ErrConflict) {
		t.Errorf("a run without its trace: %v", err)
	}
	b.Close()

	b = open(t, usual())
	if err := b.Delete(1); err != nil || !commands.IsResult("today") {
		t.Errorf("to delete its job gives %v, or takes the result", err)
	}
}

func TestAResultOfTheFirstReleaseIsShown(t *testing.T) {
	stored, _ := filepath.Glob(filepath.Join(testfiles.Root(), "results", "testdata", "*", "summary.json"))
	if len(stored) == 0 {
		t.Fatal("there is none")
	}
	for _, path := range stored {
		t.Chdir(t.TempDir())
		b := open(t, setupOf(config.Inputs{}, filepath.Dir(path)))
		wantIn(t, b.words(1, "report"), "applications")
	}
}

func TestACancelledJobLeavesNothingAndJobsPastTheLimitAreRefused(t *testing.T) {
	b, order := endless(t, 4096)
	var ids []int
	for range 8 {
		ids = append(ids, b.start(order).ID)
	}
	if _, err := b.Start(t.Context(), order); !errors.Is(err, workbench.ErrBusy) {
		t.Errorf("the ninth: %v", err)
	}
	for strings.Count(fmt.Sprint(b.listed()), "running") < 2 {
		runtime.Gosched()
	}
	if waiting := strings.Count(fmt.Sprint(b.listed()), "waiting"); waiting != 6 {
		t.Errorf("%d wait", waiting)
	}
	if err := b.Delete(ids[0]); !errors.Is(err, workbench.ErrConflict) {
		t.Errorf("to delete one that has not ended: %v", err)
	}
	for _, id := range ids {
		if err := b.Cancel(id); err != nil || b.await(id).State != "cancelled" {
			t.Errorf("job %d: %v, %v", id, err, b.await(id))
		}
	}
	if left := slices.Concat(must(filepath.Glob("runs/*")), must(filepath.Glob("runs/jobs/*"))); len(left) != 4 { // with the mark, the baseline and jobs/1
		t.Errorf("%q are left", left)
	}
	b.run(Draft{})
}

func TestAJobIsStoppedAtTheLimitOfMemory(t *testing.T) {
	b, order := endless(t, 1)
	if job := b.await(b.start(order).ID); job.State != "failed" || !strings.Contains(job.Error, "--max-memory") {
		t.Errorf("it is %s: %s", job.State, job.Error)
	}
}

func TestABaselineIsDeletedOnlyAfterItsRuns(t *testing.T) {
	inFolder(t, "")
	b := open(t, usual())
	edit(t, "trace.csv", "ann", "anna")
	job := b.run(Draft{})
	for _, id := range []int{1, job.Baseline} {
		if err := b.Delete(id); !errors.Is(err, workbench.ErrConflict) {
			t.Errorf("job %d: %v", id, err)
		}
	}
	dir := must(b.ResultOf(job.ID))
	if err := errors.Join(b.Delete(job.ID), b.Delete(job.Baseline)); err != nil || commands.IsResult(dir) {
		t.Errorf("got %v, or %s is still there", err, dir)
	}
	b.wantJobs("1 baseline done outdated")
}

func TestAViewHasEveryApplicationWhereAReportHasNot(t *testing.T) {
	const apps = 40_000
	var trace strings.Builder
	trace.WriteString("-- many.csv --\napp_id,submit_ms,name,duration_ms\n")
	for i := range apps {
		fmt.Fprintf(&trace, "application-%d,%d,%s,1000\n", i, 1000*i, strings.Repeat("n", 40))
	}
	inFolder(t, trace.String())
	b := open(t, setupOf(config.Inputs{Nodes: 2}, "many.csv"))
	wantIn(t, string(must(b.Download(1, "report.html"))), "of 40,000 applications: those that suffered most")
	blocks := b.blocks(1, "report")
	run := blocks[slices.IndexFunc(blocks, func(b block) bool { return b.Runs != nil })].Runs[0]
	if len(run.Apps) != apps || len(run.LeftOut) > 0 {
		t.Errorf("it has %d, and says %q", len(run.Apps), run.LeftOut)
	}
}
