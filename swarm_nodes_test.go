package yarnsim_test

// drawNodes draws tokens that expire within a case, and what a node downloads, keeps and deletes.
func (c *swarmCase) drawNodes() {
	const manager, node = "yarn.resourcemanager.", "yarn.nodemanager."
	if c.chance(0.15) {
		c.maybe(1, "hadoop.security.authentication", "kerberos")
		c.maybe(0.9, "dfs.namenode.delegation.token.renew-interval", 10000, 30000)
		c.maybe(0.9, "dfs.namenode.delegation.token.max-lifetime", 25000, 70000)
		c.maybe(0.6, "yarnsim.hdfs.access", "keytab", "none")
		c.maybe(0.5, manager+"proxy-user-privileges.enabled", true)
		c.maybe(0.7, manager+"system-credentials.valid-time-remaining", 3000)
	}
	if c.properties["yarn.nm.liveness-monitor.expiry-interval-ms"] == "9000" {
		c.maybe(0.3, manager+pick(c, "container", "nm")+"-tokens.master-key-rolling-interval-secs", 28)
	}
	c.maybe(0.1, "yarnsim.localization.failure-probability", 0.1, 0.4)
	if c.chance(0.15) {
		c.maybe(0.7, "yarnsim.localization.public-files", "a=100MiB", "a=300MiB b=50MiB c=50MiB")
		c.maybe(0.7, "yarnsim.localization.private-files", "d=100MiB", "d=20MiB e=200MiB")
		c.maybe(0.7, node+"localizer.cache.target-size-mb", 0, 250)
		c.maybe(0.9, node+"localizer.cache.cleanup.interval-ms", 7000)
		c.maybe(0.3, node+"localizer.fetch.thread-count", 1)
	}
	if c.chance(0.15) {
		c.drawDisks()
	}
	if c.chance(0.25) {
		c.maybe(1, "yarn.log-aggregation-enable", true)
		c.maybe(0.5, "yarnsim.logs.create-dir-ms", 300, 2000)
		c.maybe(0.5, "yarnsim.logs.upload-mb-per-s", 5)
		c.maybe(0.4, node+"logaggregation.threadpool-size-max", 1)
		c.maybe(0.4, node+"log-aggregation.roll-monitoring-interval-seconds", 5)
		c.maybe(0.8, node+"log-aggregation.roll-monitoring-interval-seconds.min", 10)
	}
	c.maybe(0.1, "yarn.app.mapreduce.am.job.client.port-range", "50000-50001", "50000-50004")
	c.maybe(0.1, "tez.am.client.am.port-range", "50001")
	c.maybe(0.3, "yarnsim.mapreduce.task-commit-ms", 1000, 8000)
	c.maybe(0.3, "yarn.app.mapreduce.am.job.committer.commit-window", 0, 3000)
}

func (c *swarmCase) drawDisks() {
	const node = "yarn.nodemanager."
	c.maybe(1, "yarnsim.disk.size-mb", 1000, 2000)
	for _, kind := range []string{"work", "output", "log"} {
		c.maybe(0.6, "yarnsim.disk."+kind+"-mb", 30, 100)
	}
	c.maybe(0.4, "yarnsim.disk.delete-ms", 3000)
	c.maybe(0.4, node+"delete.thread-count", 1)
	c.maybe(0.4, node+"delete.debug-delay-sec", -1, 20, 20)
	c.maybe(0.9, node+"log.retain-seconds", 0, 30)
	c.maybe(0.3, node+"disk-health-checker.disk-utilization-watermark-low-per-disk-percentage", 60)
}
