package yarnsim_test

// drawMultiNode has the Capacity scheduler offer all nodes at once.
func (c *swarmCase) drawMultiNode() {
	const prefix, policy = "yarn.scheduler.capacity.", "yarn.scheduler.capacity.multi-node-sorting.policy"
	c.maybe(1, prefix+"multi-node-placement-enabled", true)
	c.maybe(1, policy+".names", "default")
	c.maybe(1, policy+".default.class", "org.apache.hadoop.yarn.server.resourcemanager.scheduler.placement.ResourceUsageMultiNodeLookupPolicy")
	c.maybe(0.9, policy, "default")
	c.maybe(0.6, policy+".default.sorting-interval.ms", 0, 0, 300, 7000)
	c.maybe(0.5, prefix+"skip-allocate-on-nodes-with-reserved-containers", true)
	c.maybe(0.2, prefix+"schedule-asynchronously.enable", true)
	c.maybe(0.2, "yarn.scheduler.skip.node.multiplier", 1, 10)
}
