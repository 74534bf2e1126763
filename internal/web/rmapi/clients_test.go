package rmapi_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"yarnsim/internal/files/testfiles"
	"yarnsim/sim"
)

// clientScript calls each method of yarn-api-client that reads what a run has, and prints the replies.
const clientScript = `
import json, sys
from yarn_api_client import ResourceManager
from yarn_api_client.errors import APIError

rm = ResourceManager([sys.argv[1]])
apps = rm.cluster_applications(states=["RUNNING", "KILLED"], user="ann", queue="etl", application_tags=["etl"], de_selects=["timeouts"]).data
app = apps["apps"]["app"][0]["id"]
attempt = rm.cluster_application_attempts(app).data["appAttempts"]["appAttempt"][-1]
try:
    refusal = rm.cluster_application_kill(app).data
except APIError as error:
    refusal = str(error)
print(json.dumps({
    "apps": apps,
    "info": rm.cluster_information().data,
    "metrics": rm.cluster_metrics().data,
    "partition": rm.cluster_queue_partition(rm.cluster_scheduler_queue("bi"), ""),
    "statistics": rm.cluster_application_statistics(states=["KILLED"], application_types=["yarn"]).data,
    "app": rm.cluster_application(app).data,
    "state": rm.cluster_application_state(app).data,
    "queue": rm.cluster_get_application_queue(app).data,
    "priority": rm.cluster_get_application_priority(app).data,
    "attempt": rm.cluster_application_attempt_info(app, attempt["appAttemptId"]).data,
    "containers": rm.cluster_application_attempt_containers(app, attempt["appAttemptId"]).data,
    "container": rm.cluster_application_attempt_container_info(app, attempt["appAttemptId"], attempt["containerId"]).data,
    "nodes": rm.cluster_nodes(states=["RUNNING"]).data,
    "node": rm.cluster_node(attempt["nodeId"]).data,
    "refusal": refusal,
}))
`

func TestYarnAPIClientWorksUnchanged(t *testing.T) {
	python := testfiles.Tool(t, "python3")
	if exec.CommandContext(t.Context(), python, "-c", "import yarn_api_client").Run() != nil {
		testfiles.Tool(t, "yarn_client") // the package's own command, which is missing with it
	}
	client := exec.CommandContext(t.Context(), python, "-c", clientScript, play(t, busyCluster, busyTrace).listen(busyMoment, ""))
	client.Env, client.Stderr = append(os.Environ(), "no_proxy=127.0.0.1"), t.Output()
	got := parse(string(must(client.Output())))
	expect(t, got, "apps/apps/app/0/id="+appID(1), "apps/apps/app/0/timeouts=<nil>", "info/clusterInfo/haState=ACTIVE", "metrics/clusterMetrics/appsSubmitted=5",
		"partition/absoluteCapacity=28.0", "statistics/appStatInfo/statItem/0/count=1", "app/app/name=nightly", "state/state=RUNNING", "queue/queue=root.etl",
		"priority/priority=3", "attempt/appAttemptState=RUNNING", "containers/container/1/allocatedMB=3072", "container/allocatedMB=1024",
		"nodes/nodes/node/2/id=worker-3:8041", "node/node/state=RUNNING")
	if refusal := got.at("refusal").String(); !strings.Contains(refusal, "read-only") {
		t.Errorf("a kill got %s", refusal)
	}
}

const scrapeConfig = `
scrape_configs:
  - job_name: yarn
    scrape_interval: 200ms
    metrics_path: %s/metrics
    static_configs: [{targets: [%q]}]
`

func TestPrometheusScrapesIt(t *testing.T) {
	t.Parallel() // it mostly waits
	program, dir := testfiles.Tool(t, "prometheus"), t.TempDir()
	target := must(url.Parse(playOddNames(t).listen(10*sim.Second, "/"+secret)))
	settings := writeFile(t, filepath.Join(dir, "prometheus.yml"), fmt.Sprintf(scrapeConfig, target.Path, target.Host))
	free := must(net.Listen("tcp", "127.0.0.1:0"))
	address := free.Addr().String()
	_ = free.Close()
	prometheus := exec.CommandContext(t.Context(), program, "--config.file="+settings, "--storage.tsdb.path="+dir, "--web.listen-address="+address, "--log.level=warn")
	prometheus.Stderr = t.Output()
	if err := prometheus.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() {
		_ = prometheus.Wait() // the end of the test kills it
		close(ended)
	}()
	t.Cleanup(func() { <-ended })

	query := func(expression string) []tree {
		reply, err := http.Get("http://" + address + "/api/v1/query?query=" + url.QueryEscape(expression))
		if err != nil {
			return nil
		}
		defer reply.Body.Close()
		if reply.StatusCode != http.StatusOK { // it is still starting
			return nil
		}
		return parse(string(must(io.ReadAll(reply.Body)))).items("data/result")
	}
	for len(query("up")) == 0 { // the first scrape, be it good or bad, gives a sample of this
		select {
		case <-ended:
			t.Fatal("Prometheus has ended")
		case <-time.After(100 * time.Millisecond):
		}
	}
	for expression, want := range map[string][]string{
		"up": {"value/1=1"},
		`queue_metrics_allocated_v_cores{queue!="root"} > 0`: {"metric/queue=root." + oddName, "value/1=2"},
		"cluster_metrics_num_active_n_ms":                    {"value/1=2"},
		"yarnsim_elapsed_seconds":                            {"value/1=10"},
	} {
		samples := query(expression)
		if len(samples) != 1 {
			t.Fatalf("%s has %d samples", expression, len(samples))
		}
		expect(t, samples[0], want...)
	}
}
