//go:build unix

package cli_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"yarnsim/traces/formats/collected"
)

func TestCollectingSurvivesWhatHappensToItsProcess(t *testing.T) {
	t.Parallel()
	var isDown atomic.Bool
	rm := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case isDown.Load() || plantedReplies[r.URL.Path] == "":
			http.NotFound(w, r)
		case strings.Contains(r.URL.Query().Get("states"), "RUNNING"):
			fmt.Fprint(w, `{"apps":null}`)
		default:
			fmt.Fprint(w, plantedReplies[r.URL.Path])
		}
	}))
	t.Cleanup(rm.Close)
	d := desk{t: t, dir: t.TempDir(), rm: rm.URL}
	polls := func() (count int) {
		_ = collected.Walk(d.path("polls"), func(*collected.Poll) { count++ }) // the folder may not be there yet
		return count
	}
	start := func() *exec.Cmd {
		before := polls()
		cmd := commandIn(d.dir, "yarnsim", "collect", rm.URL, "--out", "polls", "--every", "1s")
		must(t, cmd.Start())
		t.Cleanup(func() { _ = cmd.Process.Kill() })
		for deadline := time.Now().Add(time.Minute); polls() < before+2; time.Sleep(50 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("it does not poll")
			}
		}
		return cmd
	}
	fails := func(cmd *exec.Cmd, status int, cause string) {
		t.Helper()
		if said, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != status || !strings.Contains(string(said), cause) {
			t.Errorf("%v: %v\n%s", cmd.Args, cmd.ProcessState, said)
		}
	}
	once := []string{"yarnsim", "collect", rm.URL, "--out", "polls", "--once"}

	first := start()
	fails(commandIn(d.dir, once...), 1, "another collector")
	if said := d.succeeds("import polls -o trace.parquet"); !strings.Contains(said, "Imported 2 applications") {
		t.Error(said)
	}
	must(t, first.Process.Kill())
	_ = first.Wait() // it was killed
	second := start()
	must(t, second.Process.Signal(syscall.SIGTERM))
	must(t, second.Wait())

	before := polls()
	fails(commandIn(d.dir, "sh", "-c", "ulimit -f 0; exec "+strings.Join(once, " ")), 1, "polls cannot be written")
	isDown.Store(true)
	fails(commandIn(d.dir, once...), 1, "404")
	isDown.Store(false)
	if said := d.succeeds("collect $RM --out polls --once"); said != "" || polls() != before+1 {
		t.Errorf("it made %d polls, and said: %s", polls()-before, said)
	}
	d.succeeds("run polls --scenario " + filepath.Join("trace-cluster", "scenario.yaml"))
	fails(commandIn(d.dir, "yarnsim", "calibrate", "polls"), 2, "yarnsim import polls -o trace.parquet")
	if said := d.succeeds("calibrate polls --no-fit --nodes 2"); !strings.Contains(said, "none is within the trace") { // which is years older
		t.Error(said)
	}

	fails(commandIn(d.dir, "yarnsim", "collect", rm.URL), 2, "--out is missing")
	fails(commandIn(d.dir, "yarnsim", "collect", "rm:8088", "--out", "polls"), 2, "begins with http://")
	fails(commandIn(d.dir, "yarnsim", "collect", rm.URL+"/ws/v1/cluster/apps?states=FINISHED", "--out", "polls"), 2, "chooses the applications itself")
	fails(commandIn(d.dir, "yarnsim", "collect", rm.URL, "--out", "trace-cluster"), 1, "no collector's folder")
	fails(commandIn(d.dir, "yarnsim", "collect", rm.URL, "--out", "trace.parquet"), 1, "left as it is")
}
