package collect

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/internal/commands/livecluster"
	"yarnsim/results"
)

// replay runs the folder's trace in its scenario, and returns the events with their minutes on the mock's clock.
func (c *cluster) replay() (events []string, result *results.Result) {
	c.t.Helper()
	w := c.imported().Workload
	snapshot, err := Cluster([]string{c.dir}, w)
	must(c.t, err)
	out := filepath.Join(c.t.TempDir(), "cluster")
	must(c.t, snapshot.Save(out))
	in, err := config.ReadScenario(filepath.Join(out, livecluster.ScenarioFile))
	must(c.t, err)
	scenario, err := in.Resolve(w)
	must(c.t, err)
	result, err = yarnsim.Run(c.t.Context(), scenario, w, yarnsim.Options{})
	must(c.t, err)
	for _, event := range scenario.Events {
		minutes := (w.OriginMs + int64(event.At) - epochMs(0)) / 60_000
		events = append(events, strings.TrimSpace(fmt.Sprint(minutes, " ", event.Action, " ", filepath.Base(event.Target), " ", event.Value)))
	}
	c.warnings = slices.Concat(c.warnings, snapshot.Warnings, result.Summary.Warnings)
	return events, result
}

func (c *cluster) hasEvents(want ...string) *results.Result {
	c.t.Helper()
	got, result := c.replay()
	if !slices.Equal(got, want) {
		c.t.Errorf("the events are\n%s", strings.Join(got, "\n"))
	}
	return result
}

func TestChangesOfNodesBecomeEvents(t *testing.T) {
	c := newCluster(t, steady(2*minute+time.Second, time.Hour))
	c.nodes = append(c.nodes, node("early", "RUNNING", 8192), node("g1", "RUNNING", 8192, "gpu"))
	set := func(at time.Duration, index int, to map[string]any) {
		c.changes[at*minute] = func() { c.nodes = slices.Replace(c.nodes, index, min(index+1, len(c.nodes)), to) }
	}
	set(1, 2, node("early", "LOST", 8192)) // before the trace begins
	set(5, 1, node("n2", "UNHEALTHY", 65536))
	set(10, 1, node("n2", "RUNNING", 32768))
	set(15, 4, node("n3", "RUNNING", 16384, "gpu"))
	set(20, 4, node("n3", "RUNNING", 16384))
	set(25, 4, node("n3", "DECOMMISSIONING", 2048))
	set(30, 4, node("n3", "DECOMMISSIONED", 0))
	set(35, 4, node("n3", "RUNNING", 16384))
	set(40, 4, node("n3", "RUNNING", 16384, "unused"))
	c.collectUntil(65 * minute)
	result := c.hasEvents("5 node-shutdown n2", "10 node-up n2", "10 node-resize n2 memory=32768MiB vcores=16",
		"15 node-add n3 like=g1 memory=16384MiB vcores=16 rack=/r1", "20 node-label n3", "25 decommission n3 never",
		"30 node-shutdown n3", "35 recommission n3", "35 node-up n3")
	contains(t, c.warnings, `partition "unused"`)
	if last := result.Sizes[len(result.Sizes)-1]; last.ActiveNodes != 4 || last.Active.Memory != 65536+32768+8192+16384 {
		t.Errorf("the run ends with %+v", last)
	}
}

func TestAFailoverIsNoChangeOfNodes(t *testing.T) {
	c := newCluster(t, steady(time.Second, 20*minute))
	all := c.nodes
	c.changes[4*minute] = func() { c.nodes = nil }
	c.changes[5*minute] = func() { c.nodes = all[:1] }
	c.changes[6*minute] = func() { c.nodes = all }
	// What is used and what is free were read on either side of a grant.
	c.changes[11*minute] = func() { c.nodes = []map[string]any{all[0], node("n2", "RUNNING", 64512)} }
	c.changes[12*minute] = func() { c.nodes = all }
	c.collectUntil(21 * minute)
	c.hasEvents()
}

func TestFairQueuesWithoutNodesAreNoChangeOfSettings(t *testing.T) {
	page := func(clusterMB int) string {
		return fmt.Sprintf(`{"type":"fairScheduler","rootQueue":{"queueName":"root","maxApps":9,"clusterResources":{"memory":%[1]d},"maxResources":{"memory":%[1]d},
			"childQueues":[{"queueName":"root.a","maxApps":9,"steadyFairResources":{"memory":%[1]d}},{"queueName":"root.b","maxApps":9}]}}`, clusterMB)
	}
	c := newCluster(t, steady(time.Second, 20*minute))
	c.scheduler = page(131072)
	c.changes[4*minute] = func() { c.scheduler = page(0) }
	c.changes[6*minute] = func() { c.scheduler = page(131072) }
	c.collectUntil(21 * minute)
	c.hasEvents()
}

func TestANodeManagerOnANewPortIsTheSameNode(t *testing.T) {
	c := newCluster(t, steady(time.Second, 20*minute))
	c.changes[4*minute] = func() { c.nodes[1]["state"] = "SHUTDOWN" }
	c.changes[9*minute] = func() {
		c.nodes = append(c.nodes, node("n2", "RUNNING", 65536))
		c.nodes[2]["id"] = "n2:1234"
	}
	c.collectUntil(21 * minute)
	c.hasEvents("4 node-shutdown n2", "9 node-up n2")
}

func TestChangesOfQueuesBecomeRefreshesThatARunAccepts(t *testing.T) {
	late := steady(19*minute+time.Second, 2*minute) // in a new queue, before the settings are next read
	late.queue = "c"
	c := newCluster(t, steady(time.Second, 30*minute), late)
	c.changes[4*minute] = func() { c.queues["root.a.state"] = "STOPPED" }
	c.changes[9*minute] = func() { c.refused["conf"] = http.StatusForbidden } // which is no change
	c.changes[11*minute] = func() { c.refused["conf"] = 0 }
	c.changes[19*minute] = func() {
		c.queues = map[string]string{"root.queues": "a,c", "root.a.capacity": "30", "root.c.capacity": "70"}
	}
	c.jobs = append(c.jobs, steady(25*minute+time.Second, minute))
	c.collectUntil(31 * minute)
	result := c.hasEvents("5 refresh-queues 2024-03-01T095500Z", "19 refresh-queues 2024-03-01T100900Z-stop", "19 refresh-queues 2024-03-01T100900Z")
	for _, app := range result.Apps {
		if app.State != results.Finished {
			t.Errorf("%s: %s %s", app.ID, app.State, app.Diagnostics)
		}
	}
	if len(c.warnings) != 1 {
		t.Errorf("%q", c.warnings)
	}
}
