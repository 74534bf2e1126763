package rmapi_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"yarnsim/config"
	"yarnsim/internal/files/testfiles"
	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/model"
	"yarnsim/sim"
)

const faults = `
timeline:
  - {at: 20s, action: node-shutdown, target: worker-3, lasts: 30s}
  - {at: 70s, action: am-crash, target: load}
  - {at: 120s, action: move-app, target: load, value: root.teams.bi}
  - {at: 150s, action: decommission, target: worker-2}
`

const labelled = `
scheduler: capacity
node_groups:
  - {name: worker, count: 2, memory: 8GiB, vcores: 8}
  - {name: big, count: 2, memory: 16GiB, vcores: 8, label: gpu}
properties:
  yarn.node-labels.enabled: true
  yarn.scheduler.capacity.root.queues: etl,ml
  yarn.scheduler.capacity.root.etl.capacity: 60
  yarn.scheduler.capacity.root.ml.capacity: 40
  yarn.scheduler.capacity.root.accessible-node-labels.gpu.capacity: 100
  yarn.scheduler.capacity.root.ml.accessible-node-labels: gpu
  yarn.scheduler.capacity.root.ml.accessible-node-labels.gpu.capacity: 100
`

const labelledTrace = `app_id,queue,submit_ms,label,count,duration_ms,memory_mb
train,ml,0,gpu,12,60000,4096
load,etl,0,,12,60000,2048
`

func TestEveryPageAgreesWithTheSimulatorAtEveryMoment(t *testing.T) {
	under := func(scheduler string) string {
		return "scheduler: " + scheduler + "\nnode_groups: [{name: worker, count: 3, memory: 8GiB, vcores: 8}]\n"
	}
	for name, run := range map[string][2]string{
		"capacity": {busyCluster, busyTrace},
		"faults":   {busyCluster + faults, busyTrace},
		"fair":     {under("fair"), busyTrace},
		"fifo":     {under("fifo"), busyTrace},
		"restart":  {busyCluster + "  yarn.resourcemanager.recovery.enabled: true\ntimeline: [{at: 95s, action: rm-restart}]", busyTrace},
		"custom":   {under("shortest-work"), busyTrace},
		"labels":   {labelled + "timeline: [{at: 30s, action: node-label, target: big-2}]", labelledTrace},
	} {
		t.Run(name, func(t *testing.T) { checkAgreement(t, play(t, run[0], run[1]), 40) })
	}
	for _, name := range []string{"booking", "federation", "launcher-burst", "one-per-node", "rack-loss", "rm-failover", "spot", "stuck-jobs"} {
		t.Run(name, func(t *testing.T) {
			dir := filepath.Join(testfiles.Root(), "examples", name)
			in := must(config.ReadScenario(filepath.Join(dir, "scenario.yaml")))
			checkAgreement(t, simulate(t, in, string(must(os.ReadFile(filepath.Join(dir, "trace.csv")))), "csv").open(), 12)
		})
	}
}

func checkAgreement(t *testing.T, r *rig, moments sim.Time) {
	end := r.result.Summary.End
	for i := moments; i >= 0 && !t.Failed(); i-- { // backwards, since the moment may jump either way
		at := end * i / moments / sim.Second * sim.Second
		checkMoment(t, r, at)
		if t.Failed() {
			t.Logf("at %d ms", at)
		}
	}
	apps := r.get(end, api+"/apps").items("apps/app")
	var memorySeconds, want int64
	for _, app := range apps {
		memorySeconds += app.int("memorySeconds")
	}
	for _, app := range r.result.Apps {
		want += app.MemoryMBMs / 1000
	}
	if memorySeconds != want {
		t.Errorf("the applications have held %d MB s in the end, and the apps table has %d", memorySeconds, want)
	}
}

