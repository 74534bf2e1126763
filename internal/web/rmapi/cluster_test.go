package rmapi_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"yarnsim/internal/files/testfiles"
	"yarnsim/internal/web/rmapi"
	"yarnsim/sim"
)

const longTrace = "app_id,queue,submit_ms,count,duration_ms,memory_mb\nlong,etl,0,12,3000000,2048\n"

func TestNodesGoThroughHadoopsStates(t *testing.T) {
	r := play(t, `
node_groups: [{name: w, count: 5, memory: 8GiB, vcores: 8}]
timeline:
  - {at: 1m, action: node-down, target: w-1}
  - {at: 1m, action: node-shutdown, target: w-2, lasts: 20m}
  - {at: 1m, action: node-unhealthy, target: w-3}
  - {at: 1m, action: decommission, target: w-4, value: 20m}
  - {at: 25m, action: node-add, target: extra}
`, longTrace)
	for at, want := range map[sim.Time]string{
		30 * sim.Second: "RUNNING RUNNING RUNNING RUNNING RUNNING",
		2 * sim.Minute:  "RUNNING SHUTDOWN RUNNING DECOMMISSIONING RUNNING", // the first and the third have yet to be noticed
		15 * sim.Minute: "LOST SHUTDOWN UNHEALTHY DECOMMISSIONING RUNNING",
		26 * sim.Minute: "LOST RUNNING UNHEALTHY DECOMMISSIONED RUNNING RUNNING",
	} {
		if got := r.get(at, api+"/nodes").column("nodes/node", "state"); got != want {
			t.Errorf("at %d: got %s, want %s", at, got, want)
		}
	}
	const at = 26 * sim.Minute
	if got := r.get(at, api+"/nodes?states=lost,DECOMMISSIONED").column("nodes/node", "id"); got != "w-1:8041 w-4:8041" {
		t.Errorf("got %s", got)
	}
	expect(t, r.get(at, api+"/nodes/w-1:8041").at("node"), "nodeHTTPAddress=", "availMemoryMB=0", "numContainers=0")
	expect(t, r.get(at, api+"/metrics").at("clusterMetrics"),
		"totalNodes=6", "activeNodes=3", "lostNodes=1", "unhealthyNodes=1", "decommissionedNodes=1", "totalMB=24576")
}

func TestCapacityShowsItsSettingsAndWhatIsUsedOfThem(t *testing.T) {
	r := play(t, busyCluster, busyTrace)
	queues := queuesOf(r.get(10*sim.Second, api+"/scheduler"))
	expect(t, queues["root.teams.adhoc"], "absoluteCapacity=42.0", "maxCapacity=90.0", "numApplications=0", "preemptionDisabled=false", "maxApplications=4200")
	expect(t, queues["root.teams"], "capacity=70.0", "queueType=parent", "type=<nil>")
	expect(t, queues["root.etl"], "type=capacitySchedulerLeafQueueInfo", "capacity=30.000002", "minEffectiveCapacity/memory=7372", "userLimitFactor=4.0",
		"numActiveApplications=1", "users/user/0/username=ann", "usedAMResource/memory=1024")
}

func TestLabelsHaveTheirOwnPartition(t *testing.T) {
	r := play(t, labelled, labelledTrace)
	const at = 30 * sim.Second
	expect(t, r.get(at, api+"/get-node-labels"), "nodeLabelInfo/name=gpu", "nodeLabelInfo/exclusivity=true")
	expect(t, r.get(at, api+"/metrics").at("clusterMetrics"), "totalMB=16384", "totalClusterResourcesAcrossPartition/memory=49152")
	expect(t, r.get(at, api+"/apps").at("apps/app"), "0/appNodeLabelExpression=gpu", "0/resourceRequests/0/nodeLabelExpression=gpu", "1/appNodeLabelExpression=<nil>")
	expect(t, queuesOf(r.get(at, api+"/scheduler"))["root.ml"].at("capacities/queueCapacitiesByPartition/1"),
		"partitionName=gpu", "capacity=100.0", "absoluteUsedCapacity=100.0", "effectiveMinResource/memory=32768")
}

func TestARefreshChangesTheQueuesFromItsMomentOn(t *testing.T) {
	property := func(name, value string) string {
		return "<property><name>yarn.scheduler.capacity.root." + name + "</name><value>" + value + "</value></property>"
	}
	file := func(properties ...string) string {
		return "<configuration>" + strings.Join(properties, "") + "</configuration>"
	}
	before, after := t.TempDir(), t.TempDir()
	writeFile(t, filepath.Join(before, "capacity-scheduler.xml"), file(property("queues", "etl,bi"), property("etl.capacity", "75"), property("bi.capacity", "25")))
	writeFile(t, filepath.Join(after, "capacity-scheduler.xml"),
		file(property("queues", "etl,bi,ml"), property("etl.capacity", "50"), property("bi.capacity", "25"), property("ml.capacity", "25")))
	r := play(t, "nodes: 4\nnode_memory: 16GiB\nconf: "+before+"\ntimeline: [{at: 603s, action: refresh-queues, target: "+after+"}]", longTrace)
	early, late := queuesOf(r.get(603*sim.Second-1, api+"/scheduler")), queuesOf(r.get(603*sim.Second, api+"/scheduler"))
	expect(t, early["root.etl"], "capacity=75.0")
	expect(t, early["root.ml"], "capacity=<nil>")
	expect(t, late["root.etl"], "capacity=50.0")
	expect(t, late["root.ml"], "capacity=25.0")
}

