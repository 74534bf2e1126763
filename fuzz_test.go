package yarnsim_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/internal/commands/anonymize"
	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/reports"
	"yarnsim/results"
	"yarnsim/traces"
)

// The parsers inside the actors and the policies get their text only in a run, so these targets play a short one.

const fuzzTrace = `app_id,submit_ms,app_type,queue,user,tags,stage,count,duration_ms,memory_mb
a,0,generic,a,ann,workflowid:w,main,9,4000,2048
b,1000,mapreduce,b,bob,,map,3,2000,1024
b,,,,,,reduce,1,2000,1024
c,2000,spark,root.c.bob,bob,,main,4,1000,2048
d,3000,tez,a,cy,,main,2,1000,1024
`

// playOrRefuse requires that the inputs are refused, or give a run that keeps its invariants and can be shown and shared.
func playOrRefuse(t *testing.T, in config.Inputs, trace string) {
	t.Helper()
	workload, _, err := traces.Read("trace.csv", strings.NewReader(trace))
	if err != nil || len(workload.Apps) > 20 {
		return
	}
	in.Until, in.CheckInvariants = 20_000, true
	scenario, err := in.Resolve(workload)
	if err != nil || len(scenario.Nodes) > 50 {
		return
	}
	// A valid input may ask for a great deal of work, and the fuzzer takes ten seconds for a hang.
	ctx, stop := context.WithTimeout(t.Context(), time.Second)
	defer stop()
	result, err := yarnsim.Run(ctx, scenario, workload, yarnsim.Options{})
	if err == nil {
		reports.Summary(&result.Summary)
		reports.Explain(reports.Examine(result, results.Always))
		if _, err = anonymize.New(ctx, workload, &scenario.Scenario); err != nil && !errors.Is(err, context.DeadlineExceeded) {
			t.Fatal(err)
		}
	} else if strings.Contains(err.Error(), "a bug stopped") || strings.Contains(err.Error(), "an invariant is broken") {
		t.Fatal(err)
	}
}

// withProperties reads lines of key=value, in which ~ stands for the Capacity scheduler's prefix.
func withProperties(scheduler, lines string) config.Inputs {
	in := config.Inputs{Scheduler: scheduler, Nodes: 2, NodeMemory: 8192, NodeVCores: 4, Properties: map[string]string{}}
	for line := range strings.SplitSeq(strings.ReplaceAll(lines, "~", "yarn.scheduler.capacity."), "\n") {
		key, value, _ := strings.Cut(line, "=")
		in.Properties[key] = value
	}
	return in
}

func FuzzCapacitySettings(f *testing.F) {
	for _, seed := range []string{
		"~root.a.capacity=60\n~root.b.capacity=40\n~root.a.maximum-capacity=70\n~root.a.user-settings.ann.weight=1.5\n~root.b.ordering-policy=fair",
		"~root.a.capacity=2w\n~root.c.capacity=1w\n~root.b.capacity=1w\n~root.c.auto-queue-creation-v2.enabled=true\n~root.c.auto-queue-creation-v2.leaf-template.capacity=3w",
		"~root.a.capacity=[memory=4Gi,vcores=2]\n~root.b.capacity=[memory=2048,vcores=1]\n~root.a.maximum-allocation=memory-mb=4096,vcores=2",
		"~legacy-queue-mode.enabled=false\n~root.a.capacity=[memory=50%,vcores=2w]\n~root.b.capacity=[memory=1024,vcores=10%]",
		"~root.c.capacity=100\n~root.c.auto-create-child-queue.enabled=true\n~root.c.leaf-queue-template.capacity=20\n~queue-mappings=u:%user:c.%user,g:eng:a\nhadoop.user.group.static.mapping.overrides=ann=eng,x;bob=y",
		"~root.a.capacity=100\n~mapping-rule-format=json\n" + `~mapping-rule-json={"rules":[{"type":"user","matches":"*","policy":"custom","customPlacement":"root.%primary_group","fallbackResult":"placeDefault"}]}`,
		"~root.a.capacity=100\nyarn.acl.enable=true\n~root.acl_submit_applications=ann eng\nyarn.cluster.max-application-priority=5\n~root.a.acl_application_max_priority=[user=ann max_priority=3 default_priority=1]\n~workflow-priority-mappings=w:root.a:2",
		"~root.a.capacity=100\n~root.a.accessible-node-labels=x\n~root.accessible-node-labels.x.capacity=100\n~root.a.accessible-node-labels.x.capacity=100\nyarn.resourcemanager.scheduler.monitor.enable=true",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, lines string) {
		playOrRefuse(t, withProperties("capacity", "~root.queues=a,b,c\n"+lines), fuzzTrace)
	})
}

