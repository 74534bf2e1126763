package rmapi

import (
	"slices"
	"strconv"
	"strings"

	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/sim"
)

// A bean is one source of Hadoop's metrics, which JMX and Prometheus both show.
type bean struct {
	record string // such as QueueMetrics
	// keys follow the record in its name, and tags say what it is of. Both have text.
	keys, tags object
	gauges     object
	counters   object // which only grow
}

// hostname stands for the ResourceManager's, and lets a dashboard tell this cluster from a real one.
const hostname = "yarnsim"

var commonTags = object{{"Context", "yarn"}, {"Hostname", hostname}}

func (s *snapshot) beans() []bean {
	beans := []bean{s.clusterBean()}
	for _, q := range s.existingQueues() {
		beans = append(beans, s.queueBean(q))
	}
	if !s.showsCapacities() {
		return beans
	}
	for p := range s.partitions {
		for _, q := range s.existingQueues() {
			beans = append(beans, s.partitionBean(q, p))
		}
	}
	return beans
}

func (s *snapshot) clusterBean() bean {
	nodes := s.countNodes()
	return bean{record: "ClusterMetrics", tags: append(object{{"ClusterMetrics", "ResourceManager"}}, commonTags...), gauges: object{
		{"CapabilityMB", s.total.Memory}, {"CapabilityVirtualCores", s.total.VCores}, {"ContainerAssignedPerSecond", s.assignedInLastSecond()},
		{"NumActiveNMs", nodes[results.NodeRunning]}, {"NumDecommissionedNMs", nodes[nodeDecommissioned]},
		{"NumDecommissioningNMs", nodes[results.NodeDecommissioning]}, {"NumLostNMs", nodes[results.NodeLost]},
		{"NumRebootedNMs", nodes[nodeRebooted]}, {"NumShutdownNMs", nodes[nodeShutDown]}, {"NumUnhealthyNMs", nodes[nodeUnhealthy]},
	}}
}

// pathKeys has q0=root, q1=etl and so on.
func pathKeys(q *queueView) (keys object) {
	for depth, name := range strings.Split(q.path, ".") {
		keys = append(keys, field{"q" + strconv.Itoa(depth), name})
	}
	return keys
}

func (s *snapshot) partitionBean(q *queueView, partition int) bean {
	label := s.partitions[partition].Name
	return bean{
		record: "PartitionQueueMetrics",
		keys:   append(object{{"partition", label}}, pathKeys(q)...),
		tags:   append(object{{"Partition", label}, {"Queue", q.path}}, commonTags...),
		gauges: s.usageGauges(q, partition),
	}
}

func (s *snapshot) usageGauges(q *queueView, partition int) object {
	u, available := &q.usage[partition], s.available(q, partition)
	return object{
		{"AllocatedContainers", u.containers}, {"AllocatedMB", u.allocated.Memory}, {"AllocatedVCores", u.allocated.VCores},
		{"AvailableMB", available.Memory}, {"AvailableVCores", available.VCores},
		{"PendingContainers", u.PendingContainers}, {"PendingMB", u.Pending.Memory}, {"PendingVCores", u.Pending.VCores},
		{"ReservedContainers", u.ReservedContainers}, {"ReservedMB", u.Reserved.Memory}, {"ReservedVCores", u.Reserved.VCores},
	}
}

