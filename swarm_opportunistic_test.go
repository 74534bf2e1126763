package yarnsim_test

import (
	"strings"

	"yarnsim/model"
)

// drawOpportunistic has some of the tasks that are drawn already ask for opportunistic containers.
func (c *swarmCase) drawOpportunistic() {
	if !c.chance(0.3) {
		return
	}
	const manager = "yarn.resourcemanager."
	lines := strings.Split(strings.TrimSuffix(c.files["trace.csv"], "\n"), "\n")
	lines[0] += ",execution_type"
	for i := 1; i < len(lines); i++ {
		lines[i] += "," + pick(c, "", "opportunistic", "opportunistic", "promoted", "demoted")
	}
	c.files["trace.csv"] = strings.Join(lines, "\n") + "\n"
	if c.chance(0.9) {
		c.properties[model.OpportunisticKey] = "true"
		c.maybe(0.25, model.DistributedKey, true)
	}
	c.maybe(0.97, model.NodeQueueLengthKey, 1, 2, 10)
	c.maybe(0.1, model.NodeQueuePolicyKey, "BY_RESOURCES")
	c.maybe(0.5, manager+"nm-container-queuing.load-comparator", "QUEUE_LENGTH_THEN_RESOURCES", "QUEUE_WAIT_TIME")
	c.maybe(0.3, manager+"nm-container-queuing.sorting-nodes-interval-ms", 400, 5000)
	c.maybe(0.3, manager+"nm-container-queuing.min-queue-length", 1)
	c.maybe(0.3, manager+"opportunistic-container-allocation.nodes-used", 1, 2)
	c.maybe(0.2, manager+"opportunistic.max.container-allocation.per.am.heartbeat", 1)
	c.maybe(0.3, manager+"auto-update.containers", true)
	c.maybe(0.3, "mapreduce.job.num-opportunistic-maps-percent", 2, 100)
	c.maybe(0.1, "mapreduce.job.running.map.limit", 2)
}
