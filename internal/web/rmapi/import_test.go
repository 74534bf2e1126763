package rmapi_test

import (
	"bytes"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"yarnsim/cli"
	"yarnsim/config"
	"yarnsim/results"
	"yarnsim/sim"
)

const secret = "0123456789abcdef0123456789abcdef"

// listen serves the run on loopback, under a prefix.
func (r *rig) listen(at sim.Time, prefix string) string {
	server := httptest.NewServer(http.StripPrefix(prefix, r.handler(at)))
	r.t.Cleanup(server.Close)
	return server.URL + prefix
}

func yarnsimSays(t *testing.T, args ...string) string {
	t.Helper()
	var output bytes.Buffer
	if status := cli.Main(args, &output, &output); status != 0 {
		t.Fatalf("%s ended with %d: %s", args[0], status, &output)
	}
	return output.String()
}

func TestImportGivesBackTheApplicationsAndQueues(t *testing.T) {
	for name, r := range map[string]*rig{
		"capacity": play(t, busyCluster, strings.Replace(busyTrace, "nowhere", "bi", 1)),
		"labels":   play(t, labelled, labelledTrace),
		"fair":     play(t, fairCluster, busyTrace, "fair-scheduler.xml", fairFile),
		"fifo":     play(t, "scheduler: fifo\nnodes: 3", busyTrace),
	} {
		t.Run(name, func(t *testing.T) {
			out, prefix := t.TempDir(), "/"+secret
			if name == "fifo" {
				prefix = ""
			}
			trace, scenario := filepath.Join(out, "trace.csv"), filepath.Join(out, "cluster", "scenario.yaml")
			yarnsimSays(t, "import", r.listen(sim.EndOfTime, prefix)+"/", "-o", trace, "--cluster-out", filepath.Dir(scenario))
			checkSecretIsNotIn(t, out)
			again := simulate(t, must(config.ReadScenario(scenario)), string(must(os.ReadFile(trace))), "parquet")
			checkSameRun(t, again.result, r.result)
		})
	}
}

func checkSameRun(t *testing.T, got, want *results.Result) {
	if got.Summary.Scheduler != want.Summary.Scheduler || got.Summary.Cluster.Nodes != want.Summary.Cluster.Nodes ||
		got.Summary.Cluster.MemoryMB != want.Summary.Cluster.MemoryMB || len(got.Apps) != len(want.Apps) || len(got.Summary.Queues) != len(want.Summary.Queues) {
		t.Fatalf("got %d applications and %d queues under %s on %+v", len(got.Apps), len(got.Summary.Queues), got.Summary.Scheduler, got.Summary.Cluster)
	}
	for i, a := range want.Apps {
		b := got.Apps[i]
		if b.Queue != a.Queue || b.User != a.User || b.Type != a.Type || b.Tags != a.Tags || b.Submitted != a.Submitted || b.Name != a.Name && b.Name != a.ID {
			t.Errorf("%s came back as %s of %s in %s, a %s submitted at %d", a.ID, b.Name, b.User, b.Queue, b.Type, b.Submitted)
		}
	}
	for i, q := range want.Summary.Queues {
		again := got.Summary.Queues[i]
		// Fair's largest guarantees are of the time before some queues were made, which the imported file declares.
		if again.Queue != q.Queue || again.MaximumMB != q.MaximumMB || again.GuaranteeMB != q.GuaranteeMB && want.Summary.Scheduler != "fair" {
			t.Errorf("%s with %d to %d MB came back as %s with %d to %d", q.Queue, q.GuaranteeMB, q.MaximumMB, again.Queue, again.GuaranteeMB, again.MaximumMB)
		}
	}
}

func checkSecretIsNotIn(t *testing.T, dir string) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && bytes.Contains(must(os.ReadFile(path)), []byte(secret)) {
			t.Errorf("%s has the secret", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestForecastAndCollectReadABusyMoment(t *testing.T) {
	r := play(t, busyCluster, busyTrace)
	address, out := r.listen(busyMoment, "/"+secret)+"/", t.TempDir()
	if got := yarnsimSays(t, "forecast", address); !strings.Contains(got, "nightly") || !strings.Contains(got, "ask") {
		t.Errorf("the forecast lacks live applications:\n%s", got)
	}
	yarnsimSays(t, "collect", address, "--once", "--out", filepath.Join(out, "polls"))
	yarnsimSays(t, "import", filepath.Join(out, "polls"), "-o", filepath.Join(out, "trace.csv"))
	checkSecretIsNotIn(t, out)
	trace := string(must(os.ReadFile(filepath.Join(out, "trace.csv"))))
	if !strings.Contains(trace, appID(1)) || !strings.Contains(trace, appID(5)) || strings.Contains(trace, appID(6)) {
		t.Errorf("the collected trace is\n%s", trace)
	}
}
