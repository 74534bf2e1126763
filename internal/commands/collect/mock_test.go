package collect

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"yarnsim/internal/commands/livecluster"
	"yarnsim/traces/formats"
	"yarnsim/traces/formats/collected"
	"yarnsim/traces/importer"
)

// epoch is when the mock cluster starts. Its other times count from then.
var epoch = time.Date(2024, 3, 1, 9, 50, 0, 0, time.UTC)

func epochMs(d time.Duration) int64 { return epoch.Add(d).UnixMilli() }

// A job holds an AM of 1 GiB, and as many containers of 1 GiB as each of its phases says.
type job struct {
	name, queue string
	start       time.Duration
	phases      []phase
	// savedAfter is how long after its end the ResourceManager still shows it as running.
	savedAfter time.Duration
	hidden     bool
}

type phase struct {
	lasts        time.Duration
	held, wanted int64
}

func steady(start, lasts time.Duration) job {
	return job{name: "job", queue: "a", start: start, phases: []phase{{lasts: lasts, held: 2}}}
}

func (j job) end() time.Duration {
	end := j.start
	for _, p := range j.phases {
		end += p.lasts
	}
	return end
}

func (j job) report(number int, now time.Duration) map[string]any {
	id := fmt.Sprintf("application_%d_%04d", epochMs(0), number)
	if j.hidden {
		return map[string]any{"id": id, "state": "RUNNING", "startedTime": 0}
	}
	var current phase
	var heldMs int64
	at := j.start
	for _, p := range j.phases {
		if at <= now {
			current, heldMs = p, heldMs+(p.held+1)*min(p.lasts, now-at).Milliseconds()
		}
		at += p.lasts
	}
	request := func(where string) map[string]any {
		return map[string]any{"resourceName": where, "numContainers": current.wanted, "capability": map[string]any{"memory": 1024, "vCores": 1}}
	}
	report := map[string]any{"id": id, "name": j.name, "user": "u", "queue": j.queue, "applicationType": "OTHER", "diagnostics": "password=hunter2",
		"state": "RUNNING", "startedTime": epochMs(j.start), "launchTime": epochMs(j.start), "elapsedTime": (now - j.start).Milliseconds(),
		"memorySeconds": heldMs * 1024 / 1000, "vcoreSeconds": heldMs / 1000,
		"allocatedMB": (current.held + 1) * 1024, "allocatedVCores": current.held + 1, "runningContainers": current.held + 1}
	if current.wanted > 0 {
		report["resourceRequests"] = []any{request("some-host"), request("*")}
	}
	if now >= j.end()+j.savedAfter {
		maps.Copy(report, map[string]any{"state": "FINISHED", "finalStatus": "SUCCEEDED", "finishedTime": epochMs(j.end()),
			"elapsedTime": (j.end() - j.start).Milliseconds(), "allocatedMB": -1, "allocatedVCores": -1, "runningContainers": -1})
		delete(report, "resourceRequests")
	}
	return report
}

func node(host, state string, memoryMB int64, labels ...string) map[string]any {
	return map[string]any{"id": host + ":8041", "nodeHostName": host, "rack": "/r1", "state": state, "nodeLabels": labels,
		"usedMemoryMB": 1024, "availMemoryMB": memoryMB - 1024, "usedVirtualCores": 1, "availableVirtualCores": 15}
}

// A cluster is a mock ResourceManager, and the clock of the collector that polls it.
type cluster struct {
	t   *testing.T
	url string // or several, with blanks between
	dir string

	mutex sync.Mutex
	now   time.Duration
	// behind is how far the collector's clock is behind the ResourceManager's.
	behind time.Duration
	jobs   []job
	nodes  []map[string]any
	queues map[string]string // the Capacity Scheduler's settings, without their prefix
	// remembered is how many ended applications it lists. It has forgotten all that started before restarted.
	remembered int
	restarted  time.Duration
	// isStarting makes it list no applications, as while it reads its state store.
	isStarting bool
	// scheduler is the page's schedulerInfo.
	scheduler string
	// refused is the status with which a page fails; "" stands for all.
	refused map[string]int
	latency time.Duration
	asked   []string
	sent    int // applications

	changes  map[time.Duration]func()
	stopAt   time.Duration
	stop     context.CancelFunc
	warnings []string
	maxMB    int64
	// prepare, if set, is given each collector before it polls.
	prepare func(*collector)
}

