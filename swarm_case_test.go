package yarnsim_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"yarnsim/sim"
)

type record = map[string]any

// A swarmCase is a tiny cluster with a workload and faults, all drawn from one seed. Each seed uses only
// some of the features, which finds more than using them all at once.
type swarmCase struct {
	*rand.Rand
	scenario, properties record
	files                map[string]string
	nodes, queues, apps  []string
	labelled             bool
}

func drawCase(seed uint64) *swarmCase {
	c := &swarmCase{Rand: sim.Stream(seed, "swarm"), properties: record{}, files: map[string]string{}, queues: []string{"root.a", "root.b", "root.p.c", "root.p.d"}}
	c.scenario = record{"seed": seed, "properties": c.properties, "check_invariants": true, "nudge": c.chance(0.3), "scheduler": pick(c, "fifo", "capacity", "capacity", "fair", "fair")}
	switch c.scenario["scheduler"] {
	case "capacity":
		c.drawCapacity()
	case "fair":
		c.drawFair()
	}
	c.drawCluster()
	c.drawSettings()
	c.drawManager()
	c.drawTrace()
	c.drawFaults()
	c.drawAutoscaling()
	if c.chance(0.3) {
		c.drawSparkPrograms()
	}
	if c.chance(0.4) {
		c.drawSharing()
	}
	if c.scenario["scheduler"] == "capacity" && c.chance(0.2) {
		c.drawMultiNode()
	}
	c.drawNodes()
	c.drawOpportunistic()
	c.drawManagerServices()
	c.drawConstraints()
	if c.chance(0.2) {
		c.drawReservations()
	}
	if c.chance(0.35) {
		c.drawOperations()
	}
	if c.chance(0.25) { // last, as it gives the ResourceManagers' faults their targets
		c.drawFederation()
	}
	return c
}

