package rmapi_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/internal/web/rmapi"
	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/sim"
	"yarnsim/traces"
)

const api = "/ws/v1/cluster"

// originMs is the start of a run whose trace has no calendar.
const originMs = 1735689600000

// busyCluster is full from the first seconds on: etl borrows, adhoc takes its share back, and a queue that does not exist refuses.
const busyCluster = `
scheduler: capacity
node_groups:
  - {name: worker, count: 3, memory: 8GiB, vcores: 8}
properties:
  yarn.scheduler.capacity.root.queues: etl,teams
  yarn.scheduler.capacity.root.etl.capacity: 30
  yarn.scheduler.capacity.root.etl.user-limit-factor: 4
  yarn.scheduler.capacity.root.teams.capacity: 70
  yarn.scheduler.capacity.root.teams.queues: adhoc,bi
  yarn.scheduler.capacity.root.teams.adhoc.capacity: 60
  yarn.scheduler.capacity.root.teams.adhoc.maximum-capacity: 90
  yarn.scheduler.capacity.root.teams.bi.capacity: 40
  yarn.resourcemanager.scheduler.monitor.enable: true
  yarn.cluster.max-application-priority: 10
`

const busyTrace = `app_id,name,tags,app_type,user,queue,priority,submit_ms,killed_ms,count,duration_ms,memory_mb
load,nightly,"Daily,etl",generic,ann,etl,3,0,,24,100000,3072
ask,,,spark,bob,adhoc,,30000,,6,60000,2048
second,nightly,daily,mapreduce,ann,etl,,40000,,2,20000,1024
lost,,,generic,bob,nowhere,,50000,,1,1000,1024
dropped,,,generic,cat,bi,,60000,90000,4,500000,1024
late,,,tez,cat,bi,,200000,,2,10000,1024
`

// busyMoment has applications in every state, and requests that are not met.
const busyMoment = 100 * sim.Second

func appID(number int) string { return fmt.Sprintf("application_%d_%04d", originMs, number) }

// A rig is a run that is ready to be asked.
type rig struct {
	t      testing.TB
	dir    string
	result *results.Result
	truth  *truth
	run    *rmapi.Run
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func writeFile(t testing.TB, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// play removes the inputs before it opens the result, which must not need them.
func play(t testing.TB, scenario, trace string, moreFiles ...string) *rig {
	t.Helper()
	inputs := t.TempDir()
	for i := 0; i < len(moreFiles); i += 2 {
		writeFile(t, filepath.Join(inputs, moreFiles[i]), moreFiles[i+1])
	}
	r := simulate(t, must(config.ReadScenario(writeFile(t, filepath.Join(inputs, "scenario.yaml"), scenario))), trace, "parquet")
	if err := os.RemoveAll(inputs); err != nil {
		t.Fatal(err)
	}
	return r.open()
}

func simulate(t testing.TB, in config.Inputs, trace, tables string) *rig {
	t.Helper()
	workload, _, err := traces.Read("trace.csv", strings.NewReader(trace))
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{t: t, dir: filepath.Join(t.TempDir(), "out"), truth: &truth{}}
	r.result = must(yarnsim.Run(t.Context(), must(in.Resolve(workload)), workload, yarnsim.Options{Out: r.dir, Tables: tables, Observer: r.truth}))
	return r
}

func (r *rig) open() *rig {
	r.run = must(rmapi.Open(r.t.Context(), r.dir))
	return r
}

func (r *rig) handler(at sim.Time) http.Handler { return r.run.Handler(func() sim.Time { return at }) }

func (r *rig) ask(at sim.Time, method, target, accept string) *httptest.ResponseRecorder {
	request, reply := httptest.NewRequest(method, target, nil), httptest.NewRecorder()
	if accept != "" {
		request.Header.Set("Accept", accept)
	}
	r.handler(at).ServeHTTP(reply, request)
	return reply
}

func (r *rig) text(at sim.Time, target, accept string) string {
	r.t.Helper()
	reply := r.ask(at, http.MethodGet, target, accept)
	if reply.Code != http.StatusOK {
		r.t.Fatalf("%s at %d: status %d: %s", target, at, reply.Code, reply.Body)
	}
	return reply.Body.String()
}

func (r *rig) get(at sim.Time, target string) tree {
	r.t.Helper()
	return parse(r.text(at, target, ""))
}

// A tree is some decoded JSON.
type tree struct{ value any }

func parse(text string) (t tree) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&t.value); err != nil {
		panic(fmt.Sprintf("%v in %s", err, text))
	}
	return t
}