func (s *snapshot) queueBean(q *queueView) bean {
	w := &q.work
	return bean{
		record: "QueueMetrics", keys: pathKeys(q), tags: append(object{{"Queue", q.path}}, commonTags...),
		gauges: slices.Concat(s.ageGauges(q), s.schedulerGauges(q), activityGauges(q), s.usageGauges(q, defaultPartition)),
		counters: object{
			{"AppsSubmitted", q.submitted()}, {"AppsCompleted", q.states[results.Finished]},
			{"AppsFailed", q.states[results.Failed]}, {"AppsKilled", q.states[results.Killed]},
			{"AggregateContainersAllocated", w.allocated}, {"AggregateContainersReleased", w.released},
			{"AggregateNodeLocalContainersAllocated", w.byLocality[model.NodeLocal]},
			{"AggregateRackLocalContainersAllocated", w.byLocality[model.RackLocal]},
			{"AggregateOffSwitchContainersAllocated", w.byLocality[model.OffSwitch] + w.byLocality[model.NoPreference]},
			{"AggregateContainersPreempted", w.preempted},
			{"AggregateMemoryMBPreempted", w.preemptedSize.Memory}, {"AggregateVcoresPreempted", w.preemptedSize.VCores},
			{"AggregateMemoryMBSecondsPreempted", w.preemptedMs.seconds(0)}, {"AggregateVcoreSecondsPreempted", w.preemptedMs.seconds(1)},
		},
	}
}

// ageBuckets are the minutes from which a running application counts under each of running_0 to running_1440.
var ageBuckets = []sim.Time{0, 60, 300, 1440}

func (s *snapshot) ageGauges(q *queueView) (gauges object) {
	counts := make([]int, len(ageBuckets))
	for _, a := range q.live {
		if a.state == running {
			reached := upTo(ageBuckets, max(0, s.now-a.AMAllocated), func(minutes *sim.Time) sim.Time { return *minutes * sim.Minute })
			counts[len(reached)-1]++
		}
	}
	for i, minutes := range ageBuckets {
		gauges = append(gauges, field{"running_" + strconv.Itoa(int(minutes)), counts[i]})
	}
	return gauges
}

// activityGauges follow Hadoop, for which an application or a user is active while it asks for something.
func activityGauges(q *queueView) object {
	apps, users := 0, map[string]bool{}
	for _, a := range q.live {
		if q.isLeaf && a.usage.sum().PendingContainers > 0 {
			apps++
			users[a.User] = true
		}
	}
	return object{{"ActiveApplications", apps}, {"ActiveUsers", len(users)}, {"AppsPending", q.states[accepted]}, {"AppsRunning", q.states[running]}}
}

func (s *snapshot) schedulerGauges(q *queueView) object {
	u, b := &q.usage[defaultPartition], q.bounds[defaultPartition]
	var ofAMs model.Resource // only a leaf counts them
	if q.isLeaf {
		ofAMs = u.ofAMs
	}
	switch s.summary.Scheduler {
	case fifoScheduler:
		return nil
	case fairScheduler:
		return object{
			{"SteadyFairShareMB", b.guarantee.Memory}, {"SteadyFairShareVCores", b.guarantee.VCores},
			{"MinShareMB", q.fair.Min.Memory}, {"MinShareVCores", q.fair.Min.VCores},
			{"MaxShareMB", b.maximum.Memory}, {"MaxShareVCores", b.maximum.VCores}, {"MaxApps", q.fair.MaxRunningApps},
			{"AmResourceUsageMB", ofAMs.Memory}, {"AmResourceUsageVCores", ofAMs.VCores},
		}
	}
	capacity, maxCapacity := s.ofParent(q, defaultPartition)
	return object{
		{"GuaranteedCapacity", capacity}, {"GuaranteedAbsoluteCapacity", b.capacity},
		{"GuaranteedMB", b.guarantee.Memory}, {"GuaranteedVCores", b.guarantee.VCores},
		{"MaxCapacity", maxCapacity}, {"MaxAbsoluteCapacity", b.maxCapacity},
		{"MaxCapacityMB", b.maximum.Memory}, {"MaxCapacityVCores", b.maximum.VCores},
		{"UsedCapacity", s.usedCapacity(u.used(), q, defaultPartition)}, {"AbsoluteUsedCapacity", s.share(u.used(), s.sizes[defaultPartition])},
		{"UsedAMResourceMB", ofAMs.Memory}, {"UsedAMResourceVCores", ofAMs.VCores},
	}
}
