package yarnsim_test

import (
	"math"
	"testing"

	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/sim"
	"yarnsim/traces/source"
)

// slack is what heartbeats and launches may add to a part that is worked out by hand.
const slack = 15 * sim.Second

func lengthOf(parts []results.PartTotal, kind model.Kind, setting string) (sum sim.Time) {
	for _, part := range parts {
		if part.Kind == kind && (setting == "" || part.Setting == setting) {
			sum += part.Length
		}
	}
	return sum
}

func requireNear(t *testing.T, what string, got, want sim.Time) {
	t.Helper()
	if got < want-slack || got > want+slack {
		t.Errorf("%s is %d ms, want about %d", what, got, want)
	}
}

func appNamed(t *testing.T, r *results.Result, id string) *results.App {
	t.Helper()
	apps, err := r.Find(id)
	if err != nil {
		t.Fatal(err)
	}
	return apps[0]
}

func TestTimeGoesToThePartThatHolds(t *testing.T) {
	const (
		columns = "app_id,submit_ms,app_type,count,duration_ms,memory_mb,"
		large   = "nodes: 4\n"
	)
	for name, c := range map[string]struct {
		trace, scenario string
		kind            model.Kind
		setting         string
		want            sim.Time
	}{
		"three waves wait for the first two": {
			columns + "cpu_ms\na,0,generic,6,600000,4096,\n", "nodes: 1\nnode_memory: 9GiB\n", model.Waiting, "", 20 * sim.Minute},
		"Spark's executors": {
			columns + "conf.spark.executor.instances\na,0,spark,6,600000,2048,2\n", large, model.HeldBack, "spark.executor.instances", 20 * sim.Minute},
		"Spark's maximum": {
			columns + "conf.spark.dynamicAllocation.enabled,conf.spark.dynamicAllocation.maxExecutors\na,0,spark,6,600000,2048,true,3\n", large,
			model.HeldBack, "spark.dynamicAllocation.maxExecutors", 10 * sim.Minute},
		"Spark's ramp-up": {
			columns + "conf.spark.dynamicAllocation.enabled,conf.spark.dynamicAllocation.schedulerBacklogTimeout\na,0,spark,7,600000,2048,true,60s\n", large,
			model.HeldBack, "spark.dynamicAllocation.schedulerBacklogTimeout", 2 * sim.Minute},
		"executors that no task needs are not waited for": {
			columns + "conf.spark.executor.instances,conf.spark.scheduler.minRegisteredResourcesRatio\na,0,spark,1,600000,4096,9,0.1\n", "nodes: 1\nnode_memory: 9GiB\n",
			model.Waiting, "", 0},
		"MapReduce's limit": {
			columns + "conf.mapreduce.job.running.map.limit\na,0,mapreduce,6,600000,1024,3\n", large, model.HeldBack, "mapreduce.job.running.map.limit", 10 * sim.Minute},
		"Tez's limit": {
			columns + "conf.tez.am.vertex.max-task-concurrency\na,0,tez,6,600000,1024,2\n", large, model.HeldBack, "tez.am.vertex.max-task-concurrency", 20 * sim.Minute},
		"a slow launch": {
			columns + "conf.yarnsim.container.launch-ms\na,0,generic,1,600000,1024,120000\n", large, model.Launching, "", 2 * sim.Minute},
		"eight tasks on two cores": {
			columns + "cpu_ms\na,0,generic,8,60000,1024,60000\n", "scheduler: fifo\nnode_groups: [{name: n, memory: 16GiB, vcores: 16, cores: 2}]\n", model.Crowding, "", 3 * sim.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			r := mustRunText(t, c.trace, c.scenario, source.Spec{})
			a := &r.Apps[0]
			parts := r.Workflows().OwnParts(a, results.Always)
			requireNear(t, "the part", lengthOf(parts, c.kind, c.setting), c.want)
			var all sim.Time
			for _, part := range parts {
				all += part.Length
			}
			if all != a.Finished-a.Submitted {
				t.Errorf("the parts add up to %d ms of %d", all, a.Finished-a.Submitted)
			}
		})
	}
}