// at follows a path such as apps/app/0/id. What is missing is nil.
func (t tree) at(path string) tree {
	for step := range strings.SplitSeq(path, "/") {
		if items, isList := t.value.([]any); isList {
			t.value = items[must(strconv.Atoi(step))]
		} else {
			fields, _ := t.value.(map[string]any)
			t.value = fields[step]
		}
	}
	return t
}

func (t tree) String() string { return fmt.Sprint(t.value) }

func (t tree) int(path string) int64 { return must(strconv.ParseInt(t.at(path).String(), 10, 64)) }

func (t tree) items(path string) (items []tree) {
	values, _ := t.at(path).value.([]any)
	for _, value := range values {
		items = append(items, tree{value})
	}
	return items
}

// column joins one field of each item of a list.
func (t tree) column(path, field string) string {
	var values []string
	for _, item := range t.items(path) {
		values = append(values, item.at(field).String())
	}
	return strings.Join(values, " ")
}

// expect takes pairs such as "state=RUNNING".
func expect(t testing.TB, got tree, pairs ...string) {
	t.Helper()
	for _, pair := range pairs {
		path, want, _ := strings.Cut(pair, "=")
		if got.at(path).String() != want {
			t.Errorf("%s is %s, want %s", path, got.at(path), want)
		}
	}
}

// queuesOf returns the queues of the Capacity or the Fair Scheduler's page by their paths.
func queuesOf(page tree) map[string]tree {
	queues := map[string]tree{}
	var visit func(q tree, path, children string)
	visit = func(q tree, path, children string) {
		queues[q.at(path).String()] = q
		for _, child := range q.items(children) {
			visit(child, path, children)
		}
	}
	if info := page.at("scheduler/schedulerInfo"); info.at("rootQueue").value != nil {
		visit(info.at("rootQueue"), "queueName", "childQueues/queue")
	} else {
		visit(info, "queuePath", "queues/queue")
	}
	return queues
}

// A truth is what the simulator told an observer, which no table has passed through.
type truth struct {
	model.NopObserver
	changes []func(*state)
	times   []sim.Time
}

type state struct {
	queues map[model.QueueID]model.QueueReport
	usage  map[model.QueueID]model.Usage
	nodes  map[model.NodeID]model.NodeReport
}

func (tr *truth) note(now sim.Time, change func(*state)) {
	tr.times, tr.changes = append(tr.times, now), append(tr.changes, change)
}

func (tr *truth) QueueDefined(now sim.Time, queue *model.QueueReport) {
	report := *queue
	tr.note(now, func(s *state) { s.queues[report.ID] = report })
}

func (tr *truth) QueueUsed(now sim.Time, queue model.QueueID, usage *model.Usage) {
	report := *usage
	tr.note(now, func(s *state) { s.usage[queue] = report })
}

func (tr *truth) NodeChanged(now sim.Time, node *model.NodeReport) {
	report := *node
	tr.note(now, func(s *state) { s.nodes[report.ID] = report })
}

func (tr *truth) at(now sim.Time) *state {
	s := &state{map[model.QueueID]model.QueueReport{}, map[model.QueueID]model.Usage{}, map[model.NodeID]model.NodeReport{}}
	for i := 0; i < len(tr.times) && tr.times[i] <= now; i++ {
		tr.changes[i](s)
	}
	return s
}
