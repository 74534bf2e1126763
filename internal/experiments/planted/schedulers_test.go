package planted

import (
	"fmt"
	"strings"
)

const (
	preemptionPrefix   = "yarn.resourcemanager.monitor.capacity.preemption."
	dominantCalculator = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"
)

func (w *world) setQueue(queue, name string, value any) {
	w.set(capacityPrefix+queue+"."+name, value)
}

func (w *world) configureCapacity(d dice) {
	w.divideCapacity(d, "root")
	w.set(capacityPrefix+"maximum-am-resource-percent", oneOf(d, 0.4, 0.5, 0.6))
	w.set(capacityPrefix+"user-limit-factor", max(2, len(w.leaves())+d.between(0, 1)))
	w.set(capacityPrefix+"per-node-heartbeat.maximum-offswitch-assignments", oneOf(d, 1, 4, 8))
	w.set(capacityPrefix+"node-locality-delay", len(w.nodes))
	if w.has[countsVcores] {
		w.set(capacityPrefix+"resource-calculator", dominantCalculator)
	}
	if w.has[timedScheduling] {
		w.set(capacityPrefix+"schedule-asynchronously.enable", true)
		w.set(capacityPrefix+"schedule-asynchronously.scheduling-interval-ms", 100)
	}
	if w.has[preemption] {
		w.set("yarn.resourcemanager.scheduler.monitor.enable", true)
		w.set(preemptionPrefix+"natural_termination_factor", oneOf(d, 0.2, 1))
		w.set(preemptionPrefix+"intra-queue-preemption.enabled", d.chance(0.3))
	}
	if w.has[priorities] {
		w.set("yarn.cluster.max-application-priority", 10)
	}
	if w.has[labels] {
		w.set("yarn.node-labels.enabled", true)
		w.setQueue("root", "accessible-node-labels."+label+".capacity", 100)
	}
	if w.has[acls] {
		w.setQueue("root", "acl_submit_applications", "admin")
		w.setQueue("root", "acl_administer_queue", "admin")
	}
	if w.has[mappings] {
		w.mapUsersToQueues()
	}
	for _, leaf := range w.leaves() {
		w.configureCapacityLeaf(d, leaf)
	}
}

func (w *world) divideCapacity(d dice, parent string) {
	children := w.childrenOf(parent)
	if len(children) == 0 {
		return
	}
	var names []string
	for i, share := range drawShares(d, len(children)) {
		child := children[i]
		names = append(names, shortName(child))
		w.setQueue(child, "capacity", share)
		if w.has[labels] {
			w.setQueue(child, "accessible-node-labels", label)
			w.setQueue(child, "accessible-node-labels."+label+".capacity", share)
		}
		w.divideCapacity(d, child)
	}
	w.setQueue(parent, "queues", strings.Join(names, ","))
}

func (w *world) configureCapacityLeaf(d dice, leaf string) {
	if w.has[acls] {
		w.setQueue(leaf, oneOf(d, "acl_submit_applications", "acl_administer_queue"), w.everyone())
	}
	switch {
	case leaf != w.creatingQueue():
		w.setQueue(leaf, "ordering-policy", oneOf(d, "fifo", "fair"))
	case w.has[managedQueues]:
		w.setQueue(leaf, "auto-create-child-queue.enabled", true)
		w.setQueue(leaf, "leaf-queue-template.capacity", 50)
		w.setQueue(leaf, "leaf-queue-template.user-limit-factor", 10)
	default:
		w.setQueue(leaf, "auto-queue-creation-v2.enabled", true)
	}
}

func (w *world) mapUsersToQueues() {
	var rules []string
	for _, user := range w.users {
		rules = append(rules, fmt.Sprintf("u:%s:%s", user, w.homeOf(user)))
	}
	w.set(capacityPrefix+"queue-mappings", strings.Join(rules, ","))
}

// everyone is an ACL that admits all who submit.
func (w *world) everyone() string {
	return strings.Join(w.users, ",") + ",hive"
}

func (w *world) configureFair(d dice) {
	w.set("yarn.resourcemanager.scheduler.class", "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler")
	w.set("yarn.scheduler.fair.assignmultiple", d.chance(0.8))
	w.set("yarn.scheduler.fair.dynamic.max.assign", d.chance(0.6))
	if w.has[countsVcores] {
		w.set("defaultQueueSchedulingPolicy", "drf")
	}
	if w.has[preferredHosts] {
		w.set("yarn.scheduler.fair.locality.threshold.node", 0.5)
		w.set("yarn.scheduler.fair.locality.threshold.rack", 0.5)
	}
	if w.has[timedScheduling] {
		w.set("yarn.scheduler.fair.continuous-scheduling-enabled", true)
		w.set("yarn.scheduler.fair.continuous-scheduling-sleep-ms", 100)
		w.set("yarn.scheduler.fair.locality-delay-node-ms", 2000)
		w.set("yarn.scheduler.fair.locality-delay-rack-ms", 2000)
	}
	if w.has[preemption] {
		w.set("yarn.scheduler.fair.preemption", true)
		w.set("defaultFairSharePreemptionTimeout", oneOf(d, 10, 30))
	}
	if w.has[acls] {
		w.set("root aclSubmitApps", "admin")
		w.set("root aclAdministerApps", "admin")
		for _, leaf := range w.leaves() {
			w.set(leaf+oneOf(d, " aclSubmitApps", " aclAdministerApps"), w.everyone())
		}
	}
	for _, queue := range w.queues {
		w.set(queue+" weight", d.between(1, 3))
	}
}