func TestAFaultCostsItsSilenceAndTheWorkThatIsDoneAgain(t *testing.T) {
	r := mustRunText(t, "app_id,submit_ms,count,duration_ms,memory_mb\na,0,1,1200000,4096\n", `
node_groups: [{name: master, memory: 1GiB, vcores: 1}, {name: n, count: 2, memory: 4GiB, vcores: 1}]
timeline: [{at: 5m, action: node-down, target: n-1}]
`, source.Spec{})
	if len(r.Summary.Incidents) != 1 {
		t.Fatalf("the incidents are %+v", r.Summary.Incidents)
	}
	incident, parts := r.Summary.Incidents[0], r.Workflows().OwnParts(&r.Apps[0], results.Always)
	if incident.Struck != 5*sim.Minute || incident.Noticed < 15*sim.Minute || incident.Nodes != 1 || incident.Containers != 1 || incident.Apps[0] != "a" {
		t.Errorf("the incident is %+v", incident)
	}
	requireNear(t, "the silence", lengthOf(parts, model.Unnoticed, ""), incident.Noticed-incident.Struck)
	requireNear(t, "the work done again", lengthOf(parts, model.Redone, ""), 5*sim.Minute)
	requireNear(t, "its own work", lengthOf(parts, model.Working, ""), 20*sim.Minute)
}

// An idle notebook holds 24 GiB and a busy job 8 GiB, until the job ends at 30m. The load's 8 GiB then fit, and the report follows it.
const (
	heldTrace = `app_id,submit_ms,app_type,user,after_apps,stage,after,delay_ms,count,duration_ms,memory_mb,conf.spark.executor.instances
notebook,0,spark,ann,,first,,,3,1000,8192,3
notebook,,,,,second,first,7200000,3,1000,8192,
busy,0,generic,ben,,main,,,1,1800000,8192,
load,600000,generic,etl,,main,,,1,600000,8192,
report,600000,generic,etl,load,main,,,1,60000,8192,
`
	heldScenario = "nodes: 1\nnode_memory: 36GiB\n"
)

func TestHoldersAreThoseWhoHeldTheRoomDuringTheWait(t *testing.T) {
	r := mustRunText(t, heldTrace, heldScenario, source.Spec{})
	// The report never waits, so its holders are those of its upstream.
	holders := r.Holders(r.Workflows().Behind([]*results.App{appNamed(t, r, "report")}, results.Always))
	requireNear(t, "the wait", holders.Waited, 20*sim.Minute)
	if len(holders.Apps) != 2 {
		t.Fatalf("the holders are %+v", holders.Apps)
	}
	for i, want := range []results.Holder{{ID: "notebook", Share: 25.0 / 35, Idle: 24.0 / 25}, {ID: "busy", Share: 9.0 / 35}} {
		if got := holders.Apps[i]; got.ID != want.ID || math.Abs(got.Share-want.Share) > 0.01 || math.Abs(got.Idle-want.Idle) > 0.02 {
			t.Errorf("holder %d is %+v, want %+v", i, got, want)
		}
	}
	parts := r.Workflows().OwnParts(appNamed(t, r, "report"), results.Always)
	requireNear(t, "the report's wait for its upstream", lengthOf(parts, model.Upstream, ""), 30*sim.Minute)
}

func TestAPeriodHasOnlyItsOwnTime(t *testing.T) {
	r := mustRunText(t, heldTrace, heldScenario, source.Spec{})
	load := appNamed(t, r, "load")
	for period, want := range map[results.Period]sim.Time{
		{From: 15 * sim.Minute, To: 20 * sim.Minute}: 5 * sim.Minute,
		{From: 25 * sim.Minute, To: sim.Hour}:        5 * sim.Minute,
		{From: 35 * sim.Minute, To: sim.Hour}:        0,
	} {
		requireNear(t, "the wait", lengthOf(r.Workflows().OwnParts(load, period), model.Waiting, ""), want)
	}
}

func TestAUsersAMLimitIsHeldByThatUserAlone(t *testing.T) {
	r := mustRunText(t, `app_id,submit_ms,user,am_memory_mb,count,duration_ms,memory_mb
bob,0,bob,8192,1,3600000,1024
ann1,10000,ann,4096,1,600000,1024
ann2,20000,ann,4096,1,600000,1024
`, `
nodes: 2
properties:
  yarn.scheduler.capacity.maximum-am-resource-percent: 0.5
  yarn.scheduler.capacity.root.default.user-limit-factor: 0.1
`, source.Spec{})
	holders := r.Holders(results.Stretches([]*results.App{appNamed(t, r, "ann2")}, results.Always)).Apps
	if len(holders) != 1 || holders[0].ID != "ann1" {
		t.Errorf("the holders are %+v", holders)
	}
}
