package advice

import (
	"slices"

	"yarnsim/model"
	"yarnsim/results"
)

var federationRemedies = slices.Concat([]remedy{
	{setting: nodeManager + "amrmproxy.enabled", calledBy: idleSubCluster, values: on,
		with: []string{nodeManager + "amrmproxy.interceptor-class.pipeline=org.apache.hadoop.yarn.server.nodemanager.amrmproxy.FederationInterceptor"}},
	{setting: "yarn.federation.cache-ttl.secs", hintedAt: idleSubCluster | managerAway, values: "300 60 10", applies: isFederated},
	{setting: "yarn.federation.state-store.heartbeat-interval-secs", hintedAt: idleSubCluster, values: "300 60 10"},
	{setting: "yarn.router.subcluster.heartbeat.expiration.time", calledBy: managerAway, values: "20m 15m", applies: isFederated},
},
	atDefault(managerAway|failed, "yarn.router.", "submit.retry", "deregister.subcluster.enabled", "subcluster.cleaner.interval.time"),
	atDefault(managerAway|failed, "yarn.federation.", "state-store.heartbeat.initial-delay", "amrmproxy.hb.maximum.wait.ms", "amrmproxy.subcluster.timeout.ms"),
)

func isFederated(c *Case, _ string) bool { return len(c.Result.Summary.SubClusters) > 0 }

func labelOf(partition string) string {
	_, label := model.SplitPartition(partition)
	return label
}

// idleClue is for a partition that stood idle while a queue lacked room.
func idleClue(q *queueTime, idle string) clue {
	found := clue{sign: idlePartition, weight: 2 * q.lackedRoom, queue: q.path, label: labelOf(idle)}
	if found.label == labelOf(q.partition) {
		found.sign = idleSubCluster
	}
	return found
}

// isBeyondReach reports whether a partition of another sub-cluster was of no use to some stretches: it has another label,
// or its ResourceManager was down meanwhile.
func isBeyondReach(r *results.Result, stretches []results.Stretch, partition, lacked string) bool {
	subCluster, label := model.SplitPartition(partition)
	if own, _ := model.SplitPartition(lacked); subCluster == own {
		return false
	}
	return label != labelOf(lacked) || slices.ContainsFunc(r.Events, func(event results.Event) bool {
		return event.Target == subCluster && slices.ContainsFunc(stretches, func(s results.Stretch) bool {
			return event.Struck < s.App.Finished && s.App.Submitted < event.Struck+event.Lasts
		})
	})
}
