package yarnsim_test

import (
	"fmt"
	"slices"
	"strings"
)

// drawManagerServices draws the ResourceManager's launcher, RPC servers and election, and the faults that try them.
func (c *swarmCase) drawManagerServices() {
	const prefix = "yarn.resourcemanager."
	c.maybe(0.3, prefix+"amlauncher.thread-count", 1, 2)
	c.maybe(0.2, "yarnsim.rm.launcher.call-ms", 300, 4000)
	c.maybe(0.5, "yarn.client.nodemanager-connect.max-wait-ms", 1, 10000, 30000)
	c.maybe(0.4, "ipc.client.connect.timeout", 2000)
	c.maybe(0.3, "ipc.client.connect.max.retries", 0, 2)
	c.maybe(0.2, prefix+"max-completed-applications", 0, 1)
	c.maybe(0.1, "yarnsim.rm.store.completed-applications", 20)
	if c.properties["yarnsim.rm.call-us"] != nil || c.properties["yarnsim.rm.event-us"] != nil {
		c.drawServers()
	}
	if c.chance(0.15) {
		c.maybe(0.4, "ipc.client.rpc-timeout.ms", 0, 4000, 15000)
		c.drawOutages("rm-pause", 3, 20, 90)
	}
	if c.chance(0.1) {
		c.maybe(0.7, prefix+"ha.enabled", true)
		if c.properties[prefix+"ha.enabled"] == nil || c.chance(0.5) {
			c.maybe(1, prefix+"recovery.enabled", true)
			c.maybe(1, prefix+"store.class", "org.apache.hadoop.yarn.server.resourcemanager.recovery.ZKRMStateStore")
		}
		c.maybe(0.2, prefix+"ha.curator-leader-elector.enabled", true)
		c.drawOutages("zk-outage", 10, 70)
	}
	if c.chance(0.1) {
		c.maybe(1, prefix+"nodemanagers.heartbeat-interval-scaling-enable", true)
		c.maybe(1, prefix+"nodemanagers.heartbeat-interval-min-ms", 100, 700)
		c.maybe(1, prefix+"nodemanagers.heartbeat-interval-max-ms", 3000, 5000)
		c.maybe(0.5, prefix+"nodemanagers.heartbeat-interval-slowdown-factor", 5)
	}
	if c.chance(0.15) {
		c.drawSystemServices()
	}
	c.maybe(0.2, prefix+"ha.rm-ids", "a,b,c")
	c.maybe(0.2, "hadoop.zk.timeout-ms", 2000, 40000)
}

// drawSystemServices marks the services that are drawn already, and mostly has the ResourceManager forget them.
func (c *swarmCase) drawSystemServices() {
	lines := strings.Split(strings.TrimSuffix(c.files["trace.csv"], "\n"), "\n")
	columns := strings.Split(lines[0], ",")
	kind, unmanaged := slices.Index(columns, "app_type"), slices.Index(columns, "unmanaged_am")
	lines[0] += ",conf.yarnsim.system-service"
	for i := 1; i < len(lines); i++ {
		cells := strings.Split(lines[i], ",")
		lines[i] += ","
		if cells[kind] == "service" && (unmanaged < 0 || cells[unmanaged] == "") {
			lines[i] += "true"
		}
	}
	c.files["trace.csv"] = strings.Join(lines, "\n") + "\n"
	c.maybe(0.9, "yarn.webapp.api-service.enable", true)
	c.maybe(1, "yarn.service.system-service.dir", "/services")
	if c.chance(0.7) {
		delete(c.properties, "yarn.resourcemanager.store.class")
		c.maybe(1, "yarn.resourcemanager.ha.enabled", true)
		c.maybe(1, "yarn.resourcemanager.recovery.enabled", false)
		c.drawOutages("rm-restart", 3, 20)
	}
}

func (c *swarmCase) drawServers() {
	c.maybe(0.4, "yarnsim.rm.read-us", 200, 50000)
	c.maybe(0.4, "ipc.server.read.threadpool.size", 2)
	c.maybe(0.4, "yarnsim.rm.scheduler-event-us", 400, 60000)
	c.maybe(0.4, "yarnsim.rm.admin-call-us", 3000000)
	if c.chance(0.3) {
		c.maybe(1, "yarn.timeline-service.enabled", true)
		c.maybe(1, "yarn.system-metrics-publisher.enabled", true)
		c.maybe(1, "yarnsim.rm.timeline-entity-us", 300, 100000)
	}
	for _, port := range []string{"ipc.8030.", "ipc.8031.", "ipc.8032."} {
		if c.chance(0.4) {
			c.maybe(1, port+"callqueue.impl", "org.apache.hadoop.ipc.FairCallQueue")
			c.maybe(1, port+"scheduler.priority.levels", 2)
			c.maybe(1, "ipc.server.handler.queue.size", 2, 3)
			c.maybe(0.5, port+"decay-scheduler.backoff.responsetime.enable", true)
			c.maybe(1, port+"decay-scheduler.backoff.responsetime.thresholds", "900ms,2s")
		}
	}
}

// drawOutages adds a fault that lasts for up to one of some numbers of seconds, a few times.
func (c *swarmCase) drawOutages(action string, longest ...int) {
	for range 1 + c.IntN(3) {
		event := record{"action": action, "at": fmt.Sprint(c.span(70), "ms"), "lasts": fmt.Sprint(c.span(pick(c, longest...)), "ms")}
		c.scenario["timeline"] = append(c.scenario["timeline"].([]record), event)
	}
}