func newCluster(t *testing.T, jobs ...job) *cluster {
	c := &cluster{t: t, dir: filepath.Join(t.TempDir(), "polls"), jobs: jobs, remembered: 1000, maxMB: 1 << 10,
		nodes:     []map[string]any{node("n1", "RUNNING", 65536), node("n2", "RUNNING", 65536)},
		queues:    map[string]string{"root.queues": "a,b", "root.a.capacity": "50", "root.b.capacity": "50"},
		scheduler: `{"type":"capacityScheduler"}`,
		refused:   map[string]int{}, changes: map[time.Duration]func(){}}
	server := httptest.NewServer(c)
	t.Cleanup(server.Close)
	c.url = server.URL
	return c
}

func (c *cluster) Now() time.Time {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return epoch.Add(c.now - c.behind)
}

func (c *cluster) Sleep(_ context.Context, d time.Duration) {
	c.advance(c.Now().Sub(epoch) + c.behind + d)
	if c.Now().Sub(epoch)+c.behind > c.stopAt {
		c.stop()
	}
}

// advance makes the changes that are due by a time.
func (c *cluster) advance(to time.Duration) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.now = to
	for _, at := range slices.Sorted(maps.Keys(c.changes)) {
		if at <= to {
			c.changes[at]()
			delete(c.changes, at)
		}
	}
}

func (c *cluster) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	page := filepath.Base(r.URL.Path)
	c.asked, c.now = append(c.asked, page), c.now+c.latency
	if status := max(c.refused[""], c.refused[page]); status != 0 {
		w.WriteHeader(status)
		return
	}
	var reply any
	switch page {
	case "apps":
		reply = map[string]any{"apps": map[string]any{"app": c.apps(r)}}
	case "nodes":
		reply = map[string]any{"nodes": map[string]any{"node": c.nodes}}
	case "info":
		state := "ACTIVE"
		if c.isStarting {
			state = "INITIALIZING"
		}
		reply = map[string]any{"clusterInfo": map[string]any{"startedOn": epochMs(c.restarted), "haState": state, "resourceManagerVersion": "3.4.1"}}
	case "scheduler":
		reply = map[string]any{"scheduler": map[string]any{"schedulerInfo": json.RawMessage(c.scheduler)}}
	case "get-node-labels":
		reply = map[string]any{}
	case "scheduler-conf":
		var properties []any
		for key, value := range c.queues {
			properties = append(properties, map[string]any{"name": "yarn.scheduler.capacity." + key, "value": value})
		}
		reply = map[string]any{"property": properties}
	case "conf":
		fmt.Fprint(w, `<configuration><property><name>yarn.node-labels.enabled</name><value>true</value><source>yarn-site.xml</source></property>
			<property><name>yarn.resourcemanager.zk-auth.password</name><value>hunter2</value><source>yarn-site.xml</source></property></configuration>`)
		return
	default:
		http.NotFound(w, r)
		return
	}
	_ = json.NewEncoder(w).Encode(reply) // a client that has gone says so itself
}

