package yarnsim_test

import (
	"fmt"
	"strings"
)

// drawSharing has the tasks that are drawn already compete for cores and links.
func (c *swarmCase) drawSharing() {
	lines := strings.Split(strings.TrimSuffix(c.files["trace.csv"], "\n"), "\n")
	lines[0] += ",cpu_ms,shuffle_mb,peak_virtual_memory_mb"
	duration := strings.Count(lines[0][:strings.Index(lines[0], "duration_ms")], ",")
	for i := 1; i < len(lines); i++ {
		var ms int
		_, _ = fmt.Sscan(strings.Split(lines[i], ",")[duration], &ms)
		lines[i] += fmt.Sprintf(",%v,%v,%v", c.sometimes(0.8, pick(c, 0, ms/3, ms, ms, 2*ms)), c.sometimes(0.6, pick(c, 0.5, 100, 900)), c.sometimes(0.01, 9000))
	}
	c.files["trace.csv"] = strings.Join(lines, "\n") + "\n"
	for _, group := range c.scenario["node_groups"].([]record) {
		group["cores"], group["speed"], group["network_mb_per_s"] = pick(c, 1, 2, 2.5, 8), pick(c, 1, 1, 0.7, 2), pick(c, 50, 100, 1000)
	}
	c.maybe(0.3, "yarnsim.task.cores", 0.5, 1)
	c.maybe(0.4, "yarn.nodemanager.resource.cpu.enabled", true)
	c.maybe(0.3, "yarn.nodemanager.linux-container-executor.cgroups.strict-resource-usage", true)
	c.maybe(0.3, "yarn.nodemanager.resource.percentage-physical-cpu-limit", 80)
	c.maybe(0.2, "yarn.nodemanager.elastic-memory-control.enabled", true)
	c.maybe(0.1, "yarn.nodemanager.aux-services", "spark_shuffle")
	c.maybe(0.9, "yarn.nodemanager.container-executor.class", "org.apache.hadoop.yarn.server.nodemanager.LinuxContainerExecutor")
	c.maybe(0.8, "yarn.nodemanager.resource.memory.enforced", false)
}