func checkMoment(t *testing.T, r *rig, at sim.Time) {
	truth := r.truth.at(at)
	equal := func(what string, got, want int64) {
		t.Helper()
		if got != want {
			t.Errorf("%s: got %d, want %d", what, got, want)
		}
	}
	usageOf := func(path string) (sum model.Usage) {
		for id, usage := range truth.usage {
			if queuepath.Within(truth.queues[id].Path, path) {
				sum = model.Usage{Used: sum.Used.Plus(usage.Used), Pending: sum.Pending.Plus(usage.Pending), Reserved: sum.Reserved.Plus(usage.Reserved)}
			}
		}
		return sum
	}

	beans, samples := r.get(at, "/jmx").items("beans"), samplesOf(r.text(at, "/metrics", ""))
	record := "QueueMetrics"
	if r.result.Summary.Scheduler == "capacity" {
		record = "PartitionQueueMetrics"
	}
	sums := map[string]int64{}
	for _, bean := range beans {
		if !strings.HasPrefix(bean.at("modelerType").String(), record) {
			continue
		}
		for _, name := range []string{"AllocatedMB", "AllocatedVCores", "PendingMB", "PendingVCores", "ReservedMB", "PendingContainers"} {
			sums[bean.at("tag.Queue").String()+" "+name] += bean.int(name)
		}
	}
	for _, q := range truth.queues {
		want := usageOf(q.Path)
		equal(q.Path+" allocated", sums[q.Path+" AllocatedMB"], want.Used.Memory)
		equal(q.Path+" allocated vcores", sums[q.Path+" AllocatedVCores"], want.Used.VCores)
		equal(q.Path+" pending", sums[q.Path+" PendingMB"], want.Pending.Memory)
		equal(q.Path+" pending vcores", sums[q.Path+" PendingVCores"], want.Pending.VCores)
		equal(q.Path+" reserved", sums[q.Path+" ReservedMB"], want.Reserved.Memory)
	}

	var held, asked, askedContainers int64
	states := map[string]int64{}
	apps := r.get(at, api+"/apps").items("apps/app")
	for _, app := range apps {
		held += max(0, app.int("allocatedMB"))
		states[app.at("state").String()]++
		for _, request := range app.items("resourceRequests") {
			asked += request.int("numContainers") * request.int("capability/memory")
			askedContainers += request.int("numContainers")
		}
	}
	equal("held by applications", held, usageOf("root").Used.Memory)
	equal("asked for by applications", asked, usageOf("root").Pending.Memory)
	equal("containers asked for", askedContainers, sums["root PendingContainers"])

	var onNodes, onDefaultNodes, offered, defaultOffered, wantOffered int64
	for _, node := range r.get(at, api+"/nodes").items("nodes/node") {
		onNodes += node.int("usedMemoryMB")
		size := int64(0)
		if node.at("usedResource").value != nil {
			size = node.int("totalResource/memory")
		}
		offered += size
		if node.at("nodeLabels").value == nil {
			onDefaultNodes += node.int("usedMemoryMB")
			defaultOffered += size
		}
	}
	for _, node := range truth.nodes {
		if node.Active {
			wantOffered += node.Capacity.Memory
		}
	}
	equal("held on nodes", onNodes, held)
	equal("offered by nodes", offered, wantOffered)

	metrics := r.get(at, api+"/metrics").at("clusterMetrics")
	equal("totalMB", metrics.int("totalMB"), defaultOffered)
	equal("allocatedMB", metrics.int("allocatedMB"), onDefaultNodes)
	equal("appsSubmitted", metrics.int("appsSubmitted"), int64(len(apps)))
	equal("appsRunning", metrics.int("appsRunning"), states["RUNNING"])
	equal("appsPending", metrics.int("appsPending"), states["ACCEPTED"])
	for _, item := range r.get(at, api+"/appstatistics").items("appStatInfo/statItem") {
		equal("statistics of "+item.at("state").String(), item.int("count"), states[item.at("state").String()])
	}
	for sample, field := range map[string]string{"allocated_mb": "allocatedMB", "pending_mb": "pendingMB", "available_mb": "availableMB", "apps_completed": "appsCompleted"} {
		equal(sample, must(strconv.ParseInt(samples["queue_metrics_"+sample+`{queue="root",context="yarn",hostname="yarnsim"}`], 10, 64)), metrics.int(field))
	}

	queues := queuesOf(r.get(at, api+"/scheduler"))
	// The API shows no outage of the ResourceManager, and knows a plan's guarantees only as means.
	if truth.queues[0].Maximum.Memory == offered && r.result.Summary.Scheduler != "fifo" && len(r.result.Summary.Reservations) == 0 {
		checkGuarantees(t, queues, truth)
	}
	for path, q := range queues {
		if q.at("usedResources").value != nil {
			equal(path+" on the page", q.int("usedResources/memory"), usageOf(path).Used.Memory)
		} else if q.at("resources").value != nil {
			var used int64
			for _, partition := range q.items("resources/resourceUsagesByPartition") {
				used += partition.int("used/memory")
			}
			equal(path+" on the page", used, usageOf(path).Used.Memory+usageOf(path).Reserved.Memory)
		}
	}
}

func checkGuarantees(t *testing.T, queues map[string]tree, truth *state) {
	const rounding = 2
	for _, want := range truth.queues {
		var got int64
		for _, partition := range queues[want.Path].items("capacities/queueCapacitiesByPartition") {
			got += partition.int("effectiveMinResource/memory")
		}
		if queues[want.Path].at("steadyFairResources").value != nil {
			got = queues[want.Path].int("steadyFairResources/memory")
		}
		if want.Path != "root" && max(got-want.Guarantee.Memory, want.Guarantee.Memory-got) > rounding {
			t.Errorf("%s is guaranteed %d MB, want %d", want.Path, got, want.Guarantee.Memory)
		}
	}
}

// samplesOf returns the values of a page for Prometheus, by their names with labels.
func samplesOf(page string) map[string]string {
	samples := map[string]string{}
	for line := range strings.Lines(page) {
		if cut := strings.LastIndexByte(line, ' '); !strings.HasPrefix(line, "#") {
			samples[line[:cut]] = strings.TrimSpace(line[cut:])
		}
	}
	return samples
}

func TestFiftyClientsAtOnceEachGetTheirOwnMoment(t *testing.T) {
	r := play(t, busyCluster+faults, busyTrace)
	pages := []string{api + "/scheduler", api + "/apps", api + "/nodes", "/jmx", "/metrics"}
	question := func(i int) string {
		return r.ask(sim.Time(i)*5*sim.Second, "GET", pages[i%len(pages)], "").Body.String()
	}
	together := make([]string, 50)
	var clients sync.WaitGroup
	for i := range together {
		clients.Go(func() { together[i] = question(i) })
	}
	clients.Wait()
	for i, got := range together {
		if got != question(i) {
			t.Errorf("client %d got another reply than it gets alone", i)
		}
	}
}
