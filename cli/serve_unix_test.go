//go:build unix

package cli_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"yarnsim/internal/commands/workbench"
	"yarnsim/results"
	"yarnsim/traces"
)

// serve starts the real command, and returns the first line that it prints. An interrupt must end it well.
func serve(t *testing.T, dir, args string) (address string) {
	t.Helper()
	cmd := commandIn(dir, append([]string{"yarnsim", "serve"}, strings.Fields(args)...)...)
	var errors strings.Builder
	cmd.Stderr = &errors
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt) // Wait says if it has gone
		if err := cmd.Wait(); err != nil {
			t.Errorf("%v: %s", err, &errors)
		}
	})
	line, err := bufio.NewReader(out).ReadString('\n')
	must(t, err)
	return strings.TrimSpace(line)
}

// fetch posts the body, if there is one.
func fetch(t *testing.T, address, body string) string {
	t.Helper()
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequest(method, address, strings.NewReader(body))
	must(t, err)
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode >= 300 {
		t.Fatalf("%s: %v, %s %s", address, err, response.Status, text)
	}
	return string(text)
}

func doJob(t *testing.T, address, order string) (job workbench.Job) {
	t.Helper()
	must(t, json.Unmarshal([]byte(fetch(t, address+"api/jobs", order)), &job))
	for job.State != "done" {
		if job.Error != "" {
			t.Fatal(job.Error)
		}
		time.Sleep(5 * time.Millisecond)
		must(t, json.Unmarshal([]byte(fetch(t, fmt.Sprint(address, "api/jobs/", job.ID), "")), &job))
	}
	return job
}

func TestAnImportOfTheServedAddressGivesBackTheRun(t *testing.T) {
	inCopyOfExamples(t)
	output(t, "run", "examples/nightly-pipeline/trace.csv", "--scenario", "examples/nightly-pipeline/scenario.yaml", "--out", "night")
	address := serve(t, ".", "night --out runs")
	output(t, "import", address, "-o", "again.parquet")
	output(t, "run", "again.parquet", "--scenario", "again-cluster/scenario.yaml", "--out", "again")
	before, err := results.Read("night")
	must(t, err)
	after, err := results.Read("again")
	must(t, err)
	imported, _, err := traces.ReadFile("again.parquet")
	must(t, err)

	var want, got []string
	for _, app := range before.Apps {
		want = append(want, fmt.Sprint(app.Queue, app.User, int64(app.Finished-app.Submitted)))
	}
	for _, app := range imported.Apps {
		got = append(got, fmt.Sprint(app.Queue, app.User, *app.Recorded.FinishMs-app.SubmitMs))
	}
	for _, queue := range before.Summary.Queues {
		want = append(want, queue.Queue)
	}
	for _, queue := range after.Summary.Queues {
		got = append(got, queue.Queue)
	}
	slices.Sort(want)
	slices.Sort(got)
	if !slices.Equal(got, want) || before.Summary.Cluster.MemoryMB != after.Summary.Cluster.MemoryMB {
		t.Errorf("got %q on %+v, want %q on %+v", got, after.Summary.Cluster, want, before.Summary.Cluster)
	}
}

func filesOf(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = read(t, path)
		}
		return err
	}))
	return files
}

func TestTheWorkbenchChangesNoFileAndLeaksNoSecret(t *testing.T) {
	dir, out := t.TempDir(), t.TempDir()
	must(t, txtar.Write(txtar.Parse([]byte(plantedInputs)), dir))
	before := filesOf(t, dir)
	address := serve(t, dir, runArgs+" --at 15s --out "+out)

	const draft = `{"settings": {"root.a weight": "2", "yarn.resourcemanager.zk-auth.password": ""}, "targets": ["max(start) < 1h"]}`
	shown := fetch(t, address+"api/check", draft)
	for _, query := range []string{"password", "secret", "fs.s3a.secret.key", "spark.authenticate.secret", "yarn.resourcemanager.zk-auth.password"} {
		shown += fetch(t, address+"api/settings", fmt.Sprintf(`{"query": %q}`, query))
	}
	for _, kind := range []string{"run", "plan", "tune", "try"} {
		job := doJob(t, address, fmt.Sprintf(`{"kind": %q, "of": 1, "draft": %s}`, kind, draft))
		for _, view := range job.Views {
			shown += fetch(t, fmt.Sprint(address, "api/jobs/", job.ID, "/views/", view), "")
		}
	}
	for _, path := range []string{"api/workbench", "conf", "ws/v1/cluster/apps", "jmx"} {
		shown += fetch(t, address+path, "")
	}
	forecast := filepath.Join(t.TempDir(), "forecast")
	must(t, commandIn(dir, "yarnsim", "forecast", address, "--out", forecast).Run())

	secret := filepath.Base(address)
	written := filesOf(t, out)
	written["the replies"], written["a forecast"] = shown, fmt.Sprint(filesOf(t, forecast))
	for name, text := range written {
		if strings.Contains(text, plantedWord) || strings.Contains(text, secret) {
			t.Errorf("there is a secret in %s", name)
		}
	}
	if fmt.Sprint(filesOf(t, dir)) != fmt.Sprint(before) {
		t.Error("the user's files have changed")
	}
}