func (c *swarmCase) write(dir string) error {
	text, err := yaml.Marshal(c.scenario)
	if err != nil {
		return err
	}
	c.files["scenario.yaml"] = string(text)
	for name, text := range c.files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func pick[T any](c *swarmCase, options ...T) T { return options[c.IntN(len(options))] }

func (c *swarmCase) chance(p float64) bool { return c.Float64() < p }

// sometimes returns a cell of a trace that is mostly empty.
func (c *swarmCase) sometimes(p float64, value any) any {
	if c.chance(p) {
		return value
	}
	return ""
}

// maybe sets a property to one of the options, with some chance.
func (c *swarmCase) maybe(p float64, key string, options ...any) {
	if c.chance(p) {
		c.properties[key] = fmt.Sprint(pick(c, options...))
	}
}

// span is often a whole number of seconds, so that things meet in one millisecond.
func (c *swarmCase) span(most int) int {
	if c.chance(0.4) {
		return 1000 * (1 + c.IntN(most))
	}
	return 1 + c.IntN(1000*most)
}

func (c *swarmCase) drawCluster() {
	var groups []record
	for i := range 2 + c.IntN(3) {
		name := fmt.Sprintf("n%d", i+1)
		group := record{"name": name, "rack": fmt.Sprintf("r%d", i%2+1), "memory": pick(c, "6GiB", "8GiB", "8GiB", "12GiB"), "vcores": pick(c, 4, 8)}
		if c.labelled && i == 1 {
			group["label"] = "x"
		}
		c.nodes, groups = append(c.nodes, name), append(groups, group)
	}
	c.scenario["node_groups"] = groups
}

func (c *swarmCase) drawAutoscaling() {
	if !c.chance(0.2) {
		return
	}
	group := record{"name": "n-task", "count": c.IntN(3), "rack": "r2", "memory": "8GiB", "vcores": 4, "cost_per_hour": 1}
	c.scenario["node_groups"] = append(c.scenario["node_groups"].([]record), group)
	c.scenario["autoscaling"] = record{
		"preset": pick(c, "dataproc", "emr"), "groups": []record{{"name": "n-task", "max": 2 + c.IntN(3)}},
		"cooldown": pick(c, "10s", "30s"), "boot": pick(c, "0s", "7s", "40s"), "graceful_timeout": pick(c, "0s", "15s", "1h"),
	}
}

func (c *swarmCase) drawCapacity() {
	const prefix, preemption = "yarn.scheduler.capacity.", "yarn.resourcemanager.monitor.capacity.preemption."
	c.labelled = c.chance(0.15)
	c.maybe(1, prefix+"root.queues", "a,b,p")
	c.maybe(1, prefix+"root.p.queues", "c,d")
	unit := pick(c, "", "", "w")
	for i, queue := range []string{"root.a", "root.b", "root.p", "root.p.c", "root.p.d"} {
		share := []int{50, 20, 30, 60, 40}[i]
		c.maybe(1, prefix+queue+".capacity", fmt.Sprint(share, unit))
		c.maybe(0.2, prefix+queue+".maximum-capacity", 60, 80)
		if c.labelled {
			c.maybe(1, prefix+queue+".accessible-node-labels", "x")
			c.maybe(1, prefix+queue+".accessible-node-labels.x.capacity", fmt.Sprint(share, unit))
		}
	}
	if c.labelled {
		c.maybe(1, "yarn.node-labels.enabled", true)
		c.maybe(1, prefix+"root.accessible-node-labels.x.capacity", 100)
		c.maybe(0.5, "yarnsim.node-labels.non-exclusive", "x")
	}
	for _, queue := range c.queues {
		c.maybe(0.9, prefix+queue+".user-limit-factor", 2, 10, 10, -1)
		c.maybe(0.3, prefix+queue+".minimum-user-limit-percent", 25, 50)
		c.maybe(0.3, prefix+queue+".ordering-policy", "fair")
		c.maybe(0.15, prefix+queue+".max-parallel-apps", 1, 2)
		c.maybe(0.05, prefix+queue+".maximum-application-lifetime", 60)
	}
	c.maybe(0.8, prefix+"maximum-am-resource-percent", 0.3, 0.6)
	c.maybe(0.4, prefix+"resource-calculator", "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator")
	c.maybe(0.5, prefix+"node-locality-delay", -1, 2, 5)
	c.maybe(0.4, prefix+"per-node-heartbeat.maximum-offswitch-assignments", 3)
	c.maybe(0.2, prefix+"reservations-continue-look-all-nodes", false)
	c.maybe(0.2, "yarn.cluster.max-application-priority", 5)
	c.maybe(0.35, "yarn.resourcemanager.scheduler.monitor.enable", true)
	c.maybe(0.7, preemption+"max_wait_before_kill", 3000)
	c.maybe(0.7, preemption+"total_preemption_per_round", 0.5)
	c.maybe(0.7, preemption+"natural_termination_factor", 1)
	c.maybe(0.3, preemption+"intra-queue-preemption.enabled", true)
}

func (c *swarmCase) drawFair() {
	const prefix = "yarn.scheduler.fair."
	element := func(p float64, name string, options ...any) string {
		if !c.chance(p) {
			return ""
		}
		return fmt.Sprintf("<%s>%v</%[1]s>", name, pick(c, options...))
	}
	queue := func(name, children string) string {
		inner := element(0.5, "weight", 0.5, 3) + element(0.2, "minResources", "4096 mb, 2 vcores") +
			element(0.15, "maxResources", "10240 mb, 8 vcores", "80%") + element(0.15, "maxRunningApps", 1, 2) + children
		if children == "" {
			inner += element(0.4, "maxAMShare", 0.8, -1) + element(0.2, "schedulingPolicy", "fifo", "fair")
		}
		return fmt.Sprintf("<queue name=%q>%s</queue>\n", name, inner)
	}
	allocations := func() string {
		return "<allocations>\n" + element(0.4, "defaultQueueSchedulingPolicy", "drf") + element(0.1, "userMaxAppsDefault", 2) +
			element(0.8, "defaultFairSharePreemptionTimeout", 5) + element(0.5, "defaultMinSharePreemptionTimeout", 3) +
			queue("a", "") + queue("b", "") + queue("p", queue("c", "")+queue("d", "")) + "</allocations>\n"
	}
	c.scenario["conf"], c.files["conf/fair-scheduler.xml"], c.files["later/fair-scheduler.xml"] = "conf", allocations(), allocations()
	c.maybe(0.5, prefix+"assignmultiple", true)
	c.maybe(0.2, prefix+"sizebasedweight", true)
	c.maybe(0.3, prefix+"locality.threshold.node", 0.5, 1)
	c.maybe(0.3, prefix+"locality.threshold.rack", 0.5, 1)
	c.maybe(0.35, prefix+"preemption", true)
	c.maybe(0.6, prefix+"preemption.cluster-utilization-threshold", 0.5)
	c.maybe(0.6, prefix+"waitTimeBeforeKill", 2000)
}

func (c *swarmCase) drawSettings() {
	c.maybe(0.9, "yarn.nm.liveness-monitor.expiry-interval-ms", 9000, 30000, 60000)
	c.maybe(0.8, "yarn.am.liveness-monitor.expiry-interval-ms", 12000, 45000)
	c.maybe(0.8, "yarn.resourcemanager.rm.container-allocation.expiry-interval-ms", 15000, 40000)
	c.maybe(0.3, "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", 700, 3000)
	c.maybe(0.3, "yarn.resourcemanager.work-preserving-recovery.enabled", false)
	c.maybe(0.8, "yarn.resourcemanager.connect.retry-interval.ms", 1000, 5000)
	c.maybe(0.3, "yarn.nodemanager.resourcemanager.connect.max-wait.ms", 20000)
	c.maybe(0.7, "yarn.nodemanager.recovery.enabled", true)
	c.maybe(0.9, "yarn.nodemanager.recovery.supervised", true)
	c.maybe(0.9, "yarn.nodemanager.health-checker.interval-ms", 1, 5000)
	c.maybe(0.9, "yarn.nodemanager.disk-health-checker.interval-ms", 8000)
	c.maybe(0.2, "yarn.nodemanager.sleep-delay-before-sigkill.ms", 0, 5000)
	c.maybe(0.3, "yarn.scheduler.minimum-allocation-mb", 512)
	c.maybe(0.3, "yarnsim.localization.application-ms", 2000)
	c.maybe(0.2, "yarnsim.localization.public-ms", 6000)
	for _, latency := range []string{"am.launch-ms", "container.launch-ms", "am.finish-ms", "am.exit-ms"} {
		c.maybe(0.5, "yarnsim."+latency, 0, 1000, 3000)
	}
	for _, mishap := range []string{"failure", "hang", "straggler"} {
		c.maybe(0.15, "yarnsim.task."+mishap+"-probability", 0.1, 0.3)
	}
	c.maybe(0.9, "mapreduce.task.timeout", 40000)
	c.maybe(0.9, "mapreduce.reduce.shuffle.connect.timeout", 10000)
	c.maybe(0.4, "mapreduce.job.reduce.slowstart.completedmaps", 0, 1)
	c.maybe(0.2, "mapreduce.job.ubertask.enable", true)
	c.maybe(0.2, "yarnsim.mapreduce.job-commit-ms", 4000)
	c.maybe(0.4, "spark.dynamicAllocation.enabled", true)
	c.maybe(0.8, "spark.shuffle.service.enabled", true)
	c.maybe(0.3, "spark.speculation", true)
	c.maybe(0.2, "spark.submit.deployMode", "client")
	c.maybe(0.3, "tez.am.container.reuse.enabled", false)
	c.maybe(0.9, "tez.task.timeout-ms", 40000)
}

// drawManager draws what the ResourceManager saves, what its work costs, and how it treats failed attempts.
func (c *swarmCase) drawManager() {
	const prefix = "yarn.resourcemanager."
	c.maybe(0.8, prefix+"recovery.enabled", true)
	c.maybe(0.4, prefix+"ha.enabled", true)
	c.maybe(0.4, prefix+"work-preserving-recovery.scheduling-wait-ms", 0, 3000)
	c.maybe(0.3, "yarnsim.rm.store.write-ms", 20, 1000, 2500)
	c.maybe(0.2, "yarnsim.rm.store.load-ms", 500)
	c.maybe(0.2, "yarnsim.rm.activation-ms", 2000)
	c.maybe(0.1, prefix+"connect.max-wait.ms", 40000)
	if c.chance(0.15) {
		c.maybe(0.6, "yarnsim.rm.call-us", 300, 20000, 400000)
		c.maybe(0.6, "yarnsim.rm.event-us", 100, 20000)
		c.maybe(0.6, "yarnsim.rm.decision-us", 500, 300000)
		c.maybe(0.5, prefix+"resource-tracker.client.thread-count", 1, 2)
		c.maybe(0.5, prefix+"scheduler.client.thread-count", 1, 2)
		c.maybe(0.5, "ipc.server.handler.queue.size", 1)
		c.maybe(0.3, "ipc.backoff.enable", true)
	}
	c.maybe(0.3, prefix+"am.max-attempts", 1, 4)
	c.maybe(0.3, "mapreduce.am.max-attempts", 1, 4)
	c.maybe(0.3, prefix+"am-scheduling.node-blacklisting-disable-threshold", 0.8)
	c.maybe(0.2, "yarnsim.am.attempt-failures-validity-interval-ms", 15000)
	c.maybe(0.4, "yarnsim.am.keep-containers", true)
}

func (c *swarmCase) drawTrace() {
	text := "app_id,submit_ms,app_type,queue,user,priority,killed_ms,after_apps,think_ms,parent_app," +
		"stage,after,count,duration_ms,memory_mb,vcores,peak_memory_mb,hosts,label\n"
	workflows := c.chance(0.25)
	for i := range 1 + c.IntN(5) {
		name, submit, kind := fmt.Sprintf("app%d", i+1), c.span(40), pick(c, "generic", "generic", "mapreduce", "mapreduce", "spark", "tez", "service", "gang")
		links := ",,"
		if workflows && i > 0 {
			links = pick(c, links, fmt.Sprintf("%s,%d,", c.apps[i-1], c.span(5)), ",,"+c.apps[i-1])
		}
		own := fmt.Sprintf("%s,%d,%s,%s,%s,%v,%v,%s", name, submit, kind, pick(c, c.queues...), pick(c, "ann", "bob"),
			c.sometimes(0.2, 3), c.sometimes(0.08, submit+c.span(40)), links)
		var label any = ""
		if c.labelled {
			label = c.sometimes(0.3, "x")
		}
		for j, stage := range []string{"map", "reduce"}[:1+c.IntN(2)] {
			var after any = ""
			if j > 0 && kind != "mapreduce" && kind != "service" {
				after = c.sometimes(0.8, "map")
			}
			text += fmt.Sprintf("%s,%s,%v,%d,%d,%d,%d,%v,%v,%v\n", own, stage, after, 1+c.IntN(4), c.span(30), pick(c, 1024, 1024, 2048, 3000, 5120),
				pick(c, 1, 1, 2), c.sometimes(0.04, 4000), c.sometimes(0.25, pick(c, c.nodes...)), label)
		}
		c.apps = append(c.apps, name)
	}
	c.files["trace.csv"] = text
}

// swarmActions gives each action a way to draw its target and value.
var swarmActions = map[string]func(*swarmCase) record{
	"node-down": lasting(), "node-reboot": lasting(), "node-shutdown": lasting(), "nm-restart": lasting(),
	"node-partition": lasting(), "node-unhealthy": lasting(), "disk-failure": lasting(),
	"node-up": brief, "node-heal": brief, "node-healthy": brief, "disk-repair": brief, "node-desync": brief, "recommission": brief,
	"node-slow":    lasting("1.5", "4"),
	"decommission": lasting("", "0s", "15s", "never"),
	"spot-reclaim": lasting("", "0s", "10s"),
	"node-resize":  lasting("memory=3GiB", "memory=16GiB vcores=16", "memory=2GiB timeout=0s", "vcores=1 timeout=5s"),
	"node-add": func(c *swarmCase) record {
		return record{"target": "new", "value": pick(c, "count=1", "count=2 memory=4GiB rack=r3"), "lasts": fmt.Sprint(c.span(90), "ms")}
	},
	"kill-app": onAnApp, "am-crash": onAnApp, "rm-restart": outage,
	"rm-failover": func(c *swarmCase) record {
		c.maybe(1, "yarn.resourcemanager.ha.enabled", true)
		return outage(c)
	},
	"refresh-nodes": func(c *swarmCase) record {
		c.files["hosts/"+pick(c, "include", "exclude")] = pick(c, "n1", "n2", "n1 n2")
		return record{"target": "hosts", "value": pick(c, "", "graceful", "10s")}
	},
	"refresh-queues": func(c *swarmCase) record {
		c.files["later/yarn-site.xml"] = "<configuration/>"
		return record{"target": "later"}
	},
}

func onAnApp(c *swarmCase) record { return record{"target": pick(c, c.apps...)} }

func outage(c *swarmCase) record {
	if c.chance(0.3) {
		return record{}
	}
	return record{"lasts": fmt.Sprint(c.span(pick(c, 3, 30)), "ms")}
}

func brief(c *swarmCase) record {
	return record{"target": pick(c, pick(c, c.nodes...), pick(c, c.nodes...), pick(c, "/r1", "/r2", "n*"))}
}

func lasting(values ...string) func(*swarmCase) record {
	return func(c *swarmCase) record {
		event := brief(c)
		if c.chance(0.85) {
			event["lasts"] = fmt.Sprint(c.span(pick(c, 5, 40, 120)), "ms")
		}
		if len(values) > 0 {
			event["value"] = pick(c, values...)
		}
		return event
	}
}

func (c *swarmCase) drawFaults() {
	timeline, faults := []record{}, []record{}
	share := pick(c, 0.05, 0.15, 0.3)
	for _, action := range slices.Sorted(maps.Keys(swarmActions)) {
		for n := 0; n < 3 && c.chance(share); n++ {
			event := swarmActions[action](c)
			if event["action"] = action; strings.HasPrefix(action, "refresh-") || c.chance(0.6) {
				event["at"] = fmt.Sprint(c.span(70), "ms")
				timeline = append(timeline, event)
				continue
			}
			event["every"], event["until"] = pick(c, "40s", "2m"), "2m"
			if event["target"] == "n*" {
				event["per"] = "rack"
			}
			faults = append(faults, event)
		}
	}
	c.scenario["timeline"], c.scenario["faults"] = timeline, faults
}
