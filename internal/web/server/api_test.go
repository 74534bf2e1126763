package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"yarnsim/internal/commands/workbench"
	"yarnsim/internal/web/server"
)

func jobPath(job workbench.Job) string { return fmt.Sprint("api/jobs/", job.ID) }

const wholeDraft = `{"scheduler": "capacity", "nodes": "12", "node_memory": "64GiB", "node_vcores": "16",
	"settings": {"yarn.scheduler.capacity.root.etl.maximum-capacity": "50"}, "what_if": ["queue=ml: duration=0.5x"], "targets": ["p95(start) < 5s"],
	"timeline": [{"at": "10m", "action": "node-add", "target": "spare", "value": "count=2", "lasts": "1h"}],
	"faults": [{"action": "node-reboot", "target": "", "value": "", "every": "30d", "lasts": "5m", "per": "node", "from": "1m", "until": "2h"}]}`

func TestTheAPIIsAsItsDescriptionSays(t *testing.T) {
	api := newRig(t, server.Options{}).described()
	api.want(api.call("POST", "api/check", "{}"), 200, `"findings":[]`)
	api.want(api.call("POST", "api/check", wholeDraft), 200, `"ok":true`)
	api.want(api.call("POST", "api/check", `{"settings": {"yarn.scheduler.capacity.root.etl.capacity": "1"}}`), 200, `"ok":false`)
	api.want(api.call("POST", "api/settings", `{"query": "preemption", "draft": {}}`), 200, "disable_preemption")
	run := api.do(`{"kind": "run", "name": "all of it", "draft": ` + wholeDraft + `}`)
	plan := api.do(`{"kind": "plan", "draft": {"targets": ["p95(start) < 1m"]}}`)
	if len(run.Views) != 4 || len(run.Downloads) != 3 || len(plan.Remedies) != 1 {
		t.Errorf("the jobs are %+v and %+v", run, plan)
	}
	for _, view := range run.Views {
		api.want(api.call("GET", jobPath(run)+"/views/"+view, ""), 200, `"blocks":[{`)
	}
	for _, name := range run.Downloads {
		if got := api.call("GET", jobPath(run)+"/downloads/"+name, ""); got.header.Get("Content-Disposition") != "attachment; filename="+name {
			t.Errorf("%s: %d %v", name, got.status, got.header)
		}
	}
	api.want(api.call("GET", "api/workbench", ""), 200, "all of it")
	api.want(api.call("GET", "api/openapi.yaml", ""), 200, "openapi")
	api.want(api.call("POST", jobPath(run)+"/cancel", ""), 204, "")
	api.want(api.call("GET", jobPath(plan)+"/views/comparison", ""), 404, "has no view")
	api.want(api.call("POST", "api/jobs", `{"kind": "tune"}`), 422, "needs a target")
	api.want(api.call("POST", "api/jobs", fmt.Sprintf(`{"kind": "try", "of": %d, "app": "x", "from_ms": 1, "to_ms": 2}`, plan.ID)), 422, "no whole run")
	api.want(api.call("DELETE", "api/jobs/1", ""), 409, "started with")
	api.want(api.call("DELETE", jobPath(run), ""), 204, "")
	api.want(api.call("GET", jobPath(run), ""), 404, "there is no job")
	for path, item := range api.document.Paths.Map() {
		for method, operation := range item.Operations() {
			if !api.answered[operation.OperationID] {
				t.Errorf("%s %s has not been tried", method, path)
			}
		}
	}
}

type clusterMetrics struct {
	ClusterMetrics struct{ AppsSubmitted, AppsRunning, ActiveNodes int }
}

func (r *rig) metrics(prefix string) (apps, running, nodes int) {
	m := decoded[clusterMetrics](r.t, r.ask("GET", r.address+prefix+"ws/v1/cluster/metrics", "")).ClusterMetrics
	return m.AppsSubmitted, m.AppsRunning, m.ActiveNodes
}

func TestTheResourceManagerIsAtTheEndUnlessAMomentIsNamed(t *testing.T) {
	all, running, _ := newRig(t, server.Options{}).metrics("")
	some, busy, _ := newRig(t, server.Options{At: "30m"}).metrics("")
	if running != 0 || busy == 0 || some == 0 || some >= all {
		t.Errorf("at the end %d of %d run, and after 30 minutes %d of %d", running, all, busy, some)
	}
	played := newRig(t, server.Options{Speed: 20_000})
	for seen, deadline := 0, time.Now().Add(time.Minute); seen < all; {
		now, _, _ := played.metrics("")
		if now < seen || time.Now().After(deadline) {
			t.Fatalf("%d applications, after %d", now, seen)
		}
		seen = now
	}
	if early, _, _ := newRig(t, server.Options{Speed: 0.001}).metrics(""); early >= some {
		t.Errorf("a play begins with %d applications", early)
	}
}

func TestEachRunHasAResourceManagerOfItsOwn(t *testing.T) {
	api := newRig(t, server.Options{OpenAPI: true}).described()
	for _, nodes := range []int{20, 30} {
		job := api.do(fmt.Sprintf(`{"kind": "run", "draft": {"nodes": "%d"}}`, nodes))
		if _, _, got := api.metrics(fmt.Sprintf("runs/%d/", job.ID)); got != nodes {
			t.Errorf("job %d has %d nodes, want %d", job.ID, got, nodes)
		}
	}
	if _, _, first := api.metrics(""); first != 11 {
		t.Errorf("the baseline has %d nodes", first)
	}
	api.want(api.ask("GET", api.address+"runs/9/metrics", ""), 404, "there is no job 9")
}

func TestFiftyClientsAtOnceLeaveItAnswering(t *testing.T) {
	r := newRig(t, server.Options{Speed: 60})
	var clients sync.WaitGroup
	for i := range 50 {
		clients.Go(func() {
			for _, path := range []string{"", "api/workbench", "api/jobs/1/views/report", "ws/v1/cluster/apps", "ws/v1/cluster/scheduler", "jmx", "metrics"} {
				r.want(r.ask("GET", r.address+path, ""), 200, "")
			}
			draft := fmt.Sprintf(`{"nodes": "%d"}`, 20+i)
			r.want(r.ask("POST", r.address+"api/check", draft), 200, fmt.Sprintf(`"nodes":%d,`, 20+i))
			if got := r.ask("POST", r.address+"api/jobs", `{"kind": "run", "draft": `+draft+`}`); got.status != http.StatusAccepted {
				r.want(got, http.StatusTooManyRequests, "jobs are waiting or running")
			}
		})
	}
	clients.Wait()
	state := r.ask("GET", r.address+"api/workbench", "")
	for ; strings.Contains(state.body, `"running"`) || strings.Contains(state.body, `"waiting"`); state = r.ask("GET", r.address+"api/workbench", "") {
		time.Sleep(10 * time.Millisecond)
	}
	jobs := decoded[workbench.State](t, state).Jobs
	if len(jobs) < 9 || strings.Count(state.body, `"state":"done"`) != len(jobs) {
		t.Errorf("the jobs are %+v", jobs)
	}
}