const fairCluster = "scheduler: fair\nnodes: 3\nnode_memory: 8GiB\nnode_vcores: 8\nconf: .\n"

const fairFile = `<allocations>
<queue name="etl"><weight>3</weight><maxResources>20480 mb, 20 vcores</maxResources><maxRunningApps>5</maxRunningApps></queue>
<queue name="adhoc"><minResources>1024 mb, 1 vcores</minResources><schedulingPolicy>fifo</schedulingPolicy></queue>
</allocations>`

func TestFairShowsItsFileAndAQueueOnlyOnceItIsMade(t *testing.T) {
	r := play(t, fairCluster, busyTrace, "fair-scheduler.xml", fairFile)
	queues := queuesOf(r.get(20*sim.Second, api+"/scheduler"))
	expect(t, queues["root.etl"], "maxApps=5", "maxResources/memory=20480", "demandResources/memory=20480", "steadyFairResources/memory=18432", "numActiveApps=1")
	expect(t, queues["root.adhoc"], "minResources/memory=1024", "schedulingPolicy=FIFO", "type=fairSchedulerLeafQueueInfo")
	expect(t, queuesOf(r.get(60*sim.Second-1, api+"/scheduler"))["root.bi"], "queueName=<nil>")
	expect(t, queuesOf(r.get(60*sim.Second, api+"/scheduler"))["root.bi"], "queueName=root.bi")
}

func TestFIFOHasItsOwnPage(t *testing.T) {
	r := play(t, "scheduler: fifo\nnodes: 4\nnode_memory: 25GiB", longTrace)
	expect(t, r.get(sim.Minute, api+"/scheduler").at("scheduler/schedulerInfo"),
		"type=fifoScheduler", "usedCapacity=0.25", "numNodes=4", "usedNodeCapacity=25600", "availNodeCapacity=76800", "numContainers=13")
}

func TestAFederationIsOneClusterThatNamesItsParts(t *testing.T) {
	r := play(t, `
node_groups:
  - {name: a, count: 1, subcluster: east, memory: 32GiB, vcores: 16}
  - {name: b, count: 1, subcluster: west, memory: 32GiB, vcores: 16}
properties: {yarn.federation.enabled: true}
`, longTrace)
	if got := r.get(sim.Minute, api+"/nodes").column("nodes/node", "subClusterId"); got != "east west" {
		t.Errorf("got %s", got)
	}
	expect(t, r.get(sim.Minute, api+"/apps"), "apps/app/0/rmClusterId="+r.result.Apps[0].SubCluster)
	expect(t, r.get(sim.Minute, api+"/metrics"), "clusterMetrics/totalMB=65536")
}

func TestOpportunisticContainersAreCountedApart(t *testing.T) {
	r := play(t, `
node_groups: [{name: w, count: 1, memory: 8GiB, vcores: 8}]
properties:
  yarn.resourcemanager.opportunistic-container-allocation.enabled: true
  yarn.nodemanager.opportunistic-containers-max-queue-length: 5
`, "app_id,submit_ms,count,duration_ms,memory_mb,execution_type\na,0,5,60000,2048,opportunistic\n")
	expect(t, r.get(30*sim.Second, api+"/nodes").at("nodes/node/0"),
		"numContainers=1", "usedMemoryMB=1024", "numRunningOpportContainers=3", "usedMemoryOpportGB=6", "numQueuedContainers=2")
}

func TestAResultOfVersion1IsServedWithWhatItHas(t *testing.T) {
	for _, specimen := range []string{"format1-csv", "format1-parquet"} {
		r := (&rig{t: t, dir: filepath.Join(testfiles.Root(), "results", "testdata", specimen)}).open()
		expect(t, r.get(55*sim.Second, api+"/apps").at("apps/app"), "0/state=FINISHED", "0/memorySeconds=204800", "1/state=ACCEPTED", "1/name==cmd()")
		expect(t, r.get(55*sim.Second, api+"/metrics").at("clusterMetrics"), "totalMB=10240", "pendingMB=2048", "activeNodes=1")
		expect(t, r.get(70*sim.Second, api+"/nodes").at("nodes/node/0"), "id=n1:8041", "usedMemoryMB=2048", "availMemoryMB=8192")
		expect(t, queuesOf(r.get(70*sim.Second, api+"/scheduler"))["root.etl"], "resourcesUsed/memory=2048")
	}
}

func TestOpeningStopsWhenCancelledAndNamesWhatIsMissing(t *testing.T) {
	r := play(t, busyCluster, busyTrace)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := rmapi.Open(ctx, r.dir); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if err := os.Remove(filepath.Join(r.dir, "containers.parquet")); err != nil {
		t.Fatal(err)
	}
	if _, err := rmapi.Open(t.Context(), r.dir); err == nil || !strings.Contains(err.Error(), "has no containers table") {
		t.Errorf("got %v", err)
	}
}