func (c *cluster) apps(r *http.Request) (listed []map[string]any) {
	var live, ended []map[string]any
	for i, j := range c.jobs {
		if c.isStarting || j.start < c.restarted || j.start > c.now {
			continue
		}
		if report := j.report(i+1, c.now); report["state"] == "FINISHED" {
			ended = append(ended, report)
		} else {
			live = append(live, report)
		}
	}
	number := func(report map[string]any, key string) int64 {
		n, _ := report[key].(int64)
		return n
	}
	slices.SortStableFunc(ended, func(a, b map[string]any) int { return int(number(a, "finishedTime") - number(b, "finishedTime")) })
	query := r.URL.Query()
	within := func(report map[string]any, key string) bool {
		begin, _ := strconv.ParseInt(query.Get(key+"Begin"), 10, 64)
		end, unbounded := strconv.ParseInt(query.Get(key+"End"), 10, 64)
		return number(report, key) >= begin && (unbounded != nil || number(report, key) <= end)
	}
	for _, report := range append(live, ended[max(0, len(ended)-c.remembered):]...) {
		inState := query.Get("states") == "" || strings.Contains(query.Get("states"), report["state"].(string))
		if inState && within(report, "finishedTime") && within(report, "startedTime") {
			listed = append(listed, report)
		}
	}
	c.sent += len(listed)
	return listed
}

func (c *cluster) open() (*collector, error) {
	client, err := livecluster.NewClient(strings.Fields(c.url), "", livecluster.Connection{})
	must(c.t, err)
	warn := func(sentence string) { c.warnings = append(c.warnings, sentence) }
	collector, err := open(client, Options{Out: c.dir, Every: 30 * time.Second, MaxMB: c.maxMB, Warn: warn, Note: func(string) {}}, c)
	if err == nil && c.prepare != nil {
		c.prepare(collector)
	}
	return collector, err
}

// tryUntil starts a collector, and stops it after its last poll by a time.
func (c *cluster) tryUntil(stopAt time.Duration) error {
	collector, err := c.open()
	if err != nil {
		return err
	}
	defer collector.folder.close()
	ctx, stop := context.WithCancel(c.t.Context())
	defer stop()
	c.stopAt, c.stop = stopAt, stop
	return collector.run(ctx)
}

func (c *cluster) collectUntil(stopAt time.Duration) {
	c.t.Helper()
	must(c.t, c.tryUntil(stopAt))
}

func (c *cluster) onceAt(at time.Duration) error {
	c.advance(at)
	collector, err := c.open()
	if err != nil {
		return err
	}
	defer collector.folder.close()
	return collector.once(c.t.Context())
}

func (c *cluster) imported() *importer.Result {
	c.t.Helper()
	result, err := formats.NewImporter().Import(c.t.Context(), []string{c.dir})
	must(c.t, err)
	return result
}

// hasAllJobs requires that each job is in the folder with its true end, and that nothing is said to be missing.
func (c *cluster) hasAllJobs() {
	c.t.Helper()
	w := c.imported().Workload
	if len(w.Apps) != len(c.jobs) || len(w.LeftOut) > 0 {
		c.t.Fatalf("%d of %d applications, and left out %q", len(w.Apps), len(c.jobs), w.LeftOut)
	}
	for _, app := range w.Apps {
		if finish := app.Recorded.FinishMs; finish == nil || w.OriginMs+*finish != epochMs(c.jobs[numberOf(app.ID)-1].end()) {
			c.t.Errorf("%s: %+v", app.ID, app.Recorded)
		}
	}
}

func (c *cluster) polls() (polls []*collected.Poll) {
	must(c.t, collected.Walk(c.dir, func(poll *collected.Poll) { polls = append(polls, poll) }))
	return polls
}

func (c *cluster) segments() []collected.Segment {
	segments, err := collected.Segments(c.dir)
	must(c.t, err)
	return segments
}

// everyMinute returns jobs that last 100 s.
func everyMinute(count int) (jobs []job) {
	for i := range count {
		jobs = append(jobs, steady(time.Duration(i)*time.Minute+time.Second, 100*time.Second))
	}
	return jobs
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contains(t *testing.T, got any, wanted ...string) {
	t.Helper()
	for _, words := range wanted {
		if !strings.Contains(fmt.Sprint(got), words) {
			t.Errorf("%q is not in: %v", words, got)
		}
	}
}
