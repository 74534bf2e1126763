package rmapi

import (
	"net/http"
	"strings"

	"yarnsim/model"
	"yarnsim/results"
)

func (s *snapshot) schedulerPage(*http.Request) (*document, *remoteException) {
	var info object
	switch s.summary.Scheduler {
	case fifoScheduler:
		info = s.fifoSchedulerInfo()
	case fairScheduler:
		info = object{{"type", xsiType("fairScheduler")}, {"rootQueue", s.fairQueueInfo(s.root())}}
	default:
		info = s.capacitySchedulerInfo()
	}
	return &document{name: "scheduler", body: object{{"schedulerInfo", info}}}, nil
}

func (s *snapshot) fifoSchedulerInfo() object {
	u, nodes := s.root().usage.sum(), s.countNodes()
	return object{
		{"type", xsiType("fifoScheduler")}, {"capacity", float32(1)}, {"usedCapacity", fraction(u.allocated.Memory, s.total.Memory)},
		{"qstate", "RUNNING"}, {"minQueueMemoryCapacity", s.settings.smallest.Memory}, {"maxQueueMemoryCapacity", s.settings.largest.Memory},
		{"numNodes", nodes[results.NodeRunning] + nodes[results.NodeDecommissioning] + nodes[nodeUnhealthy]},
		{"usedNodeCapacity", u.allocated.Memory}, {"availNodeCapacity", s.total.Memory - u.allocated.Memory},
		{"totalNodeCapacity", s.total.Memory}, {"numContainers", u.containers},
	}
}

func (s *snapshot) fairQueueInfo(q *queueView) object {
	u, b := q.usage.sum(), q.bounds[defaultPartition]
	var ofAMs model.Resource // only a leaf counts them
	if q.isLeaf {
		ofAMs = u.ofAMs
	}
	info := object{
		{"maxApps", q.fair.MaxRunningApps},
		{"minResources", s.resourceInfo(q.fair.Min)}, {"maxResources", s.resourceInfo(b.maximum)},
		{"usedResources", s.resourceInfo(u.allocated)},
		{"amUsedResources", s.resourceInfo(ofAMs)}, {"amMaxResources", s.unknownResource()},
		{"demandResources", s.resourceInfo(s.fairDemand(q))},
		{"steadyFairResources", s.resourceInfo(b.guarantee)}, {"fairResources", s.unknownResource()},
		{"clusterResources", s.resourceInfo(s.total)}, {"reservedResources", s.resourceInfo(u.Reserved)},
		{"maxContainerAllocation", s.resourceInfo(q.fair.MaxContainer.Min(s.settings.largest))},
		{"pendingContainers", u.PendingContainers}, {"allocatedContainers", u.containers}, {"reservedContainers", u.ReservedContainers},
		{"queueName", q.path}, {"schedulingPolicy", fairPolicyName(q)}, {"preemptable", q.fair.Preemptable},
	}
	if !q.isLeaf {
		return append(info, field{"childQueues", object{{"queue", listOf(q.children, s.fairQueueInfo)}}})
	}
	info = append(object{{"type", xsiType("fairSchedulerLeafQueueInfo")}}, info...)
	return append(info, object{{"numPendingApps", q.states[accepted]}, {"numActiveApps", q.states[running]}}...)
}

// fairDemand is what a queue holds and asks for, up to a maximum that it has been given.
func (s *snapshot) fairDemand(q *queueView) (demand model.Resource) {
	if q.isLeaf {
		u := q.usage.sum()
		demand = u.allocated.Plus(u.Pending)
	}
	for _, child := range q.children {
		demand = demand.Plus(s.fairDemand(child))
	}
	for i := range s.summary.Resources {
		if most := q.bounds[defaultPartition].maximum.Amount(i); most < s.total.Amount(i) {
			demand = demand.With(i, min(demand.Amount(i), most))
		}
	}
	return demand
}

// fairPolicyName has capitals for all but fair, as Hadoop's classes name themselves.
func fairPolicyName(q *queueView) string {
	if name := q.fair.Policy.String(); name != "fair" {
		return strings.ToUpper(name)
	}
	return "fair"
}