func FuzzFairFile(f *testing.F) {
	f.Add(`<queue name="a"><weight>2.5</weight><minResources>1024 mb, 1 vcores</minResources><maxResources>50%</maxResources><maxAMShare>0.6</maxAMShare></queue>`)
	f.Add(`<pool name="c" type="parent"><maxChildResources>vcores=2, memory-mb=4096</maxChildResources><schedulingPolicy>drf</schedulingPolicy><aclSubmitApps>bob eng</aclSubmitApps></pool>`)
	f.Add(`<user name="bob"><maxRunningApps>1</maxRunningApps></user><defaultFairSharePreemptionTimeout>1</defaultFairSharePreemptionTimeout><queueMaxAppsDefault>2</queueMaxAppsDefault>`)
	f.Add(`<queuePlacementPolicy><rule name="specified" create="false"/><rule name="nestedUserQueue"><rule name="primaryGroup"/></rule><rule name="default" queue="a"/></queuePlacementPolicy>`)
	path := filepath.Join(f.TempDir(), "fair-scheduler.xml")
	f.Fuzz(func(t *testing.T, elements string) {
		if err := os.WriteFile(path, []byte("<allocations>"+elements+"</allocations>"), 0o666); err != nil {
			t.Fatal(err)
		}
		in := withProperties("fair", "yarn.scheduler.fair.preemption=true")
		in.Conf = path
		playOrRefuse(t, in, fuzzTrace)
	})
}

// FuzzAnySetting gives a value to a setting that is picked from the catalogue.
func FuzzAnySetting(f *testing.F) {
	var keys []string
	fill := strings.NewReplacer("<queue>", "root.a", "<user>", "ann", "<label>", "x", "<type>", "vcores", "*", "capacity", "allocations/", "", "queue/", "root.a ", "user/", "user ann ")
	for _, topic := range catalog.Topics() {
		for _, entry := range topic.Entries {
			if entry.IsModelled() {
				keys = append(keys, fill.Replace(entry.Pattern))
			}
		}
	}
	for i, value := range []string{"0", "-1", "0.5", "true", "2147483647", "9223372036854775807", "1e30", "10s", "4g", "a,b"} {
		f.Add(uint16(i*len(keys)/10), i%2 == 0, value)
	}
	f.Fuzz(func(t *testing.T, key uint16, fair bool, value string) {
		in := withProperties("capacity", "yarn.resourcemanager.scheduler.monitor.enable=true\nyarn.scheduler.fair.preemption=true")
		if fair {
			in.Scheduler = "fair"
		}
		t.Log(keys[int(key)%len(keys)])
		playOrRefuse(t, in.With(keys[int(key)%len(keys)], value), fuzzTrace)
	})
}

func FuzzScenarioRun(f *testing.F) {
	const nodes = "node_groups: [{name: w, count: 2, rack: r, memory: 8GiB, vcores: 4, cost_per_hour: 1}]\n"
	for _, seed := range []string{
		"timeline: [{at: 1s, action: node-add, target: n, value: like=w-1 count=2 memory=4GiB rack=x, lasts: 5s}]",
		"timeline: [{at: 2s, action: node-resize, target: w-*, value: vcores=1 timeout=1s}, {at: 3s, action: node-slow, target: r, value: 2.5}]",
		"timeline: [{at: 4s, action: node-decommission, target: w-2, value: never}, {at: 5s, action: rm-restart, lasts: 1s}, {at: 7s, action: kill-app, target: b}]",
		"scheduler: fair\nfaults: [{action: spot-reclaim, target: w, every: 9s, value: 2s}, {action: am-crash, every: 8s, from: 1s, until: 9s}]",
		"scheduler: fifo\nautoscaling: {preset: emr, groups: [{name: w, min: 1, max: 4}]}\ntargets: ['root.a: p95(start) < 6s']\nhadoop_version: 2.7.3\nnudge: true",
	} {
		f.Add(seed)
	}
	dir := f.TempDir()
	path := filepath.Join(dir, "scenario.yaml")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(nodes+text), 0o666); err != nil {
			t.Fatal(err)
		}
		if in, err := config.ReadScenario(path); err == nil {
			playOrRefuse(t, in.WithPaths(func(string) string { return dir }), fuzzTrace)
		}
	})
}

func FuzzTraceRun(f *testing.F) {
	f.Add(fuzzTrace)
	f.Add("app_id,submit_ms,app_type,count,duration_ms,conf.spark.executor.memory,conf.spark.dynamicAllocation.enabled,conf.mapreduce.job.ubertask.enable\n" +
		"a,0,spark,5,900,2g,true,\nb,0,mapreduce,1,5,,,true\n")
	f.Add("app_id,submit_ms,app_type,stage,after,count,duration_ms,hosts,after_apps,parent_app,killed_ms,deadline_ms\n" +
		"a,0,gang,,,2,900,node-1,,,,5000\nb,0,service,,,1,5000,,a,,9000,\nc,1,,x,,1,5,,,b,,\nc,,,y,x,3,0,,,,,\n")
	f.Fuzz(func(t *testing.T, trace string) { playOrRefuse(t, withProperties("capacity", ""), trace) })
}
